/** Finds the points near a point, among many that may all move. It is a hashed grid, filled by a counting sort. */
export class Neighbours {
  /** What `near` found. */
  readonly found: Int32Array;
  readonly #points: Float64Array;
  readonly #cellSize: number;
  readonly #mask: number;
  readonly #starts: Int32Array;
  /** In the order of the buckets: each point's number, place, and row of cells. */
  readonly #order: Int32Array;
  readonly #sorted: Float64Array;
  readonly #rows: Int32Array;

  /** `points` are xyz triples. `radius` is the largest that will be asked about. */
  constructor(points: Float64Array, radius: number) {
    const count = points.length / 3;
    const buckets = 2 ** Math.ceil(Math.log2(2 * count + 4));
    this.#points = points;
    this.#cellSize = radius;
    this.#mask = buckets - 1;
    this.#starts = new Int32Array(buckets + 1);
    this.#order = new Int32Array(count);
    this.#sorted = new Float64Array(3 * count);
    this.#rows = new Int32Array(count);
    this.found = new Int32Array(count);
    this.update();
  }

  /** Call it after the points have moved. */
  update(): void {
    const points = this.#points;
    const starts = this.#starts.fill(0);
    const count = this.#order.length;
    for (let i = 0; i < count; i++) starts[(this.#rowOf(i) + this.#cellOf(3 * i)) & this.#mask]++;
    for (let bucket = 1; bucket < starts.length; bucket++) starts[bucket] += starts[bucket - 1];
    for (let i = 0; i < count; i++) {
      const row = this.#rowOf(i);
      const at = --starts[(row + this.#cellOf(3 * i)) & this.#mask];
      this.#order[at] = i;
      this.#rows[at] = row;
      for (let axis = 0; axis < 3; axis++) this.#sorted[3 * at + axis] = points[3 * i + axis];
    }
  }

  /** Fills `found` with the others within `radius` of a point, and returns how many there are. */
  near(point: number, radius: number): number {
    const starts = this.#starts;
    const sorted = this.#sorted;
    const perCell = 1 / this.#cellSize;
    const x = this.#points[3 * point];
    const y = this.#points[3 * point + 1];
    const z = this.#points[3 * point + 2];
    const west = Math.floor((x - radius) * perCell);
    const east = Math.floor((x + radius) * perCell);
    let count = 0;
    for (let level = Math.floor((y - radius) * perCell); level <= (y + radius) * perCell; level++) {
      for (let file = Math.floor((z - radius) * perCell); file <= (z + radius) * perCell; file++) {
        const row = rowKey(level, file);
        for (let column = west; column <= east; column++) {
          const bucket = (row + column) & this.#mask;
          for (let at = starts[bucket]; at < starts[bucket + 1]; at++) {
            const dx = sorted[3 * at] - x;
            const dy = sorted[3 * at + 1] - y;
            const dz = sorted[3 * at + 2] - z;
            if (dx * dx + dy * dy + dz * dz > radius * radius || this.#rows[at] !== row) continue;
            if (this.#order[at] !== point) this.found[count++] = this.#order[at];
          }
        }
      }
    }
    return count;
  }

  #cellOf(at: number): number {
    return Math.floor(this.#points[at] * (1 / this.#cellSize));
  }

  #rowOf(point: number): number {
    return rowKey(this.#cellOf(3 * point + 1), this.#cellOf(3 * point + 2));
  }
}

/** Cells along X take consecutive buckets from here on. */
function rowKey(level: number, file: number): number {
  return (Math.imul(level, 19349663) + Math.imul(file, 83492791)) & 0x3fffffff;
}
