import { type Quat, slerp } from "./quaternion.ts";
import type { Floats, Vec3 } from "./vector.ts";

/** Floats in a transform: translation (3), rotation (4), scale (3). It scales, then rotates, then translates. */
export const TRANSFORM = 10;
/** Offsets within a transform. */
export const ROTATION = 3;
export const SCALE = 7;

export function makeTransform(
  translation: Vec3 = [0, 0, 0],
  rotation: Quat = [0, 0, 0, 1],
  scale: Vec3 = [1, 1, 1],
): number[] {
  return [...translation, ...rotation, ...scale];
}

/** Interpolates a run of transforms as USD does between time samples. `out` sets how many, and may be an input. */
export function mixTransforms(a: Floats, aAt: number, b: Floats, bAt: number, t: number, out: Floats): void {
  for (let at = 0; at < out.length; at += TRANSFORM) {
    const from = aAt + at;
    const to = bAt + at;
    for (let i = 0; i < 3; i++) {
      out[at + i] = a[from + i] + (b[to + i] - a[from + i]) * t;
      out[at + SCALE + i] = a[from + SCALE + i] + (b[to + SCALE + i] - a[from + SCALE + i]) * t;
    }
    slerp(a, from + ROTATION, b, to + ROTATION, t, out, at + ROTATION);
  }
}
