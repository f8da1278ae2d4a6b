import type { Clip, Skeleton } from "@crowdfarm/character";
import { addScaled, multiplyQuats, ROTATION, rotated, subtract, TRANSFORM, vec3At } from "@crowdfarm/geometry";
import { vec3 } from "gl-matrix";
import { clipOfPoses, poseOfKey } from "../edit/poses.ts";
import { sharesJoints } from "../humanoid/humanoid.ts";
import { inverse, quantile, quatAt } from "../maths.ts";

/** A bone is the same if it differs by less than this part of its length. A few may differ, such as the hips. */
const BONE_TOLERANCE = 0.02;
const SAME_SHARE = 0.85;

/**
 * A clip that was exported apart from its character, joint for joint: fingers, tails and all. Undefined if the
 * skeletons differ in more than size and heading.
 */
export function copyClip(source: Skeleton, clip: Clip, target: Skeleton): Clip | undefined {
  if (!sharesJoints(source.joints, target.joints)) return undefined;
  const pairs = target.joints
    .map((name, joint) => ({ joint, from: source.joints.indexOf(name) * TRANSFORM, to: joint * TRANSFORM }))
    .filter(({ joint, from }) => from >= 0 && target.joints.indexOf(target.joints[joint]) === joint);
  const bones = pairs
    .filter(({ joint }) => target.parents[joint] >= 0)
    .map(({ from, to }) => [vec3At(source.restPose, from), vec3At(target.restPose, to)])
    .filter(([from]) => vec3.length(from) > 0);
  const scale = quantile(
    bones.map(([from, to]) => vec3.length(to) / vec3.length(from)),
    0.5,
  );
  const same = bones.filter(
    ([from, to]) => vec3.length(addScaled(to, from, -scale)) <= BONE_TOLERANCE * vec3.length(to),
  );
  if (same.length === 0 || same.length < SAME_SHARE * bones.length) return undefined;

  const poses = [...clip.times.keys()].map((key) => {
    const [original, pose] = [poseOfKey(clip, key), target.restPose.slice()];
    for (const { joint, from, to } of pairs) {
      pose.set(original.subarray(from, from + TRANSFORM), to);
      for (let axis = 0; axis < 3; axis++) pose[to + axis] *= scale;
      if (target.parents[joint] >= 0) continue;
      // A root also holds the character's `rotation`, and whatever its file put above the skeleton.
      const placed = multiplyQuats(
        quatAt(target.restPose, to + ROTATION),
        inverse(quatAt(source.restPose, from + ROTATION)),
      );
      const moved = rotated(placed, subtract(vec3At(original, from), vec3At(source.restPose, from)));
      pose.set(addScaled(vec3At(target.restPose, to), moved, scale), to);
      pose.set(multiplyQuats(placed, quatAt(original, from + ROTATION)), to + ROTATION);
    }
    return pose;
  });
  return clipOfPoses(clip.name, [...clip.times], poses);
}
