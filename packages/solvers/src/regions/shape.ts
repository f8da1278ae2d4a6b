import type { Shape } from "../shapes.ts";

/** A part of the ground plane. */
export interface Region {
  low: [x: number, z: number];
  high: [x: number, z: number];
  /** The ground's height at a place, or NaN where an agent cannot stand. */
  heightAt(x: number, z: number): number;
}

/** A rectangle or a circle, level with its centre; or a polygon, level with its first corner. */
export function shapeRegion({ center = [0, 0], size, radius, polygon }: Shape): Region | undefined {
  if (polygon) return polygonRegion(polygon.map(toPoint));
  const reach = size ? [size[0] / 2, size[1] / 2] : radius && [radius, radius];
  if (!reach) return undefined;
  const middle = toPoint(center);
  const contains = (x: number, z: number) =>
    size ? Math.abs(x) <= reach[0] && Math.abs(z) <= reach[1] : x * x + z * z <= reach[0] * reach[0];
  return {
    low: [middle.x - reach[0], middle.z - reach[1]],
    high: [middle.x + reach[0], middle.z + reach[1]],
    heightAt: (x, z) => (contains(x - middle.x, z - middle.z) ? middle.y : Number.NaN),
  };
}

function toPoint(point: number[]) {
  return { x: point[0], y: point.length === 3 ? point[1] : 0, z: point[point.length - 1] };
}

function polygonRegion(corners: ReturnType<typeof toPoint>[]): Region {
  const xs = corners.map(({ x }) => x).sort((a, b) => a - b);
  const zs = corners.map(({ z }) => z).sort((a, b) => a - b);
  return {
    low: [xs[0], zs[0]],
    high: [xs[xs.length - 1], zs[zs.length - 1]],
    heightAt(x, z) {
      // A ray from inside crosses the outline an odd number of times.
      let inside = false;
      let from = corners[corners.length - 1];
      for (const to of corners) {
        const straddles = from.z > z !== to.z > z;
        if (straddles && x < from.x + ((z - from.z) * (to.x - from.x)) / (to.z - from.z)) inside = !inside;
        from = to;
      }
      return inside ? corners[0].y : Number.NaN;
    },
  };
}
