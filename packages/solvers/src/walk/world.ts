import type { SolverInput } from "../solver.ts";
import { Entrances } from "./entrances.ts";
import type { Party } from "./minds/party.ts";
import type { Scene } from "./minds/scene.ts";
import { Wandering } from "./minds/wandering.ts";
import { Bodies, HUMAN_RADIUS } from "./motion/bodies.ts";
import { Grid } from "./motion/grid.ts";
import { Steering } from "./motion/steering.ts";
import { Stride } from "./motion/stride.ts";
import { Traffic } from "./motion/traffic.ts";
import type { Obstacles } from "./obstacles.ts";
import type { Site } from "./places/site.ts";
import type { WalkParams } from "./plan.ts";
import type { Roster } from "./roster.ts";
import { Navigator } from "./terrain/navigator.ts";

/** Seconds: the longest step, and the time between a party's decisions. */
const LONGEST_STEP = 0.05;
const DECISION_TIME = 0.17;
/** In body radii. */
const WIDEST_BERTH = 20;

/** All that a run of the simulation starts from. It changes none of it, so two runs come out the same. */
export interface Setup {
  input: SolverInput<WalkParams>;
  site: Site;
  roster: Roster;
  obstacles: Obstacles;
  /** By walker, in metres. */
  radii: Float64Array;
  /** The frame on which the pre-roll starts. */
  start: number;
}

export class World {
  frame: number;
  readonly bodies: Bodies;
  readonly isTalking: Uint8Array;
  /** By walker: the first and the last frame on which it had a place. */
  readonly entered: Float64Array;
  readonly left: Float64Array;
  /** By emitter: how many parties have come out, and how often the next has tried. */
  readonly queues: { next: number; attempts: number }[];
  readonly #setup: Setup;
  readonly #scene: Scene;
  readonly #grid: Grid;
  readonly #stride: Stride;
  readonly #traffic: Traffic;
  readonly #entrances: Entrances;
  readonly #stepsAFrame: number;
  /** Parties take turns to decide: one of these lists on each step. */
  readonly #shifts: Party[][];
  #steps = 0;
  #parties = 0;
  #leavers: number[] = [];

  constructor(setup: Setup) {
    const { input, site, roster, obstacles, radii, start } = setup;
    const { terrain } = site;
    const count = roster.ids.length;
    const bodies = new Bodies(count + obstacles.people.length, terrain.build.radius / HUMAN_RADIUS);
    bodies.radius.set(radii);
    this.frame = start;
    this.bodies = bodies;
    this.isTalking = new Uint8Array(count);
    this.entered = new Float64Array(count).fill(Number.POSITIVE_INFINITY);
    this.left = new Float64Array(count).fill(Number.POSITIVE_INFINITY);
    this.queues = roster.emitted.map(() => ({ next: 0, attempts: 0 }));
    this.#setup = setup;
    this.#stepsAFrame = Math.ceil(1 / (input.fps * LONGEST_STEP));
    const seconds = 1 / (input.fps * this.#stepsAFrame);
    this.#shifts = Array.from({ length: Math.round(DECISION_TIME / seconds) }, () => []);
    this.#stride = new Stride(bodies, terrain, seconds);

    const grid = new Grid(bodies, terrain.extent);
    const traffic = new Traffic(obstacles, bodies, terrain, input.fps, input.first);
    const steering = new Steering(bodies, terrain.mesh);
    const stop = (site.start ?? site.emitters.at(0))?.steps[0].stops[0];
    this.#grid = grid;
    this.#traffic = traffic;
    this.#scene = {
      terrain,
      bodies,
      navigator: new Navigator(terrain.mesh, WIDEST_BERTH * terrain.build.radius),
      wandering: stop?.kind === "wander" ? new Wandering(stop.place, terrain) : undefined,
      groups: input.params.groups,
      standing: new Map(),
      isTalking: this.isTalking,
      pursue: (body, wish) => {
        this.#scene.wandering?.see(bodies.x[body], bodies.z[body]);
        grid.findNeighbours(body);
        traffic.overrule(body, wish);
        steering.choose(body, wish);
      },
    };
    this.#entrances = new Entrances(
      this.#scene,
      input.random,
      ({ x, y, z }, apart) => grid.isTaken(x, y, z, apart) || traffic.covers(x, y, z),
    );

    traffic.moveTo(start);
    grid.sort();
    const parties = site.start ? this.#entrances.scatter(roster.placed, site.start, start / input.fps) : [];
    for (const party of parties) this.#admit(party);
  }

  /** Moves on by one frame. */
  advance(): void {
    const { fps } = this.#setup.input;
    const { isPresent } = this.bodies;
    const count = this.entered.length;
    for (const body of this.#leavers) isPresent[body] = 0;
    this.#leavers = [];
    this.#traffic.moveTo(++this.frame);
    this.#scene.wandering?.forget(1 / fps);
    for (let step = 0; step < this.#stepsAFrame; step++) {
      this.#grid.sort();
      this.#decide((this.frame - 1 + step / this.#stepsAFrame) / fps);
      for (let body = 0; body < count; body++) if (isPresent[body]) this.#stride.step(body);
    }
    this.#emit(this.frame / fps);
  }

  #decide(now: number): void {
    const shift = this.#shifts[this.#steps++ % this.#shifts.length];
    let kept = 0;
    for (const party of shift) {
      party.dropLeavers(this.#leave);
      if (party.members.length === 0) continue;
      party.decide(now);
      shift[kept++] = party;
    }
    shift.length = kept;
  }

  /** It walks on to the end of this frame, which is the one after its death. */
  readonly #leave = (body: number): void => {
    this.left[body] = this.frame;
    this.#leavers.push(body);
  };

  #emit(now: number): void {
    const { roster, site } = this.#setup;
    this.queues.forEach((queue, emitter) => {
      const bookings = roster.emitted[emitter];
      for (; queue.next < bookings.length && bookings[queue.next].due <= now; queue.next++) {
        this.#grid.sort();
        const booking = bookings[queue.next];
        const party = this.#entrances.emit(booking, site.emitters[emitter], queue.attempts++, now);
        if (!party) return;
        queue.attempts = 0;
        this.#admit(party);
        party.decide(now);
        for (const body of party.members) this.#stride.setOff(body);
      }
    });
  }

  #admit(party: Party): void {
    for (const body of party.members) this.entered[body] = this.frame;
    this.#shifts[this.#parties++ % this.#shifts.length].push(party);
  }
}
