// The solvers that move bodies, from a spec through the stages.
import { describe, expect, it } from "vitest";
import { runStages } from "../support/run-stages.ts";
import { CHARACTERS, crowdOf, EVERYONE, HOUSE, placing } from "./elements.ts";
import { near, shot } from "./shots.ts";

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

describe("on the first frame", () => {
  const circle = Array.from({ length: 64 }, (_, i) => (i * Math.PI) / 32).map((a) => [
    15 * Math.sin(a),
    10,
    15 * Math.cos(a),
  ]);
  const spawn = [{ characters: ["cube"], behind: 7, count: 2, scale: 0.1, minPx: 0 }];
  const curves = [{ name: "road", points: circle, closed: true }];
  async function placesOn(frame, layer) {
    const ran = await run({ frames: frame, curves, layers: [{ ...layer, spawn }], optimize: EVERYONE });
    return (await crowdOf(ran, "cars", frame)).map(({ position }) => position);
  }

  it("trailers are on the ring that their leader has been going round", async () => {
    const [leader, ...followers] = (await placesOn(1, cars)).map(([x, , z]) => Math.hypot(x, z));
    expect(followers).toEqual(near([leader, leader], 1));
  });

  it("a trail lies where it would if the pre-roll's last seconds had been frames", async () => {
    const flock = { name: "cars", solver: "flock", characters: ["cube"], count: 1, goals: [{ curve: "road" }] };
    const flying = { ...flock, area: { radius: 15 }, altitude: [10, 10] };
    const later = await placesOn(97, { ...flying, preRoll: 2, time: { range: "1-97" } });
    const first = await placesOn(1, { ...flying, preRoll: 6 });
    // The pre-roll is kept as a place every metre or so.
    const isNear = first.map((place, i) => Math.hypot(...place.map((value, axis) => value - later[i][axis])) < 0.1);
    expect(isNear).toEqual([true, true, true]);
  });
});

it("keeps flyers out of the buildings that elements spawn, and simulates nothing again for other spawns", async () => {
  const district = (more) => ({
    elements: [
      { name: "house", frames: "1-40", set: [HOUSE], spawn: [{ element: "yard", position: [14, 0, 0] }, ...more] },
      { name: "yard", spawn: [{ element: "tower", scale: 2 }] },
      { name: "tower", set: [{ name: "walls", box: [6, 20, 10], position: [0, 10, 0] }] },
    ],
    layers: [
      placing([{ rotation: [0, 180, 0] }]),
      { name: "drones", solver: "flyers", characters: ["cube"], buildings: "town", count: 150, sway: true },
    ],
  });
  const ran = await run(district([{ characters: ["cube"] }]));
  const places = (await crowdOf(ran, "drones", 1)).map(({ position }) => position);
  expect(places.filter(([x, y, z]) => Math.abs(x + 14) < 6 && y < 40 && Math.abs(z) < 10)).toEqual([]);
  expect(places.filter(([, y]) => y > 25).length).toBeGreaterThan(20);
  const other = await run(district([{ characters: ["car"], position: [3, 0, 9] }]));
  expect(other.outputs.get("simulate/drones")).toBe(ran.outputs.get("simulate/drones"));
});

it("warns of an emitter and of keys that lie outside the simulated frames", async () => {
  const emitters = [{ radius: 1, rate: 1, startFrame: 1010 }];
  const keys = [1001, 1020].map((frame) => ({ frame, position: [frame - 1001, 0, 0] }));
  const herd = { ...walkers, name: "herd", solver: "flock", goals: [{ keys }] };
  const { manifest } = await run({ layers: [{ ...walkers, emitters }, herd] });
  expect(manifest.warnings.toSorted()).toEqual([
    expect.stringMatching(/herd: goals\[0\] stays where it is/),
    expect.stringMatching(/shoppers: emitters\[0\] opens after the last simulated frame, 4/),
  ]);
});
