import { DEGREES, lerp, type Vec3 } from "@crowdfarm/geometry";
import { around, ellipsoid, loft, mapRings, paired, pointOn, type Section, type Shape, type Surface } from "./loft.ts";
import type { Proportions } from "./proportions.ts";
import { spline } from "./spline.ts";

// The head is drawn in millimetres, up from the chin, and then scaled to the body's proportions.

const DRAWN_HEIGHT = 238;
const DRAWN_WIDTH = 76;
const SQUARENESS = 2.25;
const SEGMENTS = 24;

const SKULL: Section[] = [
  [0, 0, 0, 0, 0, 58],
  [3, 22, 24, 30, 0, 56],
  [16, 42, 50, 50, 0, 40],
  [36, 58, 72, 62, 0, 22],
  [60, 66, 86, 70, 0, 10],
  [86, 72, 92, 86, 0, 4],
  [112, 74, 90, 95, 0, 2],
  [138, 76, 93, 99, 0, 2],
  [166, 74, 89, 97, 0, 1],
  [192, 63, 74, 83, 0, 0],
  [213, 40, 46, 54, 0, -3],
  [224, 0, 0, 0, 0, -6],
];

/** The height at which the hair begins, by degrees from the front. */
const HAIRLINE = {
  degrees: [0, 30, 45, 60, 75, 90, 105, 135, 180],
  heights: [176, 178, 172, 146, 108, 132, 118, 66, 52],
};

function skullAt(y: number, angle: number): Vec3 {
  const heights = SKULL.map(([height]) => height);
  const column = (i: number) =>
    spline(
      heights,
      SKULL.map((section) => section[i] ?? 0),
      y,
    );
  return pointOn([y, column(1), column(2), column(3), 0, column(5)], angle, SQUARENESS);
}

/** Lays a feature, drawn on a plane at z = 0, over the curve of the face. */
function onFace(rings: Vec3[][]): Vec3[][] {
  return mapRings(rings, ([x, y, z]) => {
    const [width, , centre] = skullAt(y, Math.PI / 2);
    const front = skullAt(y, 0)[2] - centre;
    return [x, y, z + centre + front * (1 - Math.abs(x / width) ** SQUARENESS) ** (1 / SQUARENESS)];
  });
}

export function headShapes(body: Proportions): Shape[] {
  const across = body.headWidth / DRAWN_WIDTH;
  const up = (body.crown - body.chin) / DRAWN_HEIGHT;
  const shape = (surface: Surface, rings: Vec3[][]): Shape => ({
    surface,
    rings: mapRings(rings, ([x, y, z]) => [x * across, body.chin + y * up, z * up + 0.006]),
    weightsAt: () => [["Head", 1]],
  });

  const nose: Section[] = [
    [68, 0, 0, 0, 0, 2],
    [71, 14, 13, 4],
    [79, 16, 21, 4],
    [94, 11, 15, 4],
    [116, 8, 5, 4],
    [130, 0, 0, 0, 0, -2],
  ];
  const brow = mapRings(ellipsoid([33, 136, 0], [19, 3.6, 3], 8), ([x, y, z]) => [x, y - (x - 35) ** 2 / 90, z]);
  const mouth = mapRings(ellipsoid([0, 46, 0], [23, 2, 2], 8), ([x, y, z]) => [x, y + x ** 2 / 130, z]);
  const ear = mapRings(ellipsoid([76, 102, -4], [7, 27, 16], 8), ([x, y, z]) => [
    x - (z + 4) * 0.35,
    y,
    z - (y - 102) * 0.2,
  ]);
  return [
    shape("skin", face()),
    shape("skin", onFace(loft(nose, 8))),
    shape("hair", hair()),
    shape("hair", onFace(mouth)),
    ...[
      shape("skin", ear),
      shape("white", onFace(ellipsoid([32, 116, -1], [14, 7, 3.5], 8))),
      shape("hair", onFace(ellipsoid([31, 116.5, 1], [6.8, 6.8, 2.8], 8))),
      shape("hair", onFace(brow)),
    ].flatMap(paired),
  ];
}

function hairlineAt(angle: number): number {
  const sweep = 22 * Math.max(0, Math.cos(angle)) ** 2 * Math.sin(angle);
  return spline(HAIRLINE.degrees, HAIRLINE.heights, Math.min(angle, 2 * Math.PI - angle) / DEGREES) - sweep;
}

/** It ends just under the hair, since a scalp would show through at the coarse levels. */
function face(): Vec3[][] {
  const rings = SKULL.slice(0, -2).map(([y]) =>
    around(SEGMENTS, (angle) => skullAt(Math.min(y, hairlineAt(angle) + 6), angle)),
  );
  return [...rings, around(SEGMENTS, (): Vec3 => [0, 130, 10])];
}

/** A cap over the skull, close at the sides and full on top, with a fringe swept to one side. */
function hair(): Vec3[][] {
  const top = SKULL[SKULL.length - 1][0];
  const centre: Vec3 = [0, 130, -6];
  const crownDepth = DRAWN_HEIGHT - top;
  const ring = (along: number, fullness: number) =>
    around(SEGMENTS, (angle): Vec3 => {
      const fringe = Math.max(0, Math.cos(angle)) ** 2;
      const y = lerp(hairlineAt(angle), top, along);
      const point = skullAt(y, angle);
      const depth = fullness * (spline([50, 130, top], [4, 8, crownDepth], y) + 8 * fringe * (1 - along));
      const growth = 1 + depth / Math.hypot(...point.map((value, axis) => value - centre[axis]));
      return [point[0] * growth, lerp(centre[1], y, growth), lerp(centre[2], point[2], growth)];
    });
  return [ring(0, -0.3), ring(0.03, 0.7), ...[0.22, 0.45, 0.66, 0.82, 0.92, 0.975, 1].map((along) => ring(along, 1))];
}
