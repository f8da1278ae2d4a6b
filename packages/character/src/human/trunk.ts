import { clamp, lerp, smoothstep, type Vec3 } from "@crowdfarm/geometry";
import type { Figure, Ranked } from "./figure.ts";
import { blend, chain, grown, pointOn, round, type Section, type Shape, type Weights } from "./loft.ts";
import { buttonHeight, skirtHem, TROUSERS_EASE, trunkLayers } from "./outfit.ts";
import type { Proportions } from "./proportions.ts";
import { dress, outlineOf, type Tube } from "./tube.ts";

export const TRUNK_SQUARENESS = 2.4;
const SEGMENTS = [24, 14, 10, 8];

export interface Trunk extends Tube {
  sectionAt(y: number): Section;
}

/** From the hips, or from a skirt's hem, up into the head. */
export function trunkOf(figure: Figure): Trunk {
  const { body, level } = figure;
  const outline = outlineOf(level, [...skirtSections(figure), ...trunkSections(body)]);
  const half = SEGMENTS[level] / 2;
  const ringAt = (y: number, ease: number) => {
    const section = grown(outline.sectionAt(y), ease);
    const first = openingAt(figure, y) ?? Math.PI / half;
    const left = Array.from({ length: half + 1 }, (_, i): Vec3 => {
      const angle = i === 0 ? 0 : lerp(first, Math.PI, (i - 1) / (half - 1));
      const [x, , z] = pointOn(section, angle, TRUNK_SQUARENESS);
      // The collar dips at the front.
      const dip = 0.3 * Math.max(0, z + 0.02) * Math.max(0, 1 - Math.abs(y - body.neck - 0.005) / 0.06);
      return [x, y - dip, z];
    });
    const right = left.slice(1, -1).map(([x, height, z]): Vec3 => [-x, height, z]);
    return [...left, ...right.reverse()];
  };
  return { ...outline, ringAt, weightsAt: (point) => trunkWeights(body, point) };
}

export function trunkShapes(figure: Figure, trunk: Trunk): Shape[] {
  const hem = skirtHem(figure);
  // A skirt is closed from beneath by its lining.
  const below =
    hem === undefined
      ? trunk.ringAt(figure.body.hip, TROUSERS_EASE)
      : trunk.ringAt(hem, 0).map(([x]): Vec3 => [x * 0.8, hem + 0.03, 0]);
  return dress(trunk, trunkLayers(figure), figure.level, below);
}

/** The angle from the front to the edge of a coat. */
function openingAt(figure: Figure, y: number): number | undefined {
  const { recipe, body } = figure;
  if (recipe.coat === "none") return undefined;
  // The trunk narrows to the neck, where the same opening takes a wider angle.
  const collar = 0.75 * smoothstep(body.shoulder, body.neck + 0.01, y);
  if (recipe.coat === "jacket") return 0.3 + 0.15 * smoothstep(body.chest, body.shoulder, y) + collar;
  return 0.03 + 0.45 * clamp((y - buttonHeight(figure)) / (body.shoulder - buttonHeight(figure)), 0, 1) + collar;
}

function skirtSections(figure: Figure): Ranked<Section>[] {
  const hem = skirtHem(figure);
  if (hem === undefined) return [];
  const { hip, hipWidth, hipSpan, thighRadius, torsoDepth, belly, seat } = figure.body;
  const width = Math.max(hipWidth, hipSpan + thighRadius);
  // It lies close to the thighs in front, so that it does not stand up like a hoop when they sit.
  const cut = (down: number): Section => [
    lerp(hip, hem, down),
    width * (1.02 + 0.05 * down),
    lerp(torsoDepth * 0.92 + 0.3 * belly, thighRadius * 0.86, Math.sqrt(down)),
    lerp(torsoDepth * 1.04 + seat, thighRadius * 1.02, down ** 1.5),
  ];
  return [
    [3, cut(1)],
    [0, cut(0.7)],
    [2, cut(0.38)],
    [0, cut(0.18)],
  ];
}

function trunkSections(body: Proportions): Ranked<Section>[] {
  const { hip, waist, chest, shoulder, neck, chin, hipWidth, waistWidth, chestWidth, shoulderSpan, neckRadius } = body;
  const { torsoDepth: depth, belly, bust, seat, hump } = body;
  /** The measures are of a body in a shirt. */
  const cut = (y: number, width: number, front: number, back: number): Section =>
    grown([y, width, front, back], -0.006);
  const ribs = (along: number) => lerp(waistWidth, chestWidth, along);
  return [
    [3, [hip, hipWidth * 0.99, depth * 0.9 + belly * 0.3, depth + seat]],
    [1, cut(lerp(hip, waist, 0.35), lerp(hipWidth, waistWidth, 0.15), depth * 0.97 + belly * 0.75, depth + seat)],
    [0, cut(lerp(hip, waist, 0.7), lerp(hipWidth, waistWidth, 0.7), depth * 0.97 + belly, depth * 0.89 + seat * 0.4)],
    [3, cut(waist + 0.02, waistWidth, depth * 0.97 + belly, depth * 0.83)],
    [1, cut(lerp(waist, chest, 0.5), ribs(0.3), depth + belly * 0.7 + bust * 0.1, depth * 0.86 + hump * 0.3)],
    [0, cut(lerp(waist, chest, 0.75), ribs(0.7), depth * 1.05 + belly * 0.35 + bust * 0.85, depth * 0.93 + hump * 0.6)],
    [2, cut(chest, chestWidth, depth * 1.08 + belly * 0.1 + bust, depth + hump * 0.85)],
    [1, cut(lerp(chest, shoulder, 0.55), shoulderSpan * 0.99, depth + bust * 0.35, depth + hump)],
    [3, cut(shoulder, shoulderSpan * 1.04, depth * 0.79, depth * 0.91 + hump)],
    [2, cut(lerp(shoulder, neck, 0.48), shoulderSpan * 0.9, depth * 0.62, depth * 0.78 + hump * 0.8)],
    [1, cut(lerp(shoulder, neck, 0.8), shoulderSpan * 0.6, neckRadius * 1.2, depth * 0.68 + hump * 0.4)],
    [3, [neck, neckRadius * 1.15, neckRadius * 0.98, neckRadius * 1.2]],
    [0, round(chin + 0.005, neckRadius * 0.97, 0, -0.003)],
    [3, round(chin + 0.07, neckRadius * 0.95, 0, -0.002)],
  ];
}

function trunkWeights(body: Proportions, [x, y, z]: Vec3): Weights {
  const { hip, knee, waist, chest, shoulder, neck, chin, neckRadius, shoulderSpan } = body;
  if (y < hip) {
    const tails = blend([["RightCoatTail", 1]], [["LeftCoatTail", 1]], -0.05, 0.05, x);
    const looseness = smoothstep(0, 0.1, -z) * smoothstep(0.08, hip - knee - 0.1, hip - y);
    return chain(y, blend(thighsAt(x), tails, 0, 1, looseness), hipsLink(body));
  }
  const spine = chain(y, thighsAt(x), hipsLink(body), ["Spine", waist, 0.07], ["Chest", (waist + shoulder) / 2, 0.08]);
  const collarBone = blend(spine, [[x > 0 ? "LeftShoulder" : "RightShoulder", 1]], chest - 0.03, shoulder, y);
  const trunk = blend(spine, collarBone, neckRadius * 1.2, shoulderSpan, Math.abs(x));
  return chain(y, trunk, ["Neck", neck + 0.015, 0.025], ["Head", chin + 0.025, 0.03]);
}

/** The middle follows both thighs, so that the halves of the pelvis never part. */
export function thighsAt(x: number): Weights {
  return blend([["RightUpperLeg", 1]], [["LeftUpperLeg", 1]], -0.05, 0.05, x);
}

/** Shared by the trunk and the legs, so that a lifted thigh takes the hem of the shirt with it. */
export function hipsLink({ hip }: Proportions): ["Hips", number, number] {
  return ["Hips", hip - 0.025, 0.095];
}
