import { describe, expect, it } from "vitest";
import { distanceTo } from "../../../../tests/support/swarm-pieces.ts";
import { creepPlan } from "./plan.ts";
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
  trianglesOf,
} from "./testing/scenes.ts";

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
    [{ start: [...at(0, 0, 0), ...at(0, 9, 0)] }, "start[1] holds none of its guide"],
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
