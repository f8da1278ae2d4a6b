// The reference for `Spheres`: one pair at a time, in double precision.
import type { Guide } from "../../guide/guide.ts";
import { makeNearest } from "../../guide/nearest.ts";
import { Neighbours } from "../../neighbours.ts";
import type { Solid } from "../solid.ts";
import { confine, ITERATIONS, RELAXATION, SKIN } from "../spheres.ts";

export class PlainSpheres {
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
    for (let at = 0; at < centres.length; at += 3) confine(centres, at, guide, frame, solid, thickness, this.#nearest);
  }
}
