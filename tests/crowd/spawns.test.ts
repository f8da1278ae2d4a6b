// What is added after the simulation: spawns at roots and at joints, followers, and sway.
import { openCache } from "@crowdfarm/stages/cache";
import { describe, expect, it } from "vitest";
import { describeWith } from "../support/needs.ts";
import { readBlob, runStages } from "../support/run-stages.ts";
import { CHARACTERS, crowdOf, EVERYONE, FILES, lookingFrom, placing, standers, town, walker } from "./elements.ts";
import { readScene } from "./openusd.ts";
import { csv, near, run, shot } from "./shots.ts";

const distance = (a, b) => Math.hypot(...a.map((value, i) => value - b[i]));
const bodyOf = ({ prototype }) => prototype.split("/").at(-3);
const layerOf = (layer, more = {}) => shot({ characters: CHARACTERS, layers: [layer], optimize: EVERYONE, ...more });

/** A car that goes left round a circle about the origin, from (radius, 0, 0) on frame 0. */
function circling(radius, speed, more = {}) {
  const angle = (frame) => (speed * frame) / 24 / radius;
  const rows = Array.from({ length: 120 }, (_, frame) => [
    ...[1, frame, radius * Math.cos(angle(frame)), 0, -radius * Math.sin(angle(frame))],
    180 + (angle(frame) * 180) / Math.PI,
  ]);
  const layer = {
    ...walker(),
    name: "cars",
    characters: ["car"],
    asset: "ring.csv",
    time: { range: "1-110", offset: 99 },
  };
  return { layer: { ...layer, ...more }, files: { "ring.csv": csv("id,frame,x,y,z,heading", rows) }, angle };
}

describe("recursion", () => {
  const tree = (spawn, more = {}) => {
    const branches = [-1, 1].map((side) => ({ element: "house", position: [side, 1, 0], ...spawn }));
    const house = { spawn: [{ characters: ["cube"], minPx: 0 }, ...branches] };
    return town(house, undefined, { layers: [placing([{}], more)], camera: lookingFrom([0, 0, 50], [0, 0, 0]) });
  };
  const cubes = async (spec) => crowdOf(await runStages(spec), "town", 1);

  it("ends at a depth, with each generation under the transforms of all before it", async () => {
    const places = (await cubes(tree({ depth: 2, scale: 0.5, minPx: 0 }))).map(({ position, scale }) => [
      ...position,
      scale,
    ]);
    const wanted = [
      [0, 0, 0, 1],
      ...[-1, 1].map((x) => [x, 1, 0, 0.5]),
      ...[-1.5, -0.5, 0.5, 1.5].map((x) => [x, 1.5, 0, 0.25]),
    ];
    expect(places.sort()).toEqual(wanted.sort());
  });

  it("ends at a size on screen, which a camera twice as near passes one generation later", async () => {
    const far = tree({ scale: 0.5, minPx: 6 });
    const [fewer, more] = [await cubes(far), await cubes({ ...far, camera: lookingFrom([0, 0, 25], [0, 0, 0]) })];
    expect(fewer.length).toBeGreaterThan(1);
    expect(more).toHaveLength(2 * fewer.length + 1);
    expect(more).toEqual(expect.arrayContaining(fewer));
  });

  it("ends at a budget, which keeps the first generations and says so", async () => {
    const ran = await runStages(tree({}, { budget: 40 }));
    const heights = (await crowdOf(ran, "town", 1)).map(({ position }) => position[1]);
    expect(heights.length).toBeLessThanOrEqual(40);
    expect([0, 1, 2].map((generation) => heights.filter((y) => y === generation).length)).toEqual([1, 2, 4]);
    expect(ran.manifest.warnings).toEqual([expect.stringMatching(/^place\/town: its budget of 40 agents ran out/)]);
  });

  it("says so when it ends at the last generation that there can be", async () => {
    const house = { spawn: [{ characters: ["cube"] }, { element: "house", position: [0, 0.1, 0] }] };
    const { manifest } = await runStages(town(house, undefined, { layers: [placing([{}], { budget: 100 })] }));
    expect(manifest.warnings).toEqual([expect.stringMatching(/its spawns were cut off at .*16 generations/)]);
  });

  it("keeps the largest of far more spawns than its budget", async () => {
    const row = { characters: ["cube"], minPx: 0, behind: 0.01, count: 1000 };
    const spawn = [0.1, 0.3, 0.2].map((scale) => ({ ...row, scale }));
    const ran = await runStages(layerOf(standers(1, { scale: 1, spawn, budget: 10 })));
    expect((await crowdOf(ran, "standers", 1)).slice(1).map(({ scale }) => scale)).toEqual(near(Array(10).fill(0.3)));
    expect(ran.manifest.warnings).toEqual([expect.stringMatching(/and 2990 spawns were left out/)]);
  });

  it("warns of a clip that nobody plays", async () => {
    const layer = standers(2, { clips: ["idle"], spawn: [{ characters: ["cube"], with: ["talk"] }] });
    expect((await runStages(layerOf(layer))).manifest.warnings).toEqual([
      expect.stringContaining('spawn[0] of "standers" makes nothing'),
    ]);
    expect((await runStages(town({ layers: [layer] }))).manifest.warnings).toEqual([
      expect.stringContaining('spawn[0] of "house/standers" makes nothing'),
    ]);
  });

  it("has a rider walk at its own pace, and a follower by the distance gone", async () => {
    const strideOf = async (where) => {
      const { layer, files } = circling(20, 10, { spawn: [{ characters: ["person"], clips: ["walk"], ...where }] });
      const { outputs } = await runStages(layerOf(layer), { files });
      const { read } = await openCache({ inputs: { crowd: outputs.get("place/cars") }, read: readBlob }, "crowd");
      const times = [];
      for await (const [, frame] of read([100, 101, 102, 103])) times.push(frame.times[frame.times.length / 2]);
      // One of the steps may wrap round.
      return Math.max(...times.slice(1).map((time, i) => time - times[i]));
    };
    expect(await strideOf({ position: [0, 1.5, 0] })).toBeCloseTo(1 / 24, 4);
    expect(await strideOf({ behind: 5 })).toBeGreaterThan(5 / 24);
  });

  it("takes a share of the agents, within a distance, while they play a clip", async () => {
    const spawned = async (spawn, more) => {
      const layer = standers(60, {
        area: { size: [4, 80] },
        spawn: [{ characters: ["cube"], minPx: 0, ...spawn }],
        ...more,
      });
      const all = await crowdOf(await runStages(layerOf(layer)), "standers", 1);
      return { all, cubes: all.filter(({ character }) => character === "cube") };
    };
    expect((await spawned({ share: 0.25 })).cubes.length).toSatisfy((count) => count > 6 && count < 24);
    const { all, cubes } = await spawned({ within: 20 });
    const away = ({ position }) => distance(position, [0, 3, 24]);
    expect(Math.max(...cubes.map(away))).toBeLessThan(21);
    expect(cubes.length).toBeGreaterThanOrEqual(all.slice(0, 60).filter((agent) => away(agent) < 20).length);
    expect(all.slice(0, 60).map(({ id }) => id)).toEqual([...Array(60).keys()]);
    expect((await spawned({ with: ["talk"] }, { clips: ["idle"] })).cubes).toHaveLength(0);
    expect((await spawned({ with: ["talk"] }, { clips: ["talk"] })).cubes).toHaveLength(60);
  });

  it("has followers keep to the way that their leader came", async () => {
    const { layer, files, angle } = circling(20, 10, {
      spawn: [{ characters: ["cube"], behind: 6, count: 3, scale: 0.1, minPx: 0 }],
    });
    const [, ...cubes] = await crowdOf(await runStages(layerOf(layer), { files }), "cars", 101);
    const wanted = [6, 12, 18]
      .map((metres) => angle(101) - metres / 20)
      .map((a) => near([20 * Math.cos(a), 0, -20 * Math.sin(a)], 1));
    expect(cubes.map(({ position }) => position)).toEqual(expect.arrayContaining(wanted));
  });
});

describeWith(["openusd"], "what an agent carries", () => {
  const spawn = [
    { characters: ["cube"], joint: "rightHand", scale: 0.1, minPx: 0 },
    { element: "halo", joint: "head", upright: true, position: [0, 1, 0], scale: 0.2, minPx: 0 },
  ];
  const halo = {
    name: "halo",
    frames: "1-30",
    layers: [standers(1, { characters: ["car"], area: { radius: 1e-4 }, facingJitter: 0 })],
  };
  const spec = layerOf(walker({ spawn, scale: 2 }), { frames: "1-14", elements: [halo] });
  const read = async (edits) => {
    const { out } = await run({ ...spec, edits }, { files: FILES });
    return (await readScene(out, 1, 13)).moments.map(({ layers }) =>
      Object.fromEntries(
        Object.entries(layers.walker).map(([id, agent]) => [bodyOf(agent), { id: Number(id), ...agent }]),
      ),
    );
  };

  it("swings in its hand and floats over its head, and goes along with its edits", async () => {
    const moments = await read([]);
    // Facing +X, its right is +Z.
    const swing = moments.map(({ person, cube, car }) => {
      const [hand, above] = [cube, car].map(({ position }) => position.map((value, i) => value - person.position[i]));
      expect([hand[1], hand[2]]).toEqual([
        expect.toSatisfy((y) => y > 1.4 && y < 2),
        expect.toSatisfy((z) => z > 0.3 && z < 0.7),
      ]);
      expect(car.position[1] - person.bounds[1][1]).toSatisfy((gap) => gap > 1.4 && gap < 2);
      expect(Math.hypot(above[0], above[2])).toBeLessThan(0.25);
      expect(car.forward[1]).toBeCloseTo(0, 5);
      return hand[0];
    });
    expect(Math.abs(swing[1] - swing[0])).toBeGreaterThan(0.1);

    const { person, cube } = moments[1];
    const edit = (op, by, ids = [7]) => ({ layer: "walker", ids, op, by });
    const edited = (await read([edit("move", [0, 0, 3], [7, cube.id]), edit("turn", 180), edit("scale", 0.5)]))[1];
    const offset = cube.position.map((value, i) => (value - person.position[i]) * (i === 1 ? 0.5 : -0.5));
    expect(edited.person.position[2]).toBeCloseTo(5, 3);
    expect(edited.cube.position).toEqual(near(offset.map((value, i) => value + edited.person.position[i])));
    expect(await read([{ layer: "walker", ids: [7], op: "deactivate" }])).toEqual([{}, {}]);
  });

  it("leans out of a bend with a near car's body, by the stated degrees for each m/s², and not with a far one's", async () => {
    const seatOf = async (within) => {
      const mast = { characters: ["cube"], joint: "body", position: [0, 10, 0], minPx: 0 };
      const { layer, files } = circling(20, 10, { sway: { lean: 1, bounce: 0, within }, spawn: [mast] });
      const [, cube] = await crowdOf(await runStages(layerOf(layer), { files }), "cars", 101);
      return Math.hypot(cube.position[0], cube.position[2]) - 20;
    };
    // v² / r is 5 m/s².
    expect(await seatOf(100)).toBeCloseTo(10 * Math.sin((5 * Math.PI) / 180), 1);
    expect(await seatOf(1)).toBeCloseTo(0, 2);
  });
});
