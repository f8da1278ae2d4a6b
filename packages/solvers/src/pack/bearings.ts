import type { CrowdFrame } from "@crowdfarm/crowd";
import type { Spheres } from "./spheres.ts";

/** By agent. */
export interface Carriage {
  /** The radians by which it aims to the left of the flow, and the metres that it goes in a frame. */
  veers: Float32Array;
  strides: Float32Array;
  /** A quaternion: how it lies within its bearing. */
  leans: Float32Array;
  /** Four floats: from its origin to its sphere's centre, once it leans. */
  middles: Float32Array;
}

/** Which way each agent is turned: +Y is its up, and +Z its aim. Both ease towards what they are given. */
export class Bearings {
  readonly #spheres: Spheres;
  readonly #count: number;
  /** Addresses. */
  readonly #turns: number;
  readonly #veers: number;
  readonly #strides: number;
  readonly #leans: number;
  readonly #middles: number;
  readonly #placed: Pick<CrowdFrame, "positions" | "orientations">;

  constructor(spheres: Spheres, { veers, strides, leans, middles }: Carriage) {
    const { kernel } = spheres;
    const count = veers.length;
    const turns = kernel.make(Float32Array, 4 * (count + 3));
    for (let at = 3; at < turns.length; at += 4) turns[at] = 1;
    this.#spheres = spheres;
    this.#count = count;
    this.#turns = turns.byteOffset;
    [this.#veers, this.#strides, this.#leans, this.#middles] = [veers, strides, leans, middles].map(
      (column) => kernel.copy(column).byteOffset,
    );
    this.#placed = {
      positions: kernel.make(Float32Array, 3 * count),
      orientations: kernel.make(Float32Array, 4 * count),
    };
  }

  /** Turns each agent a `share` of the way to what `Currents` found, and takes it so many frames on. */
  steer(found: Float32Array, share: number, frames: 0 | 1): void {
    const { kernel, centres } = this.#spheres;
    kernel.run.steer(
      this.#count,
      centres.byteOffset,
      this.#turns,
      found.byteOffset,
      this.#veers,
      this.#strides,
      share,
      frames,
    );
  }

  place(state: Pick<CrowdFrame, "positions" | "orientations">): void {
    const { kernel, centres } = this.#spheres;
    const { positions, orientations } = this.#placed;
    kernel.run.place(
      this.#count,
      centres.byteOffset,
      this.#turns,
      this.#leans,
      this.#middles,
      positions.byteOffset,
      orientations.byteOffset,
    );
    state.positions.set(positions);
    state.orientations.set(orientations);
  }
}
