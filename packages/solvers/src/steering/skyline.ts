import { InputError, quote } from "@crowdfarm/common";
import {
  addPointsToBounds,
  determinant,
  emptyBounds,
  inverseOf,
  matrixOf,
  transformPoint,
  type Vec3,
} from "@crowdfarm/geometry";
import type { SolverInput } from "../solver.ts";
import { hullOf } from "./hull.ts";

/** A hull where it stands. */
export interface Tower {
  /** The name in the spec that it came by. */
  name: string;
  /** Shared with the building's other placements. */
  planes: Float64Array;
  toHull: Float64Array;
  scale: number;
  bounds: Float64Array;
  /** The x and z of its outermost corners, seen from above. */
  outline: number[];
}

/** Floats for a wall: its outward normal, the metres from it to a place, and that place's x and z from the tower's middle. */
export const WALL = 6;
const OUTLINE_BEARINGS = 16;
const MOST_CELLS_A_SIDE = 512;

export function towersOf({ buildings }: SolverInput<unknown>, names: string[]): Tower[] {
  return names.flatMap((name) =>
    buildings(name).flatMap(({ pieces, placements }) => {
      const hull = hullOf(pieces);
      if (!hull) return [];
      return placements.map(({ id, transform }) => {
        const [matrix, bounds] = [matrixOf(transform), emptyBounds()];
        const toHull = inverseOf(matrix);
        if (!toHull) throw new InputError(`placement ${id} of ${quote(name)} has no size. Give it a scale above 0`);
        const corners = hull.corners.map((corner) => transformPoint(matrix, 0, corner));
        for (const corner of corners) addPointsToBounds(corner, bounds);
        return {
          name,
          planes: hull.planes,
          toHull,
          scale: Math.cbrt(Math.abs(determinant(matrix, 0))),
          bounds,
          outline: outlineOf(corners),
        };
      });
    }),
  );
}

function outlineOf(corners: Vec3[]): number[] {
  const outermost = Array.from({ length: OUTLINE_BEARINGS }, (_, i) => {
    const [x, z] = [Math.sin, Math.cos].map((part) => part((2 * Math.PI * (i + 0.5)) / OUTLINE_BEARINGS));
    return corners.reduce((most, one) => (x * one[0] + z * one[2] > x * most[0] + z * most[2] ? one : most));
  });
  return [...new Set(outermost)].flatMap(([x, , z]) => [x, z]);
}

/** Towers in a grid on the ground, to ask which are near a place. */
export class Skyline {
  /** What `near` found. */
  readonly walls: Float64Array;
  readonly found: Tower[] = [];
  readonly #scratch: Float64Array;
  readonly #reach: number;
  readonly #bounds = emptyBounds();
  readonly #cellSize: number;
  readonly #columns: number;
  readonly #cells: (Tower[] | undefined)[];

  /** Towers are found up to `reach` metres away. */
  constructor(towers: Tower[], reach: number) {
    const all = this.#bounds;
    for (const { bounds } of towers)
      addPointsToBounds(
        bounds.map((value, i) => value + (i < 3 ? -reach : reach)),
        all,
      );
    this.#reach = reach;
    this.#cellSize = Math.max(reach, (all[3] - all[0]) / MOST_CELLS_A_SIDE, (all[5] - all[2]) / MOST_CELLS_A_SIDE);
    this.#columns = towers.length > 0 ? this.#cellOf(all[3], 0) + 1 : 0;
    this.#cells = Array.from({ length: towers.length > 0 ? this.#columns * (this.#cellOf(all[5], 2) + 1) : 0 });
    let most = 0;
    for (const tower of towers) {
      const { bounds } = tower;
      for (let row = this.#cellOf(bounds[2] - reach, 2); row <= this.#cellOf(bounds[5] + reach, 2); row++) {
        for (let column = this.#cellOf(bounds[0] - reach, 0); column <= this.#cellOf(bounds[3] + reach, 0); column++) {
          const cell = this.#cells[row * this.#columns + column] ?? [];
          most = Math.max(most, cell.push(tower));
          this.#cells[row * this.#columns + column] = cell;
        }
      }
    }
    this.walls = new Float64Array(WALL * most);
    this.#scratch = this.walls.slice();
  }

  /** Writes a wall for each tower within reach, and returns how many. All of the tower is behind its wall. */
  near(x: number, y: number, z: number, walls = this.walls): number {
    const all = this.#bounds;
    if (!(x > all[0] && x < all[3] && z > all[2] && z < all[5])) return 0;
    const cell = this.#cells[this.#cellOf(z, 2) * this.#columns + this.#cellOf(x, 0)];
    let count = 0;
    for (let i = 0; cell && i < cell.length; i++) {
      const { bounds } = cell[i];
      const dx = Math.max(0, bounds[0] - x, x - bounds[3]);
      const dy = Math.max(0, bounds[1] - y, y - bounds[4]);
      const dz = Math.max(0, bounds[2] - z, z - bounds[5]);
      if (dx * dx + dy * dy + dz * dz > this.#reach ** 2) continue;
      if (walls === this.walls) this.found[count] = cell[i];
      writeWall(cell[i], x, y, z, walls, WALL * count++);
    }
    return count;
  }

  /** Metres to the nearest tower, up to the reach. It is negative inside one. */
  distance(x: number, y: number, z: number): number {
    let least = this.#reach;
    for (let wall = this.near(x, y, z, this.#scratch) - 1; wall >= 0; wall--)
      least = Math.min(least, this.#scratch[WALL * wall + 3]);
    return least;
  }

  #cellOf(value: number, axis: number): number {
    return Math.floor((value - this.#bounds[axis]) / this.#cellSize);
  }
}

/** The plane of a tower that a place is farthest outside. */
export function writeWall(
  { planes, toHull, scale, bounds }: Tower,
  x: number,
  y: number,
  z: number,
  out: Float64Array,
  at: number,
) {
  const u = toHull[0] * x + toHull[3] * y + toHull[6] * z + toHull[9];
  const v = toHull[1] * x + toHull[4] * y + toHull[7] * z + toHull[10];
  const w = toHull[2] * x + toHull[5] * y + toHull[8] * z + toHull[11];
  let farthest = Number.NEGATIVE_INFINITY;
  let best = 0;
  for (let plane = 0; plane < planes.length; plane += 4) {
    const distance = planes[plane] * u + planes[plane + 1] * v + planes[plane + 2] * w - planes[plane + 3];
    if (distance > farthest) {
      farthest = distance;
      best = plane;
    }
  }
  // Normals go by the inverse's transpose.
  for (let axis = 0; axis < 3; axis++) {
    const row = 3 * axis;
    out[at + axis] =
      scale * (toHull[row] * planes[best] + toHull[row + 1] * planes[best + 1] + toHull[row + 2] * planes[best + 2]);
  }
  out[at + 3] = scale * farthest;
  out[at + 4] = x - (bounds[0] + bounds[3]) / 2;
  out[at + 5] = z - (bounds[2] + bounds[5]) / 2;
}
