import type { Footprint } from "@crowdfarm/geometry";
import { type Raster, TILE } from "./kernel/raster.ts";

/** As in the raster: surfaces whose depths differ by less than this share count as level. */
const LEVEL = 1 + 1e-5;

/** For each cell of a view, the farthest that can be seen in it. It outlasts the raster's next picture. */
export class CoarseDepth {
  readonly #left: number;
  readonly #top: number;
  /** Pixels on a side. */
  readonly #cell: number;
  readonly #columns: number;
  readonly #rows: number;
  readonly #nearness: Float32Array;

  constructor({ kernel, rect, tiles }: Raster, tilesASide: number) {
    this.#left = rect.left;
    this.#top = rect.top;
    this.#cell = TILE * tilesASide;
    this.#columns = Math.ceil(tiles.width / tilesASide);
    this.#rows = Math.ceil(tiles.height / tilesASide);
    this.#nearness = new Float32Array(this.#columns * this.#rows).fill(Number.POSITIVE_INFINITY);
    kernel.run.refreshTiles();
    for (let y = 0; y < tiles.height; y++) {
      const row = Math.floor(y / tilesASide) * this.#columns;
      for (let x = 0; x < tiles.width; x++) {
        const cell = row + Math.floor(x / tilesASide);
        this.#nearness[cell] = Math.min(this.#nearness[cell], tiles.nearness[y * tiles.stride + x]);
      }
    }
  }

  /** False only when every cell that a footprint touches, grown by a cell, holds something nearer. */
  couldShow({ left, top, right, bottom, nearest }: Footprint, near: number): boolean {
    const fromX = Math.max(0, Math.floor((left - this.#left) / this.#cell) - 1);
    const toX = Math.min(this.#columns - 1, Math.floor((right - this.#left) / this.#cell) + 1);
    const toY = Math.min(this.#rows - 1, Math.floor((bottom - this.#top) / this.#cell) + 1);
    const limit = LEVEL / Math.max(nearest, near);
    for (let y = Math.max(0, Math.floor((top - this.#top) / this.#cell) - 1); y <= toY; y++) {
      for (let x = fromX; x <= toX; x++) if (this.#nearness[y * this.#columns + x] <= limit) return true;
    }
    return false;
  }
}
