export type Vec3 = [x: number, y: number, z: number];

/** Storage that the maths reads and writes at an offset, so that hot loops allocate nothing. */
export type Floats = Float32Array | Float64Array | number[];

export const DEGREES = Math.PI / 180;

export function lerp(from: number, to: number, t: number): number {
  return from + (to - from) * t;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(value, high));
}

/** Eases from 0 at `low` to 1 at `high`. */
export function smoothstep(low: number, high: number, value: number): number {
  const t = clamp((value - low) / (high - low), 0, 1);
  return t * t * (3 - 2 * t);
}

export function lerpVec3(from: Vec3, to: Vec3, t: number): Vec3 {
  return [lerp(from[0], to[0], t), lerp(from[1], to[1], t), lerp(from[2], to[2], t)];
}

export function subtract(a: Vec3, b: Vec3): Vec3 {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

export function dot(a: Vec3, b: Vec3): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function cross(a: Vec3, b: Vec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/** A vector of no length stays as it is. */
export function normalize(v: Vec3): Vec3 {
  const length = Math.sqrt(dot(v, v)) || 1;
  return [v[0] / length, v[1] / length, v[2] / length];
}

export function vec3At(array: ArrayLike<number>, at: number): Vec3 {
  return [array[at], array[at + 1], array[at + 2]];
}

/** The last of some ascending values that is at or before `value`, or the first when all are later. */
export function lastAtOrBefore(values: ArrayLike<number>, value: number): number {
  let low = 0;
  let high = values.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (values[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** `a` and `times` times `b`. */
export function addScaled(a: Vec3, b: Vec3, times: number): Vec3 {
  return [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];
}

export const scaled = (v: Vec3, times: number): Vec3 => [v[0] * times, v[1] * times, v[2] * times];

export const magnitude = (v: Vec3): number => Math.sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);

/** Of two vectors in flat arrays. */
export function dotAt(a: Floats, aAt: number, b: Floats, bAt: number): number {
  return a[aAt] * b[bAt] + a[aAt + 1] * b[bAt + 1] + a[aAt + 2] * b[bAt + 2];
}

/** The part of a vector that is at right angles to a unit normal. */
export const flattened = (v: Vec3, normal: Vec3): Vec3 => addScaled(v, normal, -dot(v, normal));

/** Radians. Places that are each this far round from the last never line up. */
export const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
