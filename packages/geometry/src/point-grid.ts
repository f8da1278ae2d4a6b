/** A key for a cell of an unbounded grid. Cells far apart may share one, which only costs time. */
function cellKey(column: number, row: number, level: number): number {
  return (((column & 0x7fff) << 15) | (row & 0x7fff)) ^ (Math.imul(level, 0x2c1b3c6d) & 0x3fffffff);
}

/** The middle one first, where a near point most likely is. */
const STEPS = [0, -1, 1];

/** Points in cells, to ask whether any is near a place. */
export class PointGrid {
  readonly #cellSize: number;
  readonly #cells = new Map<number, number[]>();
  /** Most crowds are flat, and have only one level of cells to look in. */
  #lowest = Number.POSITIVE_INFINITY;
  #highest = Number.NEGATIVE_INFINITY;

  /** `cellSize` is the largest radius that will be asked about. */
  constructor(cellSize: number) {
    this.#cellSize = cellSize || 1;
  }

  add(x: number, y: number, z: number): void {
    const level = Math.round(y / this.#cellSize);
    this.#lowest = Math.min(this.#lowest, level);
    this.#highest = Math.max(this.#highest, level);
    const key = cellKey(Math.floor(x / this.#cellSize), Math.floor(z / this.#cellSize), level);
    const cell = this.#cells.get(key);
    if (cell) cell.push(x, y, z);
    else this.#cells.set(key, [x, y, z]);
  }

  hasNearerThan(radius: number, x: number, y: number, z: number): boolean {
    const column = Math.floor(x / this.#cellSize);
    const row = Math.floor(z / this.#cellSize);
    for (const step of STEPS) {
      const level = Math.round(y / this.#cellSize) + step;
      if (level < this.#lowest || level > this.#highest) continue;
      for (let neighbour = 0; neighbour < 9; neighbour++) {
        const key = cellKey(column + STEPS[neighbour % 3], row + STEPS[Math.floor(neighbour / 3)], level);
        const cell = this.#cells.get(key);
        for (let i = 0; cell && i < cell.length; i += 3) {
          if ((cell[i] - x) ** 2 + (cell[i + 1] - y) ** 2 + (cell[i + 2] - z) ** 2 < radius * radius) return true;
        }
      }
    }
    return false;
  }
}
