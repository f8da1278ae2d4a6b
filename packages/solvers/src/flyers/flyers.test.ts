import { boxModel } from "@crowdfarm/character";
import { Vector3 } from "three";
import { expect, it } from "vitest";
import {
  block,
  boxMember,
  building,
  framesOf,
  hullsOf,
  matrixAt,
  overlaps,
  piece,
  speedAt,
  trespassers,
} from "../testing/bodies.ts";
import { simulate } from "../testing/simulate.ts";

const cast = [boxMember("drone", [1.6, 0.5, 2]), boxMember("barge", [2, 1.5, 5])];
const fly = (buildings, fields, more = {}) =>
  simulate("flyers", { buildings: "city", ...fields }, { cast, buildings: () => buildings, ...more });

/** Turned, scaled, touching, overlapping, with narrow alleys, and with a leaning slab. */
const JUMBLE = [
  building(
    [block([20, 60, 20])],
    [
      [0, 0],
      [20, 0],
      [30, 14, 30, 0.7],
      [-24, 3, 0, 1.2],
      [0, -45, 45, 1.5],
    ],
  ),
  building(
    [block([30, 12, 16]), block([5, 70, 5], [8, 0, 0])],
    [
      [-10, 40, 200],
      [55, -20, 77, 0.8],
    ],
  ),
  building([piece(boxModel([25, 50, 0.3]), [0, 25, 0], [20, 10, 15])], [[-55, -30, 10]]),
];

it.each([
  ["at their ease", {}, 24, 120],
  ["too fast to turn, with no clearance", { speed: [60, 200], turnRate: 30, clearance: 0, altitude: [0, 80] }, 6, 60],
])("keeps bodies out of hulls, the ground and each other, %s", async (_, fields, fps, last) => {
  const run = await fly(JUMBLE, { count: 120, preRoll: 0, ...fields }, { fps, last });
  const hulls = hullsOf(JUMBLE);
  for (const frame of framesOf(last, fps / 6)) {
    for (const offset of [0, 0.3, 0.6]) expect(trespassers(run, hulls, frame, offset, () => 0)).toEqual([]);
    for (const offset of [0, 0.5]) expect(overlaps(run, frame, offset)).toEqual([]);
  }
});

it("is in flow from the first frame, turns smoothly, and banks into its turns", async () => {
  const run = await fly(JUMBLE, { count: 60, followers: { share: 0 } }, { last: 200 });
  const speeds = [...run.agents.ids.keys()].map((agent) => speedAt(run, agent, 1));
  expect(speeds.filter((speed) => speed > 6).length).toBeGreaterThan(54);
  const headings = framesOf(200).map((frame) => run.headings(frame));
  const turnAt = (frame, agent) => 24 * (((headings[frame][agent] - headings[frame - 1][agent] + 540) % 360) - 180);
  const leans = [];
  for (let agent = 0; agent < 60; agent++) {
    for (let frame = 12; frame < 200; frame += 7) {
      const turn = turnAt(frame, agent);
      expect(Math.abs(turn)).toBeLessThan(90.1);
      const left = new Vector3().setFromMatrixColumn(matrixAt(run, agent, frame + 1), 0);
      // One that hovers has nothing to bank against.
      if (turn * turnAt(frame - 8, agent) > 30 ** 2 && speedAt(run, agent, frame + 1) > 2)
        leans.push(-left.y * Math.sign(turn));
    }
  }
  expect(leans.length).toBeGreaterThan(100);
  expect(Math.min(...leans)).toBeGreaterThan(0);
});

it("deals flyers by height, and keeps them near home", async () => {
  const towers = [
    building(
      [block([20, 30, 20])],
      [
        [0, 0],
        [1000, 0, 0, 3],
      ],
    ),
    building([block([50, 60, 50])], [[2000, 0]]),
  ];
  const run = await fly(towers, { count: 120 }, { fps: 6, last: 120 });
  const near = (x) => run.positions(120).filter((position) => Math.abs(position[0] - x) < 100).length;
  expect([0, 1000, 2000].map(near)).toEqual([20, 60, 40]);
});

it("has followers of their own kind keep their height and go round their building", async () => {
  const fields = { count: 20, followers: { share: 0.25, characters: ["barge"] } };
  const run = await fly([building([block([20, 90, 30])], [[0, 0]])], fields, { fps: 12, last: 480 });
  const [{ name, values }] = run.agents.attributes;
  expect([name, values.filter(Boolean).length]).toEqual(["follower", 5]);
  expect([...run.agents.character]).toEqual([...values]);
  const frames = framesOf(480, 4).map((frame) => run.positions(frame));
  for (const agent of [...values.keys()].filter((agent) => values[agent])) {
    const track = frames.map((positions) => positions[agent]);
    expect(new Set(track.map(([, y]) => y)).size).toBe(1);
    const gaps = track.map(([x, , z]) => Math.hypot(Math.max(0, Math.abs(x) - 10), Math.max(0, Math.abs(z) - 15)));
    // The clearance is 3 m, and the barge's corner is 3.1 m from its origin.
    expect(Math.abs(gaps.toSorted((a, b) => a - b)[60] - 6.1)).toBeLessThan(0.7);
    expect(Math.max(...gaps)).toBeLessThan(10);
    expect(new Set(track.map(([x, , z]) => Math.floor((Math.atan2(x, z) * 4) / Math.PI))).size).toBe(8);
  }
});

it("stays above a ground that rises, cliffs too", async () => {
  const mesa = piece(boxModel([600, 200, 600]), [0, 0, 0], [0, 0, 0]);
  const [mesh] = mesa.model.lods[0];
  // A plain at 0, and a cliff of 25 m at x = 30.
  const plain = mesh.positions.map((value, i) => (i % 3 === 1 ? Math.min(0, value) : value));
  const high = mesh.positions.map((value, i) => [Math.max(30, value), Math.min(25, value), value][i % 3]);
  mesa.model.lods[0] = [plain, high].map((positions) => ({ ...mesh, positions }));
  const fields = { count: 40, ground: "land", altitude: [2, 20] };
  const run = await fly([building([block([20, 40, 20])], [[0, 0]])], fields, {
    setPiece: () => mesa,
    fps: 6,
    last: 120,
  });
  const frames = framesOf(120, 2);
  expect(frames.flatMap((frame) => trespassers(run, [], frame, 0.5, (x) => (x > 30 ? 25 : 0)))).toEqual([]);
  expect(frames.some((frame) => run.positions(frame).some(([x]) => x > 35))).toBe(true);
});

it("says why it cannot emit", async () => {
  const hut = [building([block([5, 4, 5])], [[0, 0]])];
  await expect(fly([], { count: 5 })).rejects.toThrow('"city" has no building that rises above the ground');
  await expect(fly(hut, { count: 10 })).rejects.toThrow("followers have nothing to trace");
  await expect(fly(hut, { count: 500, range: 5, followers: { share: 0 } })).rejects.toThrow(/only \d+ of 500 flyers/);
});
