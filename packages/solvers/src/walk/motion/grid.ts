import type { Extent } from "../terrain/triangles.ts";
import { type Bodies, MOST_NEIGHBOURS } from "./bodies.ts";

/** Metres. Sight widens and narrows until about `MOST_NEIGHBOURS` are in it. */
const LEAST_SIGHT = 1;
const MOST_SIGHT = 3.2;
/** What is in sight is a circle, whose centre lies this share of its radius ahead. */
const AHEAD = 0.45;
/** People this far above or below are on another level. */
const STOREY = 1.5;
const MOST_CELLS_A_BODY = 8;

/** Bodies sorted into cells, so that a row of cells is one run of the arrays. */
export class Grid {
  readonly #bodies: Bodies;
  readonly #low: [number, number];
  readonly #cellsAMetre: number;
  readonly #columns: number;
  readonly #rows: number;
  readonly #starts: Int32Array;
  readonly #cells: Int32Array;
  readonly #sorted: Int32Array;
  readonly #x: Float64Array;
  readonly #z: Float64Array;
  readonly #squares = new Float64Array(MOST_NEIGHBOURS);

  constructor(bodies: Bodies, { low, high }: Extent) {
    const count = bodies.x.length;
    const [width, depth] = [high[0] - low[0], high[1] - low[1]];
    this.#bodies = bodies;
    this.#low = low;
    this.#cellsAMetre = 1 / Math.max(bodies.size, Math.sqrt((width * depth) / (MOST_CELLS_A_BODY * (count + 1))));
    this.#columns = Math.ceil(width * this.#cellsAMetre);
    this.#rows = Math.ceil(depth * this.#cellsAMetre);
    this.#starts = new Int32Array(this.#columns * this.#rows + 1);
    this.#cells = new Int32Array(count);
    this.#sorted = new Int32Array(count);
    this.#x = new Float64Array(count);
    this.#z = new Float64Array(count);
  }

  sort(): void {
    const { x, z, isPresent } = this.#bodies;
    const starts = this.#starts.fill(0);
    const cells = this.#cells;
    for (let body = 0; body < x.length; body++) {
      if (!isPresent[body]) continue;
      cells[body] = this.#row(z[body]) * this.#columns + this.#column(x[body]);
      starts[cells[body]]++;
    }
    for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
    for (let body = 0; body < x.length; body++) {
      if (!isPresent[body]) continue;
      const at = --starts[cells[body]];
      this.#sorted[at] = body;
      this.#x[at] = x[body];
      this.#z[at] = z[body];
    }
  }

  /** Whether anyone's centre was within `reach` of a place. */
  isTaken(x: number, y: number, z: number, reach: number): boolean {
    const bodies = this.#bodies;
    for (let row = this.#row(z - reach); row <= this.#row(z + reach); row++) {
      const end = this.#starts[row * this.#columns + this.#column(x + reach) + 1];
      for (let at = this.#starts[row * this.#columns + this.#column(x - reach)]; at < end; at++) {
        const isNear = (this.#x[at] - x) ** 2 + (this.#z[at] - z) ** 2 < reach * reach;
        if (isNear && Math.abs(bodies.y[this.#sorted[at]] - y) < STOREY * bodies.size) return true;
      }
    }
    return false;
  }

  findNeighbours(body: number): void {
    const { x, y, z, forwardX, forwardZ, neighbours, neighbourCount, sight, size } = this.#bodies;
    const squares = this.#squares;
    const xs = this.#x;
    const zs = this.#z;
    const reach = sight[body];
    const centreX = x[body] + AHEAD * reach * forwardX[body];
    const centreZ = z[body] + AHEAD * reach * forwardZ[body];
    const firstColumn = this.#column(centreX - reach);
    const lastColumn = this.#column(centreX + reach);
    const lastRow = this.#row(centreZ + reach);
    const first = body * MOST_NEIGHBOURS;
    let seen = 0;
    for (let row = this.#row(centreZ - reach); row <= lastRow; row++) {
      const end = this.#starts[row * this.#columns + lastColumn + 1];
      for (let at = this.#starts[row * this.#columns + firstColumn]; at < end; at++) {
        if ((xs[at] - centreX) ** 2 + (zs[at] - centreZ) ** 2 > reach * reach) continue;
        const other = this.#sorted[at];
        if (other === body || Math.abs(y[other] - y[body]) > STOREY * size) continue;
        const square = (xs[at] - x[body]) ** 2 + (zs[at] - z[body]) ** 2;
        let place = Math.min(seen++, MOST_NEIGHBOURS);
        if (place === MOST_NEIGHBOURS && square >= squares[--place]) continue;
        for (; place > 0 && squares[place - 1] > square; place--) {
          squares[place] = squares[place - 1];
          neighbours[first + place] = neighbours[first + place - 1];
        }
        squares[place] = square;
        neighbours[first + place] = other;
      }
    }
    neighbourCount[body] = Math.min(seen, MOST_NEIGHBOURS);
    const wanted = reach * (seen > MOST_NEIGHBOURS ? 0.9 : 1.1);
    sight[body] = Math.max(LEAST_SIGHT * size, Math.min(MOST_SIGHT * size, wanted));
  }

  #column(x: number): number {
    return Math.max(0, Math.min(this.#columns - 1, Math.floor((x - this.#low[0]) * this.#cellsAMetre)));
  }

  #row(z: number): number {
    return Math.max(0, Math.min(this.#rows - 1, Math.floor((z - this.#low[1]) * this.#cellsAMetre)));
  }
}
