// A point is a vector with a lane to spare, and a matrix is four of them: the images of X, Y and Z, then the translation.
import { add, least, most, mul } from "../lib/lanes";

export const MATRIX: usize = 64;

/** @inline */
export function get(at: usize): v128 {
  return v128.load(at);
}

/** One float, in every lane. */
/** @inline */
export function spread(at: usize): v128 {
  return v128.load32_splat(at);
}

/** @inline */
export function put(at: usize, value: v128): void {
  v128.store(at, value);
}

/** @inline */
export function xs(v: v128): v128 {
  return v128.shuffle<f32>(v, v, 0, 0, 0, 0);
}

/** @inline */
export function ys(v: v128): v128 {
  return v128.shuffle<f32>(v, v, 1, 1, 1, 1);
}

/** @inline */
export function zs(v: v128): v128 {
  return v128.shuffle<f32>(v, v, 2, 2, 2, 2);
}

/** @inline */
export function ws(v: v128): v128 {
  return v128.shuffle<f32>(v, v, 3, 3, 3, 3);
}

/** @inline */
export function first(v: v128): f32 {
  return f32x4.extract_lane(v, 0);
}

/** @inline */
export function dot3(a: v128, x: v128, b: v128, y: v128, c: v128, z: v128): v128 {
  return add(add(mul(a, x), mul(b, y)), mul(c, z));
}

/** The direction that is stored at `at`, under a matrix. */
/** @inline */
export function turn(matrix: usize, at: usize): v128 {
  return dot3(get(matrix), spread(at), get(matrix + 16), spread(at + 4), get(matrix + 32), spread(at + 8));
}

// Four vectors are transposed in two steps: `lows` and `highs` of each pair, then `fronts` and `backs` of those.

/** @inline */
export function lows(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 4, 1, 5);
}

/** @inline */
export function highs(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 2, 6, 3, 7);
}

/** @inline */
export function fronts(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 1, 4, 5);
}

/** @inline */
export function backs(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 2, 3, 6, 7);
}

/** The sum of each vector's lanes. */
/** @inline */
export function sums(a: v128, b: v128, c: v128, d: v128): v128 {
  const ab = add(lows(a, b), highs(a, b));
  const cd = add(lows(c, d), highs(c, d));
  return add(fronts(ab, cd), backs(ab, cd));
}

/** The least of each vector's lanes. */
/** @inline */
export function leasts(a: v128, b: v128, c: v128, d: v128): v128 {
  const ab = least(lows(a, b), highs(a, b));
  const cd = least(lows(c, d), highs(c, d));
  return least(fronts(ab, cd), backs(ab, cd));
}

/** @inline */
export function mosts(a: v128, b: v128, c: v128, d: v128): v128 {
  const ab = most(lows(a, b), highs(a, b));
  const cd = most(lows(c, d), highs(c, d));
  return most(fronts(ab, cd), backs(ab, cd));
}

/** @inline */
export function isAnySet(mask: v128): bool {
  return i32x4.bitmask(mask) !== 0;
}
