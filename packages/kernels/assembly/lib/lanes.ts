// Four floats at a time. Sums and products are never fused, so every machine gets the same bits.

/** @inline */
export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

/** @inline */
export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

/** @inline */
export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

/** @inline */
export function div(a: v128, b: v128): v128 {
  return f32x4.div(a, b);
}

// These two are one instruction each, which the ones that pass NaN on are not.

/** @inline */
export function least(a: v128, b: v128): v128 {
  return f32x4.pmin(a, b);
}

/** @inline */
export function most(a: v128, b: v128): v128 {
  return f32x4.pmax(a, b);
}

/** @inline */
export function all(value: f32): v128 {
  return f32x4.splat(value);
}
