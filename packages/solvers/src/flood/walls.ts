import type { Floats } from "@crowdfarm/geometry";
import { makeNearest, TriangleTree } from "../guide/nearest.ts";
import { makeHit } from "../guide/triangle.ts";

/** Triangles that stop things from both sides, over a level floor without end. */
export class Walls {
  /** What `isNear` found, and what `cast` hit. On the floor, the triangle is -1. */
  readonly nearest = makeNearest();
  readonly struck = makeHit();
  readonly #floor: number;
  readonly #tree: TriangleTree;

  constructor(points: Floats, corners: Uint32Array, floor = Number.NEGATIVE_INFINITY) {
    this.#floor = floor;
    this.#tree = new TriangleTree(points, corners);
  }

  /** From nine numbers a triangle. */
  static of(triangles: number[], floor?: number): Walls {
    const corners = new Uint32Array(triangles.length / 3).map((_, corner) => corner);
    return new Walls(Float64Array.from(triangles), corners, floor);
  }

  moveTo(points: Floats): void {
    this.#tree.moveTo(points);
  }

  /** Whether anything lies within `reach` of a point. */
  isNear(x: number, y: number, z: number, reach: number): boolean {
    const { nearest } = this;
    const height = Math.max(0, y - this.#floor);
    nearest.x = x;
    nearest.y = this.#floor;
    nearest.z = z;
    return this.#tree.nearest(x, y, z, nearest, Math.min(height, reach)).triangle >= 0 || height < reach;
  }

  /** The share of a step that can be taken from a point before it hits something: 1 for all of it. */
  cast(x: number, y: number, z: number, dx: number, dy: number, dz: number): number {
    const { struck } = this;
    let most = 1;
    if (y + Math.min(0, dy) < this.#floor) {
      most = y > this.#floor ? (this.#floor - y) / dy : 0;
      struck.normal[0] = struck.normal[2] = 0;
      struck.normal[1] = 1;
      struck.isBack = false;
    }
    return this.#tree.cast(x, y, z, dx, dy, dz, struck, most).share;
  }
}
