import { describe, expect, test } from "vitest";
import { block, boxMember, line, living } from "../testing/bodies.ts";
import { simulate } from "../testing/simulate.ts";
import {
  accelerations,
  crossings,
  fence,
  leastGap,
  pen,
  sheets,
  terrain,
  twitches,
  zigzags,
} from "./testing/scenes.ts";

const cast = [boxMember("bug", [0.5, 0.3, 0.6])];
const flood = (fields, more = {}) => simulate("flood", { spacing: 0.5, preRoll: 0, ...fields }, { cast, ...more });
const gate = { position: [0, 0, -4], size: [2.2, 1.1], direction: [0, 0, 1], speed: 6 };

describe("a fast flood into a wedge of thin sheets, on rough ground", async () => {
  const LAST = 48;
  const hills = (x, z) => 0.3 * Math.sin(x) * Math.cos(0.8 * z) - 0.3;
  const wedge = [-3, 0, 3].map((x) => [x, x === 0 ? 4 : -8]);
  const shelf = [-1, 1, 1, -1].map((x, i) => [x, 0.9, i < 2 ? -1 : 0]);
  const set = [
    terrain(8, 2, hills),
    fence([...wedge, wedge[0]], 30, -1),
    sheets(shelf),
    block([0.05, 3, 0.05], [0.3, -1, -2]),
  ];
  const fields = {
    count: 220,
    area: { center: [0, -6], size: [4.4, 3] },
    sources: [gate],
    goal: [0, 0, 20],
    speed: 12,
  };
  const run = await flood(fields, { set, last: LAST });

  test("keeps its spacing, across simulations too", () => {
    expect(run.agents.ids).toHaveLength(220);
    expect(leastGap(run, LAST)).toBeGreaterThanOrEqual(0.5);
    expect(leastGap(run, LAST)).toBeLessThan(0.52);
  });

  test("crosses no triangle", () => {
    expect(crossings(run, set, LAST)).toBe(0);
    expect(crossings(run, [pen(9, 2, 9)], LAST)).toBeGreaterThan(100);
  });

  test("splashes up the walls, and tilts", () => {
    const heights = living(run, 30).map((agent) => run.positions(30)[agent][1]);
    expect(Math.max(...heights)).toBeGreaterThan(4);
    const { orientations } = run.crowd.frame(30);
    const leaning = living(run, 30).filter((i) => Math.hypot(orientations[4 * i], orientations[4 * i + 2]) > 0.3);
    expect(leaning.length).toBeGreaterThan(30);
  });
});

test("strikes a post and a wall without jitter, which is there without smoothing", async () => {
  const set = [pen(4, 12, 9), block([0.8, 3, 0.8], [0, 0, 1])];
  const fields = { count: 100, area: { center: [0, -2], size: [3.4, 3] }, goal: [0, 0, 20], speed: 4, simulations: 2 };
  const [run, rough] = await Promise.all(
    [0.15, 0].map((smoothing) => flood({ ...fields, smoothing }, { set, last: 48 })),
  );
  const worst = (all) => all[Math.floor(0.99 * all.length)];
  expect(worst(accelerations(run, 48))).toBeLessThan(25);
  expect(zigzags(run, 48)).toBeLessThan(0.005);
  expect(worst(twitches(run, 48))).toBeLessThan(4);
  expect(zigzags(rough, 48)).toBeGreaterThan(0.02);
  expect(leastGap(run, 48)).toBeGreaterThanOrEqual(0.5);
  expect(crossings(run, set, 48)).toBe(0);
});

test("is stopped by the pieces that it names, and by no other", async () => {
  const [named, other] = [3, 1.5].map((z) => block([40, 20, 0.1], [0, 0, z]));
  const fields = { count: 6, area: { size: [2, 1] }, goal: [0, 0, 20], speed: 6, simulations: 1, obstacles: "proxy" };
  const run = await flood(fields, { set: [other], setPiece: () => named, last: 48 });
  expect([crossings(run, [named], 48), crossings(run, [other], 48) >= 6]).toEqual([0, true]);
});

test("follows a curve round a corner, on the floor and facing its way, the same each time", async () => {
  const curve = line([
    [0, 0],
    [0, 6],
    [40, 6],
  ]);
  const go = () =>
    flood(
      { count: 12, area: { size: [3, 3] }, curves: "way", speed: 4, simulations: 1 },
      { curves: () => [curve], last: 120 },
    );
  const run = await go();
  for (const [agent, [x, y, z]] of run.positions(120).entries()) {
    expect(x).toBeGreaterThan(7);
    expect(y).toBeLessThan(0.6);
    expect(Math.abs(z - 6)).toBeLessThan(3);
    expect(Math.abs(run.headings(120)[agent] - 90)).toBeLessThan(45);
  }
  expect((await go()).positions(120)).toEqual(run.positions(120));
});

test("a source opens on its frame, and its agents are born in motion", async () => {
  const run = await flood({ count: 24, sources: [{ ...gate, frame: 5 }] }, { last: 12 });
  expect([run.agents.born[0], run.agents.born[23]]).toEqual([5, 10]);
  const [before, born, after] = [4, 5, 6].map((frame) => run.positions(frame)[0][2]);
  expect(born - before).toBeCloseTo(after - born, 5);
  expect(24 * (born - before)).toBeCloseTo(6, 0);
});

test("a count that cannot fit says how many can, and that many do", async () => {
  // 4 by 4 columns of 0.55 m and 2 levels, less the 4 columns in the block.
  const fields = { area: { size: [2.2, 2.2] }, depth: 1.1 };
  const set = [block([1.1, 3, 1.1], [0, -0.1, 0])];
  await expect(flood({ ...fields, count: 25 }, { set })).rejects.toThrow("only 24 of 25 agents fit in the area");
  expect(living(await flood({ ...fields, count: 24 }, { set }), 1)).toHaveLength(24);
  await expect(flood({ count: 99, sources: [gate] }, { last: 4 })).rejects.toThrow(
    "only 16 of 99 agents fit from the sources by frame 4",
  );
  await expect(flood({ count: 1, sources: [gate] }, { set: [block([9, 9, 20], [0, -1, 0])] })).rejects.toThrow(
    "sources[0] has no room",
  );
});

test("a source is refused in a building of several shells, and one under the ground is warned of", async () => {
  const corners = [-1, -1, 1, 1, -1].map((x, i) => [5 * x, 9 * [-1, 1, 1, -1, -1][i]]);
  const [roof, partition] = [block([10, 0.2, 18], [0, 3, 0]), block([0.2, 3, 18], [3, 0, 0])];
  const building = [fence(corners, 3), roof, partition];
  await expect(flood({ count: 1, sources: [gate] }, { set: building })).rejects.toThrow("sources[0] has no room");
  await expect(flood({ count: 1, area: { size: [2, 2] }, depth: 1 }, { set: building })).rejects.toThrow(
    "the area has no room",
  );
  const warnings = async (y) => {
    const set = [block([20, 0.2, 20], [0, y, 0])];
    return (await flood({ count: 1, sources: [gate], area: { size: [2, 2] } }, { set })).warnings.join();
  };
  expect(await warnings(2)).toMatch(/sources\[0\] lies below all of the set.*the area lies below/);
  expect(await warnings(-0.2)).not.toContain("lies below");
});

test("a sealed room takes what it can, says how many, and keeps the promises", async () => {
  const lid = [-1, 1, 1, -1].map((x, i) => [x, 1.2, i < 2 ? -1 : 1]);
  const set = [pen(2, 2, 1.2), sheets(lid)];
  const run = await flood(
    { count: 90, sources: [{ ...gate, position: [0, 0, 0], size: [1.1, 1.1] }] },
    { set, last: 60 },
  );
  expect(run.warnings.join()).toContain(`only ${run.agents.ids.length} of 90 agents found room`);
  expect(run.agents.ids.length).toBeGreaterThan(20);
  expect(leastGap(run, 60)).toBeGreaterThanOrEqual(0.5);
  expect(crossings(run, set, 60)).toBe(0);
});

test("a flood of none is empty", async () => {
  expect((await flood({ count: 0, sources: [gate] })).agents.ids).toHaveLength(0);
});
