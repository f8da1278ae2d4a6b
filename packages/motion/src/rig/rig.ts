import type { Model, Skeleton } from "@crowdfarm/character";
import { InputError } from "@crowdfarm/common";
import { multiplyQuats, normalize, type Quat, rotated, subtract, type Vec3 } from "@crowdfarm/geometry";
import { vec3 } from "gl-matrix";
import { type Humanoid, humanoidOf, type JointMap, type Limbs, SIDES } from "../humanoid/humanoid.ts";
import { arc, DOWN, midpoint, newQuat } from "../maths.ts";
import { fleshOf } from "./flesh.ts";
import { measureSole, type Sole } from "./sole.ts";
import { type WorldPose, worldPose } from "./world-pose.ts";

/**
 * A humanoid, measured. Rigs are compared in one neutral pose, whatever their rest poses: upright, facing +Z, with flat
 * feet and with arms and legs hanging straight down. A joint's "turn" is its rotation from there, in the model's space.
 */
export interface Rig {
  skeleton: Skeleton;
  humanoid: Humanoid;
  /** Each joint's rotation in the model's space, in the neutral pose. */
  neutral: Quat[];
  /** Left, then right. */
  sides: RigSide[];
  /** Means of both sides: from hip to ankle, from shoulder to wrist, and from the middle to a hip. */
  leg: number;
  arm: number;
  hipSpan: number;
  floor: number;
}

export interface RigSide {
  /** 1 for the left side, which is towards +X. */
  sign: number;
  joints: Limbs;
  /** The lengths of the upper and lower bone. */
  arm: [number, number];
  leg: [number, number];
  sole: Sole;
}

/** From the wrist to the middle of the palm, as a part of the arm's length. */
export const PALM = 0.17;

export function rigOf(model: Model, map?: JointMap): Rig {
  const { skeleton } = model;
  const humanoid = humanoidOf(skeleton, map);
  const rest = worldPose(skeleton);
  if (!standsFacingForwards(humanoid, rest)) {
    throw new InputError(`at rest it does not stand on two legs facing +Z. If it is only turned, set "rotation".`);
  }
  const { places, rotations } = rest;
  const neutral = [...rotations];
  const hang = (...chain: number[]): [number, number] => {
    let turn = newQuat();
    const [upper, lower] = [0, 1].map((i) => {
      const bone = subtract(places[chain[i + 1]], places[chain[i]]);
      turn = multiplyQuats(arc(rotated(turn, bone), DOWN), turn);
      neutral[chain[i]] = multiplyQuats(turn, rotations[chain[i]]);
      return vec3.length(bone);
    });
    if (!(upper > 0 && lower > 0))
      throw new InputError(`a bone of its limbs has no length. Check the joints in "map".`);
    // A foot rests flat wherever its leg points, but a hand goes with its forearm.
    for (const joint of chain.slice(3)) neutral[joint] = multiplyQuats(turn, rotations[joint]);
    return [upper, lower];
  };
  const flesh = fleshOf(model, [humanoid.left.foot, humanoid.right.foot]);
  const sides = SIDES.map((side) => {
    const joints = humanoid[side];
    const { upperArm, lowerArm, hand, upperLeg, lowerLeg, foot, toes } = joints;
    return {
      sign: side === "left" ? 1 : -1,
      joints,
      arm: hang(upperArm, lowerArm, hand, hand),
      leg: hang(upperLeg, lowerLeg, foot),
      sole: measureSole(flesh.get(foot) ?? [], places[foot], toes === undefined ? undefined : places[toes]),
    };
  });
  const meanLength = (limb: "arm" | "leg") => sides.reduce((sum, side) => sum + side[limb][0] + side[limb][1], 0) / 2;
  return {
    skeleton,
    humanoid,
    neutral,
    sides,
    leg: meanLength("leg"),
    arm: meanLength("arm"),
    hipSpan: vec3.distance(places[humanoid.left.upperLeg], places[humanoid.right.upperLeg]) / 2,
    floor: Math.min(...sides.map(({ sole }) => sole.floor)),
  };
}

/** Midway between the hip joints, since rigs put the joint that they call hips at all sorts of heights. */
export function pelvisOf({ left, right }: Humanoid, { places }: WorldPose): Vec3 {
  return midpoint(places[left.upperLeg], places[right.upperLeg]);
}

/** From the right hip towards the left. */
export function leftOf({ left, right }: Humanoid, { places }: WorldPose): Vec3 {
  return normalize(subtract(places[left.upperLeg], places[right.upperLeg]));
}

export function standsFacingForwards(humanoid: Humanoid, pose: WorldPose): boolean {
  const back = normalize(subtract(pose.places[humanoid.head], pelvisOf(humanoid, pose)));
  return back[1] > 0.8 && leftOf(humanoid, pose)[0] > 0.8;
}
