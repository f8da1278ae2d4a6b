import { Vector3 } from "three";
import { describe, expect, it } from "vitest";
import { boxMember, framesOf, line, living, matrixAt } from "../testing/bodies.ts";
import { simulate } from "../testing/simulate.ts";
import { STEP, speedsOf, stairs } from "./testing/scenes.ts";
import {
  apart,
  block,
  box,
  closest,
  distanceTo,
  least,
  mean,
  most,
  PEOPLE,
  rectangle,
  slab,
  walked,
} from "./testing/walked.ts";

const floor = slab([-15, -15, 15, 15]);
const goal = (name, corners, more = {}) => ({ name, ...rectangle(corners), ...more });
const [west, east] = [
  [-12, -3, -9, 3],
  [9, -3, 12, 3],
];
const across = (count) => ({ count, preRoll: 0, area: rectangle(west), goals: [goal("east", east)] });

describe("finding the way", () => {
  it("goes round a wall to its goal, and stays there", async () => {
    const wall = [-0.2, -6, 0.2, 15];
    const { tracks } = await walked({ seconds: 30, set: [floor, block(wall)], fields: across(6) }, 2);
    expect(least(tracks.flat().map((point) => distanceTo(wall, point)))).toBeGreaterThan(0.15);
    expect(tracks.map((track) => distanceTo(east, track.at(-1)))).toEqual(Array(6).fill(0));
    expect(most(tracks.map((track) => speedsOf(track).at(-1)))).toBeLessThan(0.01);
  });

  it("takes a path's stops in order, waits where it is told to, and leaves by the exit", async () => {
    const stops = { kiosk: [-2, 6, 0, 8], bench: [-2, -8, 0, -6] };
    const fields = {
      ...across(1),
      goals: [goal("bench", stops.bench), goal("kiosk", stops.kiosk, { wait: 4 })],
      exits: [goal("gate", east)],
      path: ["kiosk", "bench", "gate"],
    };
    const { tracks, agents, last } = await walked({ seconds: 50, set: [floor], fields });
    const [track] = tracks;
    const [kiosk, bench] = Object.values(stops).map((it) => track.find((point) => distanceTo(it, point) === 0).time);
    expect(kiosk).toBeLessThan(bench);
    expect(speedsOf(track.slice(24)).filter((speed) => speed < 0.3).length / 24).toBeCloseTo(4, -0.3);
    expect([agents.dies[0] < last, distanceTo(east, track.at(-1))]).toEqual([true, expect.closeTo(0, 1)]);
  });

  it("keeps within a two-way lane, and to its right", async () => {
    const fields = { count: 24, lanes: [{ curve: "road", width: 4, twoWay: true }] };
    const curves = () => [
      line([
        [-40, 0],
        [40, 0],
      ]),
    ];
    const { frames } = await walked({ seconds: 6, fields, curves }, 12);
    const going = frames.flat().filter(({ x, heading }) => Math.abs(x) < 30 && Math.abs(Math.sin(heading)) > 0.9);
    expect(most(frames.flat().map(({ z }) => Math.abs(z)))).toBeLessThan(2.2);
    // Facing +X with Y up, the right hand points to +Z.
    expect(mean(going.map(({ z, heading }) => Number(z * Math.sin(heading) > 0)))).toBeGreaterThan(0.9);
    expect(new Set(going.map(({ heading }) => Math.sign(Math.sin(heading)))).size).toBe(2);
  });

  it("emits at its rate from its start frame, and keeps ids when another emitter changes", async () => {
    const emitters = (count) => [
      { ...rectangle([-12, 6, -9, 12]), rate: 1, count },
      { ...rectangle(west), rate: 2, startFrame: 49 },
    ];
    const run = (count) => walked({ seconds: 12, fields: { emitters: emitters(count), exits: [goal("out", east)] } });
    const fromWest = ({ tracks, agents }) =>
      tracks.flatMap((track, agent) => (track[0].z < 4 ? [[agents.ids[agent], agents.born[agent]]] : []));
    const [few, many] = [fromWest(await run(1)), fromWest(await run(4))];
    expect(Math.abs(few.length - 20)).toBeLessThanOrEqual(1);
    expect(least(few.map(([, born]) => born))).toBeGreaterThanOrEqual(49);
    expect(many.map(([id]) => id)).toEqual(few.map(([id]) => id));
  });

  it.each([
    ["stairs", stairs(0, -3, 3, 8), (x) => STEP.rise * Math.min(8, Math.max(0, Math.floor(x / STEP.run) + 1)), 0.2],
    [
      "a slope",
      [box([Math.hypot(2.4, 1.36), 0.001, 6], [1.2, 0.68, 0], [0, 0, (Math.atan2(1.36, 2.4) * 180) / Math.PI])],
      (x) => Math.min(1.36, Math.max(0, (x * 1.36) / 2.4)),
      0.12,
    ],
  ])("climbs %s without a jump, and more slowly", async (_, climb, ground, tolerance) => {
    const fields = {
      ...across(3),
      area: rectangle([-5, -2, -3, 2]),
      goals: [{ name: "top", center: [7, 1.36, 0], radius: 1 }],
    };
    const { tracks } = await walked({ seconds: 14, set: [floor, ...climb, block([2.4, -3, 9, 3], 1.36)], fields });
    expect(tracks.map((track) => track.at(-1).y)).toEqual(Array(3).fill(expect.closeTo(1.36, 2)));
    expect(most(tracks.flat().map(({ x, y }) => Math.abs(y - ground(x))))).toBeLessThan(tolerance);
    expect(most(tracks.flatMap((track) => track.slice(1).map(({ y }, i) => Math.abs(y - track[i].y))))).toBeLessThan(
      0.04,
    );
    const speedIn = (from, to) =>
      mean(tracks.flatMap((track) => speedsOf(track.filter(({ x }) => from < x && x < to))));
    expect(speedIn(0.6, 2)).toBeLessThan(0.75 * speedIn(3.8, 5));
  });
});

describe("company", () => {
  it("keeps groups together, and stops them to talk facing each other", async () => {
    const fields = { count: 45, area: { size: [28, 28] }, groups: { sizes: ["3"], talk: 0.4 } };
    const run = await simulate("walk", fields, { last: 240, cast: PEOPLE });
    const groups = run.agents.attributes.find(({ name }) => name === "group").values;
    const talkers = [];
    for (const frame of framesOf(240, 24)) {
      const [places, headings] = [run.positions(frame), run.headings(frame)];
      places.forEach(([x, , z], agent) => {
        const own = places.filter((_, other) => groups[other] === groups[agent]);
        const middle = { x: mean(own.map((it) => it[0])), z: mean(own.map((it) => it[2])) };
        expect([own.length, apart(middle, { x, z }) < 2.5]).toEqual([3, true]);
        if (!run.playing(agent, frame).some(({ clip, weight }) => clip === "talk" && weight === 1)) return;
        talkers.push(Math.cos(Math.atan2(middle.x - x, middle.z - z) - (headings[agent] * Math.PI) / 180));
      });
    }
    expect(talkers.length / 450).toBeGreaterThan(0.15);
    expect(talkers.length / 450).toBeLessThan(0.65);
    expect(least(talkers)).toBeGreaterThan(0.7);
  });

  it("blends from standing through a walk into a run, and back at the goal", async () => {
    const run = await simulate("walk", { ...across(1), speed: 3.6 }, { last: 300 });
    const stacks = framesOf(300).map((frame) => run.playing(0, frame));
    const main = stacks.map((stack) => stack.toSorted((a, b) => b.weight - a.weight)[0].clip);
    expect(main.filter((clip, i) => clip !== main[i - 1])).toEqual(["idle", "walk", "run", "walk", "idle"]);
    for (const stack of stacks) expect(stack.reduce((sum, { weight }) => sum + weight, 0)).toBeCloseTo(1, 4);
  });

  const asLayer = ({ agents, crowd }, last) => ({
    agents,
    models: crowd.models,
    isAlive: (agent, frame) => agents.born[agent] <= frame && frame <= agents.dies[agent],
    frameAt: (frame) => crowd.frame(Math.max(1, Math.min(last, frame))),
  });

  it.each([
    ["people", undefined, 30, 0.3],
    ["parked cars", [boxMember("car", [1.8, 1.4, 1.8])], 4, 1],
  ])(
    "passes the %s of a layer named as an obstacle, and walks through them otherwise",
    async (_, cast, count, room) => {
      const others = await simulate("stand", { count, area: { size: [9, 9] } }, cast && { cast });
      const places = others.positions().map(([x, , z]) => ({ x, z }));
      const scene = { seconds: 28, set: [floor], layer: () => ({ ...asLayer(others, 1), isAlive: () => true }) };
      const nearest = ({ tracks }) => least(tracks.flat().flatMap((point) => places.map((it) => apart(it, point))));
      const heeding = await walked({ ...scene, fields: { ...across(12), obstacles: "others" } }, 2);
      expect(nearest(heeding)).toBeGreaterThan(room);
      expect(most(heeding.tracks.map((track) => distanceTo(east, track.at(-1))))).toBeLessThan(1);
      expect(nearest(await walked({ ...scene, fields: across(12) }, 2))).toBeLessThan(room / 2);
    },
  );

  const TOW = 8;

  /** Lorries with trailers go along Z. `hits` counts the walker-frames within one. */
  async function road(last) {
    const lane = line([
      [0, -150],
      [0, 150],
    ]);
    const more = { last, cast: [boxMember("lorry", [1.8, 1.4, 5])], curves: () => [lane] };
    const cars = await simulate("traffic", { lanes: "road", count: 3, speed: 10, tow: TOW }, more);
    const hits = ({ frames }) =>
      frames.flatMap((points, i) =>
        living(cars, i + 1).flatMap((car) => {
          const toCar = matrixAt(cars, car, i + 1).invert();
          const within = points.map(({ x, z }) => new Vector3(x, 0, z).applyMatrix4(toCar));
          return within.filter(({ x, z }) => Math.abs(x) < 0.9 + 0.2 && z < 2.5 + 0.2 && z > -2.5 - TOW);
        }),
      ).length;
    return { hits, scene: { seconds: last / 24, layer: () => asLayer(cars, last) } };
  }

  it("crosses a road between the lorries and clear of their trailers", async () => {
    const { hits, scene } = await road(960);
    const fields = { preRoll: 0, emitters: [{ ...rectangle(west), rate: 2, count: 30 }], exits: [goal("out", east)] };
    const heeding = await walked({ ...scene, fields: { ...fields, obstacles: "cars" } });
    expect([hits(heeding), most(heeding.agents.dies) < 960]).toEqual([0, true]);
    expect(hits(await walked({ ...scene, fields }))).toBeGreaterThan(0);
  });

  it("is out of their way from the first frame", async () => {
    const { hits, scene } = await road(48);
    expect(hits(await walked({ ...scene, fields: { count: 300, area: { size: [12, 200] }, obstacles: "cars" } }))).toBe(
      0,
    );
  });
});

describe("hard cases", () => {
  it.each([
    ["a goal of a hand's width for all", { ...across(40), goals: [{ name: "spot", center: [-7, 0], radius: 0.1 }] }],
    ["an area that one walker fills", { count: 1, area: { radius: 0.6 } }],
    ["a goal where they start", { ...across(10), goals: [goal("here", west, { wait: [0, 1] })] }],
    ["a sprint", { count: 20, area: { size: [6, 6] }, speed: 20 }],
    ["ants", { count: 30, area: { size: [0.3, 0.3] }, scale: 0.005, speed: 0.05 }],
    ["far from the origin", { count: 20, area: { center: [90_000, -90_000], size: [8, 8] }, groups: {} }],
  ])("stays finite with %s", async (_, fields) => {
    const { frames } = await walked({ seconds: 6, fields });
    expect(frames.at(-1)).toHaveLength(fields.count);
    expect(frames.flat().flatMap(Object.values).every(Number.isFinite)).toBe(true);
    expect(closest(frames)).toBeGreaterThan(0);
  });

  it.each([
    [{ set: [floor, block([0, -15, 1, 15])], fields: across(3) }, 'the goal "east" cannot be reached from the area'],
    [
      { fields: { count: 200, area: { size: [3, 3] } } },
      /only \d\d of 200 walkers fit on the 6.76 m² that can be walked/,
    ],
    [{ set: [floor], fields: { count: 1, area: { center: [50, 0], radius: 2 } } }, /no walkable ground|no ground/],
    [
      { fields: { count: 1, lanes: [{ curve: "dot" }] }, curves: () => [line(Array(2).fill([1, 1]))] },
      'the lane "dot" has no length',
    ],
  ])("refuses what cannot be walked: %#", async (scene, message) => {
    await expect(walked({ seconds: 1, ...scene })).rejects.toThrow(message);
  });

  it("warns of an emitter that is too small for its rate", async () => {
    const fields = { emitters: [{ center: [-10, 0], radius: 0.3, rate: 20 }], exits: [goal("out", east)] };
    const { warnings } = await walked({ seconds: 4, fields });
    expect(warnings).toEqual([expect.stringMatching(/^emitters\[0\] had no room for \d+ of its walkers/)]);
  });
});
