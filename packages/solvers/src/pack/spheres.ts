// Position-based dynamics (Müller et al. 2007) with two constraints: spheres keep apart, and centres keep to the solid.
import { Kernel } from "@crowdfarm/kernels";
import { code, type Exports } from "@crowdfarm/kernels/pack";
import type { Guide } from "../guide/guide.ts";
import { makeNearest, type Nearest } from "../guide/nearest.ts";
import { MOST_NODES } from "./lattice.ts";
import type { Solid } from "./solid.ts";

/** Pairs are found once for a step's iterations, so they include those that are this much too far apart to touch. */
export const SKIN = 1.15;
export const ITERATIONS = 6;
/** Over-relaxation carries pressure through a pack in fewer iterations. */
export const RELAXATION = 1.4;
/** At first. A pack has about 4. */
const PAIRS_A_SPHERE = 8;

export class Spheres {
  /** Between steps, it has the lattice of the solid that they last settled in. */
  readonly kernel: Kernel<Exports> = new Kernel(code);
  readonly centres: Float64Array;
  readonly #radii: Float32Array;
  readonly #largest: number;
  readonly #depths = this.kernel.make(Float32Array, MOST_NODES);
  readonly #buckets: number;
  readonly #byBucket: number;
  readonly #byAxis: number;
  readonly #order: number;
  /** In the order of the cells: a centre from the lattice's origin, and a radius. */
  readonly #balls: Float32Array;
  readonly #lost: Int32Array;
  #pairs: { address: number; room: number };
  readonly #nearest = makeNearest();

  constructor(centres: Float64Array, radii: Float32Array) {
    const { kernel } = this;
    const count = radii.length;
    this.centres = kernel.make(Float64Array, 3 * (count + 3)).subarray(0, 3 * count);
    this.centres.set(centres);
    this.#radii = kernel.copy(radii);
    this.#largest = radii.reduce((a, b) => Math.max(a, b), 0);
    this.#buckets = 2 ** Math.ceil(Math.log2(2 * count + 64));
    this.#byBucket = kernel.reserve(4 * (this.#buckets + 1));
    this.#byAxis = kernel.reserve(12 * count);
    this.#order = kernel.reserve(4 * count);
    this.#balls = kernel.make(Float32Array, 4 * (count + 2));
    this.#lost = kernel.make(Int32Array, count);
    this.#pairs = this.#roomFor(PAIRS_A_SPHERE * (count + 1));
  }

  /** Returns the mean overlap of those that touched, as a share of their two radii. */
  settle(guide: Guide, frame: number, solid: Solid, thickness: number): number {
    const { run } = this.kernel;
    const count = this.#radii.length;
    const { origin, cell, size } = solid.lattice;
    this.#depths.set(solid.depths);
    run.useLattice(origin[0], origin[1], origin[2], cell, size[0], size[1], size[2], this.#depths.byteOffset);
    const pairs = this.#findPairs(size[0] * cell, size[1] * cell);
    let overlap = 0;
    for (let iteration = 1; iteration <= ITERATIONS; iteration++) {
      overlap = run.separate(this.#pairs.address, pairs, RELAXATION);
      if (iteration % 2 === 0) this.#confine(guide, frame, solid, thickness);
    }
    run.unsortSpheres(count, this.centres.byteOffset, this.#order);
    return overlap;
  }

  #roomFor(pairs: number) {
    return { address: this.kernel.reserve(8 * pairs), room: pairs };
  }

  /** In a space so many metres wide and high. Where that has more cells than there are buckets, they wrap round. */
  #findPairs(width: number, height: number): number {
    const { run } = this.kernel;
    const count = this.#radii.length;
    const cell = 2 * SKIN * this.#largest;
    const cellsIn = (metres: number, most: number) => Math.max(3, Math.floor(Math.min(metres / cell, most)));
    const columns = cellsIn(width, Math.sqrt(this.#buckets / 4));
    run.sortSpheres(
      count,
      this.centres.byteOffset,
      this.#radii.byteOffset,
      cell,
      columns,
      cellsIn(height, this.#buckets / 4 / columns),
      this.#buckets,
      this.#byBucket,
      this.#byAxis,
      this.#balls.byteOffset,
      this.#order,
    );
    for (;;) {
      const pairs = run.findPairs(count, SKIN, this.#largest, this.#pairs.address, this.#pairs.room);
      if (pairs >= 0) return pairs;
      this.#pairs = this.#roomFor(2 * this.#pairs.room);
    }
  }

  /** The kernel takes those that the lattice can speak for. */
  #confine(guide: Guide, frame: number, solid: Solid, thickness: number): void {
    const balls = this.#balls;
    const count = this.#radii.length;
    const { origin } = solid.lattice;
    const left = solid.isSlab ? count : this.kernel.run.confine(count, thickness, this.#lost.byteOffset);
    const centre = new Float64Array(3);
    for (let i = 0; i < left; i++) {
      const at = 4 * (solid.isSlab ? i : this.#lost[i]);
      for (let axis = 0; axis < 3; axis++) centre[axis] = origin[axis] + balls[at + axis];
      confine(centre, 0, guide, frame, solid, thickness, this.#nearest);
      for (let axis = 0; axis < 3; axis++) balls[at + axis] = centre[axis] - origin[axis];
    }
  }
}

/** Moves a centre to between the solid's surface and a depth. */
export function confine(
  centres: Float64Array,
  at: number,
  guide: Guide,
  frame: number,
  solid: Solid,
  thickness: number,
  nearest: Nearest,
): void {
  const { outward } = solid;
  const depth = solid.depthAt(centres, at);
  if (depth >= 0 && depth <= thickness) return;
  const length = Math.sqrt(outward[0] ** 2 + outward[1] ** 2 + outward[2] ** 2);
  if (Number.isNaN(depth) || length === 0) {
    // It was left behind, or its part has grown too thin for the lattice.
    const { x, y, z } = guide.nearest(frame, centres[at], centres[at + 1], centres[at + 2], nearest);
    centres.set([x, y, z], at);
    return;
  }
  const metres = depth < 0 ? depth : depth - thickness;
  for (let axis = 0; axis < 3; axis++) centres[at + axis] += (metres * outward[axis]) / length;
}
