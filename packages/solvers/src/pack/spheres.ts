// Position-based dynamics (Müller et al. 2007) with two constraints: spheres keep apart, and centres keep to the solid.
import type { Guide } from "../guide/guide.ts";
import { makeNearest } from "../guide/nearest.ts";
import { Neighbours } from "../neighbours.ts";
import type { Solid } from "./solid.ts";

/** Pairs are found once for a step's iterations, so they include those that are this much too far apart to touch. */
const SKIN = 1.15;
const ITERATIONS = 6;
/** Over-relaxation carries pressure through a pack in fewer iterations. */
const RELAXATION = 1.4;

export class Spheres {
  readonly centres: Float64Array;
  readonly #radii: Float32Array;
  readonly #reach: number;
  readonly #neighbours: Neighbours;
  #pairs = new Uint32Array(1024);
  #pairCount = 0;
  readonly #nearest = makeNearest();

  constructor(centres: Float64Array, radii: Float32Array) {
    this.centres = centres;
    this.#radii = radii;
    this.#reach = 2 * SKIN * radii.reduce((a, b) => Math.max(a, b), 0);
    this.#neighbours = new Neighbours(centres, this.#reach);
  }

  /** Returns the mean overlap of those that touched, as a share of their two radii. */
  settle(guide: Guide, frame: number, solid: Solid, thickness: number): number {
    this.#findPairs();
    let overlap = 0;
    for (let iteration = 1; iteration <= ITERATIONS; iteration++) {
      overlap = this.#separate();
      if (iteration % 2 === 0) this.#confine(guide, frame, solid, thickness);
    }
    return overlap;
  }

  #findPairs(): void {
    const neighbours = this.#neighbours;
    const { found } = neighbours;
    neighbours.update();
    let at = 0;
    for (let sphere = 0; sphere < this.#radii.length; sphere++) {
      const count = neighbours.near(sphere, SKIN * this.#radii[sphere] + this.#reach / 2);
      if (at + 2 * count > this.#pairs.length) {
        const more = new Uint32Array(2 * (at + 2 * count));
        more.set(this.#pairs);
        this.#pairs = more;
      }
      for (let i = 0; i < count; i++) {
        if (found[i] < sphere) continue;
        this.#pairs[at++] = sphere;
        this.#pairs[at++] = found[i];
      }
    }
    this.#pairCount = at / 2;
  }

  #separate(): number {
    const { centres } = this;
    const pairs = this.#pairs;
    const radii = this.#radii;
    let sum = 0;
    let touching = 0;
    for (let at = 0; at < 2 * this.#pairCount; at += 2) {
      const a = 3 * pairs[at];
      const b = 3 * pairs[at + 1];
      const apart = radii[pairs[at]] + radii[pairs[at + 1]];
      // Two in one place need some direction to part in.
      const x = centres[b] - centres[a] || 1e-9;
      const y = centres[b + 1] - centres[a + 1];
      const z = centres[b + 2] - centres[a + 2];
      const squared = x * x + y * y + z * z;
      if (squared >= apart * apart) continue;
      const distance = Math.sqrt(squared);
      const push = (RELAXATION * (apart - distance)) / (2 * distance);
      centres[a] -= push * x;
      centres[a + 1] -= push * y;
      centres[a + 2] -= push * z;
      centres[b] += push * x;
      centres[b + 1] += push * y;
      centres[b + 2] += push * z;
      sum += 1 - distance / apart;
      touching++;
    }
    return sum / (touching || 1);
  }

  #confine(guide: Guide, frame: number, solid: Solid, thickness: number): void {
    const { centres } = this;
    const { outward } = solid;
    for (let at = 0; at < centres.length; at += 3) {
      const depth = solid.depthAt(centres, at);
      if (depth >= 0 && depth <= thickness) continue;
      const length = Math.sqrt(outward[0] ** 2 + outward[1] ** 2 + outward[2] ** 2);
      if (Number.isNaN(depth) || length === 0) {
        // It was left behind, or its part has grown too thin for the lattice.
        const { x, y, z } = guide.nearest(frame, centres[at], centres[at + 1], centres[at + 2], this.#nearest);
        centres.set([x, y, z], at);
        continue;
      }
      const metres = depth < 0 ? depth : depth - thickness;
      for (let axis = 0; axis < 3; axis++) centres[at + axis] += (metres * outward[axis]) / length;
    }
  }
}
