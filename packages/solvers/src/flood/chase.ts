import { smoothstep } from "@crowdfarm/geometry";
import { Follower } from "../carrots/follower.ts";
import { settledCarrots } from "../carrots/plan.ts";
import type { SolverInput } from "../solver.ts";
import { Grains } from "./grains.ts";
import type { FloodParams } from "./plan.ts";
import type { SupplySettings } from "./supply.ts";
import { Throng } from "./throng.ts";

/** In spacings: how far below its grain an agent aims, so that it rests on what is under it; and how far to a side. */
const SAG = 0.5;
const SCATTER = 0.6;
/** In radii: an agent stands on a wall that is nearer than the first, and ignores one beyond the second. */
const FOOTING = [1.3, 2.2] as const;
/** Seconds in which it turns most of the way onto a wall. */
const RIGHTING = 0.12;
/** A soft spring of this many spacings slows those who close on each other, before they have to be stopped dead. */
const EASED = 1.18;
const EASING_PASSES = 4;
const SOFTNESS = 0.1;

/** A flood's agents on their way after its grains, from frame to frame. */
export class Chase {
  readonly throng: Throng;
  readonly #grains: Grains;
  readonly #follower: Follower;
  readonly #settings: SupplySettings;
  readonly #fps: number;
  readonly #tilts: boolean;
  /** By agent: from its grain to its carrot, its carrot on this frame and the last, and its up. */
  readonly #leads: Float64Array;
  #carrots: Float64Array;
  #before: Float64Array;
  readonly #ups: Float64Array;
  readonly #step = new Float64Array(3);

  constructor(input: SolverInput<FloodParams>, settings: SupplySettings) {
    const { params, fps } = input;
    const { count } = params;
    const { spacing } = settings;
    const carrots = settledCarrots(params.carrots || true);
    const scatterOf = input.random("scatter");
    this.#grains = new Grains(input, settings);
    this.#follower = new Follower(count, carrots, fps, spacing);
    this.throng = new Throng(count, settings, spacing);
    this.#settings = settings;
    this.#fps = fps;
    this.#tilts = carrots.tilt ?? true;
    this.#leads = new Float64Array(3 * count).map(
      (_, at) => spacing * (at % 3 === 1 ? -SAG : SCATTER * (scatterOf(Math.floor(at / 3), at % 3) - 0.5)),
    );
    this.#carrots = new Float64Array(3 * count);
    this.#before = new Float64Array(3 * count);
    this.#ups = new Float64Array(3 * count).map((_, at) => (at % 3 === 1 ? 1 : 0));
  }

  /** Moves on to the next frame. With `admits`, those whose grains have come try to enter. */
  step(frame: number, admits: boolean): void {
    const { throng } = this;
    const { positions, velocities } = this.#follower;
    const { arrivals, firstVelocities } = this.#grains;
    const [carrots, before, step] = [this.#before, this.#carrots, this.#step];
    [this.#carrots, this.#before] = [carrots, before];
    this.#grains.smoothOn(frame, carrots);
    for (let at = 0; at < carrots.length; at++) carrots[at] += this.#leads[at];
    const places = this.#grains.placesOn(frame);
    const count = arrivals.findLastIndex((arrival) => arrival <= frame) + 1;

    throng.beginFrame();
    for (let agent = 0, at = 0; agent < count; agent++, at += 3) {
      if (throng.absent[agent] && !admits) continue;
      if (throng.absent[agent]) {
        this.#follower.start(agent, places, firstVelocities, this.#ups, firstVelocities);
        this.#follower.orient(agent, throng.orientations);
        throng.enter(agent, places);
        continue;
      }
      const footing = this.#findFooting(at);
      this.#follower.step(agent, before, carrots, this.#ups, this.#tilts ? 1 - footing : 0);
      this.#follower.orient(agent, throng.orientations);
      for (let axis = 0; axis < 3; axis++) step[axis] = positions[at + axis] - throng.centres[at + axis];
      throng.move(agent, step);
    }
    throng.ease(count, EASED, SOFTNESS, EASING_PASSES);
    throng.settle(count);
    // What stopped or pushed an agent changes its velocity too.
    for (let at = 0; at < 3 * count; at++) {
      if (!throng.isNew[Math.floor(at / 3)]) velocities[at] += (throng.centres[at] - positions[at]) * this.#fps;
      positions[at] = throng.centres[at];
    }
  }

  /** Turns an agent's up to the wall or the ground that it is on, and returns how far it is on one. */
  #findFooting(at: number): number {
    const { walls, radius } = this.#settings;
    const { nearest } = walls;
    const { centres } = this.throng;
    const ups = this.#ups;
    const isNear = walls.isNear(centres[at], centres[at + 1], centres[at + 2], FOOTING[1] * radius);
    const distance = Math.sqrt(nearest.squared);
    const isCeiling = centres[at + 1] - nearest.y < -distance / 2;
    const footing = isNear && !isCeiling ? 1 - smoothstep(FOOTING[0], FOOTING[1], distance / radius) : 0;
    if (!this.#tilts) return footing;
    const share = 1 - Math.exp(-1 / (RIGHTING * this.#fps));
    const x = ups[at] + share * ((footing * (centres[at] - nearest.x)) / distance - ups[at]);
    const y = ups[at + 1] + share * ((footing * (centres[at + 1] - nearest.y)) / distance + 1 - footing - ups[at + 1]);
    const z = ups[at + 2] + share * ((footing * (centres[at + 2] - nearest.z)) / distance - ups[at + 2]);
    const length = Math.sqrt(x * x + y * y + z * z);
    ups[at] = x / length;
    ups[at + 1] = y / length;
    ups[at + 2] = z / length;
    return footing;
  }
}
