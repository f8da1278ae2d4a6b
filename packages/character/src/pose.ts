import {
  AFFINE,
  affineFromTransform,
  type Floats,
  lastAtOrBefore,
  makeTransform,
  mixTransforms,
  multiplyAffines,
  TRANSFORM,
} from "@crowdfarm/geometry";
import type { Clip, Pose, Skeleton } from "./model.ts";

/** The pose at a time in seconds. Outside the clip, its first or last pose holds. */
export function samplePose(clip: Clip, time: number, out: Pose): void {
  const { times, poses } = clip;
  const key = lastAtOrBefore(times, time);
  const next = Math.min(key + 1, times.length - 1);
  const span = times[next] - times[key];
  const t = span > 0 ? Math.max(0, time - times[key]) / span : 0;
  mixTransforms(poses, key * out.length, poses, next * out.length, t, out);
}

/** Where in a looping clip any time falls. */
export function loopTime(clip: Clip, time: number): number {
  return clip.duration > 0 ? time - Math.floor(time / clip.duration) * clip.duration : 0;
}

/** Forward kinematics: from each joint's space to the model's, `AFFINE` floats a joint. */
export function jointMatrices(skeleton: Skeleton, pose: Pose, out: Floats): void {
  const { parents } = skeleton;
  for (let joint = 0; joint < parents.length; joint++) {
    const at = joint * AFFINE;
    affineFromTransform(pose, joint * TRANSFORM, out, at);
    if (parents[joint] >= 0) multiplyAffines(out, parents[joint] * AFFINE, out, at, out, at);
  }
}

const WEIGHTS_PER_TRANSFORM = 3;

/** Where in a pose a blend shape's weight is. */
export function weightAt({ joints }: Skeleton, shape: number): number {
  return (joints.length + Math.floor(shape / WEIGHTS_PER_TRANSFORM)) * TRANSFORM + (shape % WEIGHTS_PER_TRANSFORM);
}

/** For a skeleton that has none yet. At rest, every weight is 0. */
export function withShapes(skeleton: Skeleton, shapes: string[]): Skeleton {
  const more = Array.from({ length: Math.ceil(shapes.length / WEIGHTS_PER_TRANSFORM) }, () => makeTransform());
  return { ...skeleton, shapes, restPose: Float32Array.from([...skeleton.restPose, ...more.flat()]) };
}

/** From one time in a looping clip to the next, the short way round. */
export function timeStep(from: number, to: number, duration: number): number {
  return duration > 0 ? to - from - duration * Math.round((to - from) / duration) : 0;
}
