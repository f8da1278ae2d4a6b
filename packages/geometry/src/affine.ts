import { ROTATION, SCALE } from "./transform.ts";
import { cross, dot, type Floats, type Vec3, vec3At } from "./vector.ts";

/** Floats in an affine matrix: the images of X, Y and Z, then the translation. */
export const AFFINE = 12;

export function identityAffine(): Float64Array {
  return Float64Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
}

export function affineFromTransform(transform: Floats, from: number, out: Floats, at: number): void {
  const x = transform[from + ROTATION];
  const y = transform[from + ROTATION + 1];
  const z = transform[from + ROTATION + 2];
  const w = transform[from + ROTATION + 3];
  const scaleX = transform[from + SCALE];
  const scaleY = transform[from + SCALE + 1];
  const scaleZ = transform[from + SCALE + 2];
  out[at] = (1 - 2 * (y * y + z * z)) * scaleX;
  out[at + 1] = 2 * (x * y + z * w) * scaleX;
  out[at + 2] = 2 * (x * z - y * w) * scaleX;
  out[at + 3] = 2 * (x * y - z * w) * scaleY;
  out[at + 4] = (1 - 2 * (x * x + z * z)) * scaleY;
  out[at + 5] = 2 * (y * z + x * w) * scaleY;
  out[at + 6] = 2 * (x * z + y * w) * scaleZ;
  out[at + 7] = 2 * (y * z - x * w) * scaleZ;
  out[at + 8] = (1 - 2 * (x * x + y * y)) * scaleZ;
  out[at + 9] = transform[from];
  out[at + 10] = transform[from + 1];
  out[at + 11] = transform[from + 2];
}

/** The matrix that applies `b`, then `a`. `out` may be `b`, but not `a`. */
export function multiplyAffines(a: Floats, aAt: number, b: Floats, bAt: number, out: Floats, at: number): void {
  for (let column = 0; column < AFFINE; column += 3) {
    const x = b[bAt + column];
    const y = b[bAt + column + 1];
    const z = b[bAt + column + 2];
    const w = column === 9 ? 1 : 0;
    out[at + column] = a[aAt] * x + a[aAt + 3] * y + a[aAt + 6] * z + a[aAt + 9] * w;
    out[at + column + 1] = a[aAt + 1] * x + a[aAt + 4] * y + a[aAt + 7] * z + a[aAt + 10] * w;
    out[at + column + 2] = a[aAt + 2] * x + a[aAt + 5] * y + a[aAt + 8] * z + a[aAt + 11] * w;
  }
}

/** Negative for a matrix that mirrors. */
export function determinant(m: Floats, at: number): number {
  return dot(vec3At(m, at), cross(vec3At(m, at + 3), vec3At(m, at + 6)));
}

/** `out` may be `m`. A singular matrix gives values that are not finite. */
export function invertAffine(m: Floats, from: number, out: Floats, at: number): void {
  const [x, y, z, translation] = [0, 3, 6, 9].map((column) => vec3At(m, from + column));
  const scale = 1 / determinant(m, from);
  [cross(y, z), cross(z, x), cross(x, y)].forEach((row, i) => {
    for (let column = 0; column < 3; column++) out[at + 3 * column + i] = row[column] * scale;
    out[at + 9 + i] = -dot(row, translation) * scale;
  });
}

/** Transforms xyz triples. `out` may be `points`. */
export function transformPoints(m: Floats, at: number, points: Floats, out: Floats): void {
  for (let i = 0; i < points.length; i += 3) {
    const x = points[i];
    const y = points[i + 1];
    const z = points[i + 2];
    out[i] = m[at] * x + m[at + 3] * y + m[at + 6] * z + m[at + 9];
    out[i + 1] = m[at + 1] * x + m[at + 4] * y + m[at + 7] * z + m[at + 10];
    out[i + 2] = m[at + 2] * x + m[at + 5] * y + m[at + 8] * z + m[at + 11];
  }
}

export function transformPoint(m: Floats, at: number, point: Vec3): Vec3 {
  const out: Vec3 = [0, 0, 0];
  transformPoints(m, at, point, out);
  return out;
}
