import type { SetPiece } from "@crowdfarm/crowd";
import type { Region } from "../../regions/shape.ts";

/** Triangles are kept in flat lists: x, y and z of three corners, counter-clockwise from outside. */
export const TRIANGLE = 9;

export type Extent = Pick<Region, "low" | "high">;

/** Those of the pieces that reach into an extent. */
export function trianglesOf(pieces: SetPiece[], { low, high }: Extent): number[] {
  const triangles: number[] = [];
  for (const piece of pieces) {
    const isMirrored = piece.placement.keys[0].scale.reduce((product, scale) => product * scale) < 0;
    for (const { mesh, positions } of piece.meshes(0, 0)) {
      for (let i = 0; i < mesh.indices.length; i += 3) {
        const corners = (isMirrored ? [0, 2, 1] : [0, 1, 2]).map((corner) => 3 * mesh.indices[i + corner]);
        const isBeside = (axis: number) =>
          corners.every((at) => positions[at + 2 * axis] < low[axis]) ||
          corners.every((at) => positions[at + 2 * axis] > high[axis]);
        if (isBeside(0) || isBeside(1)) continue;
        for (const at of corners) triangles.push(positions[at], positions[at + 1], positions[at + 2]);
      }
    }
  }
  return triangles;
}

export function floorTriangles({ low: [west, north], high: [east, south] }: Extent, y: number): number[] {
  return [west, y, north, west, y, south, east, y, south, west, y, north, east, y, south, east, y, north];
}

/** The upward part of a triangle's unit normal, or 0 if it has no area. */
export function upwardness(triangles: ArrayLike<number>, at: number): number {
  const edge = (corner: number, axis: number) => triangles[at + 3 * corner + axis] - triangles[at + axis];
  const x = edge(1, 1) * edge(2, 2) - edge(1, 2) * edge(2, 1);
  const y = edge(1, 2) * edge(2, 0) - edge(1, 0) * edge(2, 2);
  const z = edge(1, 0) * edge(2, 1) - edge(1, 1) * edge(2, 0);
  return y / Math.hypot(x, y, z) || 0;
}

/** How far outside a triangle, as a share of its size, a point still counts as on it. So seams have no gaps. */
const SEAM = 1e-9;
const MOST_CELLS_A_SIDE = 512;

/** Finds the triangles that lie over or under a place. */
export class TriangleGrid {
  /** What `pierce` found: which triangles, and at what heights. */
  readonly hits: number[] = [];
  readonly heights: number[] = [];
  readonly #triangles: Float64Array;
  readonly #cells: number[][];
  readonly #low: [number, number];
  readonly #side: number;
  readonly #cellsAMetre: number[];

  constructor(triangles: Float64Array, { low, high }: Extent) {
    const count = triangles.length / TRIANGLE;
    const side = Math.min(MOST_CELLS_A_SIDE, 16 + Math.ceil(Math.sqrt(count)));
    this.#triangles = triangles;
    this.#low = low;
    this.#side = side;
    this.#cellsAMetre = [0, 1].map((axis) => side / (high[axis] - low[axis]));
    this.#cells = Array.from({ length: side * side }, () => []);
    for (let triangle = 0; triangle < count; triangle++) {
      const at = TRIANGLE * triangle;
      if (Math.abs(upwardness(triangles, at)) < 1e-6) continue;
      const [columns, rows] = [0, 1].map((axis) =>
        [0, 3, 6].map((i) => this.#line(triangles[at + i + 2 * axis], axis)),
      );
      const [first, last] = [Math.min(...columns), Math.max(...columns)];
      for (let row = Math.min(...rows); row <= Math.max(...rows); row++) {
        for (let column = first; column <= last; column++) this.#cells[row * side + column].push(triangle);
      }
    }
  }

  /** Returns how many triangles a vertical line meets. */
  pierce(x: number, z: number): number {
    const corners = this.#triangles;
    const cell = this.#cells[this.#line(z, 1) * this.#side + this.#line(x, 0)];
    let count = 0;
    for (let i = 0; i < cell.length; i++) {
      const at = TRIANGLE * cell[i];
      const px = x - corners[at];
      const pz = z - corners[at + 2];
      const bx = corners[at + 3] - corners[at];
      const bz = corners[at + 5] - corners[at + 2];
      const cx = corners[at + 6] - corners[at];
      const cz = corners[at + 8] - corners[at + 2];
      // Barycentric coordinates, by Cramer's rule.
      const inverse = 1 / (bx * cz - bz * cx);
      const b = (px * cz - pz * cx) * inverse;
      const c = (bx * pz - bz * px) * inverse;
      if (!(b >= -SEAM && c >= -SEAM && b + c <= 1 + SEAM)) continue;
      const base = corners[at + 1];
      this.hits[count] = cell[i];
      this.heights[count++] = base + b * (corners[at + 4] - base) + c * (corners[at + 7] - base);
    }
    return count;
  }

  #line(value: number, axis: number): number {
    const line = (value - this.#low[axis]) * this.#cellsAMetre[axis];
    return line > 0 ? Math.min(this.#side - 1, Math.floor(line)) : 0;
  }
}
