// Directions on a curved surface.
import {
  addScaled,
  cross,
  dot,
  dotAt,
  flattened,
  normalize,
  type Quat,
  quatFromAxes,
  scaled,
  type Vec3,
} from "@crowdfarm/geometry";

/** In place. One that is no longer than `least` becomes 0. */
export function normalizeAt(vectors: Float64Array, at: number, least: number): void {
  const length = Math.sqrt(dotAt(vectors, at, vectors, at));
  const times = length > least ? 1 / length : 0;
  for (let i = at; i < at + 3; i++) vectors[i] *= times;
}

/** A unit vector at right angles to a unit normal: the nearest to `v`, or any if none is nearest. */
export function tangentTo(normal: Vec3, v: Vec3): Vec3 {
  const up = v[0] * normal[0] + v[1] * normal[1] + v[2] * normal[2];
  const x = v[0] - up * normal[0];
  const y = v[1] - up * normal[1];
  const z = v[2] - up * normal[2];
  const length = Math.sqrt(x * x + y * y + z * z);
  if (length > 1e-8) return [x / length, y / length, z / length];
  return normalize(flattened(Math.abs(normal[2]) < 0.9 ? [0, 0, 1] : [1, 0, 0], normal));
}

/** A vector after the least rotation that takes one unit vector to another. Between opposites it stays as it is. */
export function transported(v: Vec3, from: Vec3, to: Vec3): Vec3 {
  const cosine = from[0] * to[0] + from[1] * to[1] + from[2] * to[2];
  if (cosine < -0.999999) return v;
  // Two reflections: in the plane across their bisector, and in the plane across `to`.
  const alongFrom = v[0] * from[0] + v[1] * from[1] + v[2] * from[2];
  const ofFrom = -(alongFrom + v[0] * to[0] + v[1] * to[1] + v[2] * to[2]) / (1 + cosine);
  const ofTo = ofFrom + 2 * alongFrom;
  return [
    v[0] + ofFrom * from[0] + ofTo * to[0],
    v[1] + ofFrom * from[1] + ofTo * to[1],
    v[2] + ofFrom * from[2] + ofTo * to[2],
  ];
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

/** As the `index`th vector of a flat array. */
export function store(v: Vec3, vectors: Float32Array | Float64Array, index: number): void {
  vectors[3 * index] = v[0];
  vectors[3 * index + 1] = v[1];
  vectors[3 * index + 2] = v[2];
}
