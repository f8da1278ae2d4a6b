import { cross, dot, type Floats, subtract, vec3At } from "@crowdfarm/geometry";
import { improveNearest, makeNearest } from "../guide/nearest.ts";
import { Box, type Soup } from "./box.ts";

const LEAF = 4;
/** Metres. Triangles overlap by this much, so that nothing slips between two. */
const SEAM = 1e-5;
/** The `triangle` of a nearest place on the floor. */
const FLOOR = 2 ** 30;

/** Triangles that stop things from both sides, over a level floor without end. */
export class Walls {
  readonly floor: number;
  /** What `isNear` found. */
  readonly nearest = makeNearest();
  /** What `cast` hit: the place, its unit normal on the side that was hit, and whether that is its back. */
  readonly struck = makeNearest();
  readonly normal = new Float64Array(3);
  isBack = false;
  readonly #points: Float64Array;
  readonly #corners: Uint32Array;
  readonly #soup: Soup;
  /** By triangle: its unit normal, and its distance from the origin along that. */
  readonly #planes: Float64Array;
  readonly #root: Box;
  readonly #seam = makeNearest();
  /** The start and the span of the segment being cast, the share of it that is free so far, and its box. */
  readonly #ray = new Float64Array(13);

  constructor(points: Floats, corners: Uint32Array, floor = Number.NEGATIVE_INFINITY) {
    this.floor = floor;
    this.#points = Float64Array.from(points);
    this.#corners = corners;
    this.#soup = { points: this.#points, corners };
    this.#planes = new Float64Array((4 * corners.length) / 3);
    this.#root = new Box(
      this.#soup,
      new Uint32Array(corners.length / 3).map((_, triangle) => triangle),
    );
    this.moveTo(points);
  }

  /** From nine numbers a triangle. */
  static of(triangles: number[], floor?: number): Walls {
    return new Walls(
      triangles,
      new Uint32Array(triangles.length / 3).map((_, corner) => corner),
      floor,
    );
  }

  moveTo(points: Floats): void {
    const corners = this.#corners;
    this.#points.set(points);
    this.#root.fit(this.#soup);
    for (let at = 0, plane = 0; at < corners.length; at += 3, plane += 4) {
      const a = vec3At(points, 3 * corners[at]);
      const across = cross(
        subtract(vec3At(points, 3 * corners[at + 1]), a),
        subtract(vec3At(points, 3 * corners[at + 2]), a),
      );
      const length = Math.sqrt(dot(across, across));
      for (let axis = 0; axis < 3; axis++) this.#planes[plane + axis] = across[axis] / length;
      this.#planes[plane + 3] = dot(across, a) / length;
    }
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
    if (!box.first) box.split(this.#soup);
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
    if (!box.first) box.split(this.#soup);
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
    this.struck.triangle = triangle;
    this.struck.u = this.#seam.u;
    this.struck.v = this.#seam.v;
    this.isBack = before < after;
    for (let axis = 0; axis < 3; axis++) this.normal[axis] = (this.isBack ? -1 : 1) * this.#planes[4 * triangle + axis];
  }
}
