import { type Clip, type Pose, prependTransform, type Skeleton } from "@crowdfarm/character";
import { makeTransform, type Quat, TRANSFORM, type Vec3 } from "@crowdfarm/geometry";

export function poseOfKey({ times, poses }: Clip, key: number): Pose {
  const size = poses.length / times.length;
  return poses.subarray(key * size, (key + 1) * size);
}

/** A copy of a clip, with each pose changed in place by `change`. */
export function changePoses(clip: Clip, change: (pose: Pose, time: number, key: number) => void): Clip {
  const copy = { ...clip, poses: clip.poses.slice() };
  for (const [key, time] of clip.times.entries()) change(poseOfKey(copy, key), time, key);
  return copy;
}

/** Turns a whole pose about the origin and then moves it, in place. */
export function movePose({ parents }: Skeleton, pose: Pose, shift: Vec3, turn?: Quat): void {
  const move = makeTransform(shift, turn);
  for (let joint = 0; joint < parents.length; joint++) {
    if (parents[joint] < 0) prependTransform(move, pose, joint * TRANSFORM);
  }
}

export function clipOfPoses(name: string, times: number[], list: Pose[]): Clip {
  const poses = new Float32Array(list.length * list[0].length);
  for (const [key, pose] of list.entries()) poses.set(pose, key * pose.length);
  return { name, duration: Math.fround(times[times.length - 1]), times: Float32Array.from(times), poses };
}
