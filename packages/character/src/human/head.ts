import { clamp, lerp, type Vec3 } from "@crowdfarm/geometry";
import { traitsOf } from "../recipe/traits.ts";
import { expressive, featureShapes } from "./face.ts";
import { type Figure, keptAt } from "./figure.ts";
import { hairLine, hairShapes } from "./hair.ts";
import { hatShapes } from "./hats.ts";
import { around, ellipsoid, loft, mapRings, paired, type Section, type Shape } from "./loft.ts";
import { type Line, lineOf, Skull } from "./skull.ts";

const BEARD_LINE = lineOf({ 0: 31, 15: 34, 30: 54, 45: 68, 60: 100, 75: 120, 90: 78, 105: 30, 135: 0, 180: 0 });

export function headShapes(figure: Figure): Shape[] {
  const skull = new Skull(figure);
  const hair = hairLine(skull);
  const hasBeard = figure.recipe.beard === "full";
  const beard: Line = (angle) => (hasBeard ? Math.min(BEARD_LINE(angle), hair(angle)) : 0);
  // The skin lies between the beard and the hair, and there is none beneath either.
  const skin = skull.heights.map((y) => skull.ringOn((angle) => clamp(y, beard(angle), hair(angle))));
  return [
    expressive(skull, "skin", () => skin),
    ...(hasBeard ? [beardShape(skull, beard)] : []),
    ...noseAndEars(skull),
    ...featureShapes(skull),
    ...hairShapes(skull),
    ...hatShapes(skull),
    ...glasses(skull),
  ];
}

function beardShape(skull: Skull, line: Line): Shape {
  const rows = keptAt(skull.figure.level, [
    [3, [0, 16]],
    [1, [0.08, 14]],
    [3, [0.35, 11]],
    [0, [0.65, 8]],
    [1, [0.92, 4]],
    [3, [1, 0]],
  ]);
  const rings = rows.map(([along, depth]) => skull.ring((angle) => skull.pointAt(along * line(angle), angle, depth)));
  return expressive(skull, "hair", () => rings);
}

function noseAndEars(skull: Skull): Shape[] {
  const { recipe, level } = skull.figure;
  if (level === 3) return [];
  const size = 1 + traitsOf(recipe).nose;
  const nose = keptAt<Section>(level, [
    [2, [68, 0, 0, 0, 0, -2]],
    [1, [71, 13, 13, 6]],
    [2, [79, 15, 21, 8]],
    [0, [94, 10, 15, 6]],
    [1, [116, 7, 5, 6]],
    [2, [130, 0, 0, 0, 0, -4]],
  ]).map(([y, width, front, ...rest]): Section => [y, width * lerp(1, size, 0.6), front * size, ...rest]);
  const segments = [8, 4, 4][level];
  const ear = mapRings(ellipsoid([76, 102, -4], [7, 26, 16], [8, 5, 3][level]), ([x, y, z]) => [
    x - (z + 4) * 0.35,
    y,
    z - (y - 102) * 0.2,
  ]);
  const showsEars = level < 2 && recipe.hair !== "bob" && recipe.hair !== "long";
  return [
    skull.shape("skin", skull.onFace(loft(nose, segments))),
    ...(showsEars ? paired(skull.shape("skin", ear)) : []),
  ];
}

function glasses(skull: Skull): Shape[] {
  const { recipe, level } = skull.figure;
  const isDark = recipe.glasses === "dark";
  if (recipe.glasses === "none" || level > (isDark ? 2 : 1)) return [];
  const rim = (size: number, z: number) =>
    around([12, 8, 4][level], (angle): Vec3 => {
      const x = 34 + (24 + size) * Math.cos(angle);
      return [x, 115 + (16 + size) * Math.sin(angle), z - x ** 2 / 190];
    });
  const middle = rim(0, 0).map((): Vec3 => [34, 115, 101]);
  const frame = [rim(2, 101), rim(1.5, 105), isDark ? middle : rim(-2, 104)];
  /** A thin bar through points that run from front to back, or inwards. */
  const bar = (...points: Vec3[]) =>
    points.map(([x, y, z]): Vec3[] => [
      [x, y + 2.2, z],
      [x + 2, y, z + 2],
      [x, y - 2.2, z],
    ]);
  const bars = level < 2 ? [bar([58, 121, 86], [77, 122, 50], [80, 122, -4]), bar([11, 120, 103], [0, 122, 103])] : [];
  return [frame, ...bars].flatMap((rings) => paired(skull.shape("dark", rings)));
}
