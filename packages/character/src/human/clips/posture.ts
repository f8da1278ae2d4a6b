import {
  addScaled,
  DEGREES,
  lerpVec3,
  multiplyQuats,
  type Quat,
  quatFromEuler,
  rotated,
  subtract,
  type Vec3,
} from "@crowdfarm/geometry";
import type { Pose } from "../../model.ts";
import { AVERAGE_ADULT, type Proportions } from "../proportions.ts";
import { type JointName, SIDES, type Side, signOf } from "../skeleton.ts";
import { type Arm, type Frame, mixArms } from "./arms.ts";
import { relative, solveLimb } from "./limb.ts";

/** A pose as an animator would set it. Angles are in degrees; those of the trunk lean forwards, turn left, tip right. */
export interface Posture {
  /** From where the hips rest. They sink further if the legs could not reach the feet. */
  shift: Vec3;
  hips: Vec3;
  spine: Vec3;
  chest: Vec3;
  head: Vec3;
  arm(side: Side): Arm;
  foot(side: Side): FootPosture;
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

const jointsOn = (side: Side) => ({
  leg: (["UpperLeg", "LowerLeg", "Foot", "Toes"] as const).map((joint): JointName => `${side}${joint}`),
  arm: (["Shoulder", "UpperArm", "LowerArm", "Hand"] as const).map((joint): JointName => `${side}${joint}`),
});
const LIMB_JOINTS = { Left: jointsOn("Left"), Right: jointsOn("Right") };

/** Writes over the rest pose in `pose`. `rotationsAt` has where in it each joint's rotation is. */
export function setPose(body: Proportions, posture: Posture, rotationsAt: Map<string, number>, pose: Pose): void {
  const turn = (joint: JointName, rotation: Quat) => {
    const at = rotationsAt.get(joint) as number;
    for (let i = 0; i < 4; i++) pose[at + i] = rotation[i];
  };
  const hips = quatFromEuler(posture.hips);
  const halfOfHead = quatFromEuler([posture.head[0] / 2, posture.head[1] / 2, posture.head[2] / 2]);
  turn("Hips", hips);
  const [spine, chest] = [quatFromEuler(posture.spine), quatFromEuler(posture.chest)];
  turn("Spine", spine);
  turn("Chest", chest);
  turn("Neck", halfOfHead);
  turn("Head", halfOfHead);

  const [x, rise, z] = posture.shift;
  const legs = SIDES.map((side) => {
    const socket = addScaled([x, 0, z], rotated(hips, [1, 0, 0]), signOf(side) * body.hipSpan);
    const { ankle, foot, toes, facing } = placeFoot(body, side, posture.foot(side));
    return { side, socket, ankle, foot, toes, facing };
  });
  const reach = (body.hip - body.ankle) * MOST_STRETCH;
  const ceilings = legs.map(({ socket, ankle }) => {
    const [across, up, along] = subtract(ankle, socket);
    return up + Math.sqrt(Math.max(0, reach ** 2 - across ** 2 - along ** 2));
  });
  const height = softMinimum([body.hip + rise, ...ceilings]);
  pose.set([x, height, z], 0);
  const halfOfBack = (body.shoulder - body.waist) / 2;
  const waist = above({ place: [x, height, z], rotation: hips }, body.waist - body.hip, spine);
  const shoulders = above(above(waist, halfOfBack, chest), halfOfBack, [0, 0, 0, 1]);

  for (const { side, socket, ankle, foot, toes, facing } of legs) {
    const hip = addScaled(socket, [0, 1, 0], height);
    const [thigh, shin] = solveLimb([body.hip - body.knee, body.knee - body.ankle], hip, ankle, facing, 1);
    const legTurns = [relative(hips, thigh), relative(thigh, shin), relative(shin, foot), relative(foot, toes)];
    const armTurns = posture.arm(side)({ body, side, chest: shoulders, thigh: { place: hip, rotation: thigh } });
    const { leg, arm } = LIMB_JOINTS[side];
    for (let i = 0; i < leg.length; i++) turn(leg[i], legTurns[i]);
    for (let i = 0; i < arm.length; i++) turn(arm[i], armTurns[i]);
  }
}

/** Between two postures whose feet stand alike. */
export function mixPostures(from: Posture, to: Posture, t: number): Posture {
  const mix = (part: "shift" | "hips" | "spine" | "chest" | "head") => lerpVec3(from[part], to[part], t);
  return {
    shift: mix("shift"),
    hips: mix("hips"),
    spine: mix("spine"),
    chest: mix("chest"),
    head: mix("head"),
    arm: (side) => mixArms(from.arm(side), to.arm(side), t),
    foot: from.foot,
  };
}

/** A cosine that peaks at `peak`, and `cycles` times in a loop. */
export function wave(phase: number, peak = 0, cycles = 1): number {
  return Math.cos(2 * Math.PI * cycles * (phase - peak));
}

/** How a body's steps compare with the average adult's. */
export function sizeOf(body: Proportions): number {
  return body.hip / AVERAGE_ADULT.hip;
}

/** How much further out than the average adult's the feet go, for the thighs to pass each other. */
export function stanceOf(body: Proportions): number {
  return Math.max(body.hipSpan / AVERAGE_ADULT.hipSpan, body.thighRadius / AVERAGE_ADULT.thighRadius);
}

function above({ place, rotation }: Frame, length: number, turn: Quat): Frame {
  return { place: addScaled(place, rotated(rotation, [0, 1, 0]), length), rotation: multiplyQuats(rotation, turn) };
}

/** The foot turns about the point of its sole that is on the ground, which therefore does not slide. */
function placeFoot(body: Proportions, side: Side, { out, forward, lift, toeOut, pitch, toesFollow }: FootPosture) {
  const yaw = signOf(side) * toeOut;
  const pivot = pitch > 0 ? body.ball : body.heel;
  const toePitch = pitch > 0 ? pitch * toesFollow : pitch;
  const clearance = (body.toe - body.ball) * Math.max(0, Math.sin(toePitch * DEGREES));
  const facing: Vec3 = [Math.sin(yaw * DEGREES), 0, Math.cos(yaw * DEGREES)];
  const foot = quatFromEuler([pitch, yaw, 0]);
  const contact = addScaled([signOf(side) * out, lift + clearance, forward], facing, pivot);
  const ankle = addScaled(contact, rotated(foot, [0, body.ankle, -pivot]), 1);
  return { ankle, foot, toes: quatFromEuler([toePitch, yaw, 0]), facing };
}

/** Never above the true minimum, and without its corners. */
function softMinimum(values: number[]): number {
  const least = Math.min(...values);
  return least - EASE * Math.log(values.reduce((sum, value) => sum + Math.exp((least - value) / EASE), 0));
}
