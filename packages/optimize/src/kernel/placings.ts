import type { Agents, Crowd } from "@crowdfarm/crowd";
import type { View } from "@crowdfarm/geometry";
import { type OptimiserKernel, writeMatrix } from "./optimiser-kernel.ts";

interface Places {
  frame: number;
  positions: Float32Array;
  orientations: Float32Array;
}

/** Where the fields of the kernel's `Placing` are, in words. */
const [EYE, EYE_REST, NEAR, ADDRESSES, WORDS] = [12, 16, 20, 24, 32];
const ORIGIN = [0, 0, 0];

/** Where a layer's agents are in the kernel, at up to three moments of one exposure. */
export class Placings {
  readonly #scalesAt: number;
  /** A ring of three frames. */
  readonly #places: Places[];
  readonly #moments: Float32Array[];

  constructor(kernel: OptimiserKernel, { scale }: Agents) {
    const floats = (length: number) => kernel.make(Float32Array, length);
    this.#scalesAt = kernel.copy(scale).byteOffset;
    this.#places = [0, 1, 2].map(() => ({
      frame: Number.NaN,
      positions: floats(3 * scale.length),
      orientations: floats(4 * scale.length),
    }));
    this.#moments = [0, 1, 2].map(() => floats(WORDS));
  }

  /** Returns the address of one of the three, now at a moment. */
  aim(moment: number, crowd: Crowd, frame: number, offset: number, view: View): number {
    const floats = this.#moments[moment];
    writeMatrix(view.toScreen, 0, ORIGIN, floats, 0);
    view.position.forEach((coordinate, axis) => {
      floats[EYE + axis] = coordinate;
      floats[EYE_REST + axis] = coordinate - Math.fround(coordinate);
    });
    floats.set([view.near, view.far, view.focalPixels, Math.abs(offset)], NEAR);
    const columns = [frame, frame + Math.sign(offset)].flatMap((own) => {
      const { positions, orientations } = this.#placesOn(crowd, own);
      return [positions.byteOffset, orientations.byteOffset];
    });
    new Uint32Array(floats.buffer, floats.byteOffset, WORDS).set([...columns, this.#scalesAt], ADDRESSES);
    return floats.byteOffset;
  }

  #placesOn(crowd: Crowd, frame: number): Places {
    const places = this.#places[frame - 3 * Math.floor(frame / 3)];
    if (places.frame !== frame) {
      places.frame = frame;
      places.positions.set(crowd.frame(frame).positions);
      places.orientations.set(crowd.frame(frame).orientations);
    }
    return places;
  }
}
