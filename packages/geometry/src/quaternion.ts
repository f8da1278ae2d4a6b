import { addScaled, cross, DEGREES, type Floats, type Vec3 } from "./vector.ts";

/** A unit quaternion. In flat arrays too, w comes last. */
export type Quat = [x: number, y: number, z: number, w: number];

export type RotationOrder = "XYZ" | "XZY" | "YXZ" | "YZX" | "ZXY" | "ZYX";

/** The rotation `b`, then `a`. */
export function multiplyQuats(a: Quat, b: Quat): Quat {
  const product: Quat = [0, 0, 0, 1];
  multiplyQuatsAt(a, 0, b, 0, product, 0);
  return product;
}

export function rotated(q: Quat, v: Vec3): Vec3 {
  const axis: Vec3 = [q[0], q[1], q[2]];
  const across = cross(axis, v);
  return addScaled(addScaled(v, across, 2 * q[3]), cross(axis, across), 2);
}

export function quatFromAxisAngle(unitAxis: Vec3, radians: number): Quat {
  const sine = Math.sin(radians / 2);
  return [unitAxis[0] * sine, unitAxis[1] * sine, unitAxis[2] * sine, Math.cos(radians / 2)];
}

/** Rotations about the fixed X, Y and Z axes, applied in the order that `order` spells. */
export function quatFromEuler(degrees: Vec3, order: RotationOrder = "XYZ"): Quat {
  const rotation: Quat = [0, 0, 0, 1];
  for (let i = 0; i < 3; i++) {
    const axis = order.charCodeAt(i) - "X".charCodeAt(0);
    const unit: Vec3 = [axis === 0 ? 1 : 0, axis === 1 ? 1 : 0, axis === 2 ? 1 : 0];
    const turn = quatFromAxisAngle(unit, degrees[axis] * DEGREES);
    multiplyQuatsAt(turn, 0, rotation, 0, rotation, 0);
  }
  return rotation;
}

/** The rotation that takes X, Y and Z to three orthonormal, right-handed axes (Shepperd's method). */
export function quatFromAxes(x: Vec3, y: Vec3, z: Vec3): Quat {
  const trace = x[0] + y[1] + z[2];
  let q: Quat;
  if (trace > 0) q = [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + trace];
  else if (x[0] > y[1] && x[0] > z[2]) q = [1 + x[0] - y[1] - z[2], y[0] + x[1], z[0] + x[2], y[2] - z[1]];
  else if (y[1] > z[2]) q = [y[0] + x[1], 1 + y[1] - x[0] - z[2], z[1] + y[2], z[0] - x[2]];
  else q = [z[0] + x[2], z[1] + y[2], 1 + z[2] - x[0] - y[1], x[1] - y[0]];
  normalizeQuat(q, 0);
  return q;
}

/** In place. A quaternion of no length becomes the identity. */
export function normalizeQuat(q: Floats, at: number): void {
  const length = Math.sqrt(q[at] * q[at] + q[at + 1] * q[at + 1] + q[at + 2] * q[at + 2] + q[at + 3] * q[at + 3]);
  if (length === 0) q[at + 3] = 1;
  else for (let i = 0; i < 4; i++) q[at + i] /= length;
}

/** Below this angle a normalised straight line is within 1e-6 radians of the arc. */
const NEARLY_PARALLEL = 0.9995;

/** Along the shorter arc, as glTF and USD interpolate. `t` outside 0 to 1 extrapolates; `out` may be an input. */
export function slerp(a: Floats, aAt: number, b: Floats, bAt: number, t: number, out: Floats, at: number): void {
  const cosine = a[aAt] * b[bAt] + a[aAt + 1] * b[bAt + 1] + a[aAt + 2] * b[bAt + 2] + a[aAt + 3] * b[bAt + 3];
  let fromWeight = 1 - t;
  let toWeight = t;
  if (Math.abs(cosine) < NEARLY_PARALLEL) {
    const angle = Math.acos(Math.abs(cosine));
    fromWeight = Math.sin(fromWeight * angle);
    toWeight = Math.sin(toWeight * angle);
  }
  if (cosine < 0) toWeight = -toWeight;
  for (let i = 0; i < 4; i++) out[at + i] = fromWeight * a[aAt + i] + toWeight * b[bAt + i];
  normalizeQuat(out, at);
}

/** The rotation `b`, then `a`; or with a `power` of -1, then the inverse of `a`. `out` may be an input. */
export function multiplyQuatsAt(
  a: Floats,
  aAt: number,
  b: Floats,
  bAt: number,
  out: Floats,
  at: number,
  power: 1 | -1 = 1,
): void {
  const x = power * a[aAt];
  const y = power * a[aAt + 1];
  const z = power * a[aAt + 2];
  const w = a[aAt + 3];
  const bx = b[bAt];
  const by = b[bAt + 1];
  const bz = b[bAt + 2];
  const bw = b[bAt + 3];
  out[at] = w * bx + x * bw + y * bz - z * by;
  out[at + 1] = w * by - x * bz + y * bw + z * bx;
  out[at + 2] = w * bz + x * by - y * bx + z * bw;
  out[at + 3] = w * bw - x * bx - y * by - z * bz;
}

/** By `q`; or with a `power` of -1, by its inverse. `out` may be `v`. */
export function rotateVector(
  q: Floats,
  qAt: number,
  v: Floats,
  vAt: number,
  out: Floats,
  at: number,
  power: 1 | -1 = 1,
): void {
  const x = power * q[qAt];
  const y = power * q[qAt + 1];
  const z = power * q[qAt + 2];
  const w = q[qAt + 3];
  const tx = 2 * (y * v[vAt + 2] - z * v[vAt + 1]);
  const ty = 2 * (z * v[vAt] - x * v[vAt + 2]);
  const tz = 2 * (x * v[vAt + 1] - y * v[vAt]);
  out[at] = v[vAt] + w * tx + y * tz - z * ty;
  out[at + 1] = v[vAt + 1] + w * ty + z * tx - x * tz;
  out[at + 2] = v[vAt + 2] + w * tz + x * ty - y * tx;
}

/** Writes the rotation about X, Y or Z, by their numbers from 0. */
export function turnAbout(axis: number, radians: number, out: Floats): Floats {
  out.fill(0, 0, 3);
  out[axis] = Math.sin(radians / 2);
  out[3] = Math.cos(radians / 2);
  return out;
}

/** Where a rotation takes +Z, in radians from +Z towards +X. */
export function headingAt(q: Floats, at: number): number {
  const [x, y, z, w] = [q[at], q[at + 1], q[at + 2], q[at + 3]];
  return Math.atan2(2 * (x * z + w * y), w * w - x * x - y * y + z * z);
}

/** The same angle, between -π and π. */
export function shortestTurn(radians: number): number {
  return radians - 2 * Math.PI * Math.round(radians / (2 * Math.PI));
}
