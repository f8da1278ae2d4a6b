import { expect, it } from "vitest";
import { estimate } from "./estimate.ts";

const run = { show: "ours", priority: 50, serial: 10 };
const forty = [{ jobs: 4, shared: 0, seconds: 10, slots: 2 }];
const queued = (changes, seconds) => ({ ...run, ...changes, seconds });

it.each([
  ["its jobs over the slots", [], 20],
  ["its own backlog once", [queued({}, 40)], 20],
  ["an older run of its show", [queued({ serial: 9 }, 100)], 70],
  ["no younger run of its show", [queued({ serial: 11 }, 100)], 20],
  ["all work of a higher priority", [queued({ show: "other", priority: 51, serial: 11 }, 100)], 70],
  ["no work of a lower priority", [queued({ priority: 49, serial: 1 }, 100)], 20],
  ["only a fair share of a busy show", [queued({ show: "other", serial: 1 }, 9000)], 40],
  ["all of a show that has little", [queued({ show: "other", serial: 11 }, 6)], 23],
])("counts %s", (_what, backlog, seconds) => {
  expect(estimate(run, forty, backlog, 2)).toBe(seconds);
});

it("takes stages in turn on a farm with slots to spare, and in waves where few workers can run them", () => {
  const left = [
    { jobs: 1, shared: 0, seconds: 60, slots: 100 },
    { jobs: 50, shared: 0, seconds: 5, slots: 100 },
    { jobs: 5, shared: 0, seconds: 10, slots: 2 },
  ];
  expect(estimate(run, left, [], 100)).toBe(60 + 5 + 30);
});
