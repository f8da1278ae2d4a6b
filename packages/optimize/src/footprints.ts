import { type Footprint, makeFootprint } from "@crowdfarm/geometry";

/** Where some of many agents are on the picture plane, at one moment. */
export class Footprints {
  readonly #values: Float64Array;
  /** For each that is added, its id and then the bits of its depth. Read as one number, they sort by depth. */
  readonly #keys: BigUint64Array;
  readonly #ids: Uint32Array;
  readonly #depths: Float32Array;
  readonly #footprint = makeFootprint();
  #count = 0;

  /** Ids are below `most`. */
  constructor(most: number) {
    this.#values = new Float64Array(5 * most);
    this.#keys = new BigUint64Array(most);
    this.#ids = new Uint32Array(this.#keys.buffer);
    this.#depths = new Float32Array(this.#keys.buffer);
  }

  clear(): void {
    this.#count = 0;
  }

  add(id: number, { left, top, right, bottom, nearest }: Footprint): void {
    const values = this.#values;
    values[5 * id] = left;
    values[5 * id + 1] = top;
    values[5 * id + 2] = right;
    values[5 * id + 3] = bottom;
    values[5 * id + 4] = nearest;
    this.#ids[2 * this.#count] = id;
    this.#depths[2 * this.#count++ + 1] = Math.max(0, nearest);
  }

  /** The result is good until the next call. */
  of(id: number): Footprint {
    const values = this.#values;
    const footprint = this.#footprint;
    footprint.left = values[5 * id];
    footprint.top = values[5 * id + 1];
    footprint.right = values[5 * id + 2];
    footprint.bottom = values[5 * id + 3];
    footprint.nearest = values[5 * id + 4];
    return footprint;
  }

  nearToFar(): Uint32Array {
    this.#keys.subarray(0, this.#count).sort();
    const order = new Uint32Array(this.#count);
    for (let i = 0; i < order.length; i++) order[i] = this.#ids[2 * i];
    return order;
  }
}
