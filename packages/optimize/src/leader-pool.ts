import { AFFINE, lastAtOrBefore } from "@crowdfarm/geometry";
import type { JointBoxes } from "./joint-boxes.ts";
import type { PoseError } from "./pose-error.ts";
import type { ShapeGap } from "./shape-bounds.ts";

export const NO_LEADER = -1;

/** How many leaders an agent tries before it leads. They are the nearest in clip and phase, so few are missed. */
const MOST_TRIES = 256;

/** The agents whose poses others may take on one frame, among those with one skeleton and level of detail. */
export class LeaderPool {
  /** The bound, in pixels, on taking the leader that `find` returned last. */
  errorPx = 0;
  /** Floats that one moment's boxes take. */
  readonly #size: number;
  readonly #weightsAt: number;
  readonly #shapeGap: ShapeGap;
  readonly #moments: number;
  #boxes = new Float32Array(0);
  readonly #boxesOf = new Map<number, number>();
  /** The leaders, by ascending phase. */
  #leaders: number[] = [];
  #phases: number[] = [];
  /** The box that ruled out the last leader, and will most likely rule out the next. */
  #telling = 0;

  constructor({ size, weightsAt }: JointBoxes, moments: number, shapeGap: ShapeGap) {
    this.#size = size;
    this.#weightsAt = weightsAt;
    this.#shapeGap = shapeGap;
    this.#moments = moments;
  }

  clear(): void {
    this.#boxesOf.clear();
    this.#leaders = [];
    this.#phases = [];
  }

  /** `boxes` are the agent's at each moment in turn. */
  add(agent: number, phase: number, boxes: Float32Array): void {
    const at = this.#leaders.length * this.#size * this.#moments;
    if (at + boxes.length > this.#boxes.length) {
      const grown = new Float32Array(2 * (at + boxes.length));
      grown.set(this.#boxes);
      this.#boxes = grown;
    }
    this.#boxes.set(boxes, at);
    this.#boxesOf.set(agent, at);
    const place = this.#placeOf(phase);
    this.#leaders.splice(place, 0, agent);
    this.#phases.splice(place, 0, phase);
  }

  /** A leader within tolerance at every moment: `previous` if it still is, so that poses change leader seldom. */
  find(previous: number, phase: number, boxes: Float32Array, errors: PoseError[], tolerancePx: number): number {
    if (this.#fits(previous, boxes, errors, tolerancePx)) return previous;
    const phases = this.#phases;
    let after = this.#placeOf(phase);
    let before = after - 1;
    for (let tries = Math.min(MOST_TRIES, phases.length); tries > 0; tries--) {
      const isBeforeNearer = after === phases.length || (before >= 0 && phase - phases[before] < phases[after] - phase);
      const leader = this.#leaders[isBeforeNearer ? before-- : after++];
      if (this.#fits(leader, boxes, errors, tolerancePx)) return leader;
    }
    return NO_LEADER;
  }

  #placeOf(phase: number): number {
    const index = lastAtOrBefore(this.#phases, phase);
    return this.#phases[index] <= phase ? index + 1 : index;
  }

  #fits(leader: number, own: Float32Array, errors: PoseError[], tolerancePx: number): boolean {
    const from = this.#boxesOf.get(leader);
    if (from === undefined) return false;
    if (errors[0].between(own, this.#telling, this.#boxes, from + this.#telling, 0) > tolerancePx) return false;
    this.errorPx = 0;
    for (let moment = 0; moment < this.#moments; moment++) {
      const weights = moment * this.#size + this.#weightsAt;
      const slack = this.#shapeGap.between(own, weights, this.#boxes, from + weights);
      for (let box = 0; box < this.#weightsAt; box += AFFINE) {
        const at = moment * this.#size + box;
        this.errorPx = Math.max(this.errorPx, errors[moment].between(own, at, this.#boxes, from + at, slack));
        if (this.errorPx <= tolerancePx) continue;
        this.#telling = box;
        return false;
      }
    }
    return true;
  }
}
