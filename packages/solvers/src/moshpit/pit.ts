import {
  addPointsToBounds,
  emptyBounds,
  lerp,
  ROTATION,
  SCALE,
  slerp,
  subtract,
  type Vec3,
  vec3At,
} from "@crowdfarm/geometry";
import { Neighbours } from "../neighbours.ts";
import { ballsMeet } from "./balls.ts";
import { Doll } from "./doll.ts";
import { type Jointing, Joints, type Step } from "./joints.ts";
import { PLACE, pointOfPart, type Ragdoll } from "./ragdoll.ts";
import { grownBounds, type Scenery } from "./scenery.ts";
import type { World } from "./world.ts";

/** An agent on a frame. */
export interface Player {
  row: number;
  /** Any other is a kinematic collider: as it was solved if its tile is finished, and else as it is animated. */
  isOwn: boolean;
  ragdoll: Ragdoll;
  transform: Float64Array;
  /** Where its animation has its parts. */
  places: Float64Array;
}

/** A player's way from the frame before. */
interface Move extends Player {
  from: Float64Array;
  /** Of its first part. Unknown when it has just appeared or jumped, and in a pre-roll. */
  travel?: Vec3;
}

/** In the world's units: another agent has bodies while it is this near one of the tile's own, and a little longer. */
const NEAR = 0.1;
const LINGER = 2;
/** In an agent's sizes: it has jumped when its travel changes by one in a frame, or is this long from the start. */
const FASTEST_START = 4;

/** A tile's ragdolls, and those of their neighbours that are near enough to matter, from one frame to the next. */
export class Pit {
  readonly #world: World;
  readonly #scenery: Scenery;
  readonly #joints: Joints;
  readonly #substeps: number;
  /** By row, with the frames since each was near one of the tile's own. */
  readonly #present = new Map<number, { doll: Doll; away: number }>();
  #last = new Map<number, Move>();

  constructor(world: World, scenery: Scenery, settings: Jointing & { substeps: number }) {
    this.#world = world;
    this.#scenery = scenery;
    this.#joints = new Joints(world, settings);
    this.#substeps = settings.substeps;
  }

  /** Of one of the tile's own. */
  placesOf(row: number): Float64Array {
    return this.#present.get(row)?.doll.places as Float64Array;
  }

  /** Takes `seconds` to go from the frame `from` to `to`, where the players are. In a pre-roll the two are the same. */
  advance(players: Player[], from: number, to: number, seconds: number): void {
    const moves = players.map((player) => this.#moveOf(player, from === to));
    this.#last = new Map(moves.map((move) => [move.row, move]));
    const { near, boxes } = this.#nearOwn(moves);
    this.#admit(moves, near);
    const driven = moves.flatMap((move) => {
      const doll = this.#present.get(move.row)?.doll;
      if (move.isOwn) doll?.stand(move.places, move.transform);
      const step = { before: move.from.slice(), after: move.from.slice(), seconds: seconds / this.#substeps };
      return doll ? { move, doll, step } : [];
    });
    for (let substep = 1; substep <= this.#substeps && driven.length > 0; substep++) {
      const [start, end] = [substep - 1, substep].map((share) => lerp(from, to, share / this.#substeps));
      this.#scenery.update(boxes, start, end, seconds / this.#substeps);
      for (const { move, doll, step } of driven) {
        moveOn(step, move.from, move.places, substep / this.#substeps);
        doll.drive(step, this.#joints);
      }
      this.#world.step(seconds / this.#substeps);
      this.#joints.clear();
      for (const { doll, step } of driven) doll.read(step);
    }
  }

  /** One that jumps, as a particle whose id is used again does, begins afresh instead of sweeping through the crowd. */
  #moveOf(player: Player, isHeld: boolean): Move {
    const last = this.#last.get(player.row);
    if (!last || isHeld) return { ...player, from: player.places };
    const travel = subtract(vec3At(player.places, 0), vec3At(last.places, 0));
    const change = last.travel ? Math.hypot(...subtract(travel, last.travel)) : Math.hypot(...travel) / FASTEST_START;
    if (change < player.ragdoll.sizeAt(player.transform)) return { ...player, from: last.places, travel };
    this.#dismiss(player.row);
    return { ...player, from: player.places };
  }

  #dismiss(row: number): void {
    this.#present.get(row)?.doll.remove();
    this.#present.delete(row);
  }

  /** Gives bodies to the tile's own and to those near them, and takes them from the rest. */
  #admit(moves: Move[], near: Set<number>): void {
    const world = this.#world;
    for (const [row, present] of this.#present) {
      present.away = near.has(row) ? 0 : present.away + 1;
      if (!this.#last.has(row) || present.away > LINGER) this.#dismiss(row);
    }
    const count = this.#present.size;
    for (const { row, isOwn, ragdoll, transform, from } of moves) {
      if (!near.has(row) || this.#present.has(row)) continue;
      this.#present.set(row, { doll: new Doll(world, ragdoll, transform[SCALE], row, from, isOwn), away: 0 });
      // Jolt's tree takes a node for each body that is added, and runs out unless it is rebuilt.
      if ((this.#present.size - count) % 256 === 0) world.system.OptimizeBroadPhase();
    }
  }

  /**
   * Who is near, by the balls around the parts where the animation takes them from where they are. And by row, the
   * bounds that each of the tile's own keeps to on its way.
   */
  #nearOwn(moves: Move[]): { near: Set<number>; boxes: Map<number, Float64Array> } {
    const count = moves.reduce((sum, { ragdoll }) => sum + ragdoll.parts.length, 0);
    const [centres, radii, owners] = [new Float64Array(3 * count), new Float64Array(count), new Int32Array(count)];
    const [is, was] = [new Float64Array(3), new Float64Array(3)];
    const margin = NEAR * this.#world.unit;
    const boxes = new Map<number, Float64Array>();
    let ball = 0;
    moves.forEach(({ row, isOwn, ragdoll, transform, places, from }, index) => {
      const scale = transform[SCALE];
      const bounds = isOwn ? emptyBounds() : undefined;
      const now = this.#present.get(row)?.doll.places ?? from;
      let largest = 0;
      ragdoll.parts.forEach(({ middle, radius }, part) => {
        pointOfPart(places, part, middle, scale, centres, 3 * ball);
        radii[ball] = radius * scale + margin / 2;
        if (bounds) {
          pointOfPart(now, part, middle, scale, is, 0);
          pointOfPart(from, part, middle, scale, was, 0);
          for (let axis = 0; axis < 3; axis++) centres[3 * ball + axis] += is[axis] - was[axis];
          addPointsToBounds([...is, ...vec3At(centres, 3 * ball)], bounds);
          largest = Math.max(largest, radii[ball]);
        }
        owners[ball++] = index;
      });
      if (bounds) boxes.set(row, grownBounds(bounds, largest + margin));
    });

    const largest = radii.reduce((a, b) => Math.max(a, b), margin);
    const neighbours = new Neighbours(centres, 2 * largest);
    const isNear = Uint8Array.from(moves, ({ isOwn }) => Number(isOwn));
    for (ball = 0; ball < count; ball++) {
      if (!moves[owners[ball]].isOwn) continue;
      for (let i = neighbours.near(ball, radii[ball] + largest); i-- > 0; ) {
        const other = neighbours.found[i];
        if (!isNear[owners[other]] && ballsMeet(centres, radii, ball, other)) isNear[owners[other]] = 1;
      }
    }
    return { near: new Set(moves.flatMap(({ row }, index) => (isNear[index] ? row : []))), boxes };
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
