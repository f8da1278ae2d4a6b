import type { Vec3 } from "@crowdfarm/geometry";
import type { Walls } from "./walls.ts";

/** A cell's sides are -X, +X, -Y, +Y, -Z and +Z: twice the axis, plus 1 for the high one. */
export const SIDES = 6;
export const BELOW = 2;
/** In place of a neighbour. */
export const WALL = -1;
const UNKNOWN = -2;
/** In place of a cell, for a point that can see the middle of none. */
export const NO_CELL = -1;
/** Cells from the origin along an axis. Three such numbers make one key. */
const REACH = 2 ** 16;

/** A copy with room for `length` numbers, if it has less. */
export function withRoom<Of extends Float64Array | Int32Array | Uint8Array>(array: Of, length: number, fill = 0): Of {
  if (array.length >= length) return array;
  const grown = new (array.constructor as new (length: number) => Of)(2 * length);
  grown.fill(fill).set(array);
  return grown;
}

/**
 * A MAC grid without bounds, whose cells are made as the fluid reaches them. Two cells are neighbours only if no wall
 * lies between their middles (Guendelman et al., 2005), so a wall needs no thickness and no inside.
 */
export class Lattice {
  /** Metres along a cell's edge. */
  readonly size: number;
  count = 0;
  middles = new Float64Array(0);
  /** By side. Like what follows, they are known for the cells that `locate` gave, and for those round them. */
  neighbours = new Int32Array(0);
  /** By side, numbered below `SIDES * count`. Neighbours share a face, and each side of a wall has its own. */
  faces = new Int32Array(0);
  /** The room in a cell, in whole cells. It reaches to the walls, which may be nearer or farther than its sides. */
  room = new Float64Array(0);
  /** Metres from a cell's middle within which there is no wall. */
  clearances = new Float64Array(0);
  /** For each octant of a cell, the eight cells that a point there lies among. At a wall, the near one stands twice. */
  corners = new Int32Array(0);
  readonly #walls: Walls;
  readonly #origin: Vec3;
  readonly #cells = new Map<number, number>();

  /** `origin` is a corner of a cell. */
  constructor(walls: Walls, size: number, origin: Vec3) {
    this.#walls = walls;
    this.size = size;
    this.#origin = origin;
  }

  /** The nearest cell whose middle a point can see. `last` is the one that it had. */
  locate(points: Float64Array, at: number, last: number): number {
    let cell = last;
    for (let axis = 0; axis < 3 && cell >= 0; axis++) {
      const offset = points[at + axis] - this.middles[3 * cell + axis];
      if (2 * Math.abs(offset) <= this.size) continue;
      const next = this.neighbours[SIDES * cell + 2 * axis + (offset > 0 ? 1 : 0)];
      if (next >= 0) cell = this.#ready(next);
    }
    return cell >= 0 && this.#sees(points, at, cell) ? cell : this.#search(points, at);
  }

  #sees(points: Float64Array, at: number, cell: number): boolean {
    const dx = this.middles[3 * cell] - points[at];
    const dy = this.middles[3 * cell + 1] - points[at + 1];
    const dz = this.middles[3 * cell + 2] - points[at + 2];
    if (Math.max(Math.abs(dx), Math.abs(dy), Math.abs(dz)) > this.size) return false;
    if (dx * dx + dy * dy + dz * dz < this.clearances[cell] ** 2) return true;
    return this.#walls.cast(points[at], points[at + 1], points[at + 2], dx, dy, dz) === 1;
  }

  #search(points: Float64Array, at: number): number {
    const { size } = this;
    const [x, y, z] = this.#origin.map((origin, axis) => (points[at + axis] - origin) / size - 0.5);
    if (!(Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) < REACH - 8)) return NO_CELL;
    let [best, least] = [NO_CELL, Number.POSITIVE_INFINITY];
    for (let corner = 0; corner < 8; corner++) {
      const i = Math.round(x) + (corner & 1 ? Math.sign(x - Math.round(x)) : 0);
      const j = Math.round(y) + (corner & 2 ? Math.sign(y - Math.round(y)) : 0);
      const k = Math.round(z) + (corner & 4 ? Math.sign(z - Math.round(z)) : 0);
      const squared = (i - x) ** 2 + (j - y) ** 2 + (k - z) ** 2;
      if (squared >= least) continue;
      const cell = this.#cellAt(i, j, k);
      if (this.#sees(points, at, cell)) [best, least] = [cell, squared];
    }
    return best === NO_CELL ? best : this.#ready(best);
  }

  #cellAt(i: number, j: number, k: number): number {
    const key = (i * 2 * REACH + j) * 2 * REACH + k;
    const known = this.#cells.get(key);
    if (known !== undefined) return known;
    const cell = this.count++;
    this.#cells.set(key, cell);
    this.middles = withRoom(this.middles, 3 * this.count);
    this.neighbours = withRoom(this.neighbours, SIDES * this.count, UNKNOWN);
    this.faces = withRoom(this.faces, SIDES * this.count);
    this.room = withRoom(this.room, this.count);
    this.clearances = withRoom(this.clearances, this.count);
    this.corners = withRoom(this.corners, 64 * this.count, UNKNOWN);
    this.middles.set(
      [i, j, k].map((steps, axis) => this.#origin[axis] + (steps + 0.5) * this.size),
      3 * cell,
    );
    return cell;
  }

  #ready(cell: number): number {
    if (this.corners[64 * cell] !== UNKNOWN) return cell;
    for (let entry = 0; entry < 64; entry++) {
      let corner = this.#link(cell);
      for (let axis = 0; axis < 3; axis++) {
        const next = this.neighbours[SIDES * corner + 2 * axis + ((entry >> (3 + axis)) & 1)];
        if ((entry >> axis) & 1 && next >= 0) corner = this.#link(next);
      }
      this.corners[64 * cell + entry] = corner;
    }
    return cell;
  }

  #link(cell: number): number {
    if (this.room[cell] > 0) return cell;
    const { size } = this;
    const [x, y, z] = this.middles.subarray(3 * cell, 3 * cell + 3);
    const place = [x, y, z].map((value, axis) => Math.floor((value - this.#origin[axis]) / size));
    const spans = [0, 0, 0];
    for (let side = 0; side < SIDES; side++) {
      const [i, j, k] = [0, 1, 2].map((axis) => (axis === side >> 1 ? 2 * (side & 1) - 1 : 0));
      const share = this.#walls.cast(x, y, z, i * size, j * size, k * size);
      const next = this.#cellAt(place[0] + i, place[1] + j, place[2] + k);
      const [own, other] = [SIDES * cell + side, SIDES * next + (side ^ 1)];
      if (this.neighbours[own] === UNKNOWN) {
        this.neighbours[own] = share < 1 ? WALL : next;
        this.neighbours[other] = share < 1 ? WALL : cell;
        this.faces[own] = own;
        this.faces[other] = share < 1 ? other : own;
      }
      spans[side >> 1] += this.neighbours[own] === WALL ? share : 0.5;
    }
    this.room[cell] = Math.max(0.1, spans[0] * spans[1] * spans[2]);
    this.#walls.isNear(x, y, z, 3 * size);
    this.clearances[cell] = Math.sqrt(this.#walls.nearest.squared);
    return cell;
  }
}
