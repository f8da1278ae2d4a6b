import type { Footprint } from "@crowdfarm/geometry";
import { FOOTPRINT, type OptimiserKernel } from "./kernel/optimiser-kernel.ts";
import type { PosedLayer } from "./posed-layer.ts";

/** As many as the kernel's sort has. */
const DEPTH_STEPS = 2 ** 14;

/** Where the agents of some layers are on the picture plane, at one moment. They are numbered in one run. */
export class Footprints {
  readonly #kernel: OptimiserKernel;
  readonly #layers: PosedLayer[];
  readonly #rows: Float32Array;
  readonly #rowsAt: number;
  readonly #idsAt: number;
  readonly #countsAt: number;
  readonly #order: Uint32Array;

  constructor(kernel: OptimiserKernel, layers: PosedLayer[]) {
    const count = layers.reduce((sum, { crowd }) => sum + crowd.count, 0);
    this.#kernel = kernel;
    this.#layers = layers;
    this.#rows = kernel.make(Float32Array, (FOOTPRINT / 4) * count);
    this.#rowsAt = this.#rows.byteOffset;
    this.#idsAt = kernel.reserve(4 * count);
    this.#countsAt = kernel.reserve(4 * DEPTH_STEPS);
    this.#order = kernel.make(Uint32Array, count);
  }

  /** Places the agents, and lists those that come into a rectangle, to within 1% of depth. The list is good until the next call. */
  nearToFar(rectAt: number, unlessHidden = false): Uint32Array {
    const { run } = this.#kernel;
    let [firstId, listed] = [0, 0];
    for (const { crowd, placingAt, shapes, boundsAt } of this.#layers) {
      const [shapesAt, idsAt] = [shapes.of.byteOffset, this.#idsAt + 4 * listed];
      listed += run.placeAgents(
        placingAt,
        crowd.count,
        shapesAt,
        boundsAt,
        rectAt,
        firstId,
        this.#rowsAt,
        idsAt,
        unlessHidden,
      );
      firstId += crowd.count;
    }
    run.sortNearToFar(this.#idsAt, listed, this.#rowsAt, this.#countsAt, this.#order.byteOffset);
    return this.#order.subarray(0, listed);
  }

  /** For one that was listed: its address in the kernel. */
  at(id: number): number {
    return this.#rowsAt + FOOTPRINT * id;
  }

  of(id: number): Footprint {
    const [rows, at] = [this.#rows, (FOOTPRINT / 4) * id];
    return { left: rows[at], top: rows[at + 1], right: rows[at + 2], bottom: rows[at + 3], nearest: rows[at + 4] };
  }
}
