import { DEGREES } from "@crowdfarm/geometry";
import { Vector3 } from "three";
import { describe, expect, it } from "vitest";
import { box, leastGap, mostChange, on, range, sheet } from "../creep/testing/scenes.ts";
import { human } from "../testing/simulate.ts";
import { strandPlan } from "./plan.ts";

/** Two walls, whose inner faces are at x = -5 and, unless its `keys` move it, at x = 5. */
const walls = (keys = { 0: [0, 0, 0] }) => ({
  west: box([2, 4, 8], { 0: { position: [-6, 0, 0] } }),
  east: box(
    [2, 4, 8],
    Object.fromEntries(Object.entries(keys).map(([frame, [x, y, z]]) => [frame, { position: [6 + x, y, z] }])),
  ),
});
const across = { from: { guide: "west", position: [-4, 0, 0] }, to: { guide: "east", position: [4, 0, 0] } };
/** Agents on the wire itself, with one at each of its ends. */
const bare = { radius: 0, ends: { count: 0 }, bands: [{}, { span: [0, 0] }, { span: [1, 1] }], spacing: 0.4 };
const strand = (pieces, fields, more = {}) =>
  on("strand", pieces, { strands: [across], preRoll: 0, ...fields }, { clips: ["link"], ...more });
const inBand = (run, band, values) => values.filter((_, agent) => run.attribute("band")[agent] === band);
const lowest = (run, frame) => Math.min(...run.places(frame).map(({ y }) => y));

describe("the wire", () => {
  it.each([0.02, 0.2, 1])("hangs as a catenary with a slack of %s", async (slack) => {
    const [west, east] = [-6, 6].map((x) => box([2, 0.01, 1], { 0: { position: [x, 0, 0] } }));
    const run = await strand({ west, east }, { count: 25, ...bare, slack, stiffness: 0 }, { last: 12 });

    // y = a cosh(x / a), where the length is 2a sinh(5 / a).
    let [low, high] = [0.1, 1000];
    while (high - low > 1e-9) {
      const a = (low + high) / 2;
      [low, high] = 2 * a * Math.sinh(5 / a) > 10 * (1 + slack) ? [a, high] : [low, a];
    }
    const misses = run.places(12).map(({ x, y, z }) => {
      const above = y - low * (Math.cosh(x / low) - Math.cosh(5 / low));
      return Math.hypot(above / Math.cosh(x / low), z);
    });
    expect(Math.max(...misses)).toBeLessThan(0.007);
  });

  it("keeps its ends on their anchors, and stretches evenly when they part by more than its length", async () => {
    const run = await strand(walls({ 1: [0, 0, 0], 25: [12, 6, 3] }), { count: 25, ...bare }, { last: 48 });
    for (const frame of range(1, 48)) {
      const t = Math.min(1, (frame - 1) / 24);
      const [[from], [to]] = [1, 2].map((band) => inBand(run, band, run.places(frame)));
      expect(from.distanceTo(new Vector3(-5, 0, 0))).toBeLessThan(1e-5);
      expect(to.distanceTo(new Vector3(5 + 12 * t, 6 * t, 3 * t))).toBeLessThan(1e-5);
    }
    const chain = inBand(run, 0, run.places(48));
    const links = chain.slice(1).map((place, i) => place.distanceTo(chain[i]));
    expect(Math.max(...links) / Math.min(...links)).toBeLessThan(1.05);
  });

  it("swings as its anchor does, less with damping, and is rounder when stiff", async () => {
    const swing = async (damping) => {
      const fields = { count: 20, ...bare, slack: 0.2, damping };
      const run = await strand(walls({ 1: [0, 0, 0], 7: [0, 0, 2] }), fields, { last: 96 });
      const zs = range(48, 96).map((frame) => run.places(frame)[9].z);
      return Math.max(...zs) - Math.min(...zs);
    };
    const [lively, dull] = [await swing(0), await swing(3)];
    expect([lively > 1, dull < lively / 10]).toEqual([true, true]);
    const widthAt = async (stiffness) => {
      const strands = [{ ...across, length: 12 }];
      const run = await strand(walls({ 0: [-9, 0, 0] }), { count: 25, ...bare, strands, stiffness, tieFrame: 0 });
      return 2 * Math.max(...run.places(1).map(({ x }) => Math.abs(x + 4.5)));
    };
    expect(await widthAt(4)).toBeGreaterThan(1.3 * (await widthAt(0)));
  });

  it("does not buzz once it has been snatched taut", async () => {
    const run = await strand(walls({ 1: [0, 0, 0], 13: [2, 0, 0] }), { count: 25, ...bare }, { last: 48 });
    expect(mostChange(run.places, range(30, 48), (a, b) => a.distanceTo(b))).toBeLessThan(0.01);
  });

  it("spins nobody beyond a kink, as it is dragged from a heap", async () => {
    const fields = { count: 40, ...bare, bands: [{ heading: 0 }], slack: 2, stiffness: 0 };
    const run = await strand(walls({ 1: [0, 0, 0], 36: [-6, 0, 5] }), fields, { set: [sheet(40, -3)], last: 36 });
    const spun = range(2, 36).map((frame) => {
      const [turns, forwards] = [run.turns(frame - 1), run.forwards(frame - 1)];
      const bends = run.forwards(frame).map((forward, agent) => forward.angleTo(forwards[agent]));
      return run.turns(frame).filter((turn, agent) => turn.angleTo(turns[agent]) - bends[agent] > 10 * DEGREES).length;
    });
    // Those on the kink itself turn over with it.
    expect(Math.max(...spun)).toBeLessThan(6);
  });

  it("rests on the set, and is lifted by an obstacle that moves", async () => {
    const fields = { count: 25, ...bare, slack: 0.5 };
    expect(lowest(await strand(walls(), fields), 1)).toBeLessThan(-4);
    // Agents are 0.21 m deep.
    expect(lowest(await strand(walls(), fields, { set: [sheet(40, -2)] }), 1)).toBeCloseTo(-1.79, 1);
    const lift = box([4, 2, 30], { 1: { position: [0, -7, 0] }, 49: { position: [0, 0, 0] } });
    const run = await strand({ ...walls(), lift }, { ...fields, obstacles: ["lift"] }, { last: 49 });
    const over = run.places(49).filter(({ x }) => Math.abs(x) < 2);
    expect([over.length > 4, Math.min(...over.map(({ y }) => y)) > 1.1]).toEqual([true, true]);
  });

  it("lies over a guide that has both its ends", async () => {
    const strands = [{ from: { guide: "rock", position: [-3, 2, 0] }, to: { guide: "rock", position: [2, 3, 0] } }];
    const run = await strand({ rock: box([6, 6, 6]) }, { count: 15, ...bare, strands, slack: 0.3 });
    expect(Math.min(...run.places(1).map((place) => Math.max(...place.toArray().map(Math.abs))))).toBeGreaterThan(2.95);
  });

  it("rolls no agent as it swings through the plumb line, and has no twist", async () => {
    const swung = (frame) => [frame, { position: [8 * Math.cos(frame / 20), -8 * Math.sin(frame / 20), 0] }];
    const pieces = {
      west: box([0.01, 0.01, 0.01]),
      east: box([0.01, 0.01, 0.01], Object.fromEntries(range(0, 61).map(swung))),
    };
    const run = await strand(pieces, { count: 20, ...bare, bands: [{ heading: 0 }], slack: 0.01 }, { last: 60 });
    const views = (frame) => run.turns(frame).map((turn, agent) => ({ turn, forward: run.forwards(frame)[agent] }));
    const roll = (a, b) => a.turn.angleTo(b.turn) - a.forward.angleTo(b.forward);
    expect(mostChange(views, range(1, 60), roll)).toBeLessThan(0.5 * DEGREES);
    // It stays in one plane, so each agent keeps its angle to that plane.
    expect(run.ups(60).map(({ z }) => z)).toEqual(run.ups(1).map(({ z }) => expect.closeTo(z, 3)));
  });
});

describe("bands", () => {
  const taut = { slack: 0, gravity: 0, stiffness: 0, radius: 0.5 };

  it("play their own clips on their own stretch of the cylinder, and cling at the ends", async () => {
    const bands = [{ span: [0, 0.6] }, { span: [0.6, 1], clips: ["cut"], radius: 1, weight: 1.5 }];
    const run = await strand(
      walls({ 1: [0, 0, 0], 9: [0, 1, 0] }),
      { count: 68, ...taut, bands, ends: { count: 4 } },
      { last: 9 },
    );
    const ups = run.ups(1);
    run.places(1).forEach((place, agent) => {
      const band = run.attribute("band")[agent];
      expect(run.playing(agent, 1)[0].clip).toBe(["cling", "link", "cut"][band + 1]);
      if (band < 0) return;
      const outwards = new Vector3(0, place.y, place.z);
      expect([outwards.length(), place.x > 1]).toEqual([expect.closeTo([0.5, 1][band], 1), band === 1]);
      expect(outwards.angleTo(ups[agent])).toBeLessThan(0.05);
    });
    expect([-1, 0, 1].map((band) => inBand(run, band, ups).length)).toEqual([8, 30, 30]);
    const [before, after] = [1, 9].map((frame) => inBand(run, -1, run.places(frame)));
    expect(after.map(({ x }) => x)).toEqual([-5, -5, -5, -5, 5, 5, 5, 5]);
    expect(after.map(({ y }, i) => y - before[i].y)).toEqual([0, 0, 0, 0, 1, 1, 1, 1].map((y) => expect.closeTo(y, 5)));
    expect([after[4].distanceTo(new Vector3(5, 1, 0)) < 1e-5, leastGap(after) > 0.4]).toEqual([true, true]);
  });

  it.each([0, 90, 150])(
    "crawl the way they face at a heading of %s, and turn about within their span",
    async (heading) => {
      const bands = [{ span: [0.3, 0.7], clips: ["walk"], heading, speed: 2 }];
      const run = await strand(walls(), { count: 3, ...taut, bands, ends: { count: 0 } }, { last: 120 });
      for (const frame of range(2, 120)) {
        const [before, after] = [frame - 1, frame].map((own) => run.places(own)[0]);
        expect(Math.abs(after.x)).toBeLessThan(2.01);
        expect(after.sub(before).dot(run.forwards(frame)[0]) * 24).toBeCloseTo(2, 1);
      }
      const [[{ time: before }], [{ time: after }]] = [1, 4].map((frame) => run.playing(0, frame));
      expect((after - before + 1) % 1).toBeCloseTo((3 * 2) / 24, 4);
    },
  );
});

describe("many strands", () => {
  const drawn = { count: 4, from: { guide: "west" }, to: { guide: "east", center: [5, 0, 2], size: [3, 4, 4] } };

  it("are drawn between regions, where they have a clear line", async () => {
    const run = await strand(walls(), { count: 100, strands: [across, drawn], ends: { count: 1 } });
    const anchors = inBand(run, -1, run.places(1));
    expect(anchors.map(({ x }) => x)).toEqual(Array(5).fill([-5, 5]).flat());
    expect(anchors.slice(2).filter(({ x, z }) => x > 0 && z < 0)).toEqual([]);
    expect([leastGap(anchors) > 1, new Set(run.attribute("strand")).size, run.warnings]).toEqual([true, 5, []]);
  });

  it("say how many fit, and how many would span them", async () => {
    const { message } = await strand(walls(), { count: 500 }).catch((error) => error);
    const fit = Number(message.match(/^only (\d+) of 500 agents fit on the strands/)[1]);
    expect((await strand(walls(), { count: fit })).agents.ids.length).toBe(fit);
    await expect(strand(walls(), { count: fit + 1 })).rejects.toThrow(`only ${fit} of`);
    expect((await strand(walls(), { count: 8 })).warnings).toEqual([expect.stringMatching(/gaps.* count of 1[67] /)]);
    expect(strandPlan.fault({ count: 20, strands: [drawn], ends: { count: 3 } })).toMatch(/take 24 agents/);
  });

  it("are made of people on all fours, who have no link clip", () => {
    const names = human.clips.map(({ name }) => name);
    expect(names.filter((name) => strandPlan.defaultClips.some((pattern) => pattern.test(name)))).toEqual(["crawl"]);
  });

  it("make an empty layer with a count of 0", async () => {
    expect(strandPlan.fault({ count: 0, strands: [drawn], ends: { count: 3 } })).toBeUndefined();
    const { agents, warnings } = await strand(walls(), { count: 0 });
    expect([agents.ids.length, warnings]).toEqual([0, []]);
  });

  it("refuse ends that meet, unless they have a length, and a region that misses", async () => {
    const loop = { from: across.from, to: across.from };
    await expect(strand(walls(), { count: 9, strands: [loop] })).rejects.toThrow(
      "strands[0] has both ends in one place",
    );
    const hung = await strand(walls(), { count: 16, strands: [{ ...loop, length: 8 }] });
    expect(lowest(hung, 1)).toBeLessThan(-2.5);
    const amiss = { ...drawn, to: { guide: "east", center: [0, 0, 0], radius: 1 } };
    await expect(strand(walls(), { count: 99, strands: [amiss] })).rejects.toThrow(
      "strands[0].to holds none of its guide",
    );
  });
});
