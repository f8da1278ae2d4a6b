import { addScaled, DEGREES, lerp, smoothstep, type Vec3 } from "@crowdfarm/geometry";
import type { Posture } from "./posture.ts";
import type { Limb } from "./skeleton.ts";

export interface Stride {
  /** Metres a second, seconds, and degrees a second to the left. */
  speed: number;
  period: number;
  turn: number;
  /** Metres: how high a tip is lifted, and how far the body is lowered. */
  lift: number;
  stoop: number;
}

export const WALK: Stride = { speed: 1, period: 0.72, turn: 0, lift: 0.13, stoop: 0 };
export const RUN: Stride = { speed: 3, period: 0.36, turn: 0, lift: 0.18, stoop: 0.05 };
export const TURN_LEFT: Stride = { ...WALK, turn: 60 };
export const TURN_RIGHT: Stride = { ...WALK, turn: -60 };

/** The keys in a cycle. Every tip lands and lifts on one. */
export const STRIDE_STEPS = 24;
/** The part of a cycle for which a tip is planted. All strides share it and `landing`, so any blend keeps its plants. */
const STANCE = 0.5;

/** A wave runs up each side from the back, and the sides alternate. The left middle tip is mid-plant at phase 0. */
function landing({ side, row }: Limb): number {
  return (2 - row) / 3 + (side > 0 ? 0 : 0.5) - STANCE / 2;
}

export const wave = (phase: number) => Math.sin(2 * Math.PI * phase);

/** Where a point on the ground is, as the crawler sees it some seconds later. */
function groundAfter({ speed, turn }: Stride, [x, , z]: Vec3, seconds: number): Vec3 {
  if (turn === 0) return [x, 0, z - speed * seconds];
  const radius = speed / (turn * DEGREES);
  const [sine, cosine] = [Math.sin(turn * DEGREES * seconds), Math.cos(turn * DEGREES * seconds)];
  return [radius + (x - radius) * cosine - z * sine, 0, (x - radius) * sine + z * cosine];
}

function tipAt(stride: Stride, limb: Limb, phase: number): Vec3 {
  const sinceLanding = (((phase - landing(limb)) % 1) + 1) % 1;
  const swung = Math.max(0, (sinceLanding - STANCE) / (1 - STANCE));
  // Over the ground, a tip eases from one plant to the next, which lies a whole cycle ahead.
  const cycles = sinceLanding - STANCE / 2 - smoothstep(0, 1, swung);
  const height = stride.lift * Math.sin(Math.PI * swung) ** 2;
  return addScaled(groundAfter(stride, limb.home, cycles * stride.period), [0, 1, 0], height);
}

export function striding(stride: Stride, phase: number): Posture {
  const { turn, stoop, speed } = stride;
  return {
    shift: [0.012 * wave(phase), 0.008 * wave(2 * phase) - stoop, 0],
    body: [60 * stoop, 2.5 * wave(phase + 0.25), 2 * wave(phase) - turn / 10],
    head: [-60 * stoop, turn / 3 - 2.5 * wave(phase + 0.25), 0],
    gape: lerp(2, 6, wave(phase)) + 4 * speed,
    tail: (joint) => [-120 * stoop, 3.5 * wave(phase - joint / 10) - turn / 12, 0],
    reach: (limb) => ({ tip: tipAt(stride, limb, phase), arch: 0.36 - stoop }),
  };
}

/** Every tip stays at the middle of its stride, so it blends with the others at any phase. */
export function idling(phase: number): Posture {
  return {
    shift: [0.015 * wave(phase), 0.012 * wave(2 * phase), 0],
    body: [1.5 * wave(phase + 0.25), 3 * wave(phase), 0],
    head: [4 * wave(2 * phase), 18 * wave(phase + 0.1), 0],
    gape: 8 + 8 * wave(3 * phase),
    tail: (joint) => [1.5 * wave(phase + 0.3), 3 * wave(phase - joint / 12), 0],
  };
}
