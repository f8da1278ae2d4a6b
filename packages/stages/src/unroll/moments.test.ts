import { expect, it } from "vitest";
import { slotMoments } from "./moments.ts";

const FRAMES = [1, 2, 3];
/** Each sample's time and leader. `others` are those of another slot. */
const samplesOf = (leaders, others) =>
  slotMoments(
    FRAMES,
    [-0.25, 0.25],
    leaders,
    leaders.map((leader, i) => new Set([leader, others[i]])),
  ).map(({ index, frame, offset }) => `${frame + offset}: ${leaders[index]}`);

it("samples the shutter's ends where a slot changes leader", () => {
  expect(samplesOf([7, 7, 8], [8, 8, 7])).toEqual(["0.75: 7", "1: 7", "2: 7", "2.25: 7", "2.75: 8", "3: 8", "3.25: 8"]);
});

it("takes a whole frame for one of them, where the slot is idle and another has that pose", () => {
  expect(samplesOf([7, -1, 8], [9, 8, 9])).toEqual(["0.75: 7", "1: 7", "1.25: 7", "2: 8", "3: 8", "3.25: 8"]);
  expect(samplesOf([7, -1, 7], [9, 7, 9])).toEqual(["0.75: 7", "1: 7", "2: 7", "2.75: 7", "3: 7", "3.25: 7"]);
});
