import { addScaled, cross, dot, subtract, vec3At } from "@crowdfarm/geometry";
import { improveNearest, makeNearest } from "../guide/nearest.ts";

const LEAF = 4;
/** Metres. Triangles overlap by this much, so that nothing slips between two. */
const SEAM = 1e-5;
/** The `triangle` of a nearest place on the floor. */
const FLOOR = 2 ** 30;

/** A box round some triangles. It is split when it is first entered, so a city costs only where the flood goes. */
class Box {
  readonly bounds = new Float64Array(6).fill(Number.POSITIVE_INFINITY, 0, 3).fill(Number.NEGATIVE_INFINITY, 3);
  readonly triangles: Uint32Array;
  first: Box | undefined;
  second: Box | undefined;

  constructor(points: Float64Array, triangles: Uint32Array) {
    this.triangles = triangles;
    for (const triangle of triangles) {
      for (let i = 0; i < 9; i++) {
        this.bounds[i % 3] = Math.min(this.bounds[i % 3], points[9 * triangle + i]);
        this.bounds[3 + (i % 3)] = Math.max(this.bounds[3 + (i % 3)], points[9 * triangle + i]);
      }
    }
  }

  split(points: Float64Array): void {
    const { bounds, triangles } = this;
    const sizes = [0, 1, 2].map((axis) => bounds[3 + axis] - bounds[axis]);
    const axis = sizes.indexOf(Math.max(...sizes));
    const middle = (at: number) => points[at] + points[at + 3] + points[at + 6];
    triangles.sort((a, b) => middle(9 * a + axis) - middle(9 * b + axis) || a - b);
    this.first = new Box(points, triangles.subarray(0, triangles.length >> 1));
    this.second = new Box(points, triangles.subarray(triangles.length >> 1));
  }

  squaredTo(x: number, y: number, z: number): number {
    const { bounds } = this;
    const dx = Math.max(bounds[0] - x, 0, x - bounds[3]);
    const dy = Math.max(bounds[1] - y, 0, y - bounds[4]);
    const dz = Math.max(bounds[2] - z, 0, z - bounds[5]);
    return dx * dx + dy * dy + dz * dz;
  }
}

/** Still triangles, which stop things from both sides, over a level floor without end. */
export class Walls {
  readonly floor: number;
  /** What `isNear` found. */
  readonly nearest = makeNearest();
  /** Of what `cast` hit: its unit normal, on the side that was hit, and whether that is its back. */
  readonly normal = new Float64Array(3);
  isBack = false;
  readonly #points: Float64Array;
  readonly #corners: Uint32Array;
  /** By triangle: its unit normal, and its distance from the origin along that. */
  readonly #planes: Float64Array;
  readonly #root: Box;
  readonly #seam = makeNearest();
  /** The start and the span of the segment being cast, the share of it that is free so far, and its box. */
  readonly #ray = new Float64Array(13);

  /** Nine numbers a triangle. */
  constructor(triangles: number[], floor: number) {
    this.floor = floor;
    this.#points = Float64Array.from(triangles);
    this.#corners = new Uint32Array(triangles.length / 3).map((_, corner) => corner);
    this.#planes = new Float64Array((4 * triangles.length) / 9);
    for (let at = 0; at < triangles.length; at += 9) {
      const [a, b, c] = [0, 3, 6].map((corner) => vec3At(triangles, at + corner));
      const across = cross(subtract(b, a), subtract(c, a));
      const normal = addScaled([0, 0, 0], across, 1 / Math.hypot(...across));
      this.#planes.set([...normal, dot(normal, a)], (4 * at) / 9);
    }
    this.#root = new Box(this.#points, this.#corners.slice(0, triangles.length / 9));
  }

  /** Whether anything lies within `reach` of a point. */
  isNear(x: number, y: number, z: number, reach: number): boolean {
    const { nearest } = this;
    const height = Math.max(0, y - this.floor);
    nearest.triangle = height < reach ? FLOOR : -1;
    nearest.squared = Math.min(height, reach) ** 2;
    nearest.x = x;
    nearest.y = this.floor;
    nearest.z = z;
    this.#search(this.#root, x, y, z);
    return nearest.triangle >= 0;
  }

  /** The share of a step that can be taken from a point before it hits something: 1 for all of it. */
  cast(x: number, y: number, z: number, dx: number, dy: number, dz: number): number {
    const ray = this.#ray;
    ray[0] = x;
    ray[1] = y;
    ray[2] = z;
    ray[3] = dx;
    ray[4] = dy;
    ray[5] = dz;
    ray[6] = 1;
    for (let axis = 0; axis < 3; axis++) {
      ray[7 + axis] = ray[axis] + Math.min(0, ray[3 + axis]);
      ray[10 + axis] = ray[axis] + Math.max(0, ray[3 + axis]);
    }
    if (ray[8] < this.floor) {
      ray[6] = y > this.floor ? (this.floor - y) / dy : 0;
      this.normal[0] = this.normal[2] = 0;
      this.normal[1] = 1;
      this.isBack = false;
    }
    this.#cast(this.#root);
    return ray[6];
  }

  #search(box: Box, x: number, y: number, z: number): void {
    if (box.squaredTo(x, y, z) >= this.nearest.squared) return;
    const { triangles } = box;
    if (triangles.length <= LEAF) {
      for (let i = 0; i < triangles.length; i++) {
        if (this.#heightOver(triangles[i], x, y, z) ** 2 < this.nearest.squared)
          improveNearest(this.#points, this.#corners, triangles[i], x, y, z, this.nearest);
      }
      return;
    }
    if (!box.first) box.split(this.#points);
    this.#search(box.first as Box, x, y, z);
    this.#search(box.second as Box, x, y, z);
  }

  #cast(box: Box): void {
    const ray = this.#ray;
    const { bounds, triangles } = box;
    if (ray[8] > bounds[4] || ray[7] > bounds[3] || ray[9] > bounds[5]) return;
    if (ray[10] < bounds[0] || ray[12] < bounds[2] || ray[11] < bounds[1]) return;
    if (triangles.length <= LEAF) {
      for (let i = 0; i < triangles.length; i++) this.#hit(triangles[i]);
      return;
    }
    if (!box.first) box.split(this.#points);
    this.#cast(box.first as Box);
    this.#cast(box.second as Box);
  }

  /** Signed. It is NaN for a triangle with no area. */
  #heightOver(triangle: number, x: number, y: number, z: number): number {
    const planes = this.#planes;
    return (
      planes[4 * triangle] * x + planes[4 * triangle + 1] * y + planes[4 * triangle + 2] * z - planes[4 * triangle + 3]
    );
  }

  #hit(triangle: number): void {
    const ray = this.#ray;
    const before = this.#heightOver(triangle, ray[0], ray[1], ray[2]);
    const after = this.#heightOver(triangle, ray[0] + ray[3], ray[1] + ray[4], ray[2] + ray[5]);
    const share = before / (before - after);
    if (!(share >= 0 && share < ray[6])) return;
    const [x, y, z] = [ray[0] + share * ray[3], ray[1] + share * ray[4], ray[2] + share * ray[5]];
    this.#seam.squared = Number.POSITIVE_INFINITY;
    improveNearest(this.#points, this.#corners, triangle, x, y, z, this.#seam);
    if (this.#seam.squared > SEAM * SEAM) return;
    ray[6] = share;
    this.isBack = before < after;
    for (let axis = 0; axis < 3; axis++) this.normal[axis] = (this.isBack ? -1 : 1) * this.#planes[4 * triangle + axis];
  }
}
