import type { Stream } from "@crowdfarm/common";
import { clamp, cross, normalize, subtract, type Vec3 } from "@crowdfarm/geometry";
import type { Curve } from "../solver.ts";

const WAVES = 8;

/** Which way agents go, on the guide as it stands on the first frame. It writes a vector of about unit length. */
export type Flow = (point: Float64Array, out: Float64Array) => void;

/** Eddies of about `size` metres. Each wave moves across its own direction, so the sum has no sources or sinks. */
export function noiseFlow(size: number, strength: number, random: Stream): Flow {
  const anyWay = (wave: number, first: number) =>
    normalize([0, 1, 2].map((axis) => random(wave, first + axis) - 0.5) as Vec3);
  const waves = Array.from({ length: WAVES }, (_, wave) => {
    const along = anyWay(wave, 0);
    const frequency = ((0.6 + random(wave, 6)) * Math.PI) / size;
    const across = normalize(cross(along, anyWay(wave, 3)));
    return { along: along.map((part) => part * frequency), across, phase: 2 * Math.PI * random(wave, 7) };
  });
  const amplitude = strength * Math.sqrt(2 / WAVES);
  return (point, out) => {
    out.fill(0);
    for (const { along, across, phase } of waves) {
      const height = amplitude * Math.sin(along[0] * point[0] + along[1] * point[1] + along[2] * point[2] + phase);
      for (let axis = 0; axis < 3; axis++) out[axis] += height * across[axis];
    }
  };
}

/** Adds the curves' direction, each segment weighing by the inverse fourth power of its distance beyond `near`. */
export function withCurves(flow: Flow, curves: Curve[], near: number): Flow {
  const segments = curves.flatMap(({ points, closed }) =>
    (closed ? points : points.slice(0, -1)).flatMap((from, i) => {
      const step = subtract(points[(i + 1) % points.length], from);
      const length = Math.hypot(...step);
      return length > 0 ? { from, along: normalize(step), length } : [];
    }),
  );
  const sum = new Float64Array(3);
  return (point, out) => {
    flow(point, out);
    sum.fill(0);
    for (const { from, along, length } of segments) {
      const x = point[0] - from[0];
      const y = point[1] - from[1];
      const z = point[2] - from[2];
      const t = clamp(x * along[0] + y * along[1] + z * along[2], 0, length);
      const squared = (x - t * along[0]) ** 2 + (y - t * along[1]) ** 2 + (z - t * along[2]) ** 2 + near * near;
      // Up to its distance a segment weighs by its length, so cutting a curve finer changes little.
      const weight = Math.min(length, 2 * Math.sqrt(squared)) / (squared * squared);
      for (let axis = 0; axis < 3; axis++) sum[axis] += weight * along[axis];
    }
    const length = Math.sqrt(sum[0] ** 2 + sum[1] ** 2 + sum[2] ** 2) || 1;
    for (let axis = 0; axis < 3; axis++) out[axis] += sum[axis] / length;
  };
}
