import { smoothstep } from "@crowdfarm/geometry";
import type { CastClip } from "../solver.ts";

/** What to start. With no clip, it is whatever the solver has the agent play. */
export interface Play {
  clip?: CastClip;
  /** Seconds into the clip. */
  time: number;
  rate: number;
  /** One that does not holds its last pose. */
  loops: boolean;
  /** Seconds that it takes to come in. */
  blend: number;
}

export interface Entry extends Play {
  start: number;
  /** Its share of the pose. Over the stack these sum to 1. */
  weight: number;
  /** It keeps this place in the cache for as long as it lasts. */
  slot: number;
}

/** Just short of the end, which would read as the beginning. */
const LAST = 1 - 1e-5;
/** Strides a second by which a clip that already walks falls into step with the solver's. */
const CATCH_UP = 0.5;

/**
 * The stack of Yen et al. (2018). Each clip fades in over all that lie below it, and they are dropped only once it is
 * wholly in. So any clip can start at any time, even in mid-blend, and no weight ever jumps.
 */
export class Stack {
  /** The lowest first. */
  readonly entries: Entry[] = [];
  #now: number;
  /** Strides taken, which all the clips that walk share, so that they blend in step. */
  #strides = 0;
  /** By how much of a stride they were ahead of the solver's own clips, and when. Absent while those do not walk. */
  #lead: { strides: number; at: number } | undefined;

  constructor(now: number) {
    this.#now = now;
    this.#lead = { strides: 0, at: now };
  }

  get top(): Entry {
    return this.entries[this.entries.length - 1];
  }

  push(play: Play): void {
    const { entries } = this;
    const gait = play.clip?.gait;
    if (gait && !entries.some(({ clip }) => clip?.gait)) this.#strides = (play.time - gait.plant) / gait.period;
    let slot = 0;
    while (entries.some((entry) => entry.slot === slot)) slot++;
    const { clip, time, rate, loops } = play;
    entries.push({
      clip,
      time,
      rate,
      loops,
      blend: entries.length === 0 ? 0 : play.blend,
      start: this.#now,
      weight: 0,
      slot,
    });
    this.advance(this.#now);
  }

  /** Advances to a frame. `ownStrides` are those of the solver's own clips, while they walk. */
  follow(now: number, ownStrides: number | undefined): void {
    this.advance(now);
    if (ownStrides === undefined) {
      this.#lead = undefined;
      return;
    }
    const ahead = nearestPart(this.#strides - ownStrides);
    const { strides, at } = this.#lead ?? { strides: ahead, at: now };
    const isWalking = this.entries.some(({ clip }) => clip?.gait);
    const lead = isWalking ? Math.sign(strides) * Math.max(0, Math.abs(strides) - CATCH_UP * (now - at)) : 0;
    this.#lead = { strides: lead, at: now };
    this.#stride(nearestPart(lead - ahead));
  }

  advance(now: number): void {
    const { entries } = this;
    const seconds = now - this.#now;
    this.#now = now;
    let left = 1;
    let walking = 0;
    let stridesPerSecond = 0;
    for (let i = entries.length - 1; i >= 0; i--) {
      const entry = entries[i];
      const share = now >= entry.start + entry.blend ? 1 : smoothstep(0, entry.blend, now - entry.start);
      entry.weight = left * share;
      left -= entry.weight;
      entry.time += entry.rate * seconds;
      if (entry.clip?.gait) {
        walking += entry.weight;
        stridesPerSecond += (entry.weight * entry.rate) / entry.clip.gait.period;
      }
      if (share < 1) continue;
      if (i > 0) entries.splice(0, i);
      break;
    }
    this.#stride(walking > 0 ? (seconds * stridesPerSecond) / walking : 0);
  }

  #stride(strides: number): void {
    this.#strides += strides;
    for (const entry of this.entries) {
      const gait = entry.clip?.gait;
      if (gait && entry.loops) entry.time = gait.plant + this.#strides * gait.period;
    }
  }
}

/** From -0.5 to 0.5: whole strides make no difference to being in step. */
function nearestPart(strides: number): number {
  return strides - Math.round(strides);
}

/** Within its clip. */
export function timeOf({ clip, time, loops }: Entry): number {
  return timeWithin(clip?.clip.duration ?? 0, time, loops);
}

export function timeWithin(duration: number, time: number, loops: boolean): number {
  if (loops && duration > 0) return time - Math.floor(time / duration) * duration;
  return Math.max(0, Math.min(time, LAST * duration));
}
