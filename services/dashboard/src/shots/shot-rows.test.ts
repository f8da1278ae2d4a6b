import { expect, it } from "vitest";
import { withRuns } from "./shot-rows.ts";

const run = (revision, state, updatedAt, wedge = null) => ({
  id: `r${revision}`,
  show: "demo",
  shot: "a",
  revision,
  state,
  updatedAt,
  wedge,
});

it("keeps a shot's latest run and its last picture, in whatever order it hears of them", () => {
  const runs = [run(1, "succeeded", "1"), run(2, "queued", "2"), run(2, "running", "3"), run(3, "succeeded", "4", {})];
  for (const heard of [runs, runs.toReversed()]) {
    expect([...withRuns(new Map(), heard).values()]).toEqual([{ ...runs[2], pictured: "r1" }]);
  }
});
