import { type Agents, selectRows } from "@crowdfarm/crowd";
import { addPointsToBounds, emptyBounds } from "@crowdfarm/geometry";
import { Neighbours } from "../neighbours.ts";
import { type Balls, ballsMeet } from "./balls.ts";
import { grownBounds } from "./scenery.ts";

/** Splits agents across their widest spread, again and again, into even tiles of at most `most`. Rows ascend. */
export function splitIntoTiles(rows: Uint32Array, places: ArrayLike<number>, most: number): Uint32Array[] {
  const tiles = Math.ceil(rows.length / most);
  if (tiles <= 1) return tiles === 0 ? [] : [rows.toSorted()];
  const spreads = [0, 1, 2].map((axis) => {
    const along = Float64Array.from(rows, (row) => places[3 * row + axis]);
    return along.reduce((a, b) => Math.max(a, b)) - along.reduce((a, b) => Math.min(a, b));
  });
  const axis = spreads.indexOf(Math.max(...spreads));
  const sorted = rows.toSorted((a, b) => places[3 * a + axis] - places[3 * b + axis] || a - b);
  const cut = Math.round((rows.length * Math.floor(tiles / 2)) / tiles);
  return [sorted.subarray(0, cut), sorted.subarray(cut)].flatMap((half) => splitIntoTiles(half, places, most));
}

const NO_TILE = -1;

/** Finds who comes near each tile's agents, and so which tiles meet. */
export class Surroundings {
  /** For each tile, the others that it ever meets. */
  readonly meets: Set<number>[];
  readonly #tiles: Uint32Array[];
  readonly #tileOf: Int32Array;
  readonly #riders: number[][];
  #near: Set<number>[];

  constructor({ ids, carriers }: Agents, tiles: Uint32Array[]) {
    this.#tiles = tiles;
    this.#tileOf = new Int32Array(ids.length).fill(NO_TILE);
    for (const [tile, rows] of tiles.entries()) for (const row of rows) this.#tileOf[row] = tile;
    this.meets = tiles.map(() => new Set());
    this.#near = tiles.map(() => new Set());
    this.#riders = tiles.map(() => []);
    for (let row = 0; carriers && row < ids.length; row++) {
      if (carriers[row] >= 0) this.#riders[this.#tileOf[mountOf(carriers, row)]]?.push(row);
    }
  }

  see(balls: Balls): void {
    let largest = 0;
    for (let row = 0; row < balls.radii.length; row++) largest = Math.max(largest, balls.radii[row]);
    if (largest === 0 || this.#tiles.length === 0) return;
    const rows = this.#around(balls, 2 * largest);
    const [centres, radii] = [
      selectRows(balls.centres, rows, balls.radii.length),
      selectRows(balls.radii, rows, balls.radii.length),
    ];
    const neighbours = new Neighbours(centres, 2 * largest);
    const foundBy = new Int32Array(rows.length).fill(NO_TILE);
    const own = [...rows.keys()].filter((ball) => this.#tileOf[rows[ball]] !== NO_TILE);
    for (const ball of own.sort((a, b) => this.#tileOf[rows[a]] - this.#tileOf[rows[b]])) {
      const tile = this.#tileOf[rows[ball]];
      for (let i = neighbours.near(ball, radii[ball] + largest); i-- > 0; ) {
        const other = neighbours.found[i];
        if (foundBy[other] === tile || !ballsMeet(centres, radii, ball, other)) continue;
        foundBy[other] = tile;
        this.#near[tile].add(rows[other]);
        const otherTile = this.#tileOf[rows[other]];
        if (otherTile !== NO_TILE && otherTile !== tile) this.meets[tile].add(otherTile);
      }
    }
  }

  /** The rows that take part, within some metres of the box around the tiles. */
  #around({ centres, radii }: Balls, metres: number): number[] {
    const bounds = emptyBounds();
    for (const rows of this.#tiles)
      addPointsToBounds(
        selectRows(
          centres,
          rows.filter((row) => radii[row] > 0),
          radii.length,
        ),
        bounds,
      );
    const box = grownBounds(bounds, metres);
    const rows: number[] = [];
    for (let row = 0; row < radii.length; row++) {
      let isWithin = radii[row] > 0;
      for (let axis = 0; isWithin && axis < 3; axis++)
        isWithin = centres[3 * row + axis] >= box[axis] && centres[3 * row + axis] <= box[3 + axis];
      if (isWithin) rows.push(row);
    }
    return rows;
  }

  /** For each tile, ascending: its own agents, what rides on them, and all that came near since this was last asked. */
  take(): Uint32Array[] {
    const near = this.#near;
    this.#near = near.map(() => new Set());
    return this.#tiles.map((rows, tile) =>
      Uint32Array.from(new Set([...rows, ...this.#riders[tile], ...near[tile]])).sort(),
    );
  }
}

/** The agent at the bottom of all that a row rides on, or else itself. */
export function mountOf(carriers: Int32Array, row: number): number {
  return carriers[row] < 0 ? row : mountOf(carriers, carriers[row]);
}

export interface TileTurn {
  phase: number;
  shard: number;
  /** The tiles that it meets and that are solved before it. */
  after: number[];
}

/**
 * Colours the tiles so that two that meet are in different phases. Where there are too few phases for that, they go to
 * one shard, which solves its tiles in order. So the order of two that meet does not depend on the number of shards.
 */
export function scheduleTiles(meets: Set<number>[], phases: number, shards: number): TileTurn[] {
  const leastOf = (counts: number[]) => counts.indexOf(Math.min(...counts));
  const phaseOf: number[] = [];
  for (const others of meets) {
    const clashes = new Array(phases).fill(0);
    for (const other of others) if (other < phaseOf.length) clashes[phaseOf[other]]++;
    phaseOf.push(leastOf(clashes));
  }

  const loads = Array.from({ length: phases }, () => new Array(shards).fill(0));
  const shardOf: number[] = [];
  phaseOf.forEach((phase, first) => {
    if (shardOf[first] !== undefined) return;
    const shard = leastOf(loads[phase]);
    // A set's loop also visits what is added during it.
    const group = new Set([first]);
    for (const tile of group) {
      shardOf[tile] = shard;
      loads[phase][shard]++;
      for (const other of meets[tile]) if (phaseOf[other] === phase) group.add(other);
    }
  });
  return phaseOf.map((phase, tile) => ({
    phase,
    shard: shardOf[tile],
    after: [...meets[tile]].filter((other) => (phaseOf[other] - phase || other - tile) < 0).sort((a, b) => a - b),
  }));
}
