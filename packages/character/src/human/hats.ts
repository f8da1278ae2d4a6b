import { lerp } from "@crowdfarm/geometry";
import type { Recipe } from "../recipe/recipe.ts";
import { keptAt } from "./figure.ts";
import { ellipsoid, loft, mapRings, round, type Shape } from "./loft.ts";
import { surfaceOf } from "./materials.ts";
import { type Line, lineOf, SKULL_TOP, type Skull } from "./skull.ts";

const EDGES: Record<Recipe["hat"], Line> = {
  none: () => SKULL_TOP,
  cap: lineOf({ 0: 166, 90: 148, 180: 132 }),
  beanie: lineOf({ 0: 162, 90: 134, 180: 104 }),
};

/** Above this line there is no hair or skin. */
export function hatLine({ hat }: Recipe): Line {
  return EDGES[hat];
}

export function hatShapes(skull: Skull): Shape[] {
  const { recipe, level } = skull.figure;
  if (recipe.hat === "none") return [];
  const edge = hatLine(recipe);
  const isCap = recipe.hat === "cap";
  /** How far up each ring is, and how thick a cap and a beanie are there. */
  const rows = keptAt(level, [
    [3, [0, 10, 15]],
    [1, [0.3, 11, 16]],
    [0, [0.33, 11, 11]],
    [3, [0.66, 14, 16]],
    [1, [0.86, 15, 22]],
    [0, [0.96, 15, 26]],
    [3, [1, 15, 28]],
  ]);
  const crown = rows.map(([along, cap, beanie]) =>
    skull.ring((angle) => skull.pointAt(lerp(edge(angle), SKULL_TOP, along), angle, isCap ? cap : beanie)),
  );
  const peak = mapRings(
    loft([round(166, 0, 0, 92), [168, 74, 84, 40, 0, 84], round(178, 0, 0, 92)], [14, 8, 6, 4][level], 2.6),
    ([x, y, z]) => [x, y - x ** 2 / 380 - (z - 90) * 0.08, z],
  );
  const bobble = level < 2 ? [ellipsoid([0, 262, -8], [19, 17, 19], [8, 5][level])] : [];
  const parts = [[skull.ringOn(edge), ...crown], ...(isCap ? [peak] : bobble)];
  return parts.map((rings) => skull.shape(surfaceOf(recipe, "hat"), rings));
}
