// Good to the last few bits of a float.
import { add, all, div, least, most, mul, sub } from "./lanes";

/** Taylor's series, for angles of up to a quarter turn either way. */
/** @inline */
export function sine(radians: v128): v128 {
  const square = mul(radians, radians);
  let sum = all(-1.0 / 39916800);
  sum = add(mul(sum, square), all(1.0 / 362880));
  sum = add(mul(sum, square), all(-1.0 / 5040));
  sum = add(mul(sum, square), all(1.0 / 120));
  sum = add(mul(sum, square), all(-1.0 / 6));
  return mul(radians, add(mul(sum, square), all(1)));
}

/** @inline */
export function cosine(radians: v128): v128 {
  const half = sine(mul(radians, all(0.5)));
  return sub(all(1), mul(all(2), mul(half, half)));
}

/** As `Math.atan2`, but 0 for any two zeros. Abramowitz and Stegun, 4.4.49. */
/** @inline */
export function angleOf(y: v128, x: v128): v128 {
  const across = f32x4.abs(y);
  const along = f32x4.abs(x);
  const slope = div(least(across, along), most(most(across, along), all(1e-30)));
  const square = mul(slope, slope);
  let sum = all(0.0028662257);
  sum = add(mul(sum, square), all(-0.0161657367));
  sum = add(mul(sum, square), all(0.0429096138));
  sum = add(mul(sum, square), all(-0.07528964));
  sum = add(mul(sum, square), all(0.1065626393));
  sum = add(mul(sum, square), all(-0.1420889944));
  sum = add(mul(sum, square), all(0.1999355085));
  sum = add(mul(sum, square), all(-0.3333314528));
  let angle = mul(slope, add(mul(sum, square), all(1)));
  angle = v128.bitselect(sub(all(Mathf.PI / 2), angle), angle, f32x4.gt(across, along));
  angle = v128.bitselect(sub(all(Mathf.PI), angle), angle, f32x4.lt(x, all(0)));
  return v128.bitselect(f32x4.neg(angle), angle, f32x4.lt(y, all(0)));
}

/** The same direction, within half a turn either way. */
/** @inline */
export function shortest(radians: v128): v128 {
  return sub(radians, mul(all(2 * Mathf.PI), f32x4.nearest(div(radians, all(2 * Mathf.PI)))));
}
