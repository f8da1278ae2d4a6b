import { type Floats, rotateVector } from "@crowdfarm/geometry";
import { LEAST_CLEARANCE, roll } from "./moves.ts";
import { Pairs } from "./pairs.ts";
import type { Space } from "./slots.ts";

/** Of a ball's radius: how far below its centre an agent's origin is. So the origin is always in the clear. */
const LIFT = 0.995 * LEAST_CLEARANCE;
/** In spacings: what is enforced, with room for single precision; what that pushes to; and how much further pairs are listed. */
const LEAST = 1.002;
const PARTED = 1.015;
const SLACK = 0.15;
/** No one sees a newcomer move, so it gives way this many times as readily as the others. */
const NEWCOMER = 30;
const PASSES_A_ROUND = 24;
/** After this many rounds, those who are still too close are held where they were. */
const FREE_ROUNDS = 5;
const UP = [0, 1, 0];

/**
 * The flood's promises. Each agent is a ball with its origin at the bottom. After `settle`, no two origins are within
 * the spacing, and none has crossed a wall on the straight line from where it was. That held on the frame before, so
 * it can always be made to hold by leaving agents where they were.
 */
export class Throng {
  readonly centres: Float64Array;
  readonly origins: Float64Array;
  readonly orientations: Float64Array;
  /** 1 for those who have not come, or have found no room to. */
  readonly absent: Uint8Array;
  /** 1 for those who come on this frame. */
  readonly isNew: Uint8Array;
  readonly before: { centres: Float64Array; origins: Float64Array; orientations: Float64Array };
  readonly #space: Space;
  readonly #spacing: number;
  /** How readily each is pushed: 0 for one who is held where it was. */
  readonly #mobility: Uint8Array;
  readonly #pairs: Pairs;
  readonly #step = new Float64Array(3);
  readonly #up = new Float64Array(3);

  constructor(count: number, space: Space, spacing: number) {
    this.centres = new Float64Array(3 * count);
    this.origins = new Float64Array(3 * count);
    this.orientations = new Float64Array(4 * count);
    this.before = {
      centres: this.centres.slice(),
      origins: this.origins.slice(),
      orientations: this.orientations.slice(),
    };
    this.absent = new Uint8Array(count).fill(1);
    this.isNew = new Uint8Array(count);
    this.#mobility = new Uint8Array(count);
    this.#space = space;
    this.#spacing = spacing;
    this.#pairs = new Pairs(this.origins);
  }

  beginFrame(): void {
    for (const name of ["centres", "origins", "orientations"] as const) this.before[name].set(this[name]);
    this.isNew.fill(0);
    this.#mobility.fill(1);
  }

  /** At a place that is clear of the walls. Its orientation must be set. */
  enter(agent: number, places: Floats): void {
    this.absent[agent] = 0;
    this.isNew[agent] = 1;
    this.#mobility[agent] = NEWCOMER;
    for (let at = 3 * agent; at < 3 * agent + 3; at++) this.centres[at] = places[at];
    this.#placeOrigin(agent);
  }

  /** As far as the walls allow. Its orientation must be set. It uses up `step`. */
  move(agent: number, step: Float64Array): void {
    const { walls, radius } = this.#space;
    const { origins } = this;
    const from = this.before.origins;
    const at = 3 * agent;
    for (let attempt = 0; attempt < 4; attempt++) {
      roll(walls, this.centres, at, step, radius);
      this.#placeOrigin(agent);
      if (this.isNew[agent]) return;
      const dx = origins[at] - from[at];
      const dy = origins[at + 1] - from[at + 1];
      const dz = origins[at + 2] - from[at + 2];
      const share = walls.cast(from[at], from[at + 1], from[at + 2], dx, dy, dz);
      if (share === 1) return;
      // The ball went round an edge that the line cuts, so it goes wider.
      const { normal } = walls.struck;
      const depth = 0.02 * radius - (1 - share) * (dx * normal[0] + dy * normal[1] + dz * normal[2]);
      for (let axis = 0; axis < 3; axis++) step[axis] = depth * normal[axis];
    }
    this.#hold(agent);
  }

  /** Among the first `count`, springs part those within `gap` spacings. It promises nothing. */
  ease(count: number, gap: number, stiffness: number, passes: number): void {
    this.#pairs.find(count, (gap + SLACK) * this.#spacing, this.absent);
    for (let pass = 0; pass < passes; pass++) this.#push(count, gap, gap, stiffness);
  }

  /** Among the first `count`. */
  settle(count: number): void {
    const find = () => this.#pairs.find(count, (LEAST + SLACK) * this.#spacing, this.absent);
    for (let round = 0; ; round++) {
      find();
      if (round >= FREE_ROUNDS && this.#holdTheClose(count)) find();
      let passes = 0;
      while (passes < PASSES_A_ROUND && this.#push(count, LEAST, PARTED)) passes++;
      // Only a list that was made after the last move proves anything.
      if (passes === 0) return;
    }
  }

  /** Returns whether any were within `least` spacings. */
  #push(count: number, least: number, wanted: number, stiffness = 1): boolean {
    const pairs = this.#pairs;
    if (pairs.part(least * this.#spacing, wanted * this.#spacing, this.#mobility, stiffness) === 0) return false;
    for (let agent = 0; agent < count; agent++) if (pairs.takePush(agent, this.#step)) this.move(agent, this.#step);
    return true;
  }

  /** Newcomers give way first. Returns whether any were too close. */
  #holdTheClose(count: number): boolean {
    const pairs = this.#pairs;
    pairs.part(LEAST * this.#spacing, PARTED * this.#spacing, this.#mobility);
    const close = Array.from({ length: count }, (_, agent) => agent).filter((agent) =>
      pairs.takePush(agent, this.#step),
    );
    const newcomers = close.filter((agent) => this.isNew[agent]);
    for (const agent of newcomers) this.absent[agent] = 1;
    for (const agent of newcomers.length > 0 ? [] : close) this.#hold(agent);
    return close.length > 0;
  }

  #hold(agent: number): void {
    const { centres, origins, orientations } = this.before;
    this.#mobility[agent] = 0;
    this.centres.set(centres.subarray(3 * agent, 3 * agent + 3), 3 * agent);
    this.origins.set(origins.subarray(3 * agent, 3 * agent + 3), 3 * agent);
    this.orientations.set(orientations.subarray(4 * agent, 4 * agent + 4), 4 * agent);
  }

  #placeOrigin(agent: number): void {
    rotateVector(this.orientations, 4 * agent, UP, 0, this.#up, 0);
    for (let axis = 0; axis < 3; axis++)
      this.origins[3 * agent + axis] = this.centres[3 * agent + axis] - LIFT * this.#space.radius * this.#up[axis];
  }
}
