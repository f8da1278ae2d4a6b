// Which way each agent is turned: +Y is its up, and +Z its aim. Four agents go at a time, so arrays have room for that.
import { angleOf, cosine, shortest, sine } from "../lib/angles";
import { dot, firsts, fourths, seconds, thirds } from "../lib/columns";
import { add, all, div, mul, sub } from "../lib/lanes";
import { shift } from "./lattice";

/** @inline */
function field(records: usize, size: usize, index: i32): v128 {
  const a = v128.load(records);
  const b = v128.load(records + size);
  const c = v128.load(records + 2 * size);
  const d = v128.load(records + 3 * size);
  if (index === 0) return firsts(a, b, c, d);
  if (index === 1) return seconds(a, b, c, d);
  return index === 2 ? thirds(a, b, c, d) : fourths(a, b, c, d);
}

/** @inline */
function minor(a: v128, b: v128, c: v128, d: v128): v128 {
  return sub(mul(a, b), mul(c, d));
}

/** The two kinds of entry in a quaternion's matrix. */
/** @inline */
function twice(a: v128, b: v128, c: v128, d: v128): v128 {
  return mul(all(2), add(mul(a, b), mul(c, d)));
}

/** @inline */
function diagonal(a: v128, b: v128): v128 {
  return sub(all(1), twice(a, a, b, b));
}

/**
 * Turns each agent a `share` of the way to the way out and the flow that `sample` found, and takes it so many `frames` on,
 * with the guide and along its aim. `veers` are radians to the left of the flow, and `strides` metres a frame.
 */
export function steer(
  count: i32,
  centres: usize,
  turns: usize,
  found: usize,
  veers: usize,
  strides: usize,
  share: f32,
  frames: f32,
): void {
  const half = all(share / 2);
  for (let agent = 0; agent < count; agent += 4) {
    const turn = turns + 16 * agent;
    const own = found + 48 * agent;
    const x = field(turn, 16, 0);
    const y = field(turn, 16, 1);
    const z = field(turn, 16, 2);
    const w = field(turn, 16, 3);
    const upX = twice(x, y, f32x4.neg(w), z);
    const upY = diagonal(x, z);
    const upZ = twice(y, z, w, x);
    const outX = field(own + 32, 48, 0);
    const outY = field(own + 32, 48, 1);
    const outZ = field(own + 32, 48, 2);
    const acrossX = minor(upY, outZ, upZ, outY);
    const acrossY = minor(upZ, outX, upX, outZ);
    const acrossZ = minor(upX, outY, upY, outX);
    const across = f32x4.sqrt(dot(acrossX, acrossY, acrossZ, acrossX, acrossY, acrossZ));
    const tilt = mul(half, angleOf(across, dot(upX, upY, upZ, outX, outY, outZ)));
    // Upside down exactly, any axis across its up will do.
    const hasAxis = f32x4.gt(across, all(0));
    const tiltX = mul(sine(tilt), v128.bitselect(div(acrossX, across), twice(x, z, w, y), hasAxis));
    const tiltY = mul(sine(tilt), v128.bitselect(div(acrossY, across), twice(y, z, f32x4.neg(w), x), hasAxis));
    const tiltZ = mul(sine(tilt), v128.bitselect(div(acrossZ, across), diagonal(x, y), hasAxis));
    const tiltW = cosine(tilt);
    const i = add(add(mul(tiltW, x), mul(tiltX, w)), minor(tiltY, z, tiltZ, y));
    const j = add(add(mul(tiltW, y), mul(tiltY, w)), minor(tiltZ, x, tiltX, z));
    const k = add(add(mul(tiltW, z), mul(tiltZ, w)), minor(tiltX, y, tiltY, x));
    const real = sub(mul(tiltW, w), dot(tiltX, tiltY, tiltZ, x, y, z));

    // The part of the flow that leads out of the surface, or into it, is left out.
    const flowX = field(own + 16, 48, 0);
    const flowY = field(own + 16, 48, 1);
    const flowZ = field(own + 16, 48, 2);
    const left = dot(flowX, flowY, flowZ, diagonal(j, k), twice(i, j, real, k), twice(i, k, f32x4.neg(real), j));
    const ahead = dot(flowX, flowY, flowZ, twice(i, k, real, j), twice(j, k, f32x4.neg(real), i), diagonal(i, j));
    const hasFlow = v128.or(f32x4.ne(left, all(0)), f32x4.ne(ahead, all(0)));
    const yaw = v128.and(hasFlow, mul(half, shortest(add(angleOf(left, ahead), v128.load(veers + 4 * agent)))));
    const length = f32x4.sqrt(add(dot(i, j, k, i, j, k), mul(real, real)));
    const yawY = div(sine(yaw), length);
    const yawW = div(cosine(yaw), length);
    const nextX = minor(i, yawW, k, yawY);
    const nextY = add(mul(j, yawW), mul(real, yawY));
    const nextZ = add(mul(k, yawW), mul(i, yawY));
    const nextW = minor(real, yawW, j, yawY);
    v128.store(turn, firsts(nextX, nextY, nextZ, nextW));
    v128.store(turn, seconds(nextX, nextY, nextZ, nextW), 16);
    v128.store(turn, thirds(nextX, nextY, nextZ, nextW), 32);
    v128.store(turn, fourths(nextX, nextY, nextZ, nextW), 48);

    const stride = v128.load(strides + 4 * agent);
    const goX = mul(stride, twice(nextX, nextZ, nextW, nextY));
    const goY = mul(stride, twice(nextY, nextZ, f32x4.neg(nextW), nextX));
    const goZ = mul(stride, diagonal(nextX, nextY));
    const centre = centres + 24 * agent;
    shift(centre, mul(all(frames), add(v128.load(own), firsts(goX, goY, goZ, goZ))));
    shift(centre + 24, mul(all(frames), add(v128.load(own, 48), seconds(goX, goY, goZ, goZ))));
    shift(centre + 48, mul(all(frames), add(v128.load(own, 96), thirds(goX, goY, goZ, goZ))));
    shift(centre + 72, mul(all(frames), add(v128.load(own, 144), fourths(goX, goY, goZ, goZ))));
  }
}

/** Of two vectors whose last lanes do not count. */
/** @inline */
function cross(a: v128, b: v128): v128 {
  const turned = minor(a, v128.shuffle<f32>(b, b, 1, 2, 0, 3), v128.shuffle<f32>(a, a, 1, 2, 0, 3), b);
  return v128.shuffle<f32>(turned, turned, 1, 2, 0, 3);
}

/** Writes a frame of the cache. `leans` turn agents within their bearings, and `middles` lead from there to their centres. */
export function place(
  count: i32,
  centres: usize,
  turns: usize,
  leans: usize,
  middles: usize,
  positions: usize,
  orientations: usize,
): void {
  for (let agent = 0; agent < count; agent++) {
    const turn = v128.load(turns + 16 * agent);
    const lean = v128.load(leans + 16 * agent);
    const turnW = v128.load32_splat(turns + 16 * agent, 12);
    const vector = add(add(mul(turnW, lean), mul(turn, v128.load32_splat(leans + 16 * agent, 12))), cross(turn, lean));
    const terms = mul(turn, lean);
    const along = f32x4.extract_lane(terms, 0) + f32x4.extract_lane(terms, 1) + f32x4.extract_lane(terms, 2);
    v128.store(orientations + 16 * agent, f32x4.replace_lane(vector, 3, f32x4.extract_lane(terms, 3) - along));

    const middle = v128.load(middles + 16 * agent);
    const swing = mul(all(2), cross(turn, middle));
    const arm = add(add(middle, mul(turnW, swing)), cross(turn, swing));
    const centre = centres + 24 * agent;
    const position = positions + 12 * agent;
    store<f32>(position, <f32>(load<f64>(centre) - f32x4.extract_lane(arm, 0)));
    store<f32>(position, <f32>(load<f64>(centre, 8) - f32x4.extract_lane(arm, 1)), 4);
    store<f32>(position, <f32>(load<f64>(centre, 16) - f32x4.extract_lane(arm, 2)), 8);
  }
}
