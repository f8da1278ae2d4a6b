import { lerp } from "@crowdfarm/geometry";
import type { Curve } from "../solver.ts";
import type { Region } from "./shape.ts";

/** All within half of `width` of some curves, seen from above, at the height of their nearest point. */
export function bandRegion(curves: Curve[], width: number): Region {
  const points = curves.flatMap((curve) => curve.points);
  const segments = curves.flatMap(({ points, closed }) =>
    points.slice(0, closed ? undefined : -1).map((from, i) => [from, points[(i + 1) % points.length]]),
  );
  const reach = width / 2;
  const bound = (pick: typeof Math.min, axis: number) =>
    points.reduce((most, point) => pick(most, point[axis]), points[0][axis]);
  return {
    low: [bound(Math.min, 0) - reach, bound(Math.min, 2) - reach],
    high: [bound(Math.max, 0) + reach, bound(Math.max, 2) + reach],
    heightAt(x, z) {
      let height = Number.NaN;
      let leastSquare = reach * reach;
      for (const [from, to] of segments) {
        const dx = to[0] - from[0];
        const dz = to[2] - from[2];
        const along = Math.min(1, Math.max(0, ((x - from[0]) * dx + (z - from[2]) * dz) / (dx * dx + dz * dz) || 0));
        const square = (from[0] + along * dx - x) ** 2 + (from[2] + along * dz - z) ** 2;
        if (square > leastSquare) continue;
        leastSquare = square;
        height = lerp(from[1], to[1], along);
      }
      return height;
    },
  };
}
