import { emptyBounds } from "./box.ts";

/** Points in cells, to ask whether any is near a place. */
export class PointGrid {
  /** A cell is as wide as a search, which therefore reaches at most two along each axis. */
  readonly #cellsAMetre: number;
  #points = new Float64Array(3 * 64);
  #count = 0;
  readonly #bounds = emptyBounds();
  /** Cells share the lists of a table, which only costs time. Each list's latest point, and each point's one before. */
  #latest = new Int32Array(4 * 64).fill(-1);
  #before = new Int32Array(64);

  /** `reach` is the largest radius that will be asked about. */
  constructor(reach: number) {
    this.#cellsAMetre = 1 / (2 * reach || 1);
  }

  add(x: number, y: number, z: number): void {
    if (this.#count === this.#before.length) this.#grow();
    this.#points[3 * this.#count] = x;
    this.#points[3 * this.#count + 1] = y;
    this.#points[3 * this.#count + 2] = z;
    for (let axis = 0; axis < 3; axis++) {
      const value = this.#points[3 * this.#count + axis];
      if (value < this.#bounds[axis]) this.#bounds[axis] = value;
      if (value > this.#bounds[3 + axis]) this.#bounds[3 + axis] = value;
    }
    this.#list(this.#count++);
  }

  hasNearerThan(radius: number, x: number, y: number, z: number): boolean {
    const points = this.#points;
    const bounds = this.#bounds;
    if (x + radius < bounds[0] || y + radius < bounds[1] || z + radius < bounds[2]) return false;
    if (x - radius > bounds[3] || y - radius > bounds[4] || z - radius > bounds[5]) return false;
    const column = this.#cell(x - radius);
    const level = this.#cell(y - radius);
    const row = this.#cell(z - radius);
    for (let corner = 0; corner < 8; corner++) {
      const list = this.#listOf(column + (corner & 1), level + (corner >> 2), row + ((corner >> 1) & 1));
      for (let i = this.#latest[list]; i >= 0; i = this.#before[i]) {
        const squared = (points[3 * i] - x) ** 2 + (points[3 * i + 1] - y) ** 2 + (points[3 * i + 2] - z) ** 2;
        if (squared < radius * radius) return true;
      }
    }
    return false;
  }

  #cell(coordinate: number): number {
    return Math.floor(coordinate * this.#cellsAMetre) | 0;
  }

  #listOf(column: number, level: number, row: number): number {
    const hash = Math.imul(level, 0x2c1b3c6d) + Math.imul(row, 0x297a2d39);
    return (column + (hash ^ (hash >>> 15))) & (this.#latest.length - 1);
  }

  #list(point: number): void {
    const points = this.#points;
    const list = this.#listOf(
      this.#cell(points[3 * point]),
      this.#cell(points[3 * point + 1]),
      this.#cell(points[3 * point + 2]),
    );
    this.#before[point] = this.#latest[list];
    this.#latest[list] = point;
  }

  #grow(): void {
    const points = new Float64Array(4 * this.#points.length);
    points.set(this.#points);
    this.#points = points;
    this.#latest = new Int32Array(4 * this.#latest.length).fill(-1);
    this.#before = new Int32Array(4 * this.#before.length);
    for (let point = 0; point < this.#count; point++) this.#list(point);
  }
}
