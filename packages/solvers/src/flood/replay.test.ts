import { expect, test } from "vitest";
import { Reel } from "../reel.ts";
import { replay } from "./replay.ts";
import { Walls } from "./walls.ts";

test("one whose path is blocked for a while catches up without a leap", () => {
  // The path goes through a wall, and then rises above it.
  const frames = [...Array(40).keys()];
  const takes = { positions: new Reel(undefined), orientations: new Reel(undefined) };
  for (const index of frames) {
    takes.positions.push(Float32Array.of(0, 1 + Math.max(0, index - 7) / 4, Math.min(index, 7) / 4 - 0.5));
    takes.orientations.push(Float32Array.of(0, 0, 0, 1));
  }
  const wall = Walls.of([-9, 0, 0, 9, 0, 0, 0, 2, 0]);
  replay(takes, Float64Array.of(0), 24, { walls: wall, radius: 0.2, spacing: 0.5 });
  const zs = frames.map((index) => takes.positions.at(index)[2]);
  expect(zs[7]).toBeLessThan(0);
  expect(Math.max(...zs.slice(1).map((z, i) => z - zs[i]))).toBeLessThan(0.4);
  expect(zs.at(-1)).toBeCloseTo(1.25, 1);
});
