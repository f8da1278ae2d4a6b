import type { Clip, Skeleton } from "@crowdfarm/character";
import { addScaled, cross, dot, normalize, type Quat, quatFromAxes, subtract, type Vec3 } from "@crowdfarm/geometry";
import { vec3 } from "gl-matrix";
import { type Humanoid, SIDES } from "../humanoid/humanoid.ts";
import { inverse, midpoint, newVec3, quantile } from "../maths.ts";
import { leftOf, pelvisOf } from "../rig/rig.ts";
import { type WorldPose, worldPose, worldPoseAt } from "../rig/world-pose.ts";

/** What a file of motion leaves unstated. */
export interface Orientation {
  /** From hip to ankle, in the file's units. */
  leg: number;
  /** The axis that is up in the motion, which need not be the one that is up in the rest pose. */
  up: Vec3;
  /** What stands the rest pose upright facing +Z, and what stands the motion upright. */
  restTurn: Quat;
  motionTurn: Quat;
}

const SAMPLES = 24;

export function orientationOf(skeleton: Skeleton, humanoid: Humanoid, clip: Clip): Orientation {
  const rest = worldPose(skeleton);
  const length = (from: number, to: number) => vec3.distance(rest.places[from], rest.places[to]);
  const limbs = SIDES.map((side) => humanoid[side]);
  const leg =
    limbs.reduce((sum, side) => sum + length(side.upperLeg, side.lowerLeg) + length(side.lowerLeg, side.foot), 0) / 2;
  const feet = ({ places }: WorldPose) => midpoint(places[humanoid.left.foot], places[humanoid.right.foot]);
  const restUp = nearestAxis(subtract(rest.places[humanoid.head], pelvisOf(humanoid, rest)));

  const poses = Array.from({ length: SAMPLES }, (_, i) =>
    worldPoseAt(skeleton, clip, (clip.duration * (i + 0.5)) / SAMPLES),
  );
  const stance = poses.reduce(
    (sum, pose) => addScaled(sum, subtract(pose.places[humanoid.head], feet(pose)), 1),
    newVec3(),
  );
  const likely = nearestAxis(stance);
  // A body that lies along another axis also points along it, but does not have its feet at that axis's zero.
  const stands =
    Math.abs(
      quantile(
        poses.map((pose) => dot(feet(pose), likely)),
        0.25,
      ),
    ) <
    leg / 3;
  const up = stands && dot(normalize(stance), likely) > 0.85 ? likely : restUp;

  const upright = (axis: Vec3, left: Vec3) => {
    const level = nearestAxis(addScaled(left, axis, -dot(left, axis)));
    const side: Vec3 = dot(level, axis) === 0 ? level : [axis[1], axis[2], axis[0]];
    return inverse(quatFromAxes(side, axis, cross(side, axis)));
  };
  return {
    leg,
    up,
    restTurn: upright(restUp, leftOf(humanoid, rest)),
    motionTurn: upright(up, leftOf(humanoid, poses[0])),
  };
}

function nearestAxis(direction: Vec3): Vec3 {
  const sizes = direction.map(Math.abs);
  const index = sizes.indexOf(Math.max(...sizes));
  const axis = newVec3();
  axis[index] = Math.sign(direction[index]) || 1;
  return axis;
}
