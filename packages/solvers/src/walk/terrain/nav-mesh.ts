import type { Baked } from "./bake.ts";
import type { Ground } from "./ground.ts";
import { type Extent, TriangleGrid } from "./triangles.ts";

/** A place on the ground that a walker can be. */
export interface Spot {
  x: number;
  y: number;
  z: number;
  triangle: number;
  island: number;
}

/**
 * Where walkers' centres can be. Edge `3 * triangle + i` runs from that triangle's corner `i` to its next, and its
 * outward normal is (dz, -dx).
 */
export class NavMesh {
  /** By edge: its start, the way to its end, and the triangle beyond it or -1. */
  readonly x: Float64Array;
  readonly z: Float64Array;
  readonly dx: Float64Array;
  readonly dz: Float64Array;
  readonly neighbours: Int32Array;
  /** By triangle. No way leads from one island to another. */
  readonly islands: Int32Array;
  /** Where the last `cast` ended, and the edge that stopped it or -1. */
  reached = 0;
  wall = -1;
  readonly #baked: Baked;
  readonly #ground: Ground;
  readonly #grid: TriangleGrid;
  readonly #gaps: number[] = [];
  /** By island: whether any of it is outside the set's solids. */
  readonly #isOutside: boolean[] = [];

  constructor(baked: Baked, ground: Ground, extent: Extent) {
    const { triangles, vertices, neighbours } = baked;
    this.#baked = baked;
    this.#ground = ground;
    this.#grid = new TriangleGrid(triangles, extent);
    this.neighbours = neighbours;
    this.x = Float64Array.from(vertices, (_, edge) => triangles[3 * edge]);
    this.z = Float64Array.from(vertices, (_, edge) => triangles[3 * edge + 2]);
    this.dx = this.x.map((x, edge) => this.x[nextEdge(edge)] - x);
    this.dz = this.z.map((z, edge) => this.z[nextEdge(edge)] - z);
    this.islands = islandsOf(neighbours);
    neighbours.forEach((beyond, edge) => {
      const length = beyond < 0 ? Number.POSITIVE_INFINITY : Math.hypot(this.dx[edge], this.dz[edge]);
      this.#gaps[vertices[edge]] = Math.min(length, this.#gaps[vertices[edge]] ?? length);
    });
    this.islands.forEach((island, triangle) => {
      if (this.#isOutside[island]) return;
      // Off centre, since a line through a seam of the set would meet both faces.
      const within = (of: Float64Array) =>
        0.31 * of[3 * triangle] + 0.33 * of[3 * triangle + 1] + 0.36 * of[3 * triangle + 2];
      const [x, z] = [within(this.x), within(this.z)];
      const y = baked.heightAt(triangle, x, z);
      this.#isOutside[island] = !Number.isNaN(y) && !ground.isInSolid(x, y, z);
    });
  }

  /** One for each level that can be walked at a place. */
  spotsAt(x: number, z: number): Spot[] {
    const spots: Spot[] = [];
    for (let hit = this.#grid.pierce(x, z) - 1; hit >= 0; hit--) {
      const triangle = this.#grid.hits[hit];
      const island = this.islands[triangle];
      const y = this.#ground.heightAt(x, this.#baked.heightAt(triangle, x, z), z);
      if (this.#isOutside[island] && !Number.isNaN(y)) spots.push({ x, y, z, triangle, island });
    }
    return spots;
  }

  /** About how wide the way is at an edge's start. Every corner lies on a wall, so this is its shortest open edge. */
  gapAt(edge: number): number {
    return this.#gaps[this.#baked.vertices[edge]];
  }

  /** The share of a straight move that can be made before a wall. */
  cast(triangle: number, x: number, z: number, moveX: number, moveZ: number): number {
    const { dx, dz, neighbours } = this;
    let current = triangle;
    this.wall = -1;
    for (let left = neighbours.length; left > 0; left--) {
      let share = 1;
      let exit = -1;
      for (let edge = 3 * current; edge < 3 * current + 3; edge++) {
        const outward = moveX * dz[edge] - moveZ * dx[edge];
        const room = (this.x[edge] - x) * dz[edge] - (this.z[edge] - z) * dx[edge];
        if (outward <= 0 || room >= share * outward) continue;
        share = room / outward;
        exit = edge;
      }
      if (exit < 0 || neighbours[exit] < 0) {
        this.reached = current;
        this.wall = exit;
        return Math.max(0, share);
      }
      current = neighbours[exit];
    }
    this.reached = triangle;
    return 0;
  }
}

export function nextEdge(edge: number): number {
  return edge % 3 === 2 ? edge - 2 : edge + 1;
}

function islandsOf(neighbours: Int32Array): Int32Array {
  const islands = new Int32Array(neighbours.length / 3).fill(-1);
  for (let first = 0; first < islands.length; first++) {
    const open = [first];
    for (let triangle = open.pop(); triangle !== undefined; triangle = open.pop()) {
      if (triangle < 0 || islands[triangle] >= 0) continue;
      islands[triangle] = first;
      open.push(...neighbours.subarray(3 * triangle, 3 * triangle + 3));
    }
  }
  return islands;
}
