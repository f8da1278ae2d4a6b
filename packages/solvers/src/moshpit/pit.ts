import { addPointsToBounds, emptyBounds, lerp, ROTATION, slerp } from "@crowdfarm/geometry";
import { Neighbours } from "../neighbours.ts";
import { Doll } from "./doll.ts";
import { type Jointing, Joints, type Step } from "./joints.ts";
import { PLACE, pointOfPart, type Ragdoll } from "./ragdoll.ts";
import type { Scenery } from "./scenery.ts";
import type { World } from "./world.ts";

/** An agent on a frame. */
export interface Player {
  row: number;
  /** Any other is a kinematic collider: as it was solved if its tile is finished, and else as it is animated. */
  isOwn: boolean;
  ragdoll: Ragdoll;
  scale: number;
  /** Where its animation has its parts. */
  places: Float64Array;
}

interface Present {
  doll: Doll;
  /** On the frame before. */
  places: Float64Array;
  /** Frames since it was near one of the tile's own. */
  away: number;
}

/** In the world's units: another agent has bodies while it is this near one of the tile's own, and a little longer. */
const NEAR = 0.1;
const LINGER = 2;

/** A tile's ragdolls, and those of their neighbours that are near enough to matter, from one frame to the next. */
export class Pit {
  readonly #world: World;
  readonly #scenery: Scenery;
  readonly #joints: Joints;
  readonly #substeps: number;
  readonly #present = new Map<number, Present>();
  /** Where everyone's animation had them on the frame before, by row. */
  #before = new Map<number, Float64Array>();

  constructor(world: World, scenery: Scenery, settings: Jointing & { substeps: number }) {
    this.#world = world;
    this.#scenery = scenery;
    this.#joints = new Joints(world, settings);
    this.#substeps = settings.substeps;
  }

  /** Of one of the tile's own. */
  placesOf(row: number): Float64Array {
    return (this.#present.get(row) as Present).doll.places;
  }

  /** Takes `seconds` to go from the frame `from` to `to`, where the players are. In a pre-roll the two are the same. */
  advance(players: Player[], from: number, to: number, seconds: number): void {
    const world = this.#world;
    const bounds = this.#admit(players);
    const moves = players.flatMap(({ row, places }) => {
      const present = this.#present.get(row);
      if (!present) return [];
      const step = { before: places.slice(), after: present.places.slice(), seconds: seconds / this.#substeps };
      return { present, places, step };
    });
    for (let substep = 1; substep <= this.#substeps && moves.length > 0; substep++) {
      const [start, end] = [substep - 1, substep].map((share) => lerp(from, to, share / this.#substeps));
      this.#scenery.update(bounds, start, end, seconds / this.#substeps);
      for (const { present, places, step } of moves) {
        moveOn(step, present.places, places, substep / this.#substeps);
        present.doll.drive(step, this.#joints);
      }
      try {
        world.step(seconds / this.#substeps);
      } finally {
        this.#joints.clear();
      }
      for (const { present, step } of moves) present.doll.read(step);
    }
    for (const { present, places } of moves) present.places = places;
    this.#before = new Map(players.map(({ row, places }) => [row, places]));
  }

  /** Gives bodies to the tile's own and to those near them, and takes them from the rest. Returns the bounds of all. */
  #admit(players: Player[]): Float64Array {
    const world = this.#world;
    const { near, bounds } = this.#nearOwn(players);
    const playing = new Set(players.map(({ row }) => row));
    for (const [row, present] of this.#present) {
      present.away = near.has(row) ? 0 : present.away + 1;
      if (playing.has(row) && present.away <= LINGER) continue;
      present.doll.remove();
      this.#present.delete(row);
    }
    const count = this.#present.size;
    for (const { row, isOwn, ragdoll, scale, places: now } of players) {
      if (!near.has(row) || this.#present.has(row)) continue;
      const places = this.#before.get(row) ?? now;
      const doll = new Doll(world, ragdoll, scale, row, places, isOwn);
      this.#present.set(row, { doll, places, away: 0 });
      // Jolt's tree takes a node for each body that is added, and runs out unless it is rebuilt.
      if ((this.#present.size - count) % 256 === 0) world.system.OptimizeBroadPhase();
    }
    return bounds;
  }

  /** By the balls around the parts, where the animation takes them from where they are. */
  #nearOwn(players: Player[]): { near: Set<number>; bounds: Float64Array } {
    const count = players.reduce((sum, { ragdoll }) => sum + ragdoll.parts.length, 0);
    const [centres, radii, owners] = [new Float64Array(3 * count), new Float64Array(count), new Int32Array(count)];
    const [is, was] = [new Float64Array(3), new Float64Array(3)];
    const margin = NEAR * this.#world.unit;
    let ball = 0;
    players.forEach(({ row, ragdoll, scale, places }, player) => {
      const present = this.#present.get(row);
      ragdoll.parts.forEach(({ middle, radius }, part) => {
        pointOfPart(places, part, middle, scale, centres, 3 * ball);
        if (present) {
          pointOfPart(present.doll.places, part, middle, scale, is, 0);
          pointOfPart(present.places, part, middle, scale, was, 0);
          for (let axis = 0; axis < 3; axis++) centres[3 * ball + axis] += is[axis] - was[axis];
        }
        radii[ball] = radius * scale + margin / 2;
        owners[ball++] = player;
      });
    });

    const largest = radii.reduce((a, b) => Math.max(a, b), margin);
    const neighbours = new Neighbours(centres, 2 * largest);
    const isNear = Uint8Array.from(players, ({ isOwn }) => Number(isOwn));
    for (ball = 0; ball < count; ball++) {
      if (!players[owners[ball]].isOwn) continue;
      for (let i = neighbours.near(ball, radii[ball] + largest); i-- > 0; ) {
        const other = neighbours.found[i];
        if (isNear[owners[other]]) continue;
        let squared = 0;
        for (let axis = 0; axis < 3; axis++) squared += (centres[3 * ball + axis] - centres[3 * other + axis]) ** 2;
        if (squared < (radii[ball] + radii[other]) ** 2) isNear[owners[other]] = 1;
      }
    }
    const bounds = emptyBounds();
    for (ball = 0; ball < count; ball++) {
      if (isNear[owners[ball]]) addPointsToBounds(centres.subarray(3 * ball, 3 * ball + 3), bounds);
    }
    return {
      near: new Set(players.flatMap(({ row }, player) => (isNear[player] ? row : []))),
      bounds: bounds.map((value, i) => value + (i < 3 ? -1 : 1) * (largest + this.#world.unit)),
    };
  }
}

/** Begins a step where the last one ended, and ends it a share of the way between two frames. */
function moveOn({ before, after }: Step, from: Float64Array, to: Float64Array, share: number): void {
  before.set(after);
  for (let at = 0; at < to.length; at += PLACE) {
    for (let axis = 0; axis < 3; axis++) after[at + axis] = lerp(from[at + axis], to[at + axis], share);
    slerp(from, at + ROTATION, to, at + ROTATION, share, after, at + ROTATION);
  }
}
