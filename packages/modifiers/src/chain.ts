import type { Pose, Skeleton } from "@crowdfarm/character";
import { ROTATION, TRANSFORM } from "@crowdfarm/geometry";

/** Floats that a joint has in `Chain.places`: a position, and then a rotation. */
export const PLACE = 7;

/**
 * Some joints, and all those above them, in the model's space. Their scales are taken to be 1. It runs for every agent
 * on every frame, so its products are written out: the general ones, which take any kind of array, cost thrice as much.
 */
export class Chain {
  /** The model's own place, and then each joint's. */
  readonly places: Float64Array;
  readonly #parents: Int32Array;
  readonly #joints: Int32Array;
  /** Of a turn, for each of those joints. */
  readonly #shares: Float64Array;

  /** `shares` says how much of a turn each joint makes. */
  constructor({ parents }: Skeleton, ends: number[], shares: ReadonlyMap<number, number>) {
    const joints = new Set<number>();
    for (const end of ends) for (let joint = end; joint >= 0; joint = parents[joint]) joints.add(joint);
    this.#joints = Int32Array.from(joints).sort();
    this.#shares = Float64Array.from(this.#joints, (joint) => shares.get(joint) ?? 0);
    this.#parents = parents;
    this.places = new Float64Array(PLACE * (1 + parents.length));
    this.places[ROTATION + 3] = 1;
  }

  pose(pose: Pose): this {
    const { places } = this;
    for (let i = 0; i < this.#joints.length; i++) {
      const joint = this.#joints[i];
      const above = PLACE * (1 + this.#parents[joint]);
      const at = PLACE * (1 + joint);
      const own = TRANSFORM * joint;
      const x = places[above + 3];
      const y = places[above + 4];
      const z = places[above + 5];
      const w = places[above + 6];
      const crossX = 2 * (y * pose[own + 2] - z * pose[own + 1]);
      const crossY = 2 * (z * pose[own] - x * pose[own + 2]);
      const crossZ = 2 * (x * pose[own + 1] - y * pose[own]);
      places[at] = places[above] + pose[own] + w * crossX + y * crossZ - z * crossY;
      places[at + 1] = places[above + 1] + pose[own + 1] + w * crossY + z * crossX - x * crossZ;
      places[at + 2] = places[above + 2] + pose[own + 2] + w * crossZ + x * crossY - y * crossX;
      places[at + 3] = w * pose[own + 3] + x * pose[own + 6] + y * pose[own + 5] - z * pose[own + 4];
      places[at + 4] = w * pose[own + 4] - x * pose[own + 5] + y * pose[own + 6] + z * pose[own + 3];
      places[at + 5] = w * pose[own + 5] + x * pose[own + 4] - y * pose[own + 3] + z * pose[own + 6];
      places[at + 6] = w * pose[own + 6] - x * pose[own + 3] - y * pose[own + 4] - z * pose[own + 5];
    }
    return this;
  }

  /** Turns each joint of the pose that was last given by its share of a turn in the model's space, the short way. */
  turn(turn: Float64Array, pose: Pose): void {
    const { places } = this;
    const length = Math.sqrt(turn[0] * turn[0] + turn[1] * turn[1] + turn[2] * turn[2]);
    if (length === 0) return;
    const half = Math.atan(length / turn[3]);
    let share = 0;
    let sine = 0;
    let cosine = 1;
    for (let i = 0; i < this.#joints.length; i++) {
      if (this.#shares[i] === 0) continue;
      if (this.#shares[i] !== share) {
        share = this.#shares[i];
        sine = Math.sin(share * half) / length;
        cosine = Math.cos(share * half);
      }
      // The turn's axis in the parent's space is the same before and after the parent has made its own share.
      const above = PLACE * (1 + this.#parents[this.#joints[i]]) + ROTATION;
      const crossX = 2 * (places[above + 2] * turn[1] - places[above + 1] * turn[2]);
      const crossY = 2 * (places[above] * turn[2] - places[above + 2] * turn[0]);
      const crossZ = 2 * (places[above + 1] * turn[0] - places[above] * turn[1]);
      const x = sine * (turn[0] + places[above + 3] * crossX - places[above + 1] * crossZ + places[above + 2] * crossY);
      const y = sine * (turn[1] + places[above + 3] * crossY - places[above + 2] * crossX + places[above] * crossZ);
      const z = sine * (turn[2] + places[above + 3] * crossZ - places[above] * crossY + places[above + 1] * crossX);
      const at = TRANSFORM * this.#joints[i] + ROTATION;
      const ownX = pose[at];
      const ownY = pose[at + 1];
      const ownZ = pose[at + 2];
      const ownW = pose[at + 3];
      pose[at] = cosine * ownX + x * ownW + y * ownZ - z * ownY;
      pose[at + 1] = cosine * ownY - x * ownZ + y * ownW + z * ownX;
      pose[at + 2] = cosine * ownZ + x * ownY - y * ownX + z * ownW;
      pose[at + 3] = cosine * ownW - x * ownX - y * ownY - z * ownZ;
    }
  }
}
