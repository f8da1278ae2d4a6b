import { cross, dot, type Floats, subtract, vec3At } from "@crowdfarm/geometry";
import { type Hit, improveHit, improveNearest, type Nearest } from "./triangle.ts";

export { improveNearest, makeNearest, type Nearest } from "./triangle.ts";

const LEAF = 4;
/** Metres by which a triangle is taken to be nearer than its plane, for rounding. */
const MARGIN = 1e-6;

/**
 * Boxes within boxes around the triangles of a mesh, which may then deform. A box is split when it is first entered,
 * so a city costs only where it is asked about.
 */
export class TriangleTree {
  readonly #triangles: Uint32Array;
  /** Node 1 has them all, and node n gives its first half to 2n and its second to 2n + 1. */
  readonly #order: Uint32Array;
  readonly #bounds: Float64Array;
  readonly #isSplit: Uint8Array;
  /** By triangle, as the mesh began. So the boxes do not depend on when they are split. */
  readonly #middles: Float32Array;
  /** The start and the span of the segment being cast, and then its box. */
  readonly #ray = new Float64Array(12);
  /** In the order of the leaves, until the mesh moves: a unit normal and a distance along it. They rule out large triangles. */
  #planes: Float64Array | undefined;
  #points: Floats;

  constructor(points: Floats, triangles: Uint32Array) {
    const count = triangles.length / 3;
    this.#triangles = triangles;
    this.#points = points;
    this.#order = new Uint32Array(count).map((_, triangle) => triangle);
    this.#isSplit = new Uint8Array(2 ** (1 + Math.ceil(Math.log2(Math.max(1, count / LEAF)))));
    this.#bounds = new Float64Array(6 * this.#isSplit.length);
    const middles = new Float32Array(3 * count);
    triangles.forEach((point, corner) => {
      for (let axis = 0; axis < 3; axis++) middles[corner - (corner % 3) + axis] += points[3 * point + axis];
    });
    this.#middles = middles;
    this.#planes = new Float64Array(4 * count);
    this.#fit(1, 0, count);
  }

  moveTo(points: Floats): void {
    this.#points = points;
    this.#planes = undefined;
    this.#fit(1, 0, this.#order.length);
  }

  /** Within `reach`. Where there is none, its triangle is -1. */
  nearest(x: number, y: number, z: number, out: Nearest, reach = Number.POSITIVE_INFINITY): Nearest {
    out.triangle = -1;
    out.squared = reach * reach;
    if (this.#squaredTo(1, x, y, z) < out.squared) this.#search(1, 0, this.#order.length, x, y, z, out);
    return out;
  }

  /** The first hit within a share `most` of a step from a point. Where there is none, its triangle is -1 and its share `most`. */
  cast(x: number, y: number, z: number, dx: number, dy: number, dz: number, out: Hit, most = 1): Hit {
    const ray = this.#ray;
    ray[0] = x;
    ray[1] = y;
    ray[2] = z;
    ray[3] = dx;
    ray[4] = dy;
    ray[5] = dz;
    for (let axis = 0; axis < 3; axis++) {
      ray[6 + axis] = ray[axis] + Math.min(0, ray[3 + axis]);
      ray[9 + axis] = ray[axis] + Math.max(0, ray[3 + axis]);
    }
    out.triangle = -1;
    out.share = most;
    this.#cast(1, 0, this.#order.length, out);
    return out;
  }

  #split(node: number, from: number, to: number): void {
    const middles = this.#middles;
    const own = this.#order.subarray(from, to);
    const spreads = [0, 1, 2].map((axis) => {
      let [low, high] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
      for (const triangle of own) {
        low = Math.min(low, middles[3 * triangle + axis]);
        high = Math.max(high, middles[3 * triangle + axis]);
      }
      return high - low;
    });
    const axis = spreads.indexOf(Math.max(...spreads));
    own.sort((a, b) => middles[3 * a + axis] - middles[3 * b + axis] || a - b);
    this.#isSplit[node] = 1;
    this.#fit(node, from, to);
  }

  #fit(node: number, from: number, to: number): void {
    const bounds = this.#bounds;
    const isLeaf = !this.#isSplit[node];
    if (!isLeaf) {
      this.#fit(2 * node, from, (from + to) >> 1);
      this.#fit(2 * node + 1, (from + to) >> 1, to);
    }
    for (let i = from; this.#planes && to - from <= LEAF && i < to; i++) this.#planes.set(this.#planeOf(i), 4 * i);
    for (let axis = 0; axis < 3; axis++) {
      let low = isLeaf ? Number.POSITIVE_INFINITY : Math.min(bounds[12 * node + axis], bounds[12 * node + 6 + axis]);
      let high = isLeaf ? -low : Math.max(bounds[12 * node + 3 + axis], bounds[12 * node + 9 + axis]);
      for (let corner = 3 * from; isLeaf && corner < 3 * to; corner++) {
        const value = this.#points[3 * this.#triangles[3 * this.#order[Math.floor(corner / 3)] + (corner % 3)] + axis];
        low = Math.min(low, value);
        high = Math.max(high, value);
      }
      bounds[6 * node + axis] = low;
      bounds[6 * node + 3 + axis] = high;
    }
  }

  #planeOf(i: number): number[] {
    const [a, b, c] = [0, 1, 2].map((corner) => vec3At(this.#points, 3 * this.#triangles[3 * this.#order[i] + corner]));
    const across = cross(subtract(b, a), subtract(c, a));
    return [...across, dot(across, a)].map((value) => value / Math.hypot(...across));
  }

  /** Signed. It is NaN where there is no plane, which rules nothing out. */
  #heightOver(i: number, x: number, y: number, z: number): number {
    const planes = this.#planes;
    return planes ? planes[4 * i] * x + planes[4 * i + 1] * y + planes[4 * i + 2] * z - planes[4 * i + 3] : Number.NaN;
  }

  #squaredTo(node: number, x: number, y: number, z: number): number {
    const bounds = this.#bounds;
    const dx = Math.max(bounds[6 * node] - x, 0, x - bounds[6 * node + 3]);
    const dy = Math.max(bounds[6 * node + 1] - y, 0, y - bounds[6 * node + 4]);
    const dz = Math.max(bounds[6 * node + 2] - z, 0, z - bounds[6 * node + 5]);
    return dx * dx + dy * dy + dz * dz;
  }

  #search(node: number, from: number, to: number, x: number, y: number, z: number, best: Nearest): void {
    if (to - from <= LEAF) {
      for (let i = from; i < to; i++) {
        const height = Math.abs(this.#heightOver(i, x, y, z)) - MARGIN;
        if (height > 0 && height * height > best.squared) continue;
        improveNearest(this.#points, this.#triangles, this.#order[i], x, y, z, best);
      }
      return;
    }
    if (!this.#isSplit[node]) this.#split(node, from, to);
    const middle = (from + to) >> 1;
    const toFirst = this.#squaredTo(2 * node, x, y, z);
    const toSecond = this.#squaredTo(2 * node + 1, x, y, z);
    if (toFirst <= toSecond && toFirst < best.squared) this.#search(2 * node, from, middle, x, y, z, best);
    if (toSecond < best.squared) this.#search(2 * node + 1, middle, to, x, y, z, best);
    if (toFirst > toSecond && toFirst < best.squared) this.#search(2 * node, from, middle, x, y, z, best);
  }

  #cast(node: number, from: number, to: number, best: Hit): void {
    const ray = this.#ray;
    const bounds = this.#bounds;
    const at = 6 * node;
    if (ray[7] > bounds[at + 4] || ray[6] > bounds[at + 3] || ray[8] > bounds[at + 5]) return;
    if (ray[9] < bounds[at] || ray[11] < bounds[at + 2] || ray[10] < bounds[at + 1]) return;
    if (to - from <= LEAF) {
      for (let i = from; i < to; i++) improveHit(this.#points, this.#triangles, this.#order[i], ray, best);
      return;
    }
    if (!this.#isSplit[node]) this.#split(node, from, to);
    this.#cast(2 * node, from, (from + to) >> 1, best);
    this.#cast(2 * node + 1, (from + to) >> 1, to, best);
  }
}
