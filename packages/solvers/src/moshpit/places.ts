// Sums on the places of parts, which run for each part on each step. The geometry package has the like for any kind of
// array, and for that reason takes several times as long. These must be given only Float64Arrays.
import { ROTATION } from "@crowdfarm/geometry";

/** Floats in the place of a part in the world: its joint's position, then its rotation. */
export const PLACE = 7;

type Doubles = Float64Array;

/** By `q`; or with a `power` of -1, by its inverse. `out` may be `v`. */
export function turned(
  q: Doubles,
  qAt: number,
  v: Doubles,
  vAt: number,
  out: Doubles,
  at: number,
  power: 1 | -1,
): void {
  const x = q[qAt];
  const y = q[qAt + 1];
  const z = q[qAt + 2];
  const w = power * q[qAt + 3];
  const vx = v[vAt];
  const vy = v[vAt + 1];
  const vz = v[vAt + 2];
  const tx = 2 * (y * vz - z * vy);
  const ty = 2 * (z * vx - x * vz);
  const tz = 2 * (x * vy - y * vx);
  out[at] = vx + w * tx + y * tz - z * ty;
  out[at + 1] = vy + w * ty + z * tx - x * tz;
  out[at + 2] = vz + w * tz + x * ty - y * tx;
}

/** The rotation `b`, then `a`; or with a `power` of -1, then the inverse of `a`. `out` may be an input. */
export function compose(
  a: Doubles,
  aAt: number,
  b: Doubles,
  bAt: number,
  out: Doubles,
  at: number,
  power: 1 | -1,
): void {
  const ax = power * a[aAt];
  const ay = power * a[aAt + 1];
  const az = power * a[aAt + 2];
  const aw = a[aAt + 3];
  const x = b[bAt];
  const y = b[bAt + 1];
  const z = b[bAt + 2];
  const w = b[bAt + 3];
  out[at] = aw * x + ax * w + ay * z - az * y;
  out[at + 1] = aw * y + ay * w + az * x - ax * z;
  out[at + 2] = aw * z + az * w + ax * y - ay * x;
  out[at + 3] = aw * w - ax * x - ay * y - az * z;
}

function cosineOf(a: Doubles, b: Doubles, at: number): number {
  return a[at] * b[at] + a[at + 1] * b[at + 1] + a[at + 2] * b[at + 2] + a[at + 3] * b[at + 3];
}

const back = new Float64Array(4);

/** The turn in the world that takes one rotation to another, the short way. Both lie at `at`. */
export function turnBetween(from: Doubles, to: Doubles, at: number, out: Doubles, outAt: number): void {
  const sign = cosineOf(from, to, at) < 0 ? -1 : 1;
  for (let i = 0; i < 3; i++) back[i] = -sign * from[at + i];
  back[3] = sign * from[at + 3];
  compose(to, at, back, 0, out, outAt, 1);
}

/** Where a point of a part is in the world. The point is already at its agent's scale. */
export function pointOfPart(
  places: Doubles,
  part: number,
  points: Doubles,
  from: number,
  out: Doubles,
  at: number,
): void {
  turned(places, part * PLACE + ROTATION, points, from, out, at, 1);
  for (let axis = 0; axis < 3; axis++) out[at + axis] += places[part * PLACE + axis];
}

/** Below this angle a normalised straight line is within 1e-6 radians of the arc. */
const NEARLY_PARALLEL = 0.9995;

/** Every part, a share of the way between two places. */
export function placesBetween(from: Doubles, to: Doubles, share: number, out: Doubles): void {
  if (share === 0 || share === 1) {
    out.set(share === 0 ? from : to);
    return;
  }
  for (let at = 0; at < to.length; at += PLACE) {
    for (let i = at; i < at + ROTATION; i++) out[i] = from[i] + share * (to[i] - from[i]);
    const cosine = cosineOf(from, to, at + ROTATION);
    // Halfway, the straight line meets the arc.
    const angle = share === 0.5 || Math.abs(cosine) >= NEARLY_PARALLEL ? 0 : Math.acos(Math.abs(cosine));
    const early = angle === 0 ? 1 - share : Math.sin((1 - share) * angle);
    const late = (angle === 0 ? share : Math.sin(share * angle)) * (cosine < 0 ? -1 : 1);
    for (let i = at + ROTATION; i < at + PLACE; i++) out[i] = early * from[i] + late * to[i];
    const scale = 1 / Math.sqrt(cosineOf(out, out, at + ROTATION));
    for (let i = at + ROTATION; i < at + PLACE; i++) out[i] *= scale;
  }
}
