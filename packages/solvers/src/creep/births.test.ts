import { Vector3 } from "three";
import { describe, expect, it } from "vitest";
import { creep, leastGap, line, range, sheet, straight } from "./testing/scenes.ts";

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
    expect(leastGap((await creep(sheet(6), { count: one, speed: 0.01 })).places(0))).toBeGreaterThan(0.699);
    await expect(creep(sheet(6), { count: one + 1 })).rejects.toThrow(`only ${one} of`);
    expect(await fitting({ guide: ["skin", "over"] }, { pieces: { over: sheet(6, 0.3) } })).toBeGreaterThan(1.8 * one);

    const run = await creep(sheet(6), { count: 2 * one + 20, shells: 3, shellGap: 0.25 }, { last: 12 });
    const shells = run.attribute("shell", 12);
    expect(run.places(12).map(({ y }) => y)).toEqual(shells.map((shell) => shell / 4));
    expect([shells.lastIndexOf(0), shells.at(-1)]).toEqual([one - 1, 2]);
  });
});
