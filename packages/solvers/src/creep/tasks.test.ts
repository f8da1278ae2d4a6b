import { Vector3 } from "three";
import { describe, expect, it } from "vitest";
import { at, box, creep, line, mostChange, range, sheet, straight } from "./testing/scenes.ts";

describe("tasks", () => {
  const stream = { count: 6, start: [{ center: [-4, 0, 0], size: [8, 1, 1] }], speed: 2, ...straight };
  const more = { ...line([-9, 0, 0], [9, 0, 0]), last: 150 };
  const task = { position: [3, 5, 0], radius: 1.5, clips: ["cut"] };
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
