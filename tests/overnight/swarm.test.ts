// Creepers and strands as OpenUSD reads them: the swarm example made small, and an OBJ sequence with a formula.
import { readFileSync } from "node:fs";
import path from "node:path";
import { parseSpecText } from "@crowdfarm/spec";
import { Vector3 } from "three";
import { beforeAll, expect, it } from "vitest";
import { judge, readScene } from "../crowd/openusd.ts";
import { run, shot } from "../crowd/shots.ts";
import { describeWith, root } from "../support/needs.ts";
import { planSpec } from "../support/run-stages.ts";
import { distanceTo, skinnedByThree } from "../support/swarm-pieces.ts";

const folder = path.join(root, "examples/swarm");
const example = parseSpecText(readFileSync(path.join(folder, "shot.yaml"), "utf8"));

it("plans the whole example: 6,000 crawlers", async () => {
  const simulations = (await planSpec(example, { folder })).filter(({ stage }) => stage === "simulate");
  expect(simulations.map(({ params }) => params.solver).sort()).toEqual(["creep", "creep", "flood", "strand"]);
  expect(simulations.reduce((sum, { params }) => sum + params.params.count, 0)).toBe(6000);
});

describeWith(["openusd"], "a small swarm", () => {
  const [flood, climbers, tower, strands] = example.layers;
  const layers = [
    { ...flood, count: 12, area: { center: [0, 12], size: [6, 6] }, preRoll: 0.25 },
    { ...climbers, count: 16, preRoll: 0.25 },
    { ...tower, count: 8 },
    { ...strands, count: 60, strands: strands.strands.slice(1, 3), ends: { count: 2 }, preRoll: 0.25 },
  ];
  const FRAMES = [1011, 1012];
  let swarm;
  let moments;
  beforeAll(async () => {
    const camera = { ...example.camera, resolution: [320, 180] };
    const small = { frames: FRAMES.join(), camera, layers, optimize: { cull: false }, preview: { frames: false } };
    swarm = await run({ ...example, ...small }, { folder });
    ({ moments } = await readScene(swarm.out, ...FRAMES));
  });

  it("is sound", async () => {
    expect([swarm.manifest.warnings, await judge("check", swarm.out)]).toEqual([[], expect.stringMatching(/^sound/)]);
    expect(swarm.manifest.stats.delivered).toBe(96);
  });

  it("has its creepers and its strands' ends within 1 mm of the surfaces that three.js skins", async () => {
    const [creature, horn] = await Promise.all(["creature", "tower"].map(skinnedByThree));
    moments.forEach(({ layers }, i) => {
      const furthest = (skinned, agents) => {
        const triangles = skinned((FRAMES[i] - 1001) / 24);
        return Math.max(...agents.map(({ position }) => distanceTo(triangles, new Vector3(...position))));
      };
      const held = Object.values(layers.strands).filter(
        ({ primvars, position }) => primvars.band < 0 && position[0] > -24,
      );
      expect(held.length).toBe(6);
      expect(furthest(creature, [...Object.values(layers.climbers), ...held])).toBeLessThan(0.001);
      expect(furthest(horn, Object.values(layers.tower))).toBeLessThan(0.001);
    });
  });
});

describeWith(["openusd"], "a creep over an OBJ sequence", () => {
  it("keeps within 1 mm of a roof that rises and slides, on its frames and at a time offset", async () => {
    const roofOf = (frame) => [
      ...[-6, 6].flatMap((z) => [-6, 0, 6].map((x) => `v ${x + frame / 4} ${x === 0 ? frame / 2 : 0} ${z}`)),
      "f 1 4 5 2\nf 2 5 6 3\n",
    ];
    const files = Object.fromEntries(
      [1, 2, 3, 4, 5, 6].map((frame) => [`roof.000${frame}.obj`, roofOf(frame).join("\n")]),
    );
    const layers = [
      { name: "ants", solver: "creep", characters: ["person"], guide: "roof", count: 20, time: { offset: 30 } },
    ];
    const set = [{ name: "roof", asset: "roof.####.obj", startFrame: 1 }];
    const { out } = await run(shot({ frames: "1-6", set, layers, optimize: { cull: false } }), { files });
    const { moments } = await readScene(out, 2, 6);
    const misses = [2, 6].flatMap((frame, i) =>
      Object.values(moments[i].layers.ants).map(({ position: [x, y] }) =>
        Math.abs(y - (frame / 2) * (1 - Math.abs(x - frame / 4) / 6)),
      ),
    );
    expect([misses.length, Math.max(...misses) < 0.001]).toEqual([40, true]);
  });
});
