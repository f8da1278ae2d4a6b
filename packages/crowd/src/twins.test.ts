import { expect, it } from "vitest";
import { OffsetList } from "./offsets.ts";
import { findTwins } from "./twins.ts";

const stateOf = (stacks, offsets = undefined) => ({
  positions: new Float32Array(3 * stacks.length),
  clips: Uint16Array.from(stacks, ([clip]) => clip),
  times: Float32Array.from(stacks, ([, time]) => time),
  weights: Float32Array.from(stacks, ([, , weight = 1]) => weight),
  offsets,
});

it("pairs only agents of one character whose stacks agree in every state, and who have no offsets", () => {
  const offsets = new OffsetList();
  offsets.add(6, 0, [1, 0, 0, 0, 0, 0, 1]);
  const same = [0, 0.5];
  const now = stateOf([same, same, [1, 0.5], [0, 0.6], same, same, same, same, [0, 0.6], [0, 0.5, 0]]);
  const next = stateOf([same, same, same, same, [0, 0.7], same, same, same, same, same], offsets.finish());
  const character = Uint16Array.of(0, 0, 0, 0, 0, 1, 0, 0, 0, 0);
  const { first, counts } = findTwins(character, [now, next], (agent) => agent !== 7);
  expect([...first]).toEqual([0, 0, 2, 3, 4, 5, 6, 7, 3, 9]);
  expect([...counts]).toEqual([2, 0, 1, 2, 1, 1, 1, 1, 0, 1]);
});
