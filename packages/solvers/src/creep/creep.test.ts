import { DEGREES } from "@crowdfarm/geometry";
import { Euler, Matrix4, Quaternion, Vector3 } from "three";
import { describe, expect, it } from "vitest";
import { distanceTo, examplePiece, skinnedByThree } from "../../../../tests/support/swarm-pieces.ts";
import {
  at,
  box,
  creep,
  distance,
  grid,
  leastGap,
  line,
  meshOf,
  mostChange,
  placed,
  range,
  sheet,
  straight,
} from "./testing/scenes.ts";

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

describe("a throng", () => {
  /** A limb 1.2 m thick, round which agents come level with each other when they are already close. */
  const { points, faces } = grid(12, 1, (i, j) => {
    const angle = (Math.PI * (i % 12)) / 6;
    return [0.6 * Math.cos(angle), 12 * j, 0.6 * Math.sin(angle)];
  });
  const frames = range(2, 48);
  const throng = (fields) =>
    creep(
      placed(meshOf(points, faces)),
      { spacing: 1.3, speed: 3, ...fields },
      { clips: ["idle", "walk", "run"], last: 48 },
    );
  const stepsOf = (run) => (frame) => {
    const before = run.places(frame - 1);
    return run.places(frame).map((place, agent) => place.sub(before[agent]));
  };

  it("does not shudder on a thin limb, or pop from clip to clip", async () => {
    const run = await throng({ count: 18 });
    expect(mostChange(stepsOf(run), frames, distance)).toBeLessThan(0.1);
    const running = (frame) =>
      range(0, 17).map((agent) => run.playing(agent, frame).find(({ clip }) => clip === "run")?.weight ?? 0);
    expect(mostChange(running, frames, (a, b) => Math.abs(a - b))).toBeLessThan(0.4);
  });

  it("is not flung round it in the upper shells", async () => {
    const run = await throng({ count: 50, shells: 3, shellGap: 0.8, speed: 1 });
    expect(run.attribute("shell", 1).at(-1)).toBeGreaterThan(0);
    expect(mostChange(stepsOf(run), frames, distance)).toBeLessThan(0.15);
  });
});
