import type { Floats } from "@crowdfarm/geometry";
import type { Guide } from "../guide/guide.ts";
import { improveNearest, makeNearest } from "../guide/nearest.ts";
import { insideOf } from "./inside.ts";
import { Lattice } from "./lattice.ts";

export interface SolidShape {
  /** Metres, if the lattice is not too large for it. */
  cell: number;
  /** How far inside the depth is wanted. */
  reach: number;
  /** For a guide that encloses nothing: the thickness of the slab that is laid around it. */
  slab?: number;
}

/** The depth is known this many cells beyond where it is wanted. */
const SPARE_CELLS = 2.5;

/** A guide on one frame, as the depth below its outer surface. Faces that are buried in other parts do not count. */
export class Solid {
  readonly lattice: Lattice;
  readonly points: Float32Array;
  /** The nodes whose depth is known. */
  readonly nodes: number[] = [];
  /** By node: the nearest triangle or -1, and the metres below the surface or NaN. */
  readonly triangles: Int32Array;
  readonly depths: Float32Array;
  /** The way out, of any length, where `depthAt` was last asked. */
  readonly outward = new Float64Array(3);
  /** An agent's up there. */
  readonly up: Float64Array = this.outward;
  /** Whether `depthAt` asks the mesh, and not the lattice. */
  readonly isSlab: boolean;
  readonly #corners: Uint32Array;
  readonly #within = new Float64Array(3);

  constructor(guide: Guide, frame: number, { cell, reach, slab }: SolidShape) {
    this.points = guide.pointsAt(frame);
    this.isSlab = slab !== undefined;
    this.#corners = guide.triangles;
    const skin = (slab ?? 0) / 2;
    this.lattice = new Lattice(this.points, cell, skin);
    const { count, size, strides } = this.lattice;
    const { nodes, points, lattice } = this;
    const triangles = new Int32Array(count).fill(-1);
    const depths = new Float32Array(count).fill(Number.NaN);
    const { nodes: inside, crossings } = insideOf(lattice, points, guide.triangles);
    if (slab !== undefined) inside.fill(0);

    // Each node hands its triangle on to the next, outwards from the surface, while that brings any of them nearer.
    // The queue has a node, and then its number along each axis.
    const queue: number[] = [];
    const nearest = makeNearest();
    const spare = SPARE_CELLS * lattice.cell;
    const [left, bottom, back] = lattice.origin;
    const offer = (node: number, triangle: number, column: number, row: number, file: number) => {
      const limit = triangles[node] < 0 ? spare + (inside[node] ? reach : skin) : depths[node] - 1e-3 * lattice.cell;
      if (limit <= 0) return;
      nearest.triangle = -1;
      nearest.squared = limit * limit;
      const x = left + lattice.cell * column;
      improveNearest(
        points,
        guide.triangles,
        triangle,
        x,
        bottom + lattice.cell * row,
        back + lattice.cell * file,
        nearest,
      );
      if (nearest.triangle < 0) return;
      if (triangles[node] < 0) nodes.push(node);
      triangles[node] = triangle;
      depths[node] = Math.sqrt(nearest.squared);
      queue.push(node, column, row, file);
    };
    for (let at = 0; at < crossings.length; at += 3) {
      if (slab === undefined && inside[crossings[at]] === inside[crossings[at + 1]]) continue;
      for (const node of [crossings[at], crossings[at + 1]]) {
        if (triangles[node] === crossings[at + 2]) continue;
        offer(node, crossings[at + 2], lattice.indexOf(node, 0), lattice.indexOf(node, 1), lattice.indexOf(node, 2));
      }
    }
    const [, above, behind] = strides;
    for (let at = 0; at < queue.length; at += 4) {
      const node = queue[at];
      const column = queue[at + 1];
      const row = queue[at + 2];
      const file = queue[at + 3];
      const own = triangles[node];
      if (column > 0 && triangles[node - 1] !== own) offer(node - 1, own, column - 1, row, file);
      if (column < size[0] - 1 && triangles[node + 1] !== own) offer(node + 1, own, column + 1, row, file);
      if (row > 0 && triangles[node - above] !== own) offer(node - above, own, column, row - 1, file);
      if (row < size[1] - 1 && triangles[node + above] !== own) offer(node + above, own, column, row + 1, file);
      if (file > 0 && triangles[node - behind] !== own) offer(node - behind, own, column, row, file - 1);
      if (file < size[2] - 1 && triangles[node + behind] !== own) offer(node + behind, own, column, row, file + 1);
    }
    for (const node of nodes) depths[node] = inside[node] ? depths[node] : skin - depths[node];
    this.triangles = triangles;
    this.depths = depths;
  }

  /** NaN where it is not known, and in a cell with no corner inside, where a part may be too thin for the lattice. */
  depthAt(points: Floats, at: number): number {
    const { depths, lattice, outward } = this;
    const node = lattice.locate(points, at, this.#within);
    if (node < 0) return Number.NaN;
    const x = this.#within[0];
    const y = this.#within[1];
    const z = this.#within[2];
    const above = node + lattice.strides[1];
    const behind = node + lattice.strides[2];
    const beyond = above + lattice.strides[2];
    // Along X on the cell's four edges, then along Y, then along Z.
    const rise = depths[node + 1] - depths[node];
    const riseAbove = depths[above + 1] - depths[above];
    const riseBehind = depths[behind + 1] - depths[behind];
    const riseBeyond = depths[beyond + 1] - depths[beyond];
    const near = depths[node] + x * rise;
    const far = depths[behind] + x * riseBehind;
    const climbNear = depths[above] + x * riseAbove - near;
    const climbFar = depths[beyond] + x * riseBeyond - far;
    const front = near + y * climbNear;
    const back = far + y * climbFar;
    outward[0] = -((1 - z) * (rise + y * (riseAbove - rise)) + z * (riseBehind + y * (riseBeyond - riseBehind)));
    outward[1] = -(climbNear + z * (climbFar - climbNear));
    outward[2] = front - back;
    const depth = front + z * (back - front);
    if (depth >= 0) return depth;
    for (let corner = 0; corner < 8; corner++) if (depths[lattice.corner(node, corner)] > 0) return depth;
    return Number.NaN;
  }

  /** The nearest of those that the corners of its cell know, or -1. */
  triangleNear(points: Floats, at: number): number {
    const nearest = makeNearest();
    const node = this.lattice.locate(points, at, this.#within);
    for (let corner = 0; node >= 0 && corner < 8; corner++) {
      const triangle = this.triangles[this.lattice.corner(node, corner)];
      if (triangle >= 0 && triangle !== nearest.triangle)
        improveNearest(this.points, this.#corners, triangle, points[at], points[at + 1], points[at + 2], nearest);
    }
    return nearest.triangle;
  }

  /** Whether the cell with this lowest node has a part between the surface and a depth. */
  reaches(node: number, deepest: number): boolean {
    let [low, high] = [this.depths[node], this.depths[node]];
    for (let corner = 1; corner < 8; corner++) {
      low = Math.min(low, this.depths[this.lattice.corner(node, corner)]);
      high = Math.max(high, this.depths[this.lattice.corner(node, corner)]);
    }
    return high > 0 && low < deepest;
  }
}

/** Around a sheet. It may be thinner than a cell, so it asks the mesh itself. */
class Slab extends Solid {
  override readonly up = new Float64Array(3);
  readonly #guide: Guide;
  readonly #frame: number;
  readonly #half: number;
  readonly #nearest = makeNearest();

  constructor(guide: Guide, frame: number, shape: SolidShape, thickness: number) {
    super(guide, frame, shape);
    this.#guide = guide;
    this.#frame = frame;
    this.#half = thickness / 2;
  }

  override depthAt(points: Floats, at: number): number {
    const found = this.#guide.nearest(this.#frame, points[at], points[at + 1], points[at + 2], this.#nearest);
    this.outward.set([points[at] - found.x, points[at + 1] - found.y, points[at + 2] - found.z]);
    this.up.set(this.#guide.normalOf(found.triangle, this.#frame));
    return this.#half - Math.sqrt(found.squared);
  }

  override reaches(node: number): boolean {
    return this.depths[node] > -Math.sqrt(3) * this.lattice.cell;
  }
}

export function solidOf(guide: Guide, frame: number, shape: SolidShape): Solid {
  return shape.slab === undefined ? new Solid(guide, frame, shape) : new Slab(guide, frame, shape, shape.slab);
}
