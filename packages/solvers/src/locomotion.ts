import type { Gait } from "@crowdfarm/character";
import { type CrowdFrame, stackDepthOf } from "@crowdfarm/crowd";
import { DEGREES, smoothstep } from "@crowdfarm/geometry";
import { TURN_CLIPS } from "./carrots/plan.ts";
import type { CastClip } from "./solver.ts";

export const LOCOMOTION_STACK_DEPTH = 2;
/** With turn clips, which take the last entry. */
export const TURNING_STACK_DEPTH = 3;

/** The slowest gait takes over from standing by this share of its speed. Above it, the gait is only time-warped. */
const FULL_STRIDE = 0.6;
/** Between two gaits' speeds, the blend takes the middle; the ends are time-warped. */
const BLEND_FROM = 0.2;
const BLEND_TO = 0.8;
/** While strides are still short, they come at most this much faster than in the clip. */
const MOST_SHUFFLE = 1.5;
/** Radians a second at which a turn clip is wholly in. */
const FULL_TURN = 120 * DEGREES;
/** A turn clip that travels has less say in an agent who goes more than this many times as fast. */
const MOST_TURN_WARP = 2;

type Moving = CastClip & { gait: Gait };

/** A character's clips that travel, slowest first. */
export function gaitsOf(clips: CastClip[]): Moving[] {
  return clips.filter((clip): clip is Moving => clip.gait !== undefined).sort((a, b) => a.gait.speed - b.gait.speed);
}

/** 0 for a clip that turns to the left, 1 for one to the right, and else -1. */
export function sideOfTurn({ alias, clip }: CastClip): number {
  return TURN_CLIPS.findIndex((pattern) => pattern.test(alias ?? clip.name));
}

/**
 * One agent's clips, chosen and blended by its speed. The gaits share one stride count, so they blend in step, and
 * that count advances by distance and not by time, so planted feet stay put. Lengths are at the character's own size.
 */
export class Locomotion {
  readonly #idle: CastClip | undefined;
  readonly #gaits: Moving[];
  readonly #turns: (CastClip | undefined)[] | undefined;
  #strides: number;
  #idleTime: number;

  /** `phase` is from 0 to 1. With `turns`, to the left and the right, it writes `TURNING_STACK_DEPTH` entries. */
  constructor(idle: CastClip | undefined, gaits: Moving[], phase: number, turns?: (CastClip | undefined)[]) {
    this.#turns = turns;
    this.#idle = idle;
    this.#gaits = gaits;
    this.#strides = phase;
    this.#idleTime = phase * (idle?.clip.duration ?? 0);
  }

  /**
   * Moves on by `seconds`, in which the agent went `distance` at a steadied `speed`, and writes its stack. `turn` is in
   * radians a second, to the left.
   */
  step(seconds: number, distance: number, speed: number, frame: CrowdFrame, agent: number, turn = 0): void {
    const gaits = this.#gaits;
    let slower = this.#idle;
    let faster = gaits.length > 0 ? gaits[0] : undefined;
    let weight = faster ? 1 : 0;
    if (faster && speed <= faster.gait.speed) {
      if (slower) weight = smoothstep(0, FULL_STRIDE * faster.gait.speed, speed);
    } else if (faster) {
      let below = gaits.length - 1;
      while (below > 0 && gaits[below].gait.speed >= speed) below--;
      const from = gaits[below];
      slower = from;
      faster = below + 1 < gaits.length ? gaits[below + 1] : undefined;
      const along = faster ? (speed - from.gait.speed) / (faster.gait.speed - from.gait.speed) : 0;
      weight = smoothstep(BLEND_FROM, BLEND_TO, along);
    }

    const turning = this.#turns?.[turn > 0 ? 0 : 1];
    const bend = turning ? smoothstep(0, FULL_TURN, Math.abs(turn)) * suitability(turning, speed) : 0;
    const straight = (1 - weight) * strideLength(slower) + weight * strideLength(faster);
    const stride = (1 - bend) * straight + bend * strideLength(turning);
    const isShuffling = faster && !slower?.gait && weight < 1;
    const most = faster && isShuffling ? (MOST_SHUFFLE * seconds) / faster.gait.period : Number.POSITIVE_INFINITY;
    if (stride > 0) this.#strides += Math.min(distance / stride, most);
    this.#idleTime += seconds;

    const first = stackDepthOf(frame) * agent;
    this.#write(slower, (1 - bend) * (1 - weight), frame, first);
    this.#write(faster, (1 - bend) * weight, frame, first + 1);
    if (this.#turns) this.#write(turning, bend, frame, first + 2);
  }

  #write(clip: CastClip | undefined, weight: number, { clips, times, weights }: CrowdFrame, at: number): void {
    clips[at] = clip?.index ?? 0;
    times[at] = clip?.gait ? clip.gait.plant + this.#strides * clip.gait.period : this.#idleTime;
    weights[at] = clip ? weight : 0;
  }
}

/** How far a turn clip suits a speed. One with no gait turns on the spot, and is out by a metre a second. */
function suitability({ gait }: CastClip, speed: number): number {
  if (!gait) return 1 - smoothstep(0, 1, speed);
  return smoothstep(0, FULL_STRIDE * gait.speed, speed) * Math.min(1, (MOST_TURN_WARP * gait.speed) / speed);
}

function strideLength(clip: CastClip | undefined): number {
  return clip?.gait ? clip.gait.speed * clip.gait.period : 0;
}
