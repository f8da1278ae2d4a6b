// Position-based dynamics on spheres that are sorted by cell. A ball is a point and then its radius.
import { dot, firsts, fourths, seconds, thirds, total } from "../lib/columns";
import { add, all, div, most, mul, sub } from "../lib/lanes";
import { depthAt, pointAt, shift } from "./lattice";

/** Cells are numbered along X, then Y, then Z, and share a bucket when their numbers agree in the bits of `mask`. */
let mask: i32;
let columns: i32;
let layer: i32;
let perMetre: f32;
/** By bucket, where its spheres start. */
let starts: usize;
/** The sorted spheres as they began the step: all their X, then all their Y and Z. */
let xs: usize;
let ys: usize;
let zs: usize;
let balls: usize;

/** @inline */
function bucketOf(point: v128): i32 {
  const cell = i32x4.trunc_sat_f32x4_s(f32x4.floor(mul(point, all(perMetre))));
  return (
    (i32x4.extract_lane(cell, 0) + columns * i32x4.extract_lane(cell, 1) + layer * i32x4.extract_lane(cell, 2)) & mask
  );
}

/**
 * A counting sort. `order` takes each ball's agent. `buckets` is a power of two, and over twice as many as lie between two
 * cells that touch.
 */
export function sortSpheres(
  count: i32,
  centres: usize,
  radii: usize,
  cell: f32,
  width: i32,
  height: i32,
  buckets: i32,
  byBucket: usize,
  byAxis: usize,
  sorted: usize,
  order: usize,
): void {
  mask = buckets - 1;
  columns = width;
  layer = width * height;
  perMetre = 1 / cell;
  starts = byBucket;
  xs = byAxis;
  ys = xs + 4 * count;
  zs = ys + 4 * count;
  balls = sorted;
  memory.fill(byBucket, 0, 4 * buckets + 4);
  for (let agent = 0; agent < count; agent++) {
    const at = byBucket + 4 * bucketOf(pointAt(centres + 24 * agent));
    store<i32>(at, load<i32>(at) + 1);
  }
  for (let at = byBucket, sum = 0; at <= byBucket + 4 * buckets; at += 4) {
    sum += load<i32>(at);
    store<i32>(at, sum);
  }
  for (let agent = count - 1; agent >= 0; agent--) {
    const point = pointAt(centres + 24 * agent);
    const at = byBucket + 4 * bucketOf(point);
    const ball = load<i32>(at) - 1;
    store<i32>(at, ball);
    store<i32>(order + 4 * ball, agent);
    v128.store(sorted + 16 * ball, v128.load32_lane(radii + 4 * agent, point, 3));
    v128.store32_lane(xs + 4 * ball, point, 0);
    v128.store32_lane(ys + 4 * ball, point, 1);
    v128.store32_lane(zs + 4 * ball, point, 2);
  }
}

/** Centres take only how far their balls moved, so they keep their precision. */
export function unsortSpheres(count: i32, centres: usize, order: usize): void {
  for (let ball = 0; ball < count; ball++) {
    const began = f32x4(load<f32>(xs + 4 * ball), load<f32>(ys + 4 * ball), load<f32>(zs + 4 * ball), 0);
    shift(centres + 24 * load<i32>(order + 4 * ball), sub(v128.load(balls + 16 * ball), began));
  }
}

/** Writes a pair for each of a run of balls that is within reach of one, and returns where the next pair goes. */
/** @inline */
function pairUp(own: usize, reach: v128, from: i32, to: i32, next: usize): usize {
  for (let ball = from; ball < to; ball += 4) {
    const x = sub(v128.load(xs + 4 * ball), v128.load32_splat(own));
    const y = sub(v128.load(ys + 4 * ball), v128.load32_splat(own, 4));
    const z = sub(v128.load(zs + 4 * ball), v128.load32_splat(own, 8));
    const near = i32x4.bitmask(f32x4.le(dot(x, y, z, x, y, z), reach)) & ((1 << min(4, to - ball)) - 1);
    // Each is written, and kept only if it is near: a branch here would be guessed wrong half the time.
    const pair = <u64>own | ((<u64>(balls + 16 * ball)) << 32);
    store<u64>(next, pair);
    next += (near & 1) << 3;
    store<u64>(next, pair + ((<u64>16) << 32));
    next += (near & 2) << 2;
    store<u64>(next, pair + ((<u64>32) << 32));
    next += (near & 4) << 1;
    store<u64>(next, pair + ((<u64>48) << 32));
    next += near & 8;
  }
  return next;
}

/** @inline */
function startOf(bucket: i32): i32 {
  return load<i32>(starts + 4 * bucket);
}

/**
 * A pair is the addresses of two balls, of which the second is within `skin` times the first's radius and the `largest`.
 * Returns how many there are, or -1 if there may be no room. They are padded to a multiple of 8 with the two spare balls
 * at the end.
 */
export function findPairs(count: i32, skin: f32, largest: f32, pairs: usize, room: i32): i32 {
  let next = pairs;
  for (let ball = 0; ball < count; ball++) {
    if (<i32>((next - pairs) >> 3) + count + 8 > room) return -1;
    const own = balls + 16 * ball;
    const bucket = bucketOf(v128.load(own));
    const metres = skin * (load<f32>(own, 12) + largest);
    const reach = all(metres * metres);
    // Its own row of three cells from itself on, and the four rows that come after. The other four find it.
    for (let row = 0; row < 5; row++) {
      const middle = bucket + (row < 2 ? row * columns : layer + (row - 3) * columns);
      const first = (row === 0 ? bucket : middle - 1) & mask;
      const last = (middle + 1) & mask;
      const from = row === 0 ? ball + 1 : startOf(first);
      if (last < first) next = pairUp(own, reach, from, count, next);
      next = pairUp(own, reach, last < first ? 0 : from, startOf(last + 1), next);
    }
  }
  for (const spare = balls + 16 * count; (next - pairs) % 64 !== 0; next += 8) {
    store<usize>(next, spare);
    store<usize>(next, spare + 16, 4);
  }
  return <i32>((next - pairs) >> 3);
}

/** @inline */
function gapOf(pair: u64): v128 {
  // With the first's radius negated, the last lane of the difference is the sum of the two.
  return sub(v128.load(<usize>(pair >> 32)), v128.xor(v128.load(<usize>pair), i32x4(0, 0, 0, i32.MIN_VALUE)));
}

/** It loads them again, so that two pairs of one batch may share a ball. */
/** @inline */
function part(pair: u64, push: v128): void {
  const first = <usize>pair;
  const second = <usize>(pair >> 32);
  v128.store(first, sub(v128.load(first), push));
  v128.store(second, add(v128.load(second), push));
}

/** A batch's pushes, a vector for each pair. */
const PUSHES = memory.data(8 * 16, 16);

/** Works out the pushes of four pairs that lie `run` bytes apart. Returns their overlaps, as shares of their two radii. */
/** @inline */
function measure(at: usize, run: usize, relaxation: f32, pushes: usize): v128 {
  const a = gapOf(load<u64>(at));
  const b = gapOf(load<u64>(at + run));
  const c = gapOf(load<u64>(at + 2 * run));
  const d = gapOf(load<u64>(at + 3 * run));
  // Two in one place need some direction to part in.
  const x = add(firsts(a, b, c, d), all(1e-9));
  const y = seconds(a, b, c, d);
  const z = thirds(a, b, c, d);
  const apart = most(fourths(a, b, c, d), all(1e-20));
  const distance = f32x4.sqrt(dot(x, y, z, x, y, z));
  const depth = most(all(0), sub(apart, distance));
  const push = div(mul(all(relaxation / 2), depth), most(distance, all(1e-9)));
  const pushX = mul(push, x);
  const pushY = mul(push, y);
  const pushZ = mul(push, z);
  v128.store(pushes, firsts(pushX, pushY, pushZ, all(0)));
  v128.store(pushes, seconds(pushX, pushY, pushZ, all(0)), 16);
  v128.store(pushes, thirds(pushX, pushY, pushZ, all(0)), 32);
  v128.store(pushes, fourths(pushX, pushY, pushZ, all(0)), 48);
  return div(depth, apart);
}

/**
 * One sweep of Gauss-Seidel. The list is cut into eight runs that are swept side by side, since pairs that are far apart
 * in it need not wait for one another. Returns the mean overlap of those that touched, as a share of their two radii.
 */
export function separate(pairs: usize, count: i32, relaxation: f32): f32 {
  // An eighth of the pairs, at eight bytes each.
  const run = <usize>count;
  let overlaps = all(0);
  let touching = i32x4.splat(0);
  for (let at = pairs; at < pairs + run; at += 8) {
    const early = measure(at, run, relaxation, PUSHES);
    const late = measure(at + 4 * run, run, relaxation, PUSHES + 64);
    for (let i = 0; i < 8; i += 2) {
      part(load<u64>(at + i * run), v128.load(PUSHES + 16 * i));
      part(load<u64>(at + i * run + run), v128.load(PUSHES + 16 * i, 16));
    }
    overlaps = add(overlaps, add(early, late));
    touching = i32x4.sub(touching, i32x4.add(f32x4.gt(early, all(0)), f32x4.gt(late, all(0))));
  }
  return total(overlaps) / max<f32>(1, total(f32x4.convert_i32x4_s(touching)));
}

/** Keeps centres between the surface and a depth. Lists the balls that the lattice has lost, and returns how many. */
export function confine(count: i32, thickness: f32, lost: usize): i32 {
  let losses = 0;
  for (let ball = 0; ball < count; ball++) {
    const point = v128.load(balls + 16 * ball);
    const found = depthAt(point);
    const depth = f32x4.extract_lane(found, 3);
    if (depth >= 0 && depth <= thickness) continue;
    const outward = f32x4.replace_lane(found, 3, 0);
    const length = sqrt(total(mul(outward, outward)));
    const metres = depth < 0 ? depth : depth - thickness;
    if (depth > -Infinity && length > 0) v128.store(balls + 16 * ball, add(point, mul(outward, all(metres / length))));
    else store<i32>(lost + 4 * losses++, ball);
  }
  return losses;
}
