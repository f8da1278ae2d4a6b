import { makeTransform } from "@crowdfarm/geometry";
import { Quaternion, Vector3 } from "three";
import { expect, it } from "vitest";
import { makeFrame } from "./cache.ts";
import { packChunk, unpackFrame } from "./chunk.ts";
import { applyOffsets, mixOffsets, OffsetList } from "./offsets.ts";
import { joinFrames, selectFrame } from "./rows.ts";

const agents = { ids: [7, 8, 9, 10], born: [20, 0, 0, 0], dies: [30, 9, 9, 9], stackDepth: 1, frameAttributes: [] };
const turn = (axis, degrees) => new Quaternion().setFromAxisAngle(new Vector3(...axis), (degrees * Math.PI) / 180);
const near = (values) => [...values].map((value) => expect.closeTo(value, 5));

/** Each entry is a row, a joint, and a shift along X. */
function frameWith(...entries) {
  const list = new OffsetList();
  for (const [row, joint, x] of entries) list.add(row, joint, [x, 0, 0, 0, 0, 0, 1]);
  return { ...makeFrame(agents), offsets: list.finish() };
}

/** How far each agent's two joints are shifted. */
function shifts({ offsets, positions }) {
  return Array.from({ length: positions.length / 3 }, (_, row) => {
    const pose = Float32Array.from([...makeTransform(), ...makeTransform()]);
    if (offsets) applyOffsets(offsets, row, pose);
    return `${pose[0]} ${pose[10]}`;
  });
}

const SOME = frameWith([3, 1, 5], [1, 0, 2], [3, 0, 4]);

it("gives each agent its own offsets, in whatever order they were added", () => {
  expect(shifts(SOME)).toEqual(["0 0", "2 0", "0 0", "4 5"]);
  expect(frameWith().offsets).toBeUndefined();
});

it("moves and turns a joint in its parent's space", () => {
  const [own, added] = [turn([1, 0, 0], 90), turn([0, 1, 0], 40)];
  const pose = Float32Array.from(makeTransform([1, 2, 3], own.toArray()));
  const list = new OffsetList();
  list.add(0, 0, [0, 0.5, 0, ...added.toArray()]);
  applyOffsets(list.finish(), 0, pose);
  expect([...pose]).toEqual(near([1, 2.5, 3, ...added.multiply(own).toArray(), 1, 1, 1]));
});

it("gathers frame after frame of any size, and leaves the earlier ones as they were", () => {
  const list = new OffsetList();
  const [first, second] = [300, 2].map((count) => {
    for (let row = count - 1; row >= 0; row--) list.add(row, count, [row, 0, 0, 0, 0, 0, 1]);
    return list.finish();
  });
  expect([first.rows.length, first.rows[299], first.joints[0], first.values[7 * 299]]).toEqual([300, 299, 300, 299]);
  expect([...second.rows]).toEqual([0, 1]);
});

it("keeps each frame's own through a chunk that leaves agents out", () => {
  const frames = [SOME, frameWith(), frameWith([2, 1, 6])];
  const chunk = packChunk(agents, 0, 2, (frame) => frames[frame]);
  expect(chunk.rows).toHaveLength(3);
  expect(frames.map((_, index) => shifts(unpackFrame(agents, chunk, index)))).toEqual([
    ["0 0", "2 0", "0 0", "4 5"],
    ["0 0", "0 0", "0 0", "0 0"],
    ["0 0", "0 0", "0 6", "0 0"],
  ]);
});

it("follows agents that are selected", () => {
  expect(shifts(selectFrame(SOME, [3, 0, 2, 1, 3]))).toEqual(["4 5", "0 0", "0 0", "2 0", "4 5"]);
  expect(selectFrame(SOME, [0, 2]).offsets).toBeUndefined();
});

it("follows agents that are joined", () => {
  for (const first of [SOME, frameWith()]) {
    for (const second of [frameWith([0, 1, 9]), frameWith()])
      expect(shifts(joinFrames(first, second))).toEqual([...shifts(first), ...shifts(second)]);
  }
});

it("mixes two frames' offsets, where a joint without one is unchanged", () => {
  const list = new OffsetList();
  list.add(3, 1, [9, 0, 0, ...turn([0, 0, 1], 80).toArray()]);
  expect([...mixOffsets(SOME.offsets, list.finish(), 3, 0.25, 0.5)].sort(([a], [b]) => a - b)).toEqual([
    [0, near([1.5, 0, 0, 0, 0, 0, 1])],
    [1, near([3, 0, 0, ...turn([0, 0, 1], 10).toArray()])],
  ]);
});
