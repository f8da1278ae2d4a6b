import { AFFINE, ROTATION, TRANSFORM, type Vec3 } from "@crowdfarm/geometry";
import { transformMesh } from "./mesh.ts";
import type { Model } from "./model.ts";

const FLIP_X = [-1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0];
const flipped = ([x, y, z]: Vec3): Vec3 => [-x, y, z];

/** The model and all its clips as a mirror shows them, with X reversed. Joints keep their names. */
export function mirrorModel(model: Model): Model {
  const { skeleton } = model;
  const mirrored = (poses: Float32Array) =>
    poses.map((value, i) => {
      const part = i % TRANSFORM;
      const isJoint = i % skeleton.restPose.length < skeleton.joints.length * TRANSFORM;
      return isJoint && (part === 0 || part === ROTATION + 1 || part === ROTATION + 2) ? -value : value;
    });
  // Flipped on the way in, which is the first column, and on the way out, which is the first row.
  const inverseBinds = skeleton.inverseBinds.map((value, i) => (i % AFFINE < 3 === (i % 3 === 0) ? value : -value));
  return {
    ...model,
    skeleton: { ...skeleton, restPose: mirrored(skeleton.restPose), inverseBinds },
    lods: model.lods.map((meshes) => meshes.map((mesh) => transformMesh(mesh, FLIP_X))),
    ...(model.capsules && {
      capsules: model.capsules.map(({ from, to, ...rest }) => ({ ...rest, from: flipped(from), to: flipped(to) })),
    }),
    clips: model.clips.map(({ gait, ...clip }) => ({
      ...clip,
      poses: mirrored(clip.poses),
      ...(gait && { gait: { ...gait, plant: (gait.plant + gait.period / 2) % gait.period } }),
    })),
  };
}
