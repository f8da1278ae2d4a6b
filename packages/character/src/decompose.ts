import {
  cross,
  dot,
  type Floats,
  normalize,
  quatFromAxes,
  ROTATION,
  SCALE,
  type Vec3,
  vec3At,
} from "@crowdfarm/geometry";

const UNIT_AXES: Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

const hasLength = (v: Vec3) => dot(v, v) > 0;

/** The transform of an affine matrix, less any shear. One that mirrors gets a negative scale along Z. */
export function decomposeAffine(m: Floats, from: number, out: Floats, at: number): void {
  const [a, b, c] = [vec3At(m, from), vec3At(m, from + 3), vec3At(m, from + 6)];
  let x = normalize(a);
  let z = normalize(cross(a, b));
  if (!hasLength(z)) {
    // It flattens X or Y, so some of its axes are free.
    x = normalize(
      [a, cross(b, c), ...UNIT_AXES.map((axis) => cross(axis, hasLength(b) ? b : c))].find(hasLength) ?? UNIT_AXES[0],
    );
    z = normalize(
      [cross(x, b), cross(cross(x, c), x), ...UNIT_AXES.map((axis) => cross(x, axis))].find(hasLength) as Vec3,
    );
  }
  const y = cross(z, x);
  const rotation = quatFromAxes(x, y, z);
  for (let i = 0; i < 3; i++) out[at + i] = m[from + 9 + i];
  for (let i = 0; i < 4; i++) out[at + ROTATION + i] = rotation[i];
  out[at + SCALE] = dot(a, x);
  out[at + SCALE + 1] = dot(b, y);
  out[at + SCALE + 2] = dot(c, z);
}
