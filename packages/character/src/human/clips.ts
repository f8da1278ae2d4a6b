import { lerp, smoothstep } from "@crowdfarm/geometry";
import type { Clip, Skeleton } from "../model.ts";
import { type FootPosture, type Posture, poseOf } from "./posture.ts";
import type { Proportions } from "./proportions.ts";
import { type Side, signOf } from "./skeleton.ts";
import { hermite, spline } from "./spline.ts";

/** A way of going. A phase is a part of one stride, from the moment at which the left foot lands. */
interface Stride {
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

const WALK: Stride = {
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

const RUN: Stride = {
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

/** Enough that a planted foot strays by under a millimetre between keys. Feet land and lift on keys. */
const KEYS_PER_STRIDE = 100;

export function humanClips(body: Proportions, skeleton: Skeleton): Clip[] {
  const loop = (name: string, duration: number, keys: number, postureAt: (phase: number) => Posture): Clip => {
    const times = Float32Array.from({ length: keys + 1 }, (_, key) => (duration * key) / keys);
    const poses = [...times.keys()].flatMap((key) => [...poseOf(body, skeleton, postureAt((key % keys) / keys))]);
    return { name, duration: times[keys], times, poses: Float32Array.from(poses) };
  };
  const going = (name: string, stride: Stride): Clip => {
    const clip = loop(name, stride.period, KEYS_PER_STRIDE, (phase) => striding(stride, phase));
    return {
      ...clip,
      gait: { speed: stride.speed, period: clip.duration, plant: (clip.duration * stride.stance) / 2 },
    };
  };
  return [loop("idle", 6, 72, idling), going("walk", WALK), going("run", RUN), loop("cheer", 2.4, 96, cheering)];
}

/** A cosine that peaks at `peak`, and `cycles` times in a loop. */
function wave(phase: number, peak = 0, cycles = 1): number {
  return Math.cos(2 * Math.PI * cycles * (phase - peak));
}

function striding(stride: Stride, phase: number): Posture {
  const { stance, lean, twist } = stride;
  const phaseOf = (side: Side) => (side === "Left" ? phase : (phase + 0.5) % 1);
  /** The left leg is furthest forward at `lead`, and bears the weight at half the stance. */
  const lead = (stance - 0.6) / 2;
  const turn = twist * wave(phase, lead);
  const load = wave(phase, stance / 2);
  const dip = wave(phase, stride.lowest, 2);
  return {
    shift: [stride.sway * load, -stride.crouch - stride.bob * dip, 0],
    hips: [lean * 0.6, -turn, 3 * load],
    spine: [lean * 0.3 + 0.8 * dip, turn, -2.5 * load],
    chest: [lean * 0.2, turn * 0.9, -1.2 * load],
    head: [-lean * 0.7 - 0.8 * dip, -turn * 0.8, 0.7 * load],
    arm: (side) => ({
      shrug: 0,
      swing: stride.armBias - stride.armSwing * wave(phaseOf(side), lead + 0.02),
      raise: 7 + stride.elbow * 0.09,
      twist: -stride.elbow * 0.13,
      elbow: stride.elbow - 12 * wave(phaseOf(side), lead + 0.08),
    }),
    foot: (side) => stepping(stride, phaseOf(side)),
  };
}

function stepping({ speed, period, stance, reach, track, pitch, lift }: Stride, phase: number): FootPosture {
  const length = speed * period;
  const swing = (phase - stance) / (1 - stance);
  // The foot leaves and meets the ground already moving backwards, so that it neither jerks nor stamps.
  const groundSlope = -length * (1 - stance);
  const swung = hermite(reach - length * stance, groundSlope, reach, groundSlope * 0.5, swing);
  return {
    out: track,
    forward: swing <= 0 ? reach - length * phase : swung,
    lift: spline(...lift, phase),
    toeOut: 5,
    pitch: spline(...pitch, phase),
    toesFollow: smoothstep(0, 0.4, swing),
  };
}

function standing(out: number, forward: number, pitch: number): FootPosture {
  return { out, forward, lift: 0, toeOut: 10, pitch, toesFollow: 0 };
}

/** Shifts the weight from leg to leg, breathes and looks about. */
function idling(phase: number): Posture {
  const load = Math.tanh(2 * wave(phase, 0.2));
  const breath = wave(phase, 0.1, 2);
  const look = spline([0, 0.1, 0.22, 0.42, 0.55, 0.66, 0.82, 0.94, 1], [0, 0, 24, 24, -4, -18, -18, 0, 0], phase);
  return {
    shift: [0.032 * load, 0, 0.006 * wave(phase, 0.3, 2)],
    hips: [0, 3 * load, 3.2 * load],
    spine: [0.5 * breath, -1.5 * load, -2.8 * load],
    chest: [1 - 1.2 * breath, look * 0.15, -1.8 * load],
    head: [1 + 2 * wave(phase, 0.5, 2), look, 1.5 * load],
    arm: (side) => ({
      shrug: 0.8 * breath - 1,
      swing: -2 + 2 * signOf(side) * wave(phase, 0.35),
      raise: 8.5 + 2.5 * signOf(side) * load,
      twist: -8,
      elbow: 15 + 3 * wave(phase, side === "Left" ? 0.2 : 0.35, 2),
    }),
    foot: (side) => standing(0.11, 0.02 * signOf(side) - 0.02, 0),
  };
}

/** Bounces on the balls of the feet, four times in a loop, and punches the air. */
function cheering(phase: number): Posture {
  const bounce = wave(phase, 0, 4);
  const rock = wave(phase, 0.1);
  return {
    shift: [0.025 * rock, -0.015 + 0.04 * bounce, 0.012 * bounce],
    hips: [2 - 3 * bounce, 5 * wave(phase, 0.3), 2 * rock],
    spine: [-3, 3 * wave(phase, 0.35), -3 * rock],
    chest: [-3 - 2 * wave(phase, 0.02, 4), 3 * wave(phase, 0.4), -3 * rock],
    head: [-7 - 4 * wave(phase, 0.04, 4), 10 * wave(phase, 0.45), 3 * rock],
    arm: (side) => {
      // Each arm takes its turn to punch higher.
      const punch = 0.5 + 0.35 * wave(phase, 0.02, 4) + 0.15 * signOf(side) * wave(phase, 0, 2);
      return {
        shrug: lerp(10, 24, punch),
        swing: -22,
        raise: lerp(88, 136, punch),
        twist: 82,
        elbow: lerp(85, 10, punch),
      };
    },
    foot: (side) => standing(0.13, 0.015 * signOf(side) - 0.04, 24 * smoothstep(-0.2, 1.1, bounce)),
  };
}
