import { type Lattice, SIDES, WALL, withRoom } from "./lattice.ts";

/** A cell that is fuller than this is fluid, and the free surface lies where the fill falls to it. */
const SURFACE = 0.5;
/** The surface is taken to lie at least this share of a cell from a fluid cell's middle. */
const LEAST_DEPTH = 0.05;
/** Of the residual, against the sources. */
const TOLERANCE = 2e-3;
const MOST_ITERATIONS = 200;
/** Gives a sealed, full tank a solution. */
const LEAK = 1e-4;

/**
 * Poisson's equation on the fluid cells: no flow through walls, and no pressure at the free surface, which lies between
 * the cells' middles (the ghost fluid method; Bridson, Fluid Simulation for Computer Graphics, chapters 5 and 8).
 */
export class Pressure {
  count = 0;
  /** The fluid cells. */
  cells = new Int32Array(0);
  /** For each, whether it has no air beside it. */
  isDeep = new Uint8Array(0);
  /** For each, what `solve` is to add to the flow out of it. */
  sources = new Float64Array(0);
  readonly #lattice: Lattice;
  #rowOf = new Int32Array(0);
  /** By side: the neighbour's row, or else `count`, where every vector holds 0; and how freely the face flows. */
  #columns = new Int32Array(0);
  #weights = new Float64Array(0);
  #diagonal = new Float64Array(0);
  #solution = new Float64Array(0);
  #search = new Float64Array(0);
  #product = new Float64Array(0);

  constructor(lattice: Lattice) {
    this.#lattice = lattice;
  }

  /** `fills` are by cell, and 1 at rest. */
  assemble(fills: Float64Array): void {
    const { count: all, neighbours } = this.#lattice;
    this.cells = withRoom(this.cells, all);
    this.#rowOf = withRoom(this.#rowOf, all);
    let count = 0;
    for (let cell = 0; cell < all; cell++) {
      if (fills[cell] <= SURFACE) continue;
      this.#rowOf[cell] = count;
      this.cells[count++] = cell;
    }
    this.count = count;
    this.isDeep = withRoom(this.isDeep, count).fill(1);
    this.sources = withRoom(this.sources, count);
    this.#columns = withRoom(this.#columns, SIDES * count);
    this.#weights = withRoom(this.#weights, SIDES * count);
    this.#diagonal = withRoom(this.#diagonal, count).fill(LEAK);
    this.#solution = withRoom(this.#solution, count + 1);
    this.#search = withRoom(this.#search, count + 1);
    this.#product = withRoom(this.#product, count);
    for (let at = 0; at < SIDES * count; at++) {
      const row = Math.floor(at / SIDES);
      const cell = this.cells[row];
      const next = neighbours[SIDES * cell + (at % SIDES)];
      const isAir = next !== WALL && fills[next] <= SURFACE;
      const depth = isAir ? Math.max(LEAST_DEPTH, (fills[cell] - SURFACE) / (fills[cell] - fills[next])) : 1;
      if (isAir) this.isDeep[row] = 0;
      this.#columns[at] = next === WALL || isAir ? count : this.#rowOf[next];
      this.#weights[at] = next === WALL ? 0 : 1 / depth;
      this.#diagonal[row] += this.#weights[at];
    }
  }

  /** Writes the flow that meets `sources` to the fluid's faces, each of which has `stride` numbers from `first` on. */
  solve(out: Float64Array, first: number, stride: number): void {
    const { faces } = this.#lattice;
    const solution = this.#conjugateGradients();
    for (let row = 0; row < this.count; row++) {
      for (let side = 0; side < SIDES; side++) {
        const at = SIDES * row + side;
        const outwards = this.#weights[at] * (solution[row] - solution[this.#columns[at]]);
        out[first + stride * faces[SIDES * this.cells[row] + side]] = side & 1 ? outwards : -outwards;
      }
    }
  }

  /** With Jacobi's preconditioner. It uses up `sources`. */
  #conjugateGradients(): Float64Array {
    const { count, sources: residual } = this;
    const columns = this.#columns;
    const diagonal = this.#diagonal;
    const product = this.#product;
    const solution = this.#solution.fill(0);
    const search = this.#search.fill(0);
    let error = 0;
    for (let row = 0; row < count; row++) {
      search[row] = residual[row] / diagonal[row];
      error += residual[row] * search[row];
    }
    const enough = TOLERANCE ** 2 * error;
    for (let iteration = 0; iteration < MOST_ITERATIONS && error > enough; iteration++) {
      let curvature = 0;
      for (let row = 0; row < count; row++) {
        let sum = diagonal[row] * search[row];
        for (let at = SIDES * row; at < SIDES * row + SIDES; at++) sum -= search[columns[at]];
        product[row] = sum;
        curvature += sum * search[row];
      }
      const step = error / curvature;
      const before = error;
      error = 0;
      for (let row = 0; row < count; row++) {
        solution[row] += step * search[row];
        residual[row] -= step * product[row];
        error += (residual[row] * residual[row]) / diagonal[row];
      }
      const kept = error / before;
      for (let row = 0; row < count; row++) search[row] = residual[row] / diagonal[row] + kept * search[row];
    }
    return solution;
  }
}
