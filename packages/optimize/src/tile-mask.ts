import type { Rect } from "@crowdfarm/geometry";

/** Pixels on a side. */
const TILE = 8;

/** A coarse record of which parts of a region have been marked. */
export class TileMask {
  readonly #region: Rect;
  readonly #columns: number;
  readonly #tiles: Uint8Array;

  constructor(region: Rect) {
    this.#region = region;
    this.#columns = Math.floor((region.right - region.left) / TILE) + 1;
    this.#tiles = new Uint8Array(this.#columns * (Math.floor((region.bottom - region.top) / TILE) + 1));
  }

  mark(rect: Rect): void {
    this.#someRow(rect, (from, to) => {
      this.#tiles.fill(1, from, to);
      return false;
    });
  }

  touches(rect: Rect): boolean {
    return this.#someRow(rect, (from, to) => {
      for (let tile = from; tile < to; tile++) if (this.#tiles[tile]) return true;
      return false;
    });
  }

  #someRow(rect: Rect, visit: (from: number, to: number) => boolean): boolean {
    const { left, top, right, bottom } = this.#region;
    const from = Math.floor((Math.max(rect.left, left) - left) / TILE);
    const to = Math.floor((Math.min(rect.right, right) - left) / TILE) + 1;
    const lastRow = Math.floor((Math.min(rect.bottom, bottom) - top) / TILE);
    for (let row = Math.floor((Math.max(rect.top, top) - top) / TILE); row <= lastRow && from < to; row++) {
      if (visit(row * this.#columns + from, row * this.#columns + to)) return true;
    }
    return false;
  }
}
