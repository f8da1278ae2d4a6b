import { expect, it } from "vitest";
import { shotWarningLines } from "./batches.ts";

const linesOf = (warningsOf, length) =>
  shotWarningLines({ shots: Array.from({ length }, (_, i) => ({ shot: `s${i}`, warnings: warningsOf(i) })) });

it("gives each of a batch's warnings once, the rarest first", () => {
  expect(linesOf((i) => (i === 6 ? ["it pops", "it is buried"] : ["it pops"]), 7)).toEqual([
    "Warning in s6: it is buried",
    "Warning in s0, s1, s2, s3, s4 and 2 more: it pops",
  ]);
});

it("counts those that it leaves to the report", () => {
  expect(linesOf((i) => [`fault ${i}`], 23).slice(19)).toEqual([
    "Warning in s19: fault 19",
    "The report has 3 more warnings.",
  ]);
});
