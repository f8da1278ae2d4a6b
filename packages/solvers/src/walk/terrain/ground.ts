import { type Extent, TRIANGLE, TriangleGrid, upwardness } from "./triangles.ts";

/** The set's own surfaces, exactly. */
export class Ground {
  readonly #triangles: Float64Array;
  readonly #grid: TriangleGrid;
  readonly #reach: number;

  /** `reach` is how far above a walker a surface can be, and still be one that it steps on. */
  constructor(triangles: Float64Array, extent: Extent, reach: number) {
    this.#triangles = triangles;
    this.#grid = new TriangleGrid(triangles, extent);
    this.#reach = reach;
  }

  /** What someone at about `y` treads on, or NaN. It is the highest in reach, since a floor may run on under a stair. */
  heightAt(x: number, y: number, z: number): number {
    const count = this.#grid.pierce(x, z);
    const { heights } = this.#grid;
    let highest = Number.NEGATIVE_INFINITY;
    for (let i = 0; i < count; i++) if (heights[i] > highest && heights[i] <= y + this.#reach) highest = heights[i];
    return highest > Number.NEGATIVE_INFINITY ? highest : Number.NaN;
  }

  /** From inside a solid, a line upwards leaves through more faces than it enters by. */
  isInSolid(x: number, y: number, z: number): boolean {
    const count = this.#grid.pierce(x, z);
    const { hits, heights } = this.#grid;
    let depth = 0;
    for (let i = 0; i < count; i++) {
      if (heights[i] > y + this.#reach) depth += Math.sign(upwardness(this.#triangles, TRIANGLE * hits[i]));
    }
    return depth > 0;
  }
}
