import { describe, expect, it } from "vitest";
import { corner, corridorTime, counterflowScene, evacuation, ringSpeed } from "./testing/scenes.ts";
import { closest, longestStall, most, walked } from "./testing/walked.ts";

describe("walkers, against what is known of real crowds", () => {
  it("RiMEA 1: one takes 26 to 34 s over 40 m of corridor", async () => {
    const seconds = await corridorTime(0);
    expect(seconds).toBeGreaterThan(26);
    expect(seconds).toBeLessThan(34);
  });

  it("RiMEA 6: twenty get round a corner, and none goes through a wall", async () => {
    const { through, clearance, frames } = await corner(0);
    expect(through).toBe(20);
    expect(clearance).toBeGreaterThan(0.15);
    expect(closest(frames)).toBeGreaterThan(0.3);
  });

  it("RiMEA 9, small: a room empties in about half the time by twice the doors", async () => {
    const room = { count: 80, size: [10, 6], limit: 55 };
    const [four, two] = [await evacuation({ ...room, doors: 4 }), await evacuation({ ...room, doors: 2 })];
    expect(two.seconds / four.seconds).toBeGreaterThan(1.6);
    expect(two.seconds / four.seconds).toBeLessThan(2.4);
    expect(two.clearance).toBeGreaterThan(0.1);
  });

  it.each([
    [0.5, 1.3],
    [1, 1.06],
    [2, 0.61],
    [3, 0.33],
  ])("at %s people a square metre, go within a quarter of Weidmann's %s m/s", async (density, expected) => {
    const { speed } = await ringSpeed({ density, radius: 4, width: 2, settle: 8, seconds: 4 });
    expect(Math.abs(speed / expected - 1)).toBeLessThan(0.25);
  });

  it("all get through a counterflow", async () => {
    const run = await walked(counterflowScene({ each: 30, rate: 2.5, length: 12, width: 4, seconds: 40 }), 6);
    expect(run.tracks).toHaveLength(60);
    expect(most(run.agents.dies)).toBeLessThan(run.last);
    expect(longestStall(run.tracks)).toBeLessThan(5);
    expect(closest(run.frames)).toBeGreaterThan(0.25);
  });
});
