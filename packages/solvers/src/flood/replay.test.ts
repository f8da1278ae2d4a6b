import { expect, test } from "vitest";
import { replay } from "./replay.ts";
import { Walls } from "./walls.ts";

test("one whose path is blocked for a while catches up without a leap", () => {
  // The path goes through a wall, and then rises above it.
  const takes = Array.from({ length: 40 }, (_, index) => ({
    positions: Float32Array.of(0, 1 + Math.max(0, index - 7) / 4, Math.min(index, 7) / 4 - 0.5),
    orientations: Float32Array.of(0, 0, 0, 1),
  }));
  const wall = Walls.of([-9, 0, 0, 9, 0, 0, 0, 2, 0]);
  replay(takes, Float64Array.of(0), 24, { walls: wall, radius: 0.2, spacing: 0.5 });
  const zs = takes.map(({ positions }) => positions[2]);
  expect(zs[7]).toBeLessThan(0);
  expect(Math.max(...zs.slice(1).map((z, i) => z - zs[i]))).toBeLessThan(0.4);
  expect(zs.at(-1)).toBeCloseTo(1.25, 1);
});
