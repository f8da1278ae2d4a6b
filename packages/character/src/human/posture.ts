import {
  clamp,
  cross,
  DEGREES,
  makeTransform,
  matrixOf,
  multiplyQuats,
  normalize,
  type Quat,
  quatFromAxes,
  quatFromEuler,
  ROTATION,
  subtract,
  TRANSFORM,
  transformPoint,
  type Vec3,
} from "@crowdfarm/geometry";
import type { Pose, Skeleton } from "../model.ts";
import type { Proportions } from "./proportions.ts";
import { type JointName, SIDES, type Side, signOf } from "./skeleton.ts";

/** A pose as an animator would set it. Angles are in degrees; those of the trunk lean forwards, turn left, tip right. */
export interface Posture {
  /** From where the hips rest. They sink further if the legs could not reach the feet. */
  shift: Vec3;
  hips: Vec3;
  spine: Vec3;
  chest: Vec3;
  head: Vec3;
  arm(side: Side): ArmPosture;
  foot(side: Side): FootPosture;
}

export interface ArmPosture {
  shrug: number;
  /** Forwards. */
  swing: number;
  /** Out to the side. */
  raise: number;
  /** Outwards, about the arm's own length. */
  twist: number;
  elbow: number;
}

export interface FootPosture {
  /** Where the ankle would be with the foot flat on the ground: out from the middle, and forwards. */
  out: number;
  forward: number;
  lift: number;
  toeOut: number;
  /** Positive rolls onto the ball, and negative back onto the heel. */
  pitch: number;
  /** How much of the pitch the toes follow: 0 keeps them flat. */
  toesFollow: number;
}

/** Knees never lock, since near full stretch they would snap straight. */
const MOST_STRETCH = 0.999;
/** Metres over which the hips ease into the height that the legs allow. */
const EASE = 0.002;

export function poseOf(body: Proportions, skeleton: Skeleton, posture: Posture): Pose {
  const pose = skeleton.restPose.slice();
  const turn = (joint: JointName, rotation: Quat) =>
    pose.set(rotation, skeleton.joints.indexOf(joint) * TRANSFORM + ROTATION);
  const hips = quatFromEuler(posture.hips);
  const halfOfHead = quatFromEuler([posture.head[0] / 2, posture.head[1] / 2, posture.head[2] / 2]);
  turn("Hips", hips);
  turn("Spine", quatFromEuler(posture.spine));
  turn("Chest", quatFromEuler(posture.chest));
  turn("Neck", halfOfHead);
  turn("Head", halfOfHead);

  const [x, rise, z] = posture.shift;
  const legs = SIDES.map((side) => ({
    side,
    socket: transformPoint(matrixOf(makeTransform([x, 0, z], hips)), 0, [signOf(side) * body.hipSpan, 0, 0]),
    ...placeFoot(body, side, posture.foot(side)),
  }));
  const reach = (body.hip - body.ankle) * MOST_STRETCH;
  const ceilings = legs.map(({ socket, ankle }) => {
    const [across, up, along] = subtract(ankle, socket);
    return up + Math.sqrt(reach ** 2 - across ** 2 - along ** 2);
  });
  const height = softMinimum([body.hip + rise, ...ceilings]);
  pose.set([x, height, z], 0);

  for (const { side, socket, ankle, foot, toes, facing } of legs) {
    const [thigh, shin] = solveLeg(body, [socket[0], socket[1] + height, socket[2]], ankle, facing);
    turn(`${side}UpperLeg`, relative(hips, thigh));
    turn(`${side}LowerLeg`, relative(thigh, shin));
    turn(`${side}Foot`, relative(shin, foot));
    turn(`${side}Toes`, relative(foot, toes));

    const sign = signOf(side);
    const { shrug, swing, raise, twist, elbow } = posture.arm(side);
    turn(`${side}Shoulder`, quatFromEuler([0, -sign * swing * 0.12, sign * shrug]));
    turn(`${side}UpperArm`, quatFromEuler([-swing, sign * twist, sign * raise], "YZX"));
    turn(`${side}LowerArm`, quatFromEuler([-elbow, -sign * 12, 0], "YZX"));
    turn(`${side}Hand`, quatFromEuler([0, 0, -sign * 6]));
  }
  return pose;
}

/** The foot turns about the point of its sole that is on the ground, which therefore does not slide. */
function placeFoot(body: Proportions, side: Side, { out, forward, lift, toeOut, pitch, toesFollow }: FootPosture) {
  const yaw = signOf(side) * toeOut;
  const pivot = pitch > 0 ? body.ball : body.heel;
  const toePitch = pitch > 0 ? pitch * toesFollow : pitch;
  const clearance = (body.toe - body.ball) * Math.max(0, Math.sin(toePitch * DEGREES));
  const roll = matrixOf(makeTransform([0, 0, pivot], quatFromEuler([pitch, 0, 0])));
  const stand = matrixOf(makeTransform([signOf(side) * out, lift + clearance, forward], quatFromEuler([0, yaw, 0])));
  const facing: Vec3 = [Math.sin(yaw * DEGREES), 0, Math.cos(yaw * DEGREES)];
  return {
    ankle: transformPoint(stand, 0, transformPoint(roll, 0, [0, body.ankle, -pivot])),
    foot: quatFromEuler([pitch, yaw, 0]),
    toes: quatFromEuler([toePitch, yaw, 0]),
    facing,
  };
}

/** Two-bone inverse kinematics by the law of cosines: the rotations of thigh and shin in the model's space. */
function solveLeg(body: Proportions, hip: Vec3, ankle: Vec3, facing: Vec3): [Quat, Quat] {
  const thigh = body.hip - body.knee;
  const shin = body.knee - body.ankle;
  const distance = Math.hypot(...subtract(hip, ankle));
  const up = normalize(subtract(hip, ankle));
  const hinge = normalize(cross(up, facing));
  const straight = quatFromAxes(hinge, up, cross(hinge, up));
  const angleBeside = (near: number, far: number) =>
    Math.acos(clamp((near ** 2 + distance ** 2 - far ** 2) / (2 * near * distance), -1, 1)) / DEGREES;
  return [
    multiplyQuats(straight, quatFromEuler([-angleBeside(thigh, shin), 0, 0])),
    multiplyQuats(straight, quatFromEuler([angleBeside(shin, thigh), 0, 0])),
  ];
}

function relative([x, y, z, w]: Quat, child: Quat): Quat {
  return multiplyQuats([-x, -y, -z, w], child);
}

/** Never above the true minimum, and without its corners. */
function softMinimum(values: number[]): number {
  const least = Math.min(...values);
  return least - EASE * Math.log(values.reduce((sum, value) => sum + Math.exp((least - value) / EASE), 0));
}
