import { DEGREES } from "@crowdfarm/geometry";
import { Euler, Matrix4, Quaternion, Vector3 } from "three";
import { describe, expect, it } from "vitest";
import { distanceTo, examplePiece, skinnedByThree } from "../../../../tests/support/swarm-pieces.ts";
import { Guide } from "../guide/guide.ts";
import { Field } from "./field.ts";
import { Graph } from "./graph.ts";
import { creepPlan } from "./plan.ts";
import { Surface } from "./surface.ts";
import * as scenes from "./testing/scenes.ts";

const { box, grid, leastGap, meshOf, mostChange, placed, range, sheet, trianglesOf } = scenes;
const creep = (skin, fields, more = {}) =>
  scenes.on("creep", { skin, ...more.pieces }, { guide: "skin", preRoll: 0, ...fields }, more);
const at = (...center) => [{ center, radius: 0.05 }];
const line = (...points) => ({ curves: { way: points } });
const straight = { curves: "way", wander: 0, pull: 0 };
const distance = (a, b) => a.distanceTo(b);

describe("walking", () => {
  it("stays within 1 mm of a skinned creature, as three.js skins it", async () => {
    const run = await creep(await examplePiece("creature"), { count: 30, spacing: 3, speed: 4 }, { last: 25 });
    const skinned = await skinnedByThree("creature");
    const furthest = (frame, triangles) => Math.max(...run.places(frame).map((place) => distanceTo(triangles, place)));
    const [midway, late] = [10, 24].map((frames) => skinned(frames / 24));
    expect(Math.max(furthest(11, midway), furthest(25, late))).toBeLessThan(0.001);
    expect(furthest(11, late)).toBeGreaterThan(0.1);
    expect(run.attribute("distance", 25).filter((metres) => metres > 3).length).toBeGreaterThan(15);
  });

  it("keeps to a box that turns, grows and travels, with backs to it and no jolt at its edges", async () => {
    const end = { position: [6, 2, 0], rotation: [0, 0, 60], scale: [1.5, 1, 1] };
    const run = await creep(box([4, 4, 4], { 0: {}, 48: end }), { count: 30 }, { last: 48 });
    const sidesOf = (frame) => {
      const t = frame / 48;
      const turn = new Quaternion().setFromEuler(new Euler(0, 0, 60 * t * DEGREES));
      const toBox = new Matrix4().compose(new Vector3(6 * t, 2 * t, 0), turn, new Vector3(1 + t / 2, 1, 1)).invert();
      const ups = run.ups(frame);
      return run.places(frame).map((place, agent) => {
        const own = place.applyMatrix4(toBox).toArray();
        const axis = own.map(Math.abs).indexOf(Math.max(...own.map(Math.abs)));
        expect(Math.abs(own[axis])).toBeCloseTo(2, 4);
        const up = ups[agent].applyQuaternion(turn.clone().invert()).getComponent(axis) * Math.sign(own[axis]);
        expect(up).toBeGreaterThan(own.filter((value) => Math.abs(value) > 1.2).length === 1 ? 0.99 : 0.3);
        return `${axis} ${Math.sign(own[axis])}`;
      });
    };
    const sides = range(1, 48).map(sidesOf);
    expect(sides[47].filter((side, agent) => side !== sides[0][agent]).length).toBeGreaterThan(8);
    expect(mostChange(run.turns, range(1, 48), (a, b) => a.angleTo(b))).toBeLessThan(15 * DEGREES);
  });

  it.each([
    ["walk", 1],
    ["run", 3],
  ])("goes at the speed of its %s, which advances by the distance", async (clip, speed) => {
    const more = { ...line([-9, 0, 0], [9, 0, 0]), clips: ["idle", clip], last: 25 };
    const run = await creep(sheet(20), { count: 1, start: at(-5, 0, 0), scale: 2, ...straight }, more);
    const metres = run.places(25)[0].x - run.places(1)[0].x;
    expect(Math.abs(metres / (2 * speed) - 1)).toBeLessThan(0.1);
    const [[before], [after]] = [1, 25].map((frame) => run.playing(0, frame));
    expect(after).toEqual({ clip, weight: 1, time: expect.closeTo(before.time + metres / (2 * speed), 3) });
    expect(run.attribute("speed", 25)[0]).toBeCloseTo(metres, 3);
  });

  it("blends the clips that lie around a stated speed, and takes no credit for being carried", async () => {
    const carried = box([30, 1, 30], { 0: {}, 24: { position: [20, 0, 0] } });
    const run = await creep(carried, { count: 1, start: at(0, 0.5, 0), speed: 2 }, { clips: ["walk", "run"], last: 9 });
    expect(run.playing(0, 9).map(({ weight }) => weight)).toEqual([expect.closeTo(0.5, 1), expect.closeTo(0.5, 1)]);
  });

  it("turns into a bend at no more than its turn rate, in the clip for that side", async () => {
    const more = { ...line([-5, 0, 0], [0, 0, 0], [0, 0, -5]), clips: ["walk", "turnLeft", "turnRight"], last: 168 };
    const run = await creep(sheet(12), { count: 1, start: at(-4, 0, 0), turnRate: 30, ...straight }, more);
    expect(mostChange(run.headings, range(1, 168), (a, b) => Math.abs(b - a)) * 24).toBeCloseTo(30, 0);
    const played = range(1, 168).flatMap((frame) => run.playing(0, frame).filter(({ weight }) => weight > 0.1));
    expect(new Set(played.map(({ clip }) => clip))).toEqual(new Set(["walk", "turnLeft"]));
  });

  it("keeps apart two streams that meet", async () => {
    const start = [-5, 5].map((x) => ({ center: [x, 0, 0], size: [6, 1, 8] }));
    const curves = {
      east: [
        [-9, 0, -3],
        [0, 0, 0],
      ],
      west: [
        [9, 0, 3],
        [0, 0, 0],
      ],
    };
    const fields = { count: 50, start, spacing: 0.8, curves: ["east", "west"], speed: 2 };
    const run = await creep(sheet(20), fields, { curves, last: 96 });
    const gaps = range(1, 96).map((frame) => leastGap(run.places(frame)));
    expect(Math.min(...gaps)).toBeLessThan(0.8);
    expect(Math.min(...gaps)).toBeGreaterThan(0.85 * 0.8);
  });
});

describe("curves", () => {
  it("go on over the edges of a coarse box, and draw agents in", async () => {
    const more = { ...line([0, -3, 3], [0, 3, 3], [0, 3, -3]), last: 110 };
    const run = await creep(box([6, 6, 6]), { count: 1, start: at(2, -2, 3), speed: 2, ...straight, pull: 0.5 }, more);
    const [{ x, y, z }] = run.places(110);
    expect([Math.abs(x) < 0.4, y, z < 0]).toEqual([true, expect.closeTo(3, 4), true]);
    expect(run.forwards(110)[0].z).toBeLessThan(-0.98);
  });

  it("follow the surface, and not the air, from one limb to another", async () => {
    // A strip that is folded back on itself. The curve runs up the outer side of one half.
    const profile = [
      [0, 0],
      [0, 8],
      [0.4, 8],
      [0.4, 0],
    ];
    const { points, faces } = grid(3, 1, (i, j) => [...profile[i], 4 * j]);
    const start = [0, 0.4].map((x) => ({ center: [x, 3, 2], size: [0.1, 2, 3] }));
    const run = await creep(
      placed(meshOf(points, faces)),
      { count: 8, start, ...straight },
      line([0, 1, 2], [0, 5, 2]),
    );
    const ways = run.places(1).map(({ x }, agent) => `${x.toFixed(1)} ${Math.round(run.forwards(1)[agent].y)}`);
    expect(new Set(ways)).toEqual(new Set(["0.0 1", "0.4 -1"]));
  });

  it("make a field with no seam between them, which fades at their reach and turns with the guide", () => {
    const guide = new Guide(box([12, 1, 12], { 0: {}, 10: { rotation: [0, 90, 0] } }));
    const surface = new Surface([guide], 0, 0.7);
    const east = {
      points: [
        [-5, 0.5, -3],
        [5, 0.5, -3],
      ],
    };
    const south = {
      points: [
        [0, 0.5, 3],
        [0, 0.5, 5],
      ],
    };
    const field = new Field(surface, new Graph(surface), { curves: [east, south], step: 0.35, reach: 7, pull: 0 });
    const nearest = surface.finder();
    const spots = range(-150, 150).map((i) => nearest([0.1, 0.5, i / 50]));
    const flows = () => spots.map((spot) => new Vector3(...field.at(spot, [0, 1, 0])));
    const tied = flows();
    expect([tied[0].x, tied[300].z]).toEqual([expect.closeTo(1, 2), expect.closeTo(1, 2)]);
    expect(Math.max(...tied.slice(1).map((flow, i) => flow.distanceTo(tied[i])))).toBeLessThan(0.03);
    expect(Math.hypot(...field.at(nearest([0, -0.5, -1]), [0, -1, 0]))).toBeLessThan(0.01);
    surface.moveTo(10);
    expect([flows()[0].z, flows()[300].x]).toEqual([expect.closeTo(-1, 2), expect.closeTo(1, 2)]);
  });
});

describe("tasks", () => {
  const stream = { count: 6, start: [{ center: [-4, 0, 0], size: [8, 1, 1] }], speed: 2, ...straight };
  const more = { ...line([-9, 0, 0], [9, 0, 0]), last: 150 };
  const task = { position: [3, 5, 0], radius: 1.5, clips: ["Cut"] };
  const cutting = (run, agent, frame) => run.playing(agent, frame).find(({ clip }) => clip === "cut")?.weight ?? 0;

  it("blend as many as they have room for into a clip, for good, and the rest go by", async () => {
    const run = await creep(sheet(30), { ...stream, tasks: [{ ...task, capacity: 2 }] }, more);
    const busy = range(0, 5).filter((agent) => run.attribute("task", 150)[agent] === 0);
    expect(busy.map((agent) => cutting(run, agent, 150))).toEqual([1, 1]);
    for (const agent of busy) {
      const began = range(1, 150).find((frame) => cutting(run, agent, frame) > 0);
      expect(run.places(began)[agent].distanceTo(new Vector3(3, 0, 0))).toBeLessThan(1.5);
      expect(run.places(began - 3)[agent].distanceTo(new Vector3(3, 0, 0))).toBeGreaterThan(1.5);
      expect(run.places(150)[agent]).toEqual(run.places(began + 10)[agent]);
    }
    const weights = (frame) => busy.map((agent) => cutting(run, agent, frame));
    expect(mostChange(weights, range(1, 150), (a, b) => Math.abs(a - b))).toBeLessThan(0.2);
    expect(run.places(150).filter(({ x }) => x > 4).length).toBeGreaterThan(1);
  });

  it("let an agent go after its time, and do not catch it again", async () => {
    const run = await creep(
      sheet(30),
      { ...stream, count: 1, start: at(0, 0, 0), tasks: [{ ...task, hold: 1 }] },
      more,
    );
    expect(range(1, 150).filter((frame) => cutting(run, 0, frame) > 0.9999).length).toBeCloseTo(24.5, -0.5);
    expect(run.places(150)[0].x).toBeGreaterThan(7);
  });

  it("do not reach through a thin guide", async () => {
    const tasks = [{ ...task, position: [0, 1, 0], radius: 2 }];
    const start = [{ center: [0, 0, 0], radius: 1.5 }];
    const run = await creep(box([12, 0.2, 12]), { count: 8, start, tasks }, { last: 2 });
    const states = run.places(2).map(({ y }, agent) => `${Math.sign(y)} ${run.attribute("task", 2)[agent]}`);
    expect(new Set(states)).toEqual(new Set(["1 0", "-1 -1"]));
  });
});

describe("births and towers", () => {
  it("bear a stream at its start, evenly, from before the first frame", async () => {
    const fields = { count: 40, born: [-19, 60], start: [{ center: [-8, 0, 0], radius: 1.5 }], speed: 3, ...straight };
    const run = await creep(sheet(20), fields, { ...line([-9, 0, 0], [9, 0, 0]), last: 40 });
    expect([...run.agents.born]).toEqual(range(0, 29).map((agent) => Math.max(1, 2 * agent - 19)));
    expect(run.places(1)[0].x).toBeGreaterThan(-7);
    for (const agent of range(11, 29))
      expect(run.places(run.agents.born[agent] - 1)[agent].distanceTo(new Vector3(-8, 0, 0))).toBeLessThan(1.501);
    expect(run.warnings).toEqual([]);
    const rushed = await creep(sheet(20), { ...fields, born: [1, 1] }, line([-9, 0, 0], [9, 0, 0]));
    expect(rushed.warnings).toEqual([expect.stringMatching(/^\d+ of 40 agents were born on top of others/)]);
  });

  it("say how many fit, and stack more in shells and on layered guides", async () => {
    const fitting = async (fields, more) => {
      const { message } = await creep(sheet(6), { count: 1000, ...fields }, more).catch((error) => error);
      return Number(message.match(/^only (\d+) of 1000 agents fit where they start, 0.7 m apart/)[1]);
    };
    const one = await fitting({});
    expect(leastGap((await creep(sheet(6), { count: one })).places(0))).toBeGreaterThan(0.69);
    await expect(creep(sheet(6), { count: one + 1 })).rejects.toThrow(`only ${one} of`);
    expect(await fitting({ guide: ["skin", "over"] }, { pieces: { over: sheet(6, 0.3) } })).toBeGreaterThan(1.8 * one);

    const run = await creep(sheet(6), { count: 2 * one + 20, shells: 3, shellGap: 0.25 }, { last: 12 });
    const shells = run.attribute("shell", 12);
    expect(run.places(12).map(({ y }) => y)).toEqual(shells.map((shell) => shell / 4));
    expect([shells.lastIndexOf(0), shells.at(-1)]).toEqual([one - 1, 2]);
  });
});

describe("bad guides", () => {
  const { points, faces } = grid(4, 4, (i, j) => [2 * i - 4, 0, 2 * j - 4]);
  const seam = grid(3, 1, (i, j) => [[-4, 0, 0, 4][i], 0, i === 2 ? [-3, 5][j] : 8 * j - 4]);
  const MESHES = {
    "open borders": [points, faces],
    "flipped faces": [points, faces.map((face, i) => (i % 3 === 0 ? face.toReversed() : face))],
    "a seam of faces with no area": [seam.points, seam.faces],
    "a fin on an edge": [
      [...points, [0, 0.01, 0.5], [0, -3, 0]],
      [...faces, [7, 12, 26], [12, 17, 26]],
    ],
    "separate shells and a speck": [
      [...points, [20, 0, 0], [20, 0, 1e-9], [21, 0, 0]],
      [...faces, [25, 26, 27]],
    ],
  };

  it.each(Object.entries(MESHES))("lose nobody and stop nobody, with %s", async (_, [points, faces]) => {
    const start = [{ center: [-2.5, 0, 0], size: [2, 0.1, 6] }];
    const more = { ...line([-4, 0, 0], [4, 0, 0]), last: 90 };
    const run = await creep(placed(meshOf(points, faces)), { count: 6, start, speed: 3, ...straight }, more);
    const triangles = trianglesOf(points, faces);
    for (const frame of range(1, 90)) {
      expect(Math.max(...run.places(frame).map((place) => distanceTo(triangles, place)))).toBeLessThan(1e-5);
      expect(Math.min(...run.ups(frame).map(({ y }) => y))).toBeCloseTo(1, 5);
    }
    expect(mostChange(run.places, range(1, 90), distance)).toBeLessThan(0.2);
    expect(Math.min(...run.places(90).map(({ x }) => x))).toBeGreaterThan(2.5);
  });

  it("turns back at a border, and faces out of a box that is inside out", async () => {
    const run = await creep(sheet(3), { count: 1, speed: 2, wander: 0 }, { last: 240 });
    expect(run.attribute("distance", 240)[0]).toBeGreaterThan(14);
    const mirrored = await creep(box([4, 4, 4], { 0: { scale: [-1, 1, 1] } }), { count: 20 });
    expect(Math.min(...mirrored.places(1).map((place, agent) => place.dot(mirrored.ups(1)[agent])))).toBeGreaterThan(
      1.9,
    );
  });

  it("survives a guide that collapses to a point and opens again", async () => {
    const keys = { 0: {}, 6: { scale: [1, 0, 0] }, 9: { scale: [0, 0, 0] }, 12: { scale: [0, 0, 0] }, 18: {} };
    const run = await creep(box([4, 4, 4], keys), { count: 20 }, { last: 40 });
    for (const frame of range(0, 41))
      expect(run.turns(frame).map((turn) => turn.length().toFixed(4))).toEqual(Array(20).fill("1.0000"));
    expect(run.places(40).map((place) => Math.max(...place.toArray().map(Math.abs)))).toEqual(Array(20).fill(2));
    expect(leastGap(run.places(40))).toBeGreaterThan(0.5);
  });

  it.each([
    [{ start: at(0, 9, 0) }, "start holds none of its guide"],
    [
      { tasks: [{ position: [0, 0, 0], radius: 1, clips: ["cutt"] }] },
      /tasks\[0\].clips: "bug" has no clip "cutt".*"cut"/,
    ],
    [{ curves: "way" }, 'the curve "way" has no length'],
    [{ born: [1, 500], count: 500 }, /only \d+ of 500 agents fit on the guides/],
    [{ born: [-1e6, 1] }, "over an hour before frame 1"],
    [{ guide: "flat" }, 'the guide "flat" has no area on frame 1'],
  ])("refuses %j", async (fields, message) => {
    const more = { ...line([1, 1, 1], [1, 1, 1]), pieces: { flat: box([1, 1, 1], { 0: { scale: [1, 0, 0] } }) } };
    await expect(creep(sheet(4), { count: 1, ...fields }, more)).rejects.toThrow(message);
  });

  it("refuses a start on a guide that the layer lacks", () => {
    expect(creepPlan.fault({ guide: ["skin"], start: [{ guide: "skim" }] })).toMatch(/start\[0\].guide.*"skin"/);
  });
});
