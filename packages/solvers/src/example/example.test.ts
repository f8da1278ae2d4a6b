import { afterAll, expect, it } from "vitest";
import { solvers } from "../index.ts";
import { solverPlans } from "../plan.ts";
import { simulate } from "../testing/simulate.ts";
import { ringPlan } from "./plan.ts";
import { ring } from "./run.ts";

// A real solver stands in both tables already.
solverPlans.ring = ringPlan;
solvers.ring = ring;
afterAll(() => {
  delete solverPlans.ring;
  delete solvers.ring;
});

it("walks round the circle at its speed, facing where it goes", async () => {
  const fields = { count: 4, center: [10, 1, 0], radius: 2, speed: Math.PI / 2 };
  const { positions, headings, playing } = await simulate("ring", fields, { last: 48 });
  // Two seconds are a quarter of the way round.
  expect(positions(48)[0]).toEqual([12, 1, 0].map((value) => expect.closeTo(value, 4)));
  expect(positions(48)[1]).toEqual([10, 1, -2].map((value) => expect.closeTo(value, 4)));
  expect(headings(48)[1]).toBeCloseTo(-90, 3);
  expect(playing(0, 48).map(({ clip }) => clip)).toContain("walk");
});
