import { Kernel } from "@crowdfarm/kernels";
import { code } from "@crowdfarm/kernels/capsules";
import { CAPSULE, type Capsules } from "./capsules.ts";

const LANES = 4;

/** Says which parts of two agents touch on one step, so that Jolt is shown only those. */
export class Touches {
  readonly #kernel = new Kernel(code);
  #blocks = this.#kernel.make(Float32Array, 0);
  #used = 0;
  #found = this.#kernel.make(Uint16Array, 0);

  /** For the next step. */
  clear(): void {
    this.#used = 0;
  }

  /** As they now are, measured from an origin near them. Returns the place that they have until `clear`. */
  add({ placed, parts }: Capsules, origin: Float64Array): number {
    const place = this.#used;
    const padded = LANES * Math.ceil(parts.length / LANES);
    this.#used += CAPSULE * padded;
    if (this.#used > this.#blocks.length) {
      const more = this.#kernel.make(Float32Array, 2 * this.#used);
      more.set(this.#blocks);
      this.#blocks = more;
    }
    if (2 * padded ** 2 > this.#found.length) this.#found = this.#kernel.make(Uint16Array, 2 * padded ** 2);
    const blocks = this.#blocks;
    for (let capsule = 0; capsule < padded; capsule++) {
      const to = place + CAPSULE * (capsule - (capsule % LANES)) + (capsule % LANES);
      const from = CAPSULE * capsule;
      if (capsule >= parts.length) blocks[to] = Number.NaN;
      else
        for (let i = 0; i < CAPSULE; i++)
          blocks[to + LANES * i] = i < 3 ? placed[from + i] - origin[i] : placed[from + i];
    }
    return place;
  }

  /** Visits the parts of each two capsules that have less than `margin` metres between them. */
  between(ours: Added, theirs: Added, margin: number, visit: (part: number, otherPart: number) => void): void {
    const found = this.#found;
    const first = this.#blocks.byteOffset;
    const ourParts = ours.capsules.parts;
    const theirParts = theirs.capsules.parts;
    const count = this.#kernel.run.touches(
      first + 4 * ours.place,
      ourParts.length,
      first + 4 * theirs.place,
      theirParts.length,
      margin,
      found.byteOffset,
    );
    for (let at = 0; at < 2 * count; at += 2) visit(ourParts[found[at]], theirParts[found[at + 1]]);
  }
}

interface Added {
  capsules: Capsules;
  place: number;
}
