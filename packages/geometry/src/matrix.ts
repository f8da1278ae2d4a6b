import { AFFINE, affineFromTransform, identityAffine, invertAffine, multiplyAffines } from "./affine.ts";
import type { Floats } from "./vector.ts";

// Affine matrices as values, for code that runs once for each joint or part rather than in a hot loop.

export function matrixOf(transform: Floats): Float64Array {
  const matrix = new Float64Array(AFFINE);
  affineFromTransform(transform, 0, matrix, 0);
  return matrix;
}

/** Applies the last matrix first. */
export function productOf(...matrices: Floats[]): Float64Array {
  const product = identityAffine();
  for (const matrix of matrices.toReversed()) multiplyAffines(matrix, 0, product, 0, product, 0);
  return product;
}

/** Undefined for a matrix that flattens space. */
export function inverseOf(matrix: Floats): Float64Array | undefined {
  const inverse = new Float64Array(AFFINE);
  invertAffine(matrix, 0, inverse, 0);
  return inverse.every((value) => Number.isFinite(Math.fround(value))) ? inverse : undefined;
}
