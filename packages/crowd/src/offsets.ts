import type { Pose } from "@crowdfarm/character";
import { type Floats, lastAtOrBefore, lerp, multiplyQuatsAt, ROTATION, slerp, TRANSFORM } from "@crowdfarm/geometry";

/** Floats in an offset: a translation, then a rotation. Both are in the space of the joint's parent. */
export const OFFSET = 7;

/** A solver's offsets are part of the pose that modifiers work on. A ragdoll's are worked out from the modified pose. */
export const AFTER_MODIFIERS = 0x10000;

/** What a simulation adds to the poses that clips give, on one frame. Most agents and most joints have none. */
export interface JointOffsets {
  /** For each offset, its agent's row. Ascending. */
  rows: Uint32Array;
  /** With `AFTER_MODIFIERS` added for those that come last. */
  joints: Uint32Array;
  values: Float32Array;
}

/** Where an agent's offsets begin and end. */
export function offsetRange({ rows }: JointOffsets, row: number): [from: number, to: number] {
  const last = lastAtOrBefore(rows, row);
  let from = last + 1;
  while (from > 0 && rows[from - 1] === row) from--;
  return [from, last + 1];
}

export function hasOffsets({ rows }: JointOffsets, row: number): boolean {
  return rows[lastAtOrBefore(rows, row)] === row;
}

export function applyOffsets(offsets: JointOffsets, row: number, pose: Pose, afterModifiers = false): void {
  const { rows, joints, values } = offsets;
  for (let i = lastAtOrBefore(rows, row); rows[i] === row; i--) {
    if (joints[i] >= AFTER_MODIFIERS !== afterModifiers) continue;
    const at = (joints[i] % AFTER_MODIFIERS) * TRANSFORM;
    for (let axis = 0; axis < 3; axis++) pose[at + axis] += values[i * OFFSET + axis];
    multiplyQuatsAt(values, i * OFFSET + ROTATION, pose, at + ROTATION, pose, at + ROTATION);
  }
}

const NO_OFFSET = [0, 0, 0, 0, 0, 0, 1];

/** An agent's offsets by joint, `t` of the way from one frame's to another's, and then at a `weight` from 0 to 1. */
export function mixOffsets(
  from: JointOffsets | undefined,
  to: JointOffsets | undefined,
  row: number,
  t: number,
  weight: number,
) {
  const [a, b] = [from, to].map((offsets) => {
    const byJoint = new Map<number, Floats>();
    const [start, end] = offsets ? offsetRange(offsets, row) : [0, 0];
    for (let i = start; offsets && i < end; i++) byJoint.set(offsets.joints[i], offsets.values.subarray(i * OFFSET));
    return byJoint;
  });
  const mix = (first: Floats = NO_OFFSET, second: Floats = NO_OFFSET, share = t) => {
    const mixed = NO_OFFSET.map((_, i) => lerp(first[i], second[i], share));
    slerp(first, ROTATION, second, ROTATION, share, mixed, ROTATION);
    return mixed;
  };
  const joints = weight > 0 ? [...a.keys(), ...b.keys()] : [];
  return new Map(joints.map((joint) => [joint, mix(NO_OFFSET, mix(a.get(joint), b.get(joint)), weight)]));
}

/** Of one frame. No two have an offset for the same joint of the same agent. */
export function mergeOffsets(all: (JointOffsets | undefined)[]): JointOffsets | undefined {
  const some = all.filter((offsets) => offsets !== undefined);
  if (some.length <= 1) return some[0];
  const list = new OffsetList();
  for (const { rows, joints, values } of some)
    for (let i = 0; i < rows.length; i++) list.add(rows[i], joints[i], values, i * OFFSET);
  return list.finish();
}

/** Gathers one frame's offsets, for agents in any order. A joint takes at most one. */
export class OffsetList {
  #rows = new Uint32Array(0);
  #joints = new Uint32Array(0);
  #values = new Float32Array(0);
  #count = 0;
  #isInOrder = true;

  add(row: number, joint: number, values: Floats, at = 0): void {
    const index = this.#count++;
    if (index === this.#rows.length) this.#grow(Math.max(64, 4 * index));
    if (index > 0 && row < this.#rows[index - 1]) this.#isInOrder = false;
    this.#rows[index] = row;
    this.#joints[index] = joint;
    for (let i = 0; i < OFFSET; i++) this.#values[index * OFFSET + i] = values[at + i];
  }

  /** All that the agent in the row `from` has. */
  copy(offsets: JointOffsets | undefined, from: number, row: number): void {
    if (!offsets) return;
    const [start, end] = offsetRange(offsets, from);
    for (let i = start; i < end; i++) this.add(row, offsets.joints[i], offsets.values, i * OFFSET);
  }

  /** Undefined where there are none. The list is then empty, and may gather the next frame's. */
  finish(): JointOffsets | undefined {
    const count = this.#count;
    if (count === 0) return undefined;
    const [rows, joints] = [this.#rows.slice(0, count), this.#joints.slice(0, count)];
    const values = this.#values.slice(0, count * OFFSET);
    const order = this.#isInOrder ? [] : [...rows.keys()].sort((a, b) => rows[a] - rows[b]);
    order.forEach((from, to) => {
      rows[to] = this.#rows[from];
      joints[to] = this.#joints[from];
      for (let i = 0; i < OFFSET; i++) values[to * OFFSET + i] = this.#values[from * OFFSET + i];
    });
    this.#count = 0;
    this.#isInOrder = true;
    return { rows, joints, values };
  }

  #grow(count: number): void {
    const [rows, joints, values] = [new Uint32Array(count), new Uint32Array(count), new Float32Array(count * OFFSET)];
    rows.set(this.#rows);
    joints.set(this.#joints);
    values.set(this.#values);
    [this.#rows, this.#joints, this.#values] = [rows, joints, values];
  }
}
