import { lerp, lerpVec3, smoothstep, type Vec3 } from "@crowdfarm/geometry";
import { type Figure, keptAt } from "./figure.ts";
import { blend, chain, fullness, grown, loft, mapRings, pointOn, round, type Section, type Shape } from "./loft.ts";
import { legLayers, skirtHem } from "./outfit.ts";
import { hipsLink, type Trunk, thighsAt } from "./trunk.ts";
import { dress, outlineOf } from "./tube.ts";

/** How many of a leg's segments face the other leg. The rest continue the trunk's. */
const INNER_SEGMENTS = [4, 2, 1, 1];
/** How far a leg goes up inside a skirt, in metres. */
const UNDER_SKIRT = 0.05;

/** The left one. Above the crotch it widens into half of the pelvis, and ends on the trunk's own ring. */
export function legShapes(figure: Figure, trunk: Trunk): Shape[] {
  const { body, level } = figure;
  const { ankle, knee, hip, thighRadius } = body;
  const cut = (y: number, width: number, front: number, back: number): Section => {
    // Ankles vary less than thighs do.
    const radius = lerp(0.043 + thighRadius / 2, thighRadius, smoothstep(ankle, hip - 0.2, y));
    return [y, width * radius, front * radius, back * radius, body.hipSpan];
  };
  const outline = outlineOf(level, [
    [3, cut(ankle - 0.012, 0.36, 0.48, 0.44)],
    [1, cut(lerp(ankle, knee, 0.18), 0.37, 0.42, 0.43)],
    [0, cut(lerp(ankle, knee, 0.45), 0.5, 0.48, 0.6)],
    [2, cut(lerp(ankle, knee, 0.68), 0.6, 0.54, 0.74)],
    [1, cut(knee - 0.05, 0.58, 0.58, 0.65)],
    [3, cut(knee, 0.6, 0.68, 0.6)],
    [2, cut(knee + 0.05, 0.66, 0.72, 0.67)],
    [0, cut(lerp(knee, hip, 0.35), 0.79, 0.87, 0.82)],
    [1, cut(lerp(knee, hip, 0.58), 0.9, 0.98, 0.96)],
    [3, cut(lerp(knee, hip, 0.76), 0.97, 1.02, 1.08)],
    [1, cut(lerp(knee, hip, 0.88), 1, 1.04, 1.16)],
    [3, cut(hip, 1, 1.04, 1.2)],
  ]);
  const hem = skirtHem(figure);
  const top = hem === undefined ? hip : hem + UNDER_SKIRT;
  const heights = [...outline.heights.filter((y) => y < top - 0.02), top];

  const ringAt = (y: number, ease: number) => {
    const pelvis = halfPelvis(trunk.ringAt(hip, ease), INNER_SEGMENTS[level]);
    const section = grown(outline.sectionAt(y), ease, fullness(pelvis.length));
    const start = Math.PI * (INNER_SEGMENTS[level] / pelvis.length - 0.5);
    const merged = smoothstep(lerp(knee, hip, 0.62), hip, y);
    return pelvis.map(([x, , z], i): Vec3 => {
      const [across, , along] = pointOn(section, start + (2 * Math.PI * i) / pelvis.length);
      return lerpVec3([Math.max(across, 0), y, along], [x, y, z], merged);
    });
  };
  const weightsAt = ([x, y]: Vec3) => {
    const limb = chain(y, [["LeftFoot", 1]], ["LeftLowerLeg", ankle + 0.01, 0.04], ["LeftUpperLeg", knee, 0.06]);
    return chain(y, blend(limb, thighsAt(x), hip - 0.17, hip - 0.1, y), hipsLink(body));
  };
  return [...dress({ heights, ringAt, weightsAt }, legLayers(figure), level), ...shoeShapes(figure)];
}

/** The left half of a ring of the trunk, closed along the middle. */
function halfPelvis(ring: Vec3[], inner: number): Vec3[] {
  const half = ring.slice(0, ring.length / 2 + 1);
  const across = Array.from({ length: inner - 1 }, (_, i) => lerpVec3(half[half.length - 1], half[0], (i + 1) / inner));
  return [...half, ...across];
}

function shoeShapes({ recipe, body, level }: Figure): Shape[] {
  const { heel, ball, toe, ankle, footWidth } = body;
  const soleTop = level < 2 ? 0.018 : 0;
  /** Along the foot: z, half width and height. */
  const outline = keptAt(level, [
    [3, [heel, 0.55, 0.9]],
    [0, [heel * 0.65, 0.8, 1.15]],
    [2, [ball * 0.2, 0.86, 1.2]],
    [0, [ball * 0.6, 0.95, 0.88]],
    [3, [ball, 1, 0.66]],
    [0, [lerp(ball, toe, 0.55), 0.86, 0.56]],
    [2, [lerp(ball, toe, 0.9), 0.5, 0.42]],
  ]).map(([z, width, height]) => ({ z, width: width * footWidth, height: height * ankle }));
  // Lofted upright, with the sole to the front, and then laid down.
  const laid = (rings: Vec3[][]) => mapRings(rings, ([x, y, z]) => [x + body.hipSpan, soleTop - z, y]);
  const closed = (rings: Vec3[][]) => {
    const [back, front] = loft([round(heel - 0.004, 0), round(toe, 0)], rings[0].length);
    return laid([back, ...rings, front]);
  };
  const box = (z: number, below: number, above: number, depth: number, height: number): Vec3[] => [
    [-below, z, depth],
    [below, z, depth],
    [above, z, -height],
    [-above, z, -height],
  ];
  const weightsAt = ([, , z]: Vec3) => blend([["LeftFoot", 1]], [["LeftToes", 1]], ball - 0.02, ball + 0.02, z);
  if (level >= 2) {
    const rings = closed(outline.map(({ z, width, height }) => box(z, width, width * 0.7, 0, height)));
    return [{ surface: "shoes", rings, weightsAt }];
  }
  const upper = outline.map(({ z, width, height }): Section => [z, width, 0.004, height - soleTop]);
  const sole = outline.map(({ z, width }) => box(z, width * 1.06, width * 1.06, soleTop, 0));
  return [
    { surface: "shoes", rings: closed(loft(upper, [12, 8][level], 2.4)), weightsAt },
    { surface: recipe.shoes === "trainers" ? "white" : "dark", rings: closed(sole), weightsAt },
  ];
}
