import { InputError, type Stream } from "@crowdfarm/common";
import { cross, lastAtOrBefore, subtract, type Vec3 } from "@crowdfarm/geometry";
import type { Region } from "./plan.ts";
import type { Spot, Surface } from "./surface.ts";
import { magnitude } from "./turning.ts";

/** Draws that fall on a face of a region, but outside the region, before it counts as empty. */
const MOST_MISSES = 10_000;

/** Draws a spot from an id's numbers. Each `attempt` gives another. */
export type Patch = (random: Stream, id: number, attempt: number) => Spot;

/** The part of a surface that is now within some regions, evenly by area. It stays that part as the surface moves. */
export function patchOf(surface: Surface, regions: Region[], field: string): Patch {
  const empty = () =>
    new InputError(`${field} holds none of its guide. Widen it, or move it to where the guide is on the tieFrame`);
  const pieces = regions.flatMap((region) =>
    surface.facesOf(region.guide).flatMap((face) => {
      const corners = [0, 1, 2].map((corner) => surface.pointAt(3 * face + corner));
      return mayHold(region, corners) ? [{ face, region, corners }] : [];
    }),
  );
  if (pieces.length === 0) throw empty();
  const starts = new Float64Array(pieces.length + 1);
  pieces.forEach(({ corners: [a, b, c] }, i) => {
    starts[i + 1] = starts[i] + magnitude(cross(subtract(b, a), subtract(c, a)));
  });

  return (random, id, attempt) => {
    for (let miss = 0; miss < MOST_MISSES; miss++) {
      const draw = 3 * (attempt * MOST_MISSES + miss);
      const { face, region, corners } = pieces[lastAtOrBefore(starts, random(id, draw) * starts[pieces.length])];
      const [s, t] = [random(id, draw + 1), random(id, draw + 2)];
      const [u, v] = s + t > 1 ? [1 - s, 1 - t] : [s, t];
      const [a, b, c] = corners;
      const point = a.map((from, axis) => from + u * (b[axis] - from) + v * (c[axis] - from)) as Vec3;
      if (mayHold(region, [point])) return { face, u, v };
    }
    throw empty();
  };
}

/** Whether a region meets the box round some points. */
function mayHold({ center = [0, 0, 0], radius, size }: Region, points: Vec3[]): boolean {
  const gaps = center.map((middle, axis) => {
    const values = points.map((point) => point[axis]);
    return Math.max(0, Math.min(...values) - middle, middle - Math.max(...values));
  });
  if (size) return gaps.every((gap, axis) => gap <= size[axis] / 2);
  return radius === undefined || Math.hypot(...gaps) <= radius;
}
