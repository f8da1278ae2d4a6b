import { lerp, SCALE, subtract, type Vec3 } from "@crowdfarm/geometry";
import { Neighbours } from "../neighbours.ts";
import { ballsMeet } from "./balls.ts";
import { Doll } from "./doll.ts";
import { type Jointing, Joints } from "./joints.ts";
import type { Player } from "./player.ts";
import type { Scenery } from "./scenery.ts";
import type { World } from "./world.ts";

/** A player's way from the frame before. */
interface Move {
  from: Player;
  to: Player;
  /** Of its first part. Unknown when it has just appeared or jumped, and in a pre-roll. */
  travel: Vec3 | undefined;
  /** Once it has been near one of the tile's own. */
  doll: Doll | undefined;
}

/** In the world's units: how far a part may stray, between two frames, from the balls that it is in on both. */
const NEAR = 0.1;
/** In an agent's sizes: it has jumped when its travel changes by one in a frame, or is this long from the start. */
const FASTEST_START = 4;

/** A tile's ragdolls, and those of their neighbours' parts that they touch, from one frame to the next. */
export class Pit {
  readonly #world: World;
  readonly #scenery: Scenery;
  readonly #joints: Joints;
  readonly #substeps: number;
  /** By row. */
  #last = new Map<number, Move>();

  constructor(world: World, scenery: Scenery, settings: Jointing & { substeps: number }) {
    this.#world = world;
    this.#scenery = scenery;
    this.#joints = new Joints(world, settings);
    this.#substeps = settings.substeps;
  }

  /** Of one of the tile's own. */
  placesOf(row: number): Float64Array {
    return this.#last.get(row)?.doll?.places as Float64Array;
  }

  /** Takes `seconds` to go from the frame `from` to `to`, where the players are. In a pre-roll the two are the same. */
  advance(players: Player[], from: number, to: number, seconds: number): void {
    const moves = players.map((player) => this.#moveOf(player, from === to));
    const last = this.#last;
    this.#last = new Map(moves.map((move) => [move.to.row, move]));
    for (const [row, { doll }] of last) if (doll !== this.#last.get(row)?.doll) doll?.remove();
    const own = moves.filter(({ to }) => to.isOwn);
    const boxes = new Map<number, Float64Array>();
    for (const move of own) {
      const doll = this.#dollOf(move);
      if (this.#scenery.isEmpty) continue;
      doll.stand(move.to.places, move.to.transform);
      boxes.set(move.to.row, doll.boundsOnWay(move.from.places, move.to.places, NEAR * this.#world.unit));
    }
    const each = seconds / this.#substeps;
    for (let substep = 1; substep <= this.#substeps && own.length > 0; substep++) {
      const [start, end] = [(substep - 1) / this.#substeps, substep / this.#substeps];
      this.#scenery.update(boxes, lerp(from, to, start), lerp(from, to, end), each);
      this.#findTouches(moves, start);
      for (const move of moves)
        if (move.doll?.bodyCount) move.doll.drive(move.from.places, move.to.places, end, each, this.#joints);
      this.#world.step(each);
      this.#joints.clear();
      for (const { doll } of own) doll?.read();
    }
  }

  /** One that jumps, as a particle whose id is used again does, begins afresh instead of sweeping through the crowd. */
  #moveOf(to: Player, isHeld: boolean): Move {
    const last = this.#last.get(to.row);
    if (!last || isHeld) return { from: to, to, travel: undefined, doll: last?.doll };
    const travel = subtract(to.root, last.to.root);
    const change = last.travel ? lengthOf(subtract(travel, last.travel)) : lengthOf(travel) / FASTEST_START;
    if (change < to.ragdoll.sizeAt(to.transform)) return { from: last.to, to, travel, doll: last.doll };
    return { from: to, to, travel: undefined, doll: undefined };
  }

  #dollOf(move: Move): Doll {
    const { ragdoll, transform, isOwn } = move.to;
    move.doll ??= new Doll(this.#world, ragdoll, transform[SCALE], move.from.places, isOwn);
    return move.doll;
  }

  /** Begins a step at a share of the moves, and tells the world which parts then touch. */
  #findTouches(moves: Move[], start: number): void {
    const world = this.#world;
    const begun = (move: Move) => this.#dollOf(move).begin(move.from.places, move.to.places, start);
    world.touches.clear();
    const [centres, radii] = [new Float64Array(3 * moves.length), new Float64Array(moves.length)];
    moves.forEach((move, index) => {
      const from = move.to.isOwn ? begun(move).capsules.ball : move.from.ball;
      const to = move.to.isOwn ? from : move.to.ball;
      for (let axis = 0; axis < 3; axis++) centres[3 * index + axis] = from[axis] + start * (to[axis] - from[axis]);
      radii[index] = Math.max(from[3], to[3]) + (move.to.isOwn ? world.margin : NEAR * world.unit);
    });
    const largest = radii.reduce((a, b) => Math.max(a, b));
    const neighbours = new Neighbours(centres, 2 * largest);
    moves.forEach((move, index) => {
      if (!move.to.isOwn) return;
      const doll = begun(move);
      for (let i = neighbours.near(index, radii[index] + largest); i-- > 0; ) {
        const found = neighbours.found[i];
        if ((found < index && moves[found].to.isOwn) || !ballsMeet(centres, radii, index, found)) continue;
        const other = begun(moves[found]);
        world.touches.between(doll, other, world.margin, (a, b) => world.allow(doll.bodyOf(a), other.bodyOf(b)));
      }
    });
  }
}

const lengthOf = ([x, y, z]: Vec3) => Math.sqrt(x * x + y * y + z * z);
