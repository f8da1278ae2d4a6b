// The geometry package's `rotateVector` and `multiplyQuatsAt`, for loops that run for each joint of each agent. Those are
// given every kind of array, and so take several times as long as these, which must only ever be given one.

export type Doubles = Float64Array;

/** By `q`; or with a `power` of -1, by its inverse. `out` may be `v`. */
export function turned(
  q: Doubles,
  qAt: number,
  v: Doubles,
  vAt: number,
  out: Doubles,
  at: number,
  power: 1 | -1 = 1,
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
  power: 1 | -1 = 1,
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
