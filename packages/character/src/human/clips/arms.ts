import {
  addScaled,
  cross,
  DEGREES,
  multiplyQuats,
  normalize,
  normalizeQuat,
  type Quat,
  quatFromAxes,
  quatFromEuler,
  rotated,
  slerp,
  smoothstep,
  type Vec3,
} from "@crowdfarm/geometry";
import { AVERAGE_ADULT, type Proportions } from "../proportions.ts";
import { type Side, signOf } from "../skeleton.ts";
import { relative, solveLimb } from "./limb.ts";

/** Where a joint is in the model's space. */
export interface Frame {
  place: Vec3;
  rotation: Quat;
}

/** What an arm has to go by, once the trunk and legs are posed. */
interface ArmSetting {
  body: Proportions;
  side: Side;
  /** Midway between the shoulders. */
  chest: Frame;
  thigh: Frame;
}

/** Gives the rotations of collar bone, upper arm, forearm and hand, each relative to its parent. */
export type Arm = (setting: ArmSetting) => Quat[];

/** In degrees. */
export interface ArmAngles {
  shrug: number;
  /** Forwards. */
  swing: number;
  /** Out to the side. */
  raise: number;
  /** Outwards, about the arm's own length. */
  twist: number;
  elbow: number;
}

/** In some frame, for the left arm. The right arm takes the mirror image. */
export interface Reach {
  wrist: Vec3;
  /** Directions. */
  fingers: Vec3;
  palm: Vec3;
  elbow: Vec3;
}

const MODEL_FRAME: Frame = { place: [0, 0, 0], rotation: [0, 0, 0, 1] };

/** Degrees by which a hanging arm must stand out further than a slim body's, to clear the ribs, waist and hips. */
export function spreadOf(body: Proportions): number {
  const { shoulder, shoulderSpan, armRadius } = body;
  const past = (width: number, height: number) => Math.atan2(width + armRadius - shoulderSpan, shoulder - height);
  const needed = Math.max(past(body.waistWidth, body.waist + 0.03), past(body.hipWidth, body.hip + 0.05));
  return Math.max(0, needed / DEGREES - 6.5);
}

/** The same for an arm that swings freely. It must also clear the ribs below the armpit, and narrow shoulders. */
function hangingSpread(body: Proportions): number {
  const { shoulderSpan, armRadius, upperArm, chestWidth, waistWidth, crown } = body;
  const ribs = Math.max(chestWidth, (chestWidth + waistWidth) / 2) + armRadius - shoulderSpan;
  const narrowness = (AVERAGE_ADULT.shoulderSpan * crown) / AVERAGE_ADULT.crown - shoulderSpan;
  const degreesFor = (distance: number) => Math.atan2(distance, upperArm) / DEGREES;
  return Math.max(spreadOf(body), 2.8 * degreesFor(ribs) - 18, 0.7 * degreesFor(narrowness));
}

export function angled({ shrug, swing, raise, twist, elbow }: ArmAngles): Arm {
  return ({ body, side }) => {
    const sign = signOf(side);
    const spread = hangingSpread(body) * (1 - smoothstep(20, 80, raise));
    // A hanging forearm falls back in towards the body, and a bent one goes around it.
    const roll = spread * (elbow / 60 - 1);
    return [
      quatFromEuler([0, -sign * swing * 0.12, sign * shrug]),
      quatFromEuler([-swing, sign * (twist + roll), sign * (raise + spread)], "YZX"),
      quatFromEuler([-elbow, -sign * 12, 0], "YZX"),
      quatFromEuler([0, 0, -sign * 6]),
    ];
  };
}

/** Puts the hand in a place, given in the frame of the chest, the thigh or the model. */
export function reaching(from: "chest" | "thigh" | "model", reach: Reach): Arm {
  return (setting) => {
    const { body, side, chest } = setting;
    const sign = signOf(side);
    const frame = from === "model" ? MODEL_FRAME : setting[from];
    const direction = ([x, y, z]: Vec3) => rotated(frame.rotation, [sign * x, y, z]);

    // The wider the body, the further the shoulders roll forwards and the elbows lift, to get around it.
    const spread = spreadOf(body);
    const collar = quatFromEuler([0, -sign * (6 + spread * 0.6), 0]);
    const collarBone = multiplyQuats(chest.rotation, collar);
    const inner = addScaled(chest.place, rotated(chest.rotation, [sign, 0, 0]), body.shoulderSpan * 0.2);
    const shoulder = addScaled(inner, rotated(collarBone, [sign, 0, 0]), body.shoulderSpan * 0.8);
    const outwards = rotated(chest.rotation, [sign, 0.3, 0]);
    const elbow = addScaled(normalize(direction(reach.elbow)), outwards, spread * 0.07);
    const wrist = addScaled(frame.place, direction(reach.wrist), 1);
    const front = addScaled([0, 0, 0], elbow, -1);
    const [upper, lower] = solveLimb([body.upperArm, body.forearm], shoulder, wrist, front, -1);

    const up = normalize(addScaled([0, 0, 0], direction(reach.fingers), -1));
    const thumb = normalize(cross(addScaled([0, 0, 0], direction(reach.palm), -sign), up));
    const hand = quatFromAxes(cross(up, thumb), up, thumb);
    const forearm = multiplyQuats(lower, halfTwist(relative(lower, hand)));
    return [collar, relative(collarBone, upper), relative(upper, forearm), relative(forearm, hand)];
  };
}

/** The forearm takes half of the hand's roll, or the wrist would pinch. */
function halfTwist([, y, , w]: Quat): Quat {
  const half: Quat = [0, y, 0, w + (w < 0 ? -1 : 1) * Math.hypot(y, w)];
  normalizeQuat(half, 0);
  return half;
}

export function mixArms(from: Arm, to: Arm, t: number): Arm {
  if (t === 0 || t === 1) return t === 0 ? from : to;
  return (setting) => {
    const [rotations, targets] = [from(setting), to(setting)];
    for (const [i, rotation] of rotations.entries()) slerp(rotation, 0, targets[i], 0, t, rotation, 0);
    return rotations;
  };
}
