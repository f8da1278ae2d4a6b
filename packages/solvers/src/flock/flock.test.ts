import { boxModel } from "@crowdfarm/character";
import { Vector3 } from "three";
import { expect, it } from "vitest";
import {
  block,
  boxMember,
  building,
  builtin,
  framesOf,
  hullsOf,
  line,
  matrixAt,
  overlaps,
  piece,
  ring,
  speedAt,
  trespassers,
} from "../testing/bodies.ts";
import { member, simulate } from "../testing/simulate.ts";

const bird = builtin("bird");
const beast = boxMember("beast", [0.4, 0.6, 1.2]);
const sky = { count: 60, area: { radius: 12 }, altitude: [15, 25] };
const fly = (fields, more = {}) => simulate("flock", { ...sky, ...fields }, { cast: [bird], fps: 12, ...more });
const roam = (fields, more = {}) =>
  simulate("flock", { count: 30, area: { radius: 10 }, ...fields }, { cast: [beast], fps: 12, ...more });

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const middle = (points) => [0, 1, 2].map((axis) => mean(points.map((point) => point[axis])));
const distance = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));
const nearest = (points) =>
  mean(points.map((a) => Math.min(...points.filter((b) => b !== a).map((b) => distance(a, b)))));

it("keeps apart, together and in line by the strengths given", async () => {
  const goals = [{ position: [0, 20, 5000] }];
  const apart = async (fields) =>
    nearest((await fly({ goals, speed: 9, preRoll: 10, spacing: 3, ...fields })).positions());
  expect(await apart({})).toBeGreaterThan(1.3 * (await apart({ separation: 0 })));
  expect(await apart({ cohesion: 4 })).toBeLessThan(0.85 * (await apart({ cohesion: 0 })));
  // Round a goal in their midst, only alignment makes them go one way.
  const order = async (alignment) => {
    const run = await fly({ goals: [{ position: [0, 20, 0] }], preRoll: 10, alignment }, { last: 60 });
    const directions = (frame) =>
      run.headings(frame).map((degrees) => [Math.sin(degrees / 57.3), 0, Math.cos(degrees / 57.3)]);
    return mean(framesOf(60, 6).map((frame) => Math.hypot(...middle(directions(frame)))));
  };
  expect(await order(1)).toBeGreaterThan(0.7);
  expect(await order(0)).toBeLessThan(0.5);
});

it("flies a closed curve through a tower's place, flapping out of step", async () => {
  const towers = [building([block([14, 60, 14])], [[40, 0, 20]])];
  const curve = { closed: true, points: ring(40).points.map(([x, , z]) => [x, 20, z]) };
  const more = { curves: () => [curve], buildings: () => towers, last: 420 };
  const run = await fly({ count: 25, goals: [{ curve: "loop" }], buildings: "tower", preRoll: 6 }, more);
  const frames = framesOf(420, 6);
  const hulls = hullsOf(towers);
  expect(frames.flatMap((frame) => [...trespassers(run, hulls, frame, 0.5), ...overlaps(run, frame)])).toEqual([]);
  const tracks = frames.map((frame) => run.positions(frame));
  for (let agent = 0; agent < 25; agent++) {
    expect(new Set(tracks.map((at) => Math.floor((Math.atan2(at[agent][0], at[agent][2]) * 4) / Math.PI))).size).toBe(
      8,
    );
  }
  expect(mean(tracks.flat().map(([x, y, z]) => Math.hypot(Math.hypot(x, z) - 40, y - 20)))).toBeLessThan(7);
  const playing = [0, 1, 2].flatMap((agent) => run.playing(agent, 1));
  expect(playing.map(({ clip }) => clip)).toEqual(["fly", "fly", "fly"]);
  expect(new Set(playing.map(({ time }) => time)).size).toBe(3);
});

it("follows a keyed goal, and wanders over its area without one", async () => {
  const keys = [
    { frame: 1, position: [0, 20, 0] },
    { frame: 240, position: [120, 40, 0] },
  ];
  const led = await fly({ count: 20, altitude: [10, 60], goals: [{ keys }] }, { last: 240 });
  expect(distance(middle(led.positions(120)), [60, 30, 0])).toBeLessThan(15);
  expect(distance(middle(led.positions(240)), [120, 40, 0])).toBeLessThan(15);
  const free = await fly({ count: 20, area: { radius: 60 } }, { fps: 6, last: 360 });
  const middles = framesOf(360, 12).map((frame) => middle(free.positions(frame)));
  expect(Math.max(...middles.map(([x, , z]) => Math.hypot(x, z)))).toSatisfy((most) => most > 25 && most < 75);
});

it("runs a herd round a wall to its goal, where it walks and then stands", async () => {
  const walls = [building([block([24, 4, 2])], [[0, 25]])];
  const fields = { count: 20, goals: [{ position: [0, 0, 55] }], buildings: "wall" };
  const cast = [member("person", ["idle", "walk", "run"])];
  const run = await roam(fields, { cast, buildings: () => walls, last: 540 });
  const chief = (agent, frame) => run.playing(agent, frame).toSorted((a, b) => b.weight - a.weight)[0].clip;
  const agents = [...run.agents.ids.keys()];
  expect(agents.filter((agent) => chief(agent, 1) === "run").length).toBeGreaterThan(15);
  expect(agents.filter((agent) => chief(agent, 540) === "idle").length).toBeGreaterThan(17);
  for (const position of run.positions(540)) expect(distance(position, [0, 0, 55])).toBeLessThan(10);
  const hulls = hullsOf(walls);
  expect(framesOf(300, 20).flatMap((frame) => trespassers(run, hulls, frame))).toEqual([]);
});

it("takes a herd past a pocket between buildings, and brings it to rest round its goal", async () => {
  const lots = [
    [-8, 28],
    [8, 30],
    [0, 42],
  ];
  const buildings = () => [building([block([12, 4, 12])], lots)];
  const fields = { count: 80, goals: [{ position: [0, 0, 65] }], buildings: "b" };
  const run = await roam(fields, { cast: [member("person", ["idle", "walk", "run"])], buildings, last: 720 });
  expect(Math.min(...run.positions(720).map(([, , z]) => z))).toBeGreaterThan(48);
  expect(distance(middle(run.positions(720)), [0, 0, 65])).toBeLessThan(4);
});

it("keeps a herd on a sloping ground, pitched with it, and does not run off its edge", async () => {
  const ground = piece(boxModel([60, 0.001, 60]), [0, 0, 0], [0, 0, 15]);
  const fields = { area: { radius: 10, ground: "hill" }, goals: [{ position: [200, 0, 0] }] };
  const run = await roam(fields, { setPiece: () => ground, last: 240 });
  const slope = Math.tan((15 * Math.PI) / 180);
  for (const frame of framesOf(240, 8)) {
    for (const [x, y] of run.positions(frame)) expect([x < 29, Math.abs(y - slope * x) < 0.01]).toEqual([true, true]);
    expect(overlaps(run, frame)).toEqual([]);
  }
  const forward = new Vector3().setFromMatrixColumn(matrixAt(run, 0, 1), 2);
  expect(forward.y / forward.x).toBeCloseTo(slope, 2);
  expect(speedAt(run, 0, 1)).toBeGreaterThan(1.5);
});

it("says what is wrong with its area and goals", async () => {
  const buildings = () => [building([block([10, 30, 10])], [[50, 0]])];
  await expect(roam({ count: 500 })).rejects.toThrow(/only \d+ of 500 agents fit in the area/);
  await expect(fly({ count: 500, area: { radius: 2 }, altitude: [5, 6] })).rejects.toThrow(
    /only \d+ of 500 agents fit in the air/,
  );
  await expect(fly({ buildings: "b", goals: [{ position: [50, 20, 0] }] }, { buildings })).rejects.toThrow(
    "goals[0] at [50, 20, 0] is inside a building's hull",
  );
  const curves = () => [
    line([
      [1, 1],
      [1, 1],
    ]),
  ];
  await expect(roam({ goals: [{ curve: "c" }] }, { curves })).rejects.toThrow(
    'the curve "c" of goals[0] has no length',
  );
});
