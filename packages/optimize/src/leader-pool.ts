import type { Mesh } from "@crowdfarm/character";
import type { OptimiserKernel } from "./kernel/optimiser-kernel.ts";
import type { PosedBoxes } from "./kernel/posed-boxes.ts";
import { shapeGaps } from "./shape-bounds.ts";

export const NO_LEADER = -1;

/** Where the fields of the kernel's `Pool` are, in words. */
const [COUNT, PHASES, LEADERS] = [4, 5, 6];

/** The agents whose poses others may take on one frame, among those with one skeleton and level of detail. */
export class LeaderPool {
  readonly #kernel: OptimiserKernel;
  readonly #fields: Uint32Array;
  readonly #at: number;
  readonly #slotBytes: number;
  /** Room for each leader's boxes, at every moment in turn. The slot after the last is for the agent in hand. */
  readonly #slotsAt: number[] = [];
  /** The leaders by ascending phase, from index 1 on, with an infinite phase at each end. */
  #phases: Float32Array;
  #boxesAt: Uint32Array;
  #leaders = new Int32Array(0);
  #count = 0;
  readonly #boxesOf = new Map<number, number>();

  /** `meshes` are those that its agents are drawn with. */
  constructor(kernel: OptimiserKernel, boxes: PosedBoxes, moments: number, meshes: Mesh[], shapeCount: number) {
    const gapsAt = kernel.copy(shapeGaps(meshes, shapeCount)).byteOffset;
    this.#kernel = kernel;
    this.#fields = kernel.copy(Uint32Array.of(boxes.at, moments, boxes.bytes, gapsAt, 0, 0, 0, 0));
    this.#at = this.#fields.byteOffset;
    this.#slotBytes = moments * boxes.bytes;
    this.#phases = Float32Array.of(-Infinity, Infinity);
    this.#boxesAt = new Uint32Array(0);
    this.#grow();
  }

  clear(): void {
    this.#boxesOf.clear();
    this.#count = this.#fields[COUNT] = 0;
    this.#phases[1] = Infinity;
  }

  /** Where to pose the boxes of the agent in hand. */
  get inHandAt(): number {
    if (this.#count === this.#slotsAt.length) this.#slotsAt.push(this.#kernel.reserve(this.#slotBytes));
    return this.#slotsAt[this.#count];
  }

  /**
   * A leader within tolerance of the agent in hand at every moment: `previous` if it still is, so that poses change
   * leader seldom. Failing its own, it borrows one from the pools of other levels, which costs a prototype but no
   * animation. With none, or with a tolerance of 0, the agent becomes one.
   */
  join(agent: number, previous: number, phase: number, tolerancePx: number, levels: LeaderPool[]): number {
    const { run } = this.#kernel;
    const ownAt = this.inHandAt;
    const previousAt = tolerancePx > 0 ? this.#boxesOf.get(previous) : undefined;
    if (previousAt !== undefined && run.fitsLeader(this.#at, ownAt, previousAt, tolerancePx)) return previous;
    const found = run.findLeader(this.#at, ownAt, phase, tolerancePx);
    if (found >= 0) return this.#leaders[1 + found];

    for (const other of tolerancePx > 0 ? levels : []) {
      if (!other || other === this) continue;
      const place = run.findLeader(other.#at, ownAt, phase, tolerancePx);
      for (const leader of place < 0 ? [previous] : [previous, other.#leaders[1 + place]]) {
        // Blend shapes move each level's vertices in their own way, so this pool has the last word.
        const boxesAt = other.#boxesOf.get(leader);
        if (boxesAt && run.fitsLeader(this.#at, ownAt, boxesAt, tolerancePx))
          return this.#add(leader, boxesAt, phase, found);
      }
    }
    return this.#add(agent, ownAt, phase, found);
  }

  /** `found` is what `findLeader` gave for the phase. */
  #add(leader: number, boxesAt: number, phase: number, found: number): number {
    if (this.#count + 3 > this.#phases.length) this.#grow();
    for (const [column, value] of [
      [this.#phases, phase],
      [this.#boxesAt, boxesAt],
      [this.#leaders, leader],
    ] as const) {
      column.copyWithin(1 - found, -found, this.#count + 2)[-found] = value;
    }
    this.#boxesOf.set(leader, boxesAt);
    this.#fields[COUNT] = ++this.#count;
    return leader;
  }

  #grow(): void {
    const length = 4 * this.#phases.length;
    const [phases, boxesAt] = [this.#kernel.make(Float32Array, length), this.#kernel.make(Uint32Array, length)];
    const leaders = new Int32Array(length);
    phases.set(this.#phases);
    boxesAt.set(this.#boxesAt);
    leaders.set(this.#leaders);
    [this.#phases, this.#boxesAt, this.#leaders] = [phases, boxesAt, leaders];
    this.#fields[PHASES] = phases.byteOffset + 4;
    this.#fields[LEADERS] = boxesAt.byteOffset + 4;
  }
}
