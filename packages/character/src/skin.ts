import { AFFINE, type Floats, multiplyAffines } from "@crowdfarm/geometry";
import type { Mesh, Pose, Skeleton } from "./model.ts";
import { jointMatrices, weightAt } from "./pose.ts";

/**
 * From the bind pose to a pose, and on through `placement` if there is one: `AFFINE` floats a joint. The weights of
 * the blend shapes follow, the first last.
 */
export function skinningMatrices(skeleton: Skeleton, pose: Pose, placement?: Floats): Float64Array {
  const joints = new Float64Array(skeleton.inverseBinds.length);
  const shapes = skeleton.shapes?.length ?? 0;
  const skinning = new Float64Array(joints.length + shapes);
  skinning.set(skeleton.inverseBinds);
  for (let shape = 0; shape < shapes; shape++) skinning[skinning.length - 1 - shape] = pose[weightAt(skeleton, shape)];
  jointMatrices(skeleton, pose, joints);
  for (let at = 0; at < joints.length; at += AFFINE) {
    multiplyAffines(joints, at, skinning, at, skinning, at);
    if (placement) multiplyAffines(placement, 0, skinning, at, skinning, at);
  }
  return skinning;
}

/** `skinningMatrices` for many poses, of only the joints that some meshes use. */
export class Skinner {
  readonly #skeleton: Skeleton;
  readonly #used: number[];
  readonly #joints: Float64Array;

  constructor(skeleton: Skeleton, meshes: Mesh[]) {
    const used = new Set<number>();
    for (const { joints } of meshes) for (const joint of joints) used.add(joint);
    this.#skeleton = skeleton;
    this.#used = [...used];
    this.#joints = new Float64Array(skeleton.inverseBinds.length);
  }

  /** `out` is an earlier result, to write over. */
  matrices(pose: Pose, out?: Float64Array): Float64Array {
    const skeleton = this.#skeleton;
    const shapes = skeleton.shapes?.length ?? 0;
    const skinning = out ?? new Float64Array(this.#joints.length + shapes);
    for (let shape = 0; shape < shapes; shape++)
      skinning[skinning.length - 1 - shape] = pose[weightAt(skeleton, shape)];
    jointMatrices(skeleton, pose, this.#joints);
    for (const joint of this.#used) {
      multiplyAffines(this.#joints, joint * AFFINE, skeleton.inverseBinds, joint * AFFINE, skinning, joint * AFFINE);
    }
    return skinning;
  }
}

/** Linear blend skinning. */
export function skinPositions(mesh: Mesh, skinning: Float64Array): Float32Array {
  return skin(mesh, shaped(mesh, mesh.positions, "offsets", skinning), 1, skinning);
}

/** Not of unit length, and right only where joints scale evenly. */
export function skinNormals(mesh: Mesh, skinning: Float64Array): Float32Array {
  return skin(mesh, shaped(mesh, mesh.normals, "normals", skinning), 0, skinning);
}

function shaped({ shapes = [] }: Mesh, vectors: Float32Array, kind: "offsets" | "normals", skinning: Float64Array) {
  let out = vectors;
  for (const { shape, [kind]: offsets } of shapes) {
    const weight = skinning[skinning.length - 1 - shape];
    if (weight === 0 || !offsets) continue;
    if (out === vectors) out = vectors.slice();
    for (let i = 0; i < out.length; i++) out[i] += weight * offsets[i];
  }
  return out;
}

/** `w` is 1 for points and 0 for directions. */
function skin({ influences, joints, weights }: Mesh, vectors: Float32Array, w: number, m: Float64Array): Float32Array {
  const out = new Float32Array(vectors.length);
  for (let i = 0, slot = 0; i < vectors.length; i += 3) {
    const x = vectors[i];
    const y = vectors[i + 1];
    const z = vectors[i + 2];
    let sumX = 0;
    let sumY = 0;
    let sumZ = 0;
    for (const end = slot + influences; slot < end; slot++) {
      const weight = weights[slot];
      if (weight === 0) continue;
      const at = joints[slot] * AFFINE;
      sumX += weight * (m[at] * x + m[at + 3] * y + m[at + 6] * z + m[at + 9] * w);
      sumY += weight * (m[at + 1] * x + m[at + 4] * y + m[at + 7] * z + m[at + 10] * w);
      sumZ += weight * (m[at + 2] * x + m[at + 5] * y + m[at + 8] * z + m[at + 11] * w);
    }
    out[i] = sumX;
    out[i + 1] = sumY;
    out[i + 2] = sumZ;
  }
  return out;
}
