import { AFFINE, type Floats, multiplyAffines } from "@crowdfarm/geometry";
import type { Mesh, Pose, Skeleton } from "./model.ts";
import { jointMatrices } from "./pose.ts";

/** From the bind pose to a pose, and on through `placement` if there is one: `AFFINE` floats a joint. */
export function skinningMatrices(skeleton: Skeleton, pose: Pose, placement?: Floats): Float64Array {
  const joints = new Float64Array(skeleton.inverseBinds.length);
  const skinning = Float64Array.from(skeleton.inverseBinds);
  jointMatrices(skeleton, pose, joints);
  for (let at = 0; at < joints.length; at += AFFINE) {
    multiplyAffines(joints, at, skinning, at, skinning, at);
    if (placement) multiplyAffines(placement, 0, skinning, at, skinning, at);
  }
  return skinning;
}

/** Linear blend skinning. */
export function skinPositions(mesh: Mesh, skinning: Float64Array): Float32Array {
  return skin(mesh, mesh.positions, 1, skinning);
}

/** Not of unit length, and right only where joints scale evenly. */
export function skinNormals(mesh: Mesh, skinning: Float64Array): Float32Array {
  return skin(mesh, mesh.normals, 0, skinning);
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
