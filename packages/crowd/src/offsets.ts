import type { Pose } from "@crowdfarm/character";
import { type Floats, lastAtOrBefore, multiplyQuatsAt, ROTATION, TRANSFORM } from "@crowdfarm/geometry";

/** Floats in an offset: a translation, then a rotation. Both are in the space of the joint's parent. */
export const OFFSET = 7;

/** What a simulation adds to the poses that clips give, on one frame. Most agents and most joints have none. */
export interface JointOffsets {
  /** For each offset, its agent's row. Ascending. */
  rows: Uint32Array;
  joints: Uint16Array;
  values: Float32Array;
}

/** Where an agent's offsets begin and end. */
export function offsetRange({ rows }: JointOffsets, row: number): [from: number, to: number] {
  const last = lastAtOrBefore(rows, row);
  let from = last + 1;
  while (from > 0 && rows[from - 1] === row) from--;
  return [from, last + 1];
}

export function applyOffsets(offsets: JointOffsets, row: number, pose: Pose): void {
  const { rows, joints, values } = offsets;
  for (let i = lastAtOrBefore(rows, row); rows[i] === row; i--) {
    const at = joints[i] * TRANSFORM;
    for (let axis = 0; axis < 3; axis++) pose[at + axis] += values[i * OFFSET + axis];
    multiplyQuatsAt(values, i * OFFSET + ROTATION, pose, at + ROTATION, pose, at + ROTATION);
  }
}

/** Gathers one frame's offsets, for agents in any order. A joint takes at most one. */
export class OffsetList {
  readonly #rows: number[] = [];
  readonly #joints: number[] = [];
  readonly #values: number[] = [];

  add(row: number, joint: number, values: Floats, at = 0): void {
    this.#rows.push(row);
    this.#joints.push(joint);
    for (let i = 0; i < OFFSET; i++) this.#values.push(values[at + i]);
  }

  /** All that the agent in the row `from` has. */
  copy(offsets: JointOffsets | undefined, from: number, row: number): void {
    if (!offsets) return;
    const [start, end] = offsetRange(offsets, from);
    for (let i = start; i < end; i++) this.add(row, offsets.joints[i], offsets.values, i * OFFSET);
  }

  /** Undefined where there are none. */
  finish(): JointOffsets | undefined {
    const rows = this.#rows;
    if (rows.length === 0) return undefined;
    const order = [...rows.keys()].sort((a, b) => rows[a] - rows[b]);
    const values = new Float32Array(OFFSET * rows.length);
    for (let i = 0; i < values.length; i++)
      values[i] = this.#values[order[Math.floor(i / OFFSET)] * OFFSET + (i % OFFSET)];
    return {
      rows: Uint32Array.from(order, (i) => rows[i]),
      joints: Uint16Array.from(order, (i) => this.#joints[i]),
      values,
    };
  }
}
