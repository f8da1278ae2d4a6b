import { type Clip, jointMatrices, type Pose, type Skeleton, samplePose } from "@crowdfarm/character";
import { AFFINE, multiplyQuats, type Quat, ROTATION, TRANSFORM, type Vec3, vec3At } from "@crowdfarm/geometry";
import { quatAt } from "../maths.ts";

/** Every joint in the model's space. */
export interface WorldPose {
  places: Vec3[];
  rotations: Quat[];
}

export function worldPose(skeleton: Skeleton, pose: Pose = skeleton.restPose): WorldPose {
  const matrices = new Float64Array(skeleton.inverseBinds.length);
  jointMatrices(skeleton, pose, matrices);
  const rotations: Quat[] = [];
  skeleton.parents.forEach((parent, joint) => {
    const own = quatAt(pose, joint * TRANSFORM + ROTATION);
    rotations.push(parent < 0 ? own : multiplyQuats(rotations[parent], own));
  });
  return { places: rotations.map((_, joint) => vec3At(matrices, joint * AFFINE + 9)), rotations };
}

export function worldPoseAt(skeleton: Skeleton, clip: Clip, time: number): WorldPose {
  const pose = skeleton.restPose.slice();
  samplePose(clip, time, pose);
  return worldPose(skeleton, pose);
}
