import type { Rect, View } from "./camera.ts";
import type { Floats } from "./vector.ts";

// A box is the affine matrix that takes the cube from -1 to 1 onto it: three half axes, then its centre. Bounds are
// six floats: the lowest x, y and z, then the highest.

export function emptyBounds(): Float64Array {
  return clearBounds(new Float64Array(6));
}

export function clearBounds(bounds: Float64Array): Float64Array {
  return bounds.fill(Number.POSITIVE_INFINITY, 0, 3).fill(Number.NEGATIVE_INFINITY, 3, 6);
}

export function addPointsToBounds(points: Floats, bounds: Floats): void {
  for (let i = 0; i < points.length; i++) {
    const axis = i % 3;
    bounds[axis] = Math.min(bounds[axis], points[i]);
    bounds[3 + axis] = Math.max(bounds[3 + axis], points[i]);
  }
}

export function addBoxToBounds(box: Floats, at: number, bounds: Floats): void {
  for (let axis = 0; axis < 3; axis++) {
    const reach = Math.abs(box[at + axis]) + Math.abs(box[at + 3 + axis]) + Math.abs(box[at + 6 + axis]);
    bounds[axis] = Math.min(bounds[axis], box[at + 9 + axis] - reach);
    bounds[3 + axis] = Math.max(bounds[3 + axis], box[at + 9 + axis] + reach);
  }
}

export function boxFromBounds(bounds: Floats, out: Floats, at: number): void {
  out.fill(0, at, at + 9);
  for (let axis = 0; axis < 3; axis++) {
    out[at + 4 * axis] = (bounds[3 + axis] - bounds[axis]) / 2;
    out[at + 9 + axis] = (bounds[3 + axis] + bounds[axis]) / 2;
  }
}

/** Where a box lands on the picture plane. A box that reaches through the near plane covers all of it. */
export interface Footprint extends Rect {
  /** The least depth of any point of the box. */
  nearest: number;
}

export function makeFootprint(): Footprint {
  return { left: 0, top: 0, right: 0, bottom: 0, nearest: 0 };
}

/** For a box in the space of `View.toScreen`. False only when no part of it is in `rect` and the clipping range. */
export function boxInView(box: Floats, { near, far }: View, rect: Rect): boolean {
  return (
    highest(box, 0, 0, 1) >= near &&
    highest(box, 0, 0, -1) >= -far &&
    highest(box, 1, 0, -rect.left) >= 0 &&
    highest(box, -1, 0, rect.right) >= 0 &&
    highest(box, 0, 1, -rect.top) >= 0 &&
    highest(box, 0, -1, rect.bottom) >= 0
  );
}

/** The most that a linear function of a point reaches over a box. */
function highest(box: Floats, x: number, y: number, z: number): number {
  let value = x * box[9] + y * box[10] + z * box[11];
  for (let at = 0; at < 9; at += 3) value += Math.abs(x * box[at] + y * box[at + 1] + z * box[at + 2]);
  return value;
}

/** For a box in the space of `View.toScreen`. */
export function projectBox(box: Floats, { near }: View, out: Footprint): void {
  out.nearest = -highest(box, 0, 0, -1);
  const reach = out.nearest < near ? Number.POSITIVE_INFINITY : Number.NEGATIVE_INFINITY;
  out.left = out.top = -reach;
  out.right = out.bottom = reach;
  if (out.nearest < near) return;
  for (let corner = 0; corner < 8; corner++) {
    const a = corner & 1 ? 1 : -1;
    const b = corner & 2 ? 1 : -1;
    const c = corner & 4 ? 1 : -1;
    const depth = box[11] + a * box[2] + b * box[5] + c * box[8];
    const x = (box[9] + a * box[0] + b * box[3] + c * box[6]) / depth;
    const y = (box[10] + a * box[1] + b * box[4] + c * box[7]) / depth;
    out.left = Math.min(out.left, x);
    out.right = Math.max(out.right, x);
    out.top = Math.min(out.top, y);
    out.bottom = Math.max(out.bottom, y);
  }
}
