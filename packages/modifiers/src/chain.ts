import type { Pose, Skeleton } from "@crowdfarm/character";
import { multiplyQuatsAt, ROTATION, rotateVector, slerp, TRANSFORM } from "@crowdfarm/geometry";

const NO_TURN = [0, 0, 0, 1];

/** Some joints, and all those above them, in the model's space. Their scales are taken to be 1. */
export class Chain {
  /** By joint: four floats, and three. */
  readonly rotations: Float64Array;
  readonly positions: Float64Array;
  readonly #parents: Int32Array;
  readonly #joints: number[];
  readonly #turned: Float64Array;
  readonly #part = new Float64Array(4);

  constructor({ parents }: Skeleton, ends: number[]) {
    const joints = new Set<number>();
    for (const end of ends) for (let joint = end; joint >= 0; joint = parents[joint]) joints.add(joint);
    this.#joints = [...joints].sort((a, b) => a - b);
    this.#parents = parents;
    this.rotations = new Float64Array(4 * parents.length);
    this.positions = new Float64Array(3 * parents.length);
    this.#turned = new Float64Array(4 * parents.length);
  }

  pose(pose: Pose): this {
    const { rotations, positions } = this;
    for (const joint of this.#joints) {
      const parent = this.#parents[joint];
      const above = parent < 0 ? NO_TURN : rotations;
      const aboveAt = Math.max(0, 4 * parent);
      multiplyQuatsAt(above, aboveAt, pose, joint * TRANSFORM + ROTATION, rotations, 4 * joint);
      rotateVector(above, aboveAt, pose, joint * TRANSFORM, positions, 3 * joint);
      for (let axis = 0; parent >= 0 && axis < 3; axis++) positions[3 * joint + axis] += positions[3 * parent + axis];
    }
    return this;
  }

  /** For each joint, how much of a turn has been made by it and those above it, given each one's own share. */
  accumulated(shares: ReadonlyMap<number, number>): Float64Array {
    const totals = new Float64Array(this.#parents.length);
    for (const joint of this.#joints) totals[joint] = (totals[this.#parents[joint]] ?? 0) + (shares.get(joint) ?? 0);
    return totals;
  }

  /** Turns each joint of the pose that was last given by its part of a turn in the model's space. */
  turn(turn: Float64Array, accumulated: Float64Array, pose: Pose): void {
    const turned = this.#turned;
    const part = this.#part;
    for (const joint of this.#joints) {
      const parent = this.#parents[joint];
      slerp(NO_TURN, 0, turn, 0, accumulated[joint], part, 0);
      multiplyQuatsAt(part, 0, this.rotations, 4 * joint, turned, 4 * joint);
      if (accumulated[joint] === 0) continue;
      multiplyQuatsAt(
        parent < 0 ? NO_TURN : turned,
        Math.max(0, 4 * parent),
        turned,
        4 * joint,
        pose,
        joint * TRANSFORM + ROTATION,
        -1,
      );
    }
  }
}
