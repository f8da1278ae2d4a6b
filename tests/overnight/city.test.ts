// The city example, made small, through the command to OpenUSD.
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { assetFields, parseSpecText } from "@crowdfarm/spec";
import { beforeAll, expect, it } from "vitest";
import { judge, readScene } from "../crowd/openusd.ts";
import { cliJson, scratchFolder } from "../support/cli.ts";
import { describeWith, root } from "../support/needs.ts";
import { planSpec } from "../support/run-stages.ts";

const folder = path.join(root, "examples/city");
const example = parseSpecText(readFileSync(path.join(folder, "shot.yaml"), "utf8"));
const simulations = (jobs) => jobs.filter(({ stage }) => stage === "simulate");

it("plans the whole example: 1,000 placements of 12 buildings, with one simulation for each element", async () => {
  const jobs = simulations(await planSpec(example, { folder }));
  const walkers = jobs.filter(({ params }) => params.solver === "walk").map(({ params }) => params.params.count);
  const placements = readFileSync(path.join(folder, "blocks.csv"), "utf8").trim().split("\n").length - 1;
  expect(jobs.flatMap(({ params }) => params.element ?? []).sort()).toEqual(
    example.elements.map(({ name }) => name).sort(),
  );
  expect([placements, walkers.length]).toEqual([1000, 12]);
  expect((placements * walkers.reduce((a, b) => a + b)) / walkers.length).toBeGreaterThan(990_000);
});

describeWith(["openusd", "xvfb"], "a small city", () => {
  const [home, scratch] = [scratchFolder(), scratchFolder()];
  const [blocks, cars, flyers] = example.layers;
  const [cafe, ...buildings] = example.elements;
  const placements = [-50, 50].flatMap((x) => [100, 0, -100, -200, -300, -400].map((z) => ({ position: [x, 0, z] })));
  // So few would seldom be caught talking, and there would be no speech bubble.
  const few = { count: 25, groups: { sizes: { 1: 1, 2: 2 }, talk: 0.6 } };
  const town = {
    ...example,
    frames: 1002,
    characters: { ...example.characters, citizen: { asset: "builtin:human" } },
    curves: [
      {
        name: "streets",
        points: [
          [2, -0.14, 50],
          [2, -0.14, -450],
        ],
      },
    ],
    elements: [cafe, ...buildings.slice(0, 2).map((one) => ({ ...one, layers: [{ ...one.layers[0], ...few }] }))].map(
      (element) => ({ ...element, frames: "1-24", spawn: element.spawn?.slice(0, 1) }),
    ),
    layers: [
      { ...blocks, asset: undefined, placements, elements: blocks.elements.slice(0, 2) },
      { ...cars, count: 12 },
      { ...flyers, count: 20 },
    ].map((layer) => ({ ...layer, time: { range: "1001-1004" } })),
    preview: { frames: false },
  };
  const from = (position, lookAt) => ({
    resolution: [320, 180],
    focalLength: 20,
    keys: [{ frame: 1, position, lookAt }],
  });
  const street = from([5, 5, 45], [0, 4, 0]);

  async function run(shot, more) {
    const [file, out] = [`${shot}.json`, shot].map((name) => path.join(scratch, name));
    const spec = structuredClone({ ...town, shot, ...more });
    for (const { value, replace } of assetFields(spec)) if (!value.includes(":")) replace(path.resolve(folder, value));
    writeFileSync(file, JSON.stringify(spec));
    const { jobs } = await cliJson(["run", file, "--out", out], { home });
    return { out, jobs, manifest: JSON.parse(readFileSync(path.join(out, "manifest.json"))) };
  }

  let culled;
  beforeAll(async () => {
    culled = await run("street", { camera: street, optimize: { poseErrorPx: 0, cull: { margin: 0, keepNear: 0 } } });
  });

  it("is sound, and another shot of it simulates nothing", async () => {
    const air = await run("air", { frames: 1004, camera: from([0, 45, 110], [0, 0, 30]) });
    expect(simulations(culled.jobs).map(({ cached }) => cached)).toEqual(Array(5).fill(false));
    expect(simulations(air.jobs).map(({ cached }) => cached)).toEqual(Array(5).fill(true));
    expect([air.manifest.warnings, await judge("check", air.out)]).toEqual([[], expect.stringMatching(/^sound/)]);
  });

  it("looks the same as with everyone expanded and nobody culled, though agents are under a pixel tall", async () => {
    const whole = await run("whole", { camera: street, optimize: { poseErrorPx: 0, cull: false } });
    const [{ layers }] = (await readScene(culled.out, 1002)).moments;
    const heights = Object.values(layers.blocks).map(({ pixels: [low, high] }) => high[1] - low[1]);
    expect(heights.filter((pixels) => pixels < 1).length).toBeGreaterThan(3);
    expect(culled.manifest.stats.delivered).toBeLessThan(0.6 * whole.manifest.stats.delivered);
    expect(await judge("picture", culled.out, whole.out)).toMatch(/^0\.0000%/);
  });
});
