import type { Gait } from "@crowdfarm/character";
import { type CrowdFrame, stackDepthOf } from "@crowdfarm/crowd";
import { smoothstep } from "@crowdfarm/geometry";
import type { CastClip } from "./solver.ts";

export const LOCOMOTION_STACK_DEPTH = 2;

/** The slowest gait takes over from standing by this share of its speed. Above it, the gait is only time-warped. */
const FULL_STRIDE = 0.6;
/** Between two gaits' speeds, the blend takes the middle; the ends are time-warped. */
const BLEND_FROM = 0.2;
const BLEND_TO = 0.8;
/** While strides are still short, they come at most this much faster than in the clip. */
const MOST_SHUFFLE = 1.5;

type Moving = CastClip & { gait: Gait };

/** A character's clips that travel, slowest first. */
export function gaitsOf(clips: CastClip[]): Moving[] {
  return clips.filter((clip): clip is Moving => clip.gait !== undefined).sort((a, b) => a.gait.speed - b.gait.speed);
}

/**
 * One agent's clips, chosen and blended by its speed. The gaits share one stride count, so they blend in step, and
 * that count advances by distance and not by time, so planted feet stay put. Lengths are at the character's own size.
 */
export class Locomotion {
  readonly #idle: CastClip | undefined;
  readonly #gaits: Moving[];
  #strides: number;
  #idleTime: number;

  /** `phase` is from 0 to 1. */
  constructor(idle: CastClip | undefined, gaits: Moving[], phase: number) {
    this.#idle = idle;
    this.#gaits = gaits;
    this.#strides = phase;
    this.#idleTime = phase * (idle?.clip.duration ?? 0);
  }

  /** Moves on by `seconds`, in which the agent went `distance` at a steadied `speed`, and writes its stack. */
  step(seconds: number, distance: number, speed: number, frame: CrowdFrame, agent: number): void {
    const gaits = this.#gaits;
    let slower = this.#idle;
    let faster = gaits.at(0);
    let weight = faster ? 1 : 0;
    if (faster && speed <= faster.gait.speed) {
      if (slower) weight = smoothstep(0, FULL_STRIDE * faster.gait.speed, speed);
    } else if (faster) {
      const below = gaits.findLastIndex(({ gait }) => gait.speed < speed);
      const from = gaits[below];
      slower = from;
      faster = gaits.at(below + 1);
      const along = faster ? (speed - from.gait.speed) / (faster.gait.speed - from.gait.speed) : 0;
      weight = smoothstep(BLEND_FROM, BLEND_TO, along);
    }

    const stride = (1 - weight) * strideLength(slower) + weight * strideLength(faster);
    const isShuffling = faster && !slower?.gait && weight < 1;
    const most = faster && isShuffling ? (MOST_SHUFFLE * seconds) / faster.gait.period : Number.POSITIVE_INFINITY;
    if (stride > 0) this.#strides += Math.min(distance / stride, most);
    this.#idleTime += seconds;

    const first = stackDepthOf(frame) * agent;
    this.#write(slower, 1 - weight, frame, first);
    this.#write(faster, weight, frame, first + 1);
  }

  #write(clip: CastClip | undefined, weight: number, { clips, times, weights }: CrowdFrame, at: number): void {
    clips[at] = clip?.index ?? 0;
    times[at] = clip?.gait ? clip.gait.plant + this.#strides * clip.gait.period : this.#idleTime;
    weights[at] = clip ? weight : 0;
  }
}

function strideLength(clip: CastClip | undefined): number {
  return clip?.gait ? clip.gait.speed * clip.gait.period : 0;
}
