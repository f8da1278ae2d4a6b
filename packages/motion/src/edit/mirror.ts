import type { Clip, Skeleton } from "@crowdfarm/character";
import {
  addScaled,
  multiplyQuats,
  type Quat,
  ROTATION,
  rotated,
  SCALE,
  subtract,
  TRANSFORM,
  type Vec3,
  vec3At,
} from "@crowdfarm/geometry";
import { vec3 } from "gl-matrix";
import { readJointName } from "../humanoid/names.ts";
import { inverse, newQuat, quatAt } from "../maths.ts";
import { worldPose } from "../rig/world-pose.ts";
import { changePoses, poseOfKey } from "./poses.ts";

/** Swaps left and right, on any skeleton whose rest pose is symmetrical about X = 0. The body itself is not mirrored. */
export function mirrorClip(skeleton: Skeleton, clip: Clip): Clip {
  const { parents, restPose } = skeleton;
  const { places, rotations } = worldPose(skeleton);
  const twins = twinsOf(skeleton, places);
  const above = (joint: number) => rotations[parents[joint]] ?? newQuat();
  const mirrored = changePoses(clip, (pose, _, key) => {
    const original = poseOfKey(clip, key);
    twins.forEach((twin, joint) => {
      // The twin's departure from its rest pose is reflected in the model's space, since joints' own axes differ.
      const [from, to] = [twin * TRANSFORM, joint * TRANSFORM];
      const [x, y, z] = rotated(above(twin), subtract(vec3At(original, from), vec3At(restPose, from)));
      const turn = multiplyQuats(
        multiplyQuats(above(twin), quatAt(original, from + ROTATION)),
        inverse(rotations[twin]),
      );
      const reflected: Quat = [turn[0], -turn[1], -turn[2], turn[3]];
      const undo = inverse(above(joint));
      pose.set(addScaled(vec3At(restPose, to), rotated(undo, [-x, y, z]), 1), to);
      pose.set(multiplyQuats(undo, multiplyQuats(reflected, rotations[joint])), to + ROTATION);
      pose.set(vec3At(original, from + SCALE), to + SCALE);
    });
  });
  const { gait } = clip;
  return gait ? { ...mirrored, gait: { ...gait, plant: (gait.plant + gait.period / 2) % gait.period } } : mirrored;
}

/** Each joint's twin is the child of its parent's twin that rests nearest its reflection. Names settle ties. */
function twinsOf({ joints, parents }: Skeleton, places: Vec3[]): number[] {
  const names = joints.map(readJointName);
  const twins: number[] = [];
  places.forEach(([x, y, z], joint) => {
    const { side, part } = names[joint];
    const cost = (other: number) => {
      const opposite = side === undefined ? other === joint : names[other].part === part && names[other].side !== side;
      return vec3.distance(places[other], [-x, y, z]) + (opposite ? 0 : 1e-3);
    };
    const candidates = [...parents.keys()].filter((other) => parents[other] === (twins[parents[joint]] ?? -1));
    twins.push(candidates.sort((a, b) => cost(a) - cost(b)).at(0) ?? joint);
  });
  return twins;
}
