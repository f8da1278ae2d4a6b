// Directions on a curved surface.
import { addScaled, cross, dot, normalize, type Quat, quatFromAxes, type Vec3 } from "@crowdfarm/geometry";

export const scaled = (v: Vec3, times: number): Vec3 => [v[0] * times, v[1] * times, v[2] * times];

export const magnitude = (v: Vec3): number => Math.sqrt(dot(v, v));

/** The part of a vector that is at right angles to a unit normal. */
export const flattened = (v: Vec3, normal: Vec3): Vec3 => addScaled(v, normal, -dot(v, normal));

/** A unit vector at right angles to a unit normal: the nearest to `v`, or any if none is nearest. */
export function tangentTo(normal: Vec3, v: Vec3): Vec3 {
  const flat = flattened(v, normal);
  if (dot(flat, flat) > 1e-16) return normalize(flat);
  return normalize(flattened(Math.abs(normal[2]) < 0.9 ? [0, 0, 1] : [1, 0, 0], normal));
}

/** A vector after the least rotation that takes one unit vector to another. Between opposites it stays as it is. */
export function transported(v: Vec3, from: Vec3, to: Vec3): Vec3 {
  const cosine = dot(from, to);
  if (cosine < -0.999999) return v;
  // Two reflections: in the plane across their bisector, and in the plane across `to`.
  const bisector = addScaled(from, to, 1);
  return addScaled(addScaled(v, bisector, -dot(v, bisector) / (1 + cosine)), to, 2 * dot(v, from));
}

/** A tangent, turned to the left about its normal. */
export function turned(tangent: Vec3, normal: Vec3, radians: number): Vec3 {
  return addScaled(scaled(tangent, Math.cos(radians)), cross(normal, tangent), Math.sin(radians));
}

/** Radians to the left about a normal, from one tangent to another. */
export function angleBetween(from: Vec3, to: Vec3, normal: Vec3): number {
  return Math.atan2(dot(cross(from, to), normal), dot(from, to));
}

/** Of an agent whose back is to the unit vector `up`. */
export function orientationOf(up: Vec3, heading: Vec3): Quat {
  const forward = tangentTo(up, heading);
  return quatFromAxes(cross(up, forward), up, forward);
}

export function store(v: ArrayLike<number>, array: Float32Array | Float64Array, index: number): void {
  for (let i = 0; i < v.length; i++) array[v.length * index + i] = v[i];
}
