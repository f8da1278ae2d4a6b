// The solvers that move bodies, from a spec through the stages.
import { expect, it } from "vitest";
import { runStages } from "../support/run-stages.ts";
import { CHARACTERS, HOUSE, placing } from "./elements.ts";
import { shot } from "./shots.ts";

const floor = { name: "floor", box: [30, 0.2, 30], position: [0, -0.1, 0] };
const walkers = {
  name: "shoppers",
  solver: "walk",
  characters: ["person"],
  count: 3,
  area: { center: [0, 8], radius: 2 },
};
const cars = { name: "cars", solver: "traffic", characters: ["car"], lanes: "road", count: 1 };
const road = (...points) => [{ name: "road", points }];
const run = (more) => runStages(shot({ characters: CHARACTERS, set: [floor], ...more }));

it.each([
  [
    "a goal behind a wall",
    {
      set: [floor, { name: "wall", box: [30, 3, 1], position: [0, 1.5, 0] }],
      layers: [{ ...walkers, goals: [{ name: "shop", center: [0, -8], radius: 1 }] }],
    },
    /"shoppers".*the goal "shop" cannot be reached from the area/,
  ],
  ["too small an area", { layers: [{ ...walkers, count: 500 }] }, /"shoppers".*only \d+ of 500 walkers fit/],
  [
    "too small an area in an element",
    { elements: [{ name: "house", layers: [{ ...walkers, count: 500 }] }], layers: [placing([{}])] },
    /"shoppers".*"house".*only \d+ of 500 walkers fit/,
  ],
  [
    "a lane of no length",
    { curves: road([1, 0, 1], [1, 0, 1]), layers: [cars] },
    /no length, so the layer "cars" cannot/,
  ],
  [
    "a spawn cycle",
    { elements: [{ name: "house", layers: [walkers], spawn: [{ element: "house" }] }], layers: [placing([{}])] },
    /"town".*house.*house/s,
  ],
  ["layers that avoid each other", { layers: [{ ...walkers, obstacles: "shoppers" }] }, /obstacles/],
])("names the layer and the cause for %s", async (_, spec, message) => {
  await expect(run(spec)).rejects.toThrow(message);
});

it("simulates walkers after the traffic that they avoid, and flyers round placed buildings", async () => {
  const { jobs, manifest } = await run({
    curves: road([-14, 0, 3], [14, 0, 3]),
    elements: [{ name: "house", frames: "1-40", set: [HOUSE, floor], hull: ["walls"], layers: [walkers] }],
    layers: [
      { ...walkers, obstacles: "cars" },
      cars,
      placing([{ position: [0, 0, -40] }]),
      { name: "drones", solver: "flyers", characters: ["cube"], buildings: "town", count: 5 },
    ],
  });
  expect(Object.values(jobs.find(({ name }) => name === "simulate/shoppers").inputs)).toContain("simulate/cars");
  expect([manifest.stats.simulated, manifest.warnings]).toEqual([12, []]);
});
