import { smoothstep } from "@crowdfarm/geometry";
import type { Proportions } from "../proportions.ts";
import type { Side } from "../skeleton.ts";
import { hermite, spline } from "../spline.ts";
import { angled } from "./arms.ts";
import { type FootPosture, type Posture, sizeOf, stanceOf, wave } from "./posture.ts";

/** A way of going. A phase is a part of one stride, from the moment at which the left foot lands. Lengths are the average adult's. */
export interface Stride {
  /** Metres a second, and seconds. */
  speed: number;
  period: number;
  /** The phase at which the foot leaves the ground. */
  stance: number;
  /** Where the foot lands: ahead of the hips, and out from the middle. */
  reach: number;
  track: number;
  /** Curves through a stride, as phases and values. */
  pitch: [number[], number[]];
  lift: [number[], number[]];
  /** The hips' mean drop, their bob about it, and the phase at which they are lowest. */
  crouch: number;
  bob: number;
  lowest: number;
  sway: number;
  /** Degrees. */
  lean: number;
  twist: number;
  armSwing: number;
  armBias: number;
  elbow: number;
}

export const WALK: Stride = {
  speed: 1.3,
  period: 1.05,
  stance: 0.6,
  reach: 0.31,
  track: 0.075,
  pitch: [
    [0, 0.1, 0.3, 0.48, 0.6, 0.67, 0.85, 0.97, 1],
    [-18, 0, 0, 17, 52, 60, 6, -19, -18],
  ],
  lift: [
    [0, 0.6, 0.7, 0.82, 0.93, 1],
    [0, 0, 0.014, 0.024, 0.022, 0],
  ],
  crouch: 0.02,
  bob: 0.018,
  lowest: 0.03,
  sway: 0.02,
  lean: 3,
  twist: 6,
  armSwing: 17,
  armBias: -4,
  elbow: 20,
};

export const RUN: Stride = {
  speed: 3.4,
  period: 0.7,
  stance: 0.3,
  reach: 0.23,
  track: 0.06,
  pitch: [
    [0, 0.05, 0.13, 0.3, 0.48, 0.7, 0.92, 1],
    [-8, 0, 0, 48, 100, 50, -8, -8],
  ],
  lift: [
    [0, 0.3, 0.42, 0.56, 0.74, 0.9, 1],
    [0, 0, 0.11, 0.24, 0.19, 0.07, 0],
  ],
  crouch: 0.036,
  bob: 0.034,
  lowest: 0.14,
  sway: 0.01,
  lean: 9,
  twist: 9,
  armSwing: 34,
  armBias: -12,
  elbow: 88,
};

export function striding(body: Proportions, stride: Stride, phase: number): Posture {
  const { stance, lean, twist } = stride;
  const size = sizeOf(body);
  const phaseOf = (side: Side) => (side === "Left" ? phase : (phase + 0.5) % 1);
  /** The left leg is furthest forward at `lead`, and bears the weight at half the stance. */
  const lead = (stance - 0.6) / 2;
  const turn = twist * wave(phase, lead);
  const load = wave(phase, stance / 2);
  const dip = wave(phase, stride.lowest, 2);
  return {
    shift: [size * stride.sway * load, -size * (stride.crouch + stride.bob * dip), 0],
    hips: [lean * 0.6, -turn, 3 * load],
    spine: [lean * 0.3 + 0.8 * dip, turn, -2.5 * load],
    chest: [lean * 0.2, turn * 0.9, -1.2 * load],
    head: [-lean * 0.7 - 0.8 * dip, -turn * 0.8, 0.7 * load],
    arm: (side) =>
      angled({
        shrug: 0,
        swing: stride.armBias - stride.armSwing * wave(phaseOf(side), lead + 0.02),
        raise: 7 + stride.elbow * 0.09,
        twist: -stride.elbow * 0.13,
        elbow: stride.elbow - 12 * wave(phaseOf(side), lead + 0.08),
      }),
    foot: (side) => stepping(body, stride, phaseOf(side)),
  };
}

function stepping(
  body: Proportions,
  { speed, period, stance, reach, track, pitch, lift }: Stride,
  phase: number,
): FootPosture {
  const length = speed * period;
  const swing = (phase - stance) / (1 - stance);
  // The foot leaves and meets the ground already moving backwards, so that it neither jerks nor stamps.
  const groundSlope = -length * (1 - stance);
  const swung = hermite(reach - length * stance, groundSlope, reach, groundSlope * 0.5, swing);
  return {
    out: track * stanceOf(body),
    forward: sizeOf(body) * (swing <= 0 ? reach - length * phase : swung),
    lift: sizeOf(body) * spline(...lift, phase),
    toeOut: 5,
    pitch: spline(...pitch, phase),
    toesFollow: smoothstep(0, 0.4, swing),
  };
}
