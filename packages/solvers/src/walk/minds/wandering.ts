import type { Place } from "../places/place.ts";
import type { Spot } from "../terrain/nav-mesh.ts";
import { norm } from "../terrain/search.ts";
import type { Terrain } from "../terrain/terrain.ts";

const CELLS_A_SIDE = 16;
const CANDIDATES = 16;
/** Seconds over which the use of a cell is remembered. */
const MEMORY = 10;
/**
 * What a place costs, beside how busy the way to it is: for turning back, for each short walk to it when it is out of
 * sight and when it is not, and for being nearer than one. Long ways round a building would all hug its walls.
 */
const TURN_COST = 0.5;
const HIDDEN_COST = 0.7;
const FAR_COST = 0.1;
const NEAR_COST = 1;
/** In body radii. */
const SHORT_WALK = 50;
/** Where along the way its use is judged. */
const SHARES = [0.35, 0.7, 1];

/**
 * Picks where wanderers go next. Ways between evenly drawn places cross in the middle and leave the rim empty, so a
 * wanderer takes the quietest of a few.
 */
export class Wandering {
  readonly #place: Place;
  readonly #terrain: Terrain;
  /** By cell: its share of the ground, and how much it has been used. */
  readonly #ground = new Float64Array(CELLS_A_SIDE ** 2);
  readonly #use = new Float64Array(CELLS_A_SIDE ** 2);
  #allUse = 0;

  constructor(place: Place, terrain: Terrain) {
    this.#place = place;
    this.#terrain = terrain;
    const spots = [...place.spots.values()].flat();
    for (const { x, z } of spots) this.#ground[this.#cell(x, z)] += 1 / spots.length;
  }

  see(x: number, z: number): void {
    this.#use[this.#cell(x, z)]++;
    this.#allUse++;
  }

  forget(seconds: number): void {
    const kept = Math.exp(-seconds / MEMORY);
    for (let cell = 0; cell < this.#use.length; cell++) this.#use[cell] *= kept;
    this.#allUse *= kept;
  }

  /** `heading` is the way that it is going, if any. */
  pick(from: Spot, heading: number | undefined, draw: () => number): Spot {
    const { mesh, build } = this.#terrain;
    const spots = this.#place.on(from.island);
    let [best, least] = [from, Number.POSITIVE_INFINITY];
    for (let i = 0; i < CANDIDATES; i++) {
      const spot = spots[Math.floor(draw() * spots.length)];
      const [toX, toZ] = [spot.x - from.x, spot.z - from.z];
      const turn = heading === undefined ? 0 : 1 - Math.cos(Math.atan2(toX, toZ) - heading);
      const isHidden = mesh.cast(from.triangle, from.x, from.z, toX, toZ) < 1;
      const walks = norm(toX, toZ) / (SHORT_WALK * build.radius);
      let cost = TURN_COST * turn + (isHidden ? HIDDEN_COST : FAR_COST) * walks + NEAR_COST * Math.max(0, 1 - walks);
      for (const share of SHARES) cost += this.#busyness(from.x + share * toX, from.z + share * toZ) / SHARES.length;
      if (cost < least) [best, least] = [spot, cost];
    }
    return best;
  }

  /** 1 for a cell that has its share of walkers. */
  #busyness(x: number, z: number): number {
    const cell = this.#cell(x, z);
    const due = this.#ground[cell] * this.#allUse;
    return due > 0 ? this.#use[cell] / due : 1;
  }

  #cell(x: number, z: number): number {
    return this.#line(z, 1) * CELLS_A_SIDE + this.#line(x, 0);
  }

  #line(value: number, axis: number): number {
    const { low, high } = this.#place.region;
    const line = Math.floor((CELLS_A_SIDE * (value - low[axis])) / (high[axis] - low[axis]));
    return Math.max(0, Math.min(CELLS_A_SIDE - 1, line));
  }
}
