import type { Floats } from "@crowdfarm/geometry";

/** A place on a triangle abc: a + u (b - a) + v (c - a). */
export interface Nearest {
  triangle: number;
  u: number;
  v: number;
  x: number;
  y: number;
  z: number;
  /** The square of the distance to it. */
  squared: number;
}

export function makeNearest(): Nearest {
  return { triangle: -1, u: 0, v: 0, x: 0, y: 0, z: 0, squared: Number.POSITIVE_INFINITY };
}

/**
 * Writes a triangle's nearest place to `best`, if that is nearer than the one in it. The triangle may have no area.
 * By Voronoi regions, as in Ericson, Real-Time Collision Detection, 5.1.5.
 */
export function improveNearest(
  points: Floats,
  triangles: Uint32Array,
  triangle: number,
  x: number,
  y: number,
  z: number,
  best: Nearest,
): void {
  const a = 3 * triangles[3 * triangle];
  const b = 3 * triangles[3 * triangle + 1];
  const c = 3 * triangles[3 * triangle + 2];
  const abx = points[b] - points[a];
  const aby = points[b + 1] - points[a + 1];
  const abz = points[b + 2] - points[a + 2];
  const acx = points[c] - points[a];
  const acy = points[c + 1] - points[a + 1];
  const acz = points[c + 2] - points[a + 2];
  const px = x - points[a];
  const py = y - points[a + 1];
  const pz = z - points[a + 2];
  const abab = abx * abx + aby * aby + abz * abz;
  const abac = abx * acx + aby * acy + abz * acz;
  const acac = acx * acx + acy * acy + acz * acz;
  // Along ab and ac, from a, from b and from c.
  const d1 = abx * px + aby * py + abz * pz;
  const d2 = acx * px + acy * py + acz * pz;
  const d3 = d1 - abab;
  const d4 = d2 - abac;
  const d5 = d1 - abac;
  const d6 = d2 - acac;
  const forA = d3 * d6 - d5 * d4;
  const forB = d5 * d2 - d1 * d6;
  const forC = d1 * d4 - d3 * d2;
  let u = 0;
  let v = 0;
  if (d1 <= 0 && d2 <= 0) u = 0;
  else if (d3 >= 0 && d4 <= d3 && abab > 0) u = 1;
  else if (d6 >= 0 && d5 <= d6 && acac > 0) v = 1;
  else if (forC <= 0 && d1 >= 0 && d3 < 0) u = d1 / abab;
  else if (forB <= 0 && d2 >= 0 && d6 < 0) v = d2 / acac;
  else if (forA <= 0 && d4 >= d3 && d5 > d6) {
    v = (d4 - d3) / (d4 - d3 + d5 - d6);
    u = 1 - v;
  } else if (forA > 0 && forB > 0 && forC > 0) {
    u = forB / (forA + forB + forC);
    v = forC / (forA + forB + forC);
  }
  const dx = u * abx + v * acx - px;
  const dy = u * aby + v * acy - py;
  const dz = u * abz + v * acz - pz;
  const squared = dx * dx + dy * dy + dz * dz;
  if (!(squared < best.squared)) return;
  best.triangle = triangle;
  best.u = u;
  best.v = v;
  best.x = x + dx;
  best.y = y + dy;
  best.z = z + dz;
  best.squared = squared;
}

const LEAF = 4;

/** Boxes within boxes around the triangles of a mesh, which may then deform. */
export class TriangleTree {
  readonly #triangles: Uint32Array;
  /** Node 1 has them all, and node n gives its first half to 2n and its second to 2n + 1. */
  readonly #order: Uint32Array;
  readonly #bounds: Float32Array;
  #points: Floats;

  constructor(points: Floats, triangles: Uint32Array) {
    const count = triangles.length / 3;
    this.#triangles = triangles;
    this.#points = points;
    this.#order = new Uint32Array(count).map((_, triangle) => triangle);
    this.#bounds = new Float32Array(6 * 2 ** (1 + Math.ceil(Math.log2(Math.max(1, count / LEAF)))));
    const middles = new Float32Array(3 * count);
    triangles.forEach((point, corner) => {
      for (let axis = 0; axis < 3; axis++) middles[corner - (corner % 3) + axis] += points[3 * point + axis];
    });
    this.#split(middles, 0, count);
    this.moveTo(points);
  }

  moveTo(points: Floats): void {
    this.#points = points;
    this.#fit(1, 0, this.#order.length);
  }

  /** Within `reach`. Where there is none, its triangle is -1. */
  nearest(x: number, y: number, z: number, out: Nearest, reach = Number.POSITIVE_INFINITY): Nearest {
    out.triangle = -1;
    out.squared = reach * reach;
    this.#search(1, 0, this.#order.length, x, y, z, out);
    return out;
  }

  #split(middles: Float32Array, from: number, to: number): void {
    if (to - from <= LEAF) return;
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
    this.#split(middles, from, (from + to) >> 1);
    this.#split(middles, (from + to) >> 1, to);
  }

  #fit(node: number, from: number, to: number): void {
    const bounds = this.#bounds;
    const isLeaf = to - from <= LEAF;
    if (!isLeaf) {
      this.#fit(2 * node, from, (from + to) >> 1);
      this.#fit(2 * node + 1, (from + to) >> 1, to);
    }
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

  #squaredTo(node: number, x: number, y: number, z: number): number {
    const bounds = this.#bounds;
    const dx = Math.max(bounds[6 * node] - x, 0, x - bounds[6 * node + 3]);
    const dy = Math.max(bounds[6 * node + 1] - y, 0, y - bounds[6 * node + 4]);
    const dz = Math.max(bounds[6 * node + 2] - z, 0, z - bounds[6 * node + 5]);
    return dx * dx + dy * dy + dz * dz;
  }

  #search(node: number, from: number, to: number, x: number, y: number, z: number, best: Nearest): void {
    if (to - from <= LEAF) {
      for (let i = from; i < to; i++) improveNearest(this.#points, this.#triangles, this.#order[i], x, y, z, best);
      return;
    }
    const middle = (from + to) >> 1;
    const toFirst = this.#squaredTo(2 * node, x, y, z);
    const toSecond = this.#squaredTo(2 * node + 1, x, y, z);
    if (toFirst <= toSecond && toFirst < best.squared) this.#search(2 * node, from, middle, x, y, z, best);
    if (toSecond < best.squared) this.#search(2 * node + 1, middle, to, x, y, z, best);
    if (toFirst > toSecond && toFirst < best.squared) this.#search(2 * node, from, middle, x, y, z, best);
  }
}
