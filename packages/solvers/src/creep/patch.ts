import { InputError, type Stream } from "@crowdfarm/common";
import { cross, lastAtOrBefore, lerp, lerpVec3, magnitude, subtract, type Vec3 } from "@crowdfarm/geometry";
import type { Region } from "./plan.ts";
import type { Spot, Surface } from "./surface.ts";

/** Draws that fall on a face of a region, but outside the region, before it counts as empty. */
const MOST_MISSES = 10_000;
const MOST_HALVINGS = 32;
/** A face's, as u and v. */
const CORNERS = [
  [0, 0],
  [1, 0],
  [0, 1],
];

interface Corner {
  u: number;
  v: number;
  point: Vec3;
}

/** Draws a spot from an id's numbers. Each `attempt` gives another. */
export type Patch = (random: Stream, id: number, attempt: number) => Spot;

/** The part of a surface that is now within some regions, evenly by area. It stays that part as the surface moves. */
export function patchOf(surface: Surface, regions: Region[], field: string): Patch {
  const empty = (i = 0) =>
    new InputError(
      `${regions.length > 1 ? `${field}[${i}]` : field} holds none of its guide. Widen it, or move it to where the guide is on the tieFrame`,
    );
  const pieces = regions.flatMap((region) =>
    surface.facesOf(region.guide).flatMap((face) => {
      const corners = CORNERS.map(([u, v], i) => ({ u, v, point: surface.pointAt(3 * face + i) }));
      return trimmed(region, corners).map((own) => ({ face, region, corners: own }));
    }),
  );
  const held = new Set(pieces.map(({ region }) => region));
  const missing = regions.findIndex((region) => !held.has(region));
  if (missing >= 0) throw empty(missing);
  const starts = new Float64Array(pieces.length + 1);
  pieces.forEach(({ corners: [a, b, c] }, i) => {
    starts[i + 1] = starts[i] + magnitude(cross(subtract(b.point, a.point), subtract(c.point, a.point)));
  });

  return (random, id, attempt) => {
    for (let miss = 0; miss < MOST_MISSES; miss++) {
      const draw = 3 * (attempt * MOST_MISSES + miss);
      const { face, region, corners } = pieces[lastAtOrBefore(starts, random(id, draw) * starts[pieces.length])];
      const [a, b, c] = corners;
      const { u, v, point } = between(a, between(b, c, random(id, draw + 1)), Math.sqrt(random(id, draw + 2)));
      if (mayHold(region, [point])) return { face, u, v };
    }
    throw new InputError(`${field} holds too little of its guide to draw from. Widen it`);
  };
}

function between(from: Corner, to: Corner, t: number): Corner {
  return { u: lerp(from.u, to.u, t), v: lerp(from.v, to.v, t), point: lerpVec3(from.point, to.point, t) };
}

/** The parts of a triangle that may meet a region, none larger than it, so that draws seldom miss. */
function trimmed(region: Region, corners: Corner[], depth = 0): Corner[][] {
  const points = corners.map(({ point }) => point);
  if (!mayHold(region, points)) return [];
  const lengths = points.map((point, i) => magnitude(subtract(points[(i + 1) % 3], point)));
  const longest = lengths.indexOf(Math.max(...lengths));
  const size = region.radius ?? Math.max(...(region.size ?? [Number.POSITIVE_INFINITY]));
  if (lengths[longest] <= size || depth === MOST_HALVINGS) return [corners];
  const [a, b, c] = [0, 1, 2].map((i) => corners[(longest + i) % 3]);
  const middle = between(a, b, 0.5);
  return [...trimmed(region, [a, middle, c], depth + 1), ...trimmed(region, [middle, b, c], depth + 1)];
}

/** Whether a region meets the box round some points. */
function mayHold({ center, radius = 0, size }: Region, points: Vec3[]): boolean {
  if (!center) return true;
  let square = 0;
  for (let axis = 0; axis < 3; axis++) {
    let low = Number.POSITIVE_INFINITY;
    let high = Number.NEGATIVE_INFINITY;
    for (const point of points) {
      low = Math.min(low, point[axis] - center[axis]);
      high = Math.max(high, point[axis] - center[axis]);
    }
    square += Math.max(0, Math.max(low, -high) - (size?.[axis] ?? 0) / 2) ** 2;
  }
  return square <= radius * radius;
}
