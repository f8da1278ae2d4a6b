import { lerp, smoothstep, type Vec3 } from "@crowdfarm/geometry";
import type { Wardrobe } from "../recipe/recipe.ts";
import { keptAt } from "./figure.ts";
import { hatLine } from "./hats.ts";
import { blend, ellipsoid, loft, round, type Shape } from "./loft.ts";
import { DRAWN_HEIGHT, type Line, lineOf, SKULL_TOP, type Skull } from "./skull.ts";
import { spline } from "./spline.ts";

interface Style {
  /** Where it leaves the skin. */
  roots: Line;
  /** Millimetres at the nape, over the ears and on top. */
  depths: [number, number, number];
  /** How much fuller it is over the forehead, and how far it is swept to one side there. */
  fringe: number;
  sweep: number;
  /** Where it ends, if it hangs below its roots. */
  ends?: Line;
}

const BARBERED = lineOf({ 0: 176, 30: 178, 45: 172, 60: 146, 75: 108, 90: 132, 105: 118, 135: 66, 180: 52 });
const DRAWN_BACK = lineOf({ 0: 182, 30: 176, 60: 148, 75: 126, 90: 130, 105: 116, 135: 70, 180: 58 });
const FRAMING = lineOf({ 0: 174, 30: 164, 45: 146, 60: 112, 75: 84, 105: 70, 180: 52 });
const TIED: Style = { roots: DRAWN_BACK, depths: [4, 7, 10], fringe: 2, sweep: 8 };
const LOOSE = { roots: FRAMING, depths: [13, 13, 13], fringe: 3 } satisfies Partial<Style>;

const STYLES: Record<Exclude<Wardrobe["hair"], "bald">, Style> = {
  short: { roots: BARBERED, depths: [4, 8, DRAWN_HEIGHT - SKULL_TOP], fringe: 8, sweep: 22 },
  cropped: { roots: BARBERED, depths: [2, 2.5, 5], fringe: 0, sweep: 0 },
  curly: { roots: DRAWN_BACK, depths: [14, 27, 32], fringe: 0, sweep: 0 },
  bob: { ...LOOSE, sweep: -20, ends: lineOf({ 0: 174, 30: 164, 45: 140, 60: 34, 75: 22, 180: 20 }) },
  long: { ...LOOSE, sweep: 16, ends: lineOf({ 0: 174, 30: 164, 45: 140, 60: 20, 105: -14, 135: -120, 180: -150 }) },
  ponytail: TIED,
  bun: TIED,
};

/** Hair that hangs leaves the skull here, where it is widest. */
const WIDEST = 132;
/** Millimetres. A hat presses hair down to this. */
const UNDER_HAT = 7;

function sweepAt({ sweep }: Style, angle: number): number {
  return sweep * Math.max(0, Math.cos(angle)) ** 2 * Math.sin(angle);
}

/** Where bare skin ends, at hair or a hat. */
export function hairLine({ figure: { recipe } }: Skull): Line {
  const hat = hatLine(recipe);
  if (recipe.hair === "bald") return hat;
  const style = STYLES[recipe.hair];
  return (angle) => Math.min(style.roots(angle) - sweepAt(style, angle), hat(angle));
}

/** A shell from the hair line up to the crown or a hat. At the coarsest level it is a proxy of two bands. */
export function hairShapes(skull: Skull): Shape[] {
  const { recipe, body, level } = skull.figure;
  if (recipe.hair === "bald") return [];
  const style = STYLES[recipe.hair];
  const [roots, hat] = [hairLine(skull), hatLine(recipe)];
  const behindBack = (-DRAWN_HEIGHT * (body.torsoDepth + body.hump + 0.03)) / (body.crown - body.chin);

  const pointAt = (along: number, angle: number): Vec3 => {
    const end = Math.min(roots(angle), (style.ends?.(angle) ?? Infinity) - sweepAt(style, angle));
    // Rings crowd towards the crown, where the skull curves most.
    const y = lerp(end, hat(angle), style.ends ? 1 - (1 - along) ** 1.35 : along);
    const fringe = style.fringe * Math.max(0, Math.cos(angle)) ** 2 * (1 - along);
    const curls = recipe.hair === "curly" && level === 0 ? 3 * Math.cos(6 * angle + 40 * along) * (1 - along ** 8) : 0;
    const own =
      (spline([50, 130, SKULL_TOP], style.depths, y) + fringe + curls) * lerp(0.55, 1, smoothstep(0, 0.3, along));
    const depth = recipe.hat === "none" ? own : lerp(own, Math.min(own, UNDER_HAT), smoothstep(-50, 0, y - hat(angle)));
    if (!style.ends || y >= WIDEST) return skull.pointAt(y, angle, depth);
    const [x, , z] = skull.pointAt(WIDEST, angle, depth);
    return [x, y, lerp(z, Math.min(z, behindBack + 0.003 * x * x), smoothstep(10, 110, 30 - y))];
  };
  const alongs = keptAt(level, [
    [style.ends ? 3 : 1, style.ends ? 0 : 0.03],
    [1, 0.2],
    [style.ends ? 3 : 2, 0.4],
    [0, 0.55],
    [3, 0.7],
    [0, 0.83],
    [2, 0.92],
    [1, 0.975],
    [0, 0.994],
    [3, 1],
  ]);
  const rings = [skull.ringOn(roots), ...alongs.map((along) => skull.ring((angle) => pointAt(along, angle)))];
  const shell: Shape = {
    ...skull.shape("hair", rings),
    weightsAt: ([, y]) => blend([["BackHair", 1]], [["Head", 1]], body.chin - 0.1, body.chin + 0.04, y),
  };
  return [style.ends ? shell : skull.shape("hair", rings), ...tiedHair(skull)];
}

function tiedHair(skull: Skull): Shape[] {
  const { recipe, body, level } = skull.figure;
  const segments = [8, 6, 4, 3][level];
  if (recipe.hair === "bun") {
    const centre: Vec3 = recipe.hat === "none" ? [0, 208, -88] : [0, 84, -108];
    return [skull.shape("hair", ellipsoid(centre, [38, 36, 38], segments))];
  }
  if (recipe.hair !== "ponytail") return [];
  const tail = keptAt(level, [
    [3, round(-50, 0, 0, -146)],
    [1, round(-5, 15, 0, -146)],
    [2, round(55, 25, 0, -146)],
    [3, round(115, 27, 0, -138)],
    [1, round(148, 20, 0, -120)],
    [3, round(160, 0, 0, -90)],
  ]);
  const head = body.crown - body.chin;
  const weightsAt = ([, y]: Vec3) => blend([["Ponytail", 1]], [["Head", 1]], 0.35, 0.65, (y - body.chin) / head);
  return [{ ...skull.shape("hair", loft(tail, segments)), weightsAt }];
}
