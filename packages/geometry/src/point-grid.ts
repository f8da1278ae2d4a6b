/** A key for a cell of an unbounded grid on the ground. Cells far apart may share one, which only costs time. */
function cellKey(column: number, row: number): number {
  return ((column & 0x7fff) << 15) | (row & 0x7fff);
}

/** Points in cells on the ground, to ask whether any is near a place. */
export class PointGrid {
  readonly #cellSize: number;
  readonly #cells = new Map<number, number[]>();

  /** `cellSize` is the largest radius that will be asked about. */
  constructor(cellSize: number) {
    this.#cellSize = cellSize || 1;
  }

  add(x: number, y: number, z: number): void {
    const key = cellKey(Math.floor(x / this.#cellSize), Math.floor(z / this.#cellSize));
    const cell = this.#cells.get(key);
    if (cell) cell.push(x, y, z);
    else this.#cells.set(key, [x, y, z]);
  }

  hasNearerThan(radius: number, x: number, y: number, z: number): boolean {
    const column = Math.floor(x / this.#cellSize);
    const row = Math.floor(z / this.#cellSize);
    for (let neighbour = 0; neighbour < 9; neighbour++) {
      const cell = this.#cells.get(cellKey(column - 1 + (neighbour % 3), row - 1 + Math.floor(neighbour / 3)));
      for (let i = 0; cell && i < cell.length; i += 3) {
        if ((cell[i] - x) ** 2 + (cell[i + 1] - y) ** 2 + (cell[i + 2] - z) ** 2 < radius * radius) return true;
      }
    }
    return false;
  }
}
