import { multiplyQuatsAt, normalizeQuat, ROTATION, rotateVector, SCALE, TRANSFORM } from "@crowdfarm/geometry";
import type { Pose, Skeleton } from "./model.ts";

/**
 * A weighted mean of poses. In `object` space it is each joint's rotation in the model that is averaged, so a limb
 * keeps pointing where all the poses point it, whatever they do with the joints above. A stretchy joint's step
 * from its parent is averaged in the model too, so the end of a stretchy chain lands on the mean of its places.
 *
 * Each rotation is taken the short way from the rest pose, and not from the others. The mean is then the same in any
 * order, and does not flip as two of them pass half a turn apart.
 */
export class PoseBlend {
  readonly #parents: Int32Array;
  readonly #isObject: boolean;
  readonly #stretchy: Uint8Array | undefined;
  readonly #rest: Pose;
  readonly #sum: Float64Array;
  readonly #scratch: Pose;
  #total = 0;

  constructor({ parents, restPose, stretchy }: Skeleton, space: "local" | "object") {
    this.#parents = parents;
    this.#isObject = space === "object";
    this.#stretchy = stretchy;
    this.#rest = restPose;
    this.#sum = new Float64Array(restPose.length);
    this.#scratch = restPose.slice();
  }

  add(pose: Pose, weight: number): void {
    const own = this.#scratch;
    const rest = this.#rest;
    own.set(pose);
    for (let at = ROTATION; at < own.length; at += TRANSFORM) {
      if (
        own[at] * rest[at] + own[at + 1] * rest[at + 1] + own[at + 2] * rest[at + 2] + own[at + 3] * rest[at + 3] >=
        0
      )
        continue;
      for (let i = at; i < at + SCALE - ROTATION; i++) own[i] = -own[i];
    }
    for (let joint = 0; this.#isObject && joint < this.#parents.length; joint++) this.#underParent(own, joint, 1);
    for (let i = 0; i < own.length; i++) this.#sum[i] += weight * own[i];
    this.#total += weight;
  }

  /** Of those added since the last time. With none, the rest pose. */
  finish(out: Pose): void {
    const sum = this.#sum;
    if (this.#total === 0) this.add(this.#rest, 1);
    for (let i = 0; i < sum.length; i++) out[i] = sum[i] / this.#total;
    for (let at = ROTATION; at < out.length; at += TRANSFORM) normalizeQuat(out, at);
    for (let joint = this.#parents.length - 1; this.#isObject && joint >= 0; joint--) this.#underParent(out, joint, -1);
    sum.fill(0);
    this.#total = 0;
  }

  /** Applies the parent's rotation to a joint's, or takes it away. */
  #underParent(pose: Pose, joint: number, power: 1 | -1): void {
    const parent = this.#parents[joint];
    const at = joint * TRANSFORM + ROTATION;
    if (parent < 0) return;
    const above = parent * TRANSFORM + ROTATION;
    multiplyQuatsAt(pose, above, pose, at, pose, at, power);
    if (this.#stretchy?.[joint]) rotateVector(pose, above, pose, at - ROTATION, pose, at - ROTATION, power);
  }
}
