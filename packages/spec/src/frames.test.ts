import { readFileSync } from "node:fs";
import { InputError } from "@crowdfarm/common";
import fc from "fast-check";
import { expect, it } from "vitest";
import { describeWith, shared } from "../../../tests/support/needs.ts";
import { chunkFrames, formatFrames, parseFrames } from "./frames.ts";

it.each([
  [1001, [1001]],
  ["-2-2", [-2, -1, 0, 1, 2]],
  ["-5--3", [-5, -4, -3]],
  ["9-1x4, 2", [1, 2, 5, 9]],
  ["1-5y2", [2, 4]],
])("reads %s", (range, frames) => {
  expect(parseFrames(range)).toEqual(frames);
});

it.each([
  ["1-9:2", "write a step as 1-10x2"],
  ["1.5", "whole numbers"],
  ["1 10", "commas"],
  ["1-9x0", "step of 0"],
  ["1-2000000000", "limit of 100,000 frames"],
  ["1-60000,1-60000", "limit of 100,000 frames"],
])("says what is wrong with %s", (range, cause) => {
  expect(() => parseFrames(range)).toThrow(cause);
});

it("writes any frames so that they read back", () => {
  expect(formatFrames([-3, -2, -1, 4, 10, 12, 14, 20])).toBe("-3--1,4,10-14x2,20");
  const frames = fc.uniqueArray(fc.integer({ min: -20, max: 20 }), { minLength: 1, maxLength: 30 });
  fc.assert(
    fc.property(frames, (any) => {
      const sorted = any.toSorted((a, b) => a - b);
      expect(parseFrames(formatFrames(sorted))).toEqual(sorted);
    }),
    { seed: 1 },
  );
});

it("keeps the last, short chunk", () => {
  const chunks = chunkFrames(parseFrames("1-72"), 10).map(formatFrames);
  expect([chunks.length, chunks[0], chunks.at(-1)]).toEqual([8, "1-10", "71-72"]);
});

describeWith(["files"], "the table of frame ranges", () => {
  it("is followed in every row", () => {
    for (const { input, frames } of JSON.parse(readFileSync(shared("frame-ranges.json"), "utf8"))) {
      if (frames) expect(parseFrames(input), input).toEqual(frames);
      else expect(() => parseFrames(input), input).toThrow(InputError);
    }
  });
});
