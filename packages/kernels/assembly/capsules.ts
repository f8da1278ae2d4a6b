// Which capsules of two ragdolls touch. They lie in blocks of four, a vector for each field: X, Y and Z of the middle, how
// far it reaches from there, X, Y and Z of half its axis, and its radius. A lane with no capsule has a middle of NaN.
import { dot } from "./lib/columns";
import { add, all, div, least, most, mul, sub } from "./lib/lanes";

const BLOCK = 128;

/** NaN, from axes that are parallel or have no length, stands for anywhere, and becomes -1. */
/** @inline */
function withinEnds(share: v128): v128 {
  return least(all(1), most(all(-1), share));
}

/**
 * Writes the numbers of each two that have less than `margin` between them, and returns how many such pairs there are. It
 * goes by the nearest points of their axes, as in Ericson, Real-Time Collision Detection, 5.1.9.
 */
export function touches(ours: usize, ourCount: i32, theirs: usize, theirCount: i32, margin: f32, out: usize): i32 {
  let found = 0;
  for (let a = 0; a < ourCount; a++) {
    const own = ours + BLOCK * (a >> 2) + 4 * (a & 3);
    const reach = add(v128.load32_splat(own, 48), all(margin));
    for (let b = 0; b < theirCount; b += 4) {
      const block = theirs + BLOCK * (b >> 2);
      const x = sub(v128.load(block), v128.load32_splat(own));
      const y = sub(v128.load(block, 16), v128.load32_splat(own, 16));
      const z = sub(v128.load(block, 32), v128.load32_splat(own, 32));
      const within = add(reach, v128.load(block, 48));
      if (!v128.any_true(f32x4.lt(dot(x, y, z, x, y, z), mul(within, within)))) continue;

      const ux = v128.load32_splat(own, 64);
      const uy = v128.load32_splat(own, 80);
      const uz = v128.load32_splat(own, 96);
      const vx = v128.load(block, 64);
      const vy = v128.load(block, 80);
      const vz = v128.load(block, 96);
      const uu = dot(ux, uy, uz, ux, uy, uz);
      const uv = dot(ux, uy, uz, vx, vy, vz);
      const vv = dot(vx, vy, vz, vx, vy, vz);
      const alongU = dot(ux, uy, uz, x, y, z);
      const alongV = dot(vx, vy, vz, x, y, z);
      const guess = withinEnds(div(sub(mul(alongU, vv), mul(alongV, uv)), sub(mul(uu, vv), mul(uv, uv))));
      const t = withinEnds(div(sub(mul(guess, uv), alongV), vv));
      const s = withinEnds(div(add(mul(t, uv), alongU), uu));
      const dx = sub(add(x, mul(t, vx)), mul(s, ux));
      const dy = sub(add(y, mul(t, vy)), mul(s, uy));
      const dz = sub(add(z, mul(t, vz)), mul(s, uz));
      const apart = add(add(v128.load32_splat(own, 112), v128.load(block, 112)), all(margin));
      for (let near = i32x4.bitmask(f32x4.lt(dot(dx, dy, dz, dx, dy, dz), mul(apart, apart))); near; near &= near - 1) {
        store<u16>(out + 4 * found, a);
        store<u16>(out + 4 * found++, b + ctz(near), 2);
      }
    }
  }
  return found;
}
