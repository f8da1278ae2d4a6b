import { type Clip, gaitAtSpeed, type Model, type Probes, pointsAt, probesOf } from "@crowdfarm/character";
import { addScaled, quatFromAxisAngle, rotated, subtract, type Vec3 } from "@crowdfarm/geometry";
import { vec3 } from "gl-matrix";
import type { Humanoid } from "../humanoid/humanoid.ts";
import { newVec3, UP } from "../maths.ts";
import { leftOf, pelvisOf } from "../rig/rig.ts";
import { worldPoseAt } from "../rig/world-pose.ts";
import { changePoses, movePose } from "./poses.ts";

/** A body that ends up nearer to its start than this part of its height has not gone anywhere. */
const LEAST_TRAVEL = 0.15;

/** The middle of some points, on the ground. */
export function groundCentre(points: Float32Array): Vec3 {
  const centre = newVec3();
  for (let at = 0; at < points.length; at += 3) {
    centre[0] += points[at];
    centre[2] += points[at + 2];
  }
  return addScaled(newVec3(), centre, 3 / points.length);
}

function centreAt({ body, skeleton }: Probes, clip: Clip, time: number): Vec3 {
  return groundCentre(pointsAt(body, skeleton, clip, time));
}

/**
 * Takes the steady part of a clip's travel out, and gives it a gait of that speed, turned to go along +Z. What is not
 * steady stays in the clip, so feet that were planted still are when an agent moves at that speed.
 */
export function extractRootMotion(model: Model, clip: Clip): Clip {
  const probes = probesOf(model);
  const start = centreAt(probes, clip, 0);
  const travel = subtract(centreAt(probes, clip, clip.duration), start);
  const distance = vec3.length(travel);
  if (distance < LEAST_TRAVEL * probes.height) return clip;
  const turn = quatFromAxisAngle(UP, -Math.atan2(travel[0], travel[2]));
  const inPlace = changePoses(clip, (pose, time) => {
    const back = addScaled(subtract(newVec3(), start), travel, -time / clip.duration);
    movePose(model.skeleton, pose, rotated(turn, back), turn);
  });
  return { ...inPlace, gait: gaitAtSpeed(model, inPlace, distance / clip.duration) };
}

/** Makes a clip with a gait travel by itself. */
export function restoreRootMotion({ skeleton }: Model, { gait, ...clip }: Clip): Clip {
  return gait ? changePoses(clip, (pose, time) => movePose(skeleton, pose, [0, 0, gait.speed * time])) : clip;
}

/** Moves a capture from wherever on its stage it was made, so that it starts at the origin facing +Z. */
export function startAtOrigin({ skeleton }: Model, humanoid: Humanoid, clip: Clip): Clip {
  const first = worldPoseAt(skeleton, clip, 0);
  const [x, , z] = pelvisOf(humanoid, first);
  const left = leftOf(humanoid, first);
  const turn = quatFromAxisAngle(UP, Math.atan2(left[2], left[0]));
  return changePoses(clip, (pose) => movePose(skeleton, pose, rotated(turn, [-x, 0, -z]), turn));
}
