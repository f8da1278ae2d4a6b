import type { CrowdFrame } from "@crowdfarm/crowd";
import { type Fleet, IDS_A_LANE, type Vehicle, WHEELBASE } from "./fleet.ts";
import type { Roads } from "./roads.ts";

/** Puts agents on their lanes by their axles. */
export class Seating {
  /** With a row after the agents', for vehicles that are never wholly on their lanes. */
  readonly #placed: Pick<CrowdFrame, "positions" | "orientations">;
  readonly #roads: Roads;
  readonly #count: number;
  readonly #bodies: Float64Array;
  /** By lane, then by place in the lane's order. */
  readonly #rows: Int32Array[];

  /** `vehicles` are the agents. */
  constructor(roads: Roads, fleet: Fleet, vehicles: Vehicle[]) {
    const { kernel, queues } = roads;
    const count = vehicles.length;
    this.#roads = roads;
    this.#count = count;
    this.#placed = {
      positions: kernel.make(Float32Array, 3 * (count + 1)),
      orientations: kernel.make(Float32Array, 4 * (count + 1)),
    };
    this.#bodies = kernel.make(Float64Array, 2 * (count + 1));
    const rows = queues.map((): number[] => []);
    vehicles.forEach(({ id, bodyLength, scale, character }, agent) => {
      rows[Math.floor(id / IDS_A_LANE)][id % IDS_A_LANE] = agent;
      this.#bodies.set([bodyLength, scale * fleet.bodies[character].middle], 2 * agent);
    });
    this.#rows = rows.map((own) => kernel.copy(Int32Array.from(own, (agent) => agent ?? count)));
  }

  /** Of a lane's vehicles, from the one at `from` backwards. Any that is no agent has the row after theirs, or none. */
  rowsOn(lane: number, from = 0): Int32Array {
    const { left, vehicles } = this.#roads.queues[lane];
    return this.#rows[lane].subarray(left + from, left + vehicles.length);
  }

  /** A lane's vehicles, from the one at `from` backwards, each put `back` by so many of its lengths. */
  seat(lane: number, from = 0, back = 0): void {
    const rows = this.rowsOn(lane, from);
    if (rows.length === 0) return;
    const queue = this.#roads.queues[lane];
    const { positions, orientations } = this.#placed;
    queue.useLane();
    this.#roads.kernel.run.seat(
      rows.length,
      queue.noses.byteOffset + 8 * from,
      rows.byteOffset,
      this.#bodies.byteOffset,
      WHEELBASE,
      back,
      positions.byteOffset,
      orientations.byteOffset,
    );
  }

  /** Everyone, as last seated. */
  write({ positions, orientations }: CrowdFrame): void {
    positions.set(this.#placed.positions.subarray(0, 3 * this.#count));
    orientations.set(this.#placed.orientations.subarray(0, 4 * this.#count));
  }
}
