import fc from "fast-check";
import { expect, it } from "vitest";
import { seeded } from "../../../tests/support/mutations.ts";
import { makeFrame } from "./cache.ts";
import { packChunk, unpackFrame } from "./chunk.ts";

const agents = {
  ids: Float64Array.of(7, 8, 9),
  born: [0, 20, 4],
  dies: [9, 30, 9],
  stackDepth: 2,
  frameAttributes: [],
};

/** A solver may hand back one object, changed in place. */
function solver() {
  const state = makeFrame(agents);
  state.positions.set([1, 2, 3, 4, 5, 6, 7, 8, 9]);
  return (frame) => {
    state.times.set([frame, 0, 0, 0, 0, -frame]);
    return state;
  };
}

it("stores only the agents with a state in the chunk, and only the columns that change", () => {
  const chunk = packChunk(agents, 1, 3, solver());
  expect([...chunk.rows]).toEqual([0, 2]);
  expect(chunk.frames.slice(1).map(Object.keys)).toEqual([["times"], ["times"]]);
});

it("gives each frame back with a row for every agent", () => {
  const { positions, orientations, times } = unpackFrame(agents, packChunk(agents, 1, 3, solver()), 1);
  expect([...positions]).toEqual([1, 2, 3, 0, 0, 0, 7, 8, 9]);
  expect([...orientations.subarray(4, 8)]).toEqual([0, 0, 0, 1]);
  expect([...times]).toEqual([2, 0, 0, 0, 0, -2]);
});

it("packs the same into the arrays of a spent chunk", () => {
  const spent = packChunk(agents, 1, 3, solver());
  const { positions } = spent.frames[0];
  for (const frame of spent.frames) for (const column of Object.values(frame)) column.fill(7);
  const chunk = packChunk(agents, 1, 3, solver(), spent);
  expect(chunk).toEqual(packChunk(agents, 1, 3, solver()));
  expect(chunk.frames[0].positions).toBe(positions);
});

it("unpacks from a chunk every state of every agent that has one", () => {
  const lives = fc.array(fc.tuple(fc.integer({ min: -6, max: 9 }), fc.nat(4)), { minLength: 1, maxLength: 8 });
  const property = fc.property(lives, fc.func(fc.nat(1)), (given, changes) => {
    const some = {
      ...agents,
      ids: Float64Array.from(given.keys()),
      born: given.map(([born]) => born),
      dies: given.map(([born, frames]) => born + frames),
    };
    const frameAt = (frame) => {
      const state = makeFrame(some);
      state.positions = state.positions.map((_, i) => i + changes(frame));
      return state;
    };
    const chunk = packChunk(some, 1, 4, frameAt);
    for (let frame = 1; frame <= 4; frame++) {
      const hasState = (_, i) => some.born[Math.floor(i / 3)] - 1 <= frame && frame <= some.dies[Math.floor(i / 3)] + 1;
      expect(unpackFrame(some, chunk, frame - 1).positions.filter(hasState)).toEqual(
        frameAt(frame).positions.filter(hasState),
      );
    }
  });
  fc.assert(property, seeded(100));
});
