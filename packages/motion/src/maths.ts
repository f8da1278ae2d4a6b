import { AFFINE, type Floats, type Quat, type Vec3 } from "@crowdfarm/geometry";
import { quat, vec3 } from "gl-matrix";

// gl-matrix writes into its first argument, so the code that runs for every pose allocates nothing.

export const LEFT: Vec3 = [1, 0, 0];
export const UP: Vec3 = [0, 1, 0];
export const DOWN: Vec3 = [0, -1, 0];
export const FORWARD: Vec3 = [0, 0, 1];

export const newVec3 = (): Vec3 => [0, 0, 0];
export const newQuat = (): Quat => [0, 0, 0, 1];

export function quatAt(values: Floats, at: number): Quat {
  return [values[at], values[at + 1], values[at + 2], values[at + 3]];
}

export function inverse([x, y, z, w]: Quat): Quat {
  return [-x, -y, -z, w];
}

/** The least rotation that turns one direction into another. */
export function arc(from: Vec3, to: Vec3): Quat {
  const out = newQuat();
  quat.rotationTo(out, vec3.normalize(newVec3(), from), vec3.normalize(newVec3(), to));
  return out;
}

export function midpoint(a: Vec3, b: Vec3): Vec3 {
  return [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2];
}

/** How much the matrix of a joint scales, on average over its axes. */
export function scaleAt(matrices: Floats, joint: number): number {
  return Math.hypot(...matrices.slice(joint * AFFINE, joint * AFFINE + 9)) / Math.sqrt(3);
}

/** The value that a share of some values lies below. */
export function quantile(values: readonly number[], share: number): number {
  return Float64Array.from(values).sort()[Math.round(share * (values.length - 1))];
}

/** Zero well below zero and the value itself well above, with the corner rounded off over `width` on either side. */
export function softPositive(value: number, width: number): number {
  return value <= -width ? 0 : value >= width ? value : (value + width) ** 2 / (4 * width);
}

/** From 0 to a duration, with at least `rate` steps a second. */
export function evenTimes(duration: number, rate: number): Float32Array {
  const steps = Math.ceil(duration * rate - 1e-3);
  return Float32Array.from({ length: steps + 1 }, (_, key) => (key && duration * key) / (steps || 1));
}
