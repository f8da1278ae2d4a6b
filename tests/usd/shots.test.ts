// USD files in whole shots.
import { agentCount, checkShot } from "@crowdfarm/spec";
import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { CHARACTERS, crowdOf, EVERYONE, FILES, placing, town, walker } from "../crowd/elements.ts";
import { csv, near, runners, shot } from "../crowd/shots.ts";
import { describeWith, shared } from "../support/needs.ts";
import { planSpec, resolveAssets, runStages } from "../support/run-stages.ts";
import { dataOf, stageText, usda } from "./stages.ts";

describeWith(["files"], "CesiumMan.usdz", () => {
  it("gives the same crowd as its glTF twin", async () => {
    const rows = [0, 1, 2].flatMap((id) => [
      [id, 0, 1.2 * id - 1.2, 0, -id],
      [id, 48, 1.2 * id - 1.2, 0, 2 - id],
    ]);
    const files = { "runners.csv": csv("id,frame,x,y,z", rows) };
    const camera = { resolution: [320, 180], keys: [{ frame: 1, position: [1, 1.4, 5], lookAt: [0, 0.8, 0] }] };
    const [usd, gltf] = await Promise.all(
      ["usd/CesiumMan.usdz", "characters/CesiumMan.glb"].map((asset) => {
        // The files differ in their last bits, which is enough to choose other edges for the coarser levels.
        const spec = shot({
          frames: "1-12",
          optimize: { lod: false },
          camera,
          characters: { person: { asset } },
          layers: [runners()],
          preview: { frames: "1,12" },
        });
        return runStages(spec, { files, folder: shared("assets") });
      }),
    );
    expect([usd.manifest.stats, usd.manifest.warnings]).toEqual([gltf.manifest.stats, []]);
    expect(usd.manifest.stats.delivered).toBe(3);
    const texture = "characters/person/textures/0.jpg";
    const pixels = (bytes) => sharp(bytes).raw().toBuffer();
    for (const picture of ["preview/1.png", "preview/12.png", "preview/ids/12.png", texture]) {
      const [ours, theirs] = await Promise.all([usd, gltf].map(({ files }) => pixels(files.get(picture))));
      expect(ours.filter((value, at) => Math.abs(value - theirs[at]) > 2).length, picture).toBeLessThan(10);
    }
    const [ours, theirs] = await Promise.all(
      [usd, gltf].map(({ outputs }) => dataOf(outputs.get("prepare/character/person").model)),
    );
    expect(ours.skeleton.joints.toSorted()).toEqual(theirs.skeleton.joints.toSorted());
    expect(ours.clips[0].gait.speed).toBeCloseTo(theirs.clips[0].gait.speed, 4);
  });
});

describe("a shot", () => {
  const files = {
    ...FILES,
    ...Object.fromEntries(
      ["seats", "swarm", "instances", "puppet"].map((name) => [`${name}.usda`, stageText(`${name}.usda`)]),
    ),
  };
  const cubes = (layer) =>
    shot({ characters: CHARACTERS, optimize: EVERYONE, layers: [{ name: "cubes", characters: ["cube"], ...layer }] });
  const simulated = async (layer, frame) => {
    const { outputs } = await runStages(cubes(layer), { files, until: "simulate/cubes" });
    return crowdOf({ outputs: new Map([["place/cubes", outputs.get("simulate/cubes")]]) }, "cubes", frame);
  };

  it("picks one of two cameras of a name by its path, and puts the spec's lens before the file's", async () => {
    const rig = (name, width) =>
      `def "${name}" { def Camera "Cam" { float horizontalAperture = ${width} double shutter:close = 0.5 } }`;
    const camera = { asset: "two.usda", name: "/Right/Cam", focalLength: 20, shutter: [0, 0] };
    const options = {
      files: { ...files, "two.usda": usda(rig("Left", 20) + rig("Right", 32)) },
      until: "prepare/camera",
    };
    const { outputs } = await runStages({ ...cubes({ solver: "stadium", asset: "seats.usda" }), camera }, options);
    const { aperture, focalLengths, shutter } = await dataOf(outputs.get("prepare/camera").camera);
    expect([aperture, focalLengths[0], shutter]).toEqual([[32, 18], 20, [0, 0]]);
  });

  it("seats agents at Points", async () => {
    const agents = await simulated({ solver: "stadium", asset: "seats.usda" }, 1);
    expect(agents).toMatchObject([
      { id: 0, position: near([0, 0, 0]), element: "tower", mood_1: 2 },
      { id: 1, position: near([1, 0, 0]), element: "hut" },
      { id: 2, position: near([2, 0.5, -3]) },
    ]);
  });

  it("counts the agents of USD seats and particles, to reserve memory for them", async () => {
    const layers = [
      { name: "seats", solver: "stadium", characters: ["cube"], asset: "seats.usda" },
      { name: "swarm", solver: "particles", characters: ["cube"], asset: "swarm.usda" },
    ];
    const { spec, summaries } = await resolveAssets(shot({ characters: CHARACTERS, layers }), { files });
    const checked = checkShot(spec, summaries);
    expect(checked.shot.layers.map((layer) => agentCount(layer, [1, 4], checked))).toEqual([3, 3]);
  });

  it("warns of particles that were saved at another frame rate", async () => {
    const warningsAt = async (fps) => {
      const spec = { ...cubes({ solver: "particles", asset: "swarm.usda" }), fps };
      const { outputs } = await runStages(spec, { files, until: "simulate/cubes" });
      return String(await dataOf(outputs.get("simulate/cubes").warnings));
    };
    expect(await warningsAt(24)).toContain("is keyed at 12 frames a second, and the shot has 24");
    expect(await warningsAt(12)).not.toContain("is keyed at");
  });

  it("follows an instancer as particles", async () => {
    const agents = await simulated({ solver: "particles", asset: "swarm.usda" }, 3);
    expect(agents).toMatchObject([
      { id: 7, position: near([0, 0, 0.25]), prototype: "bee", team: "red" },
      { id: 8, position: near([1, 0.05, 0.25]), prototype: "wasp" },
    ]);
  });

  it.each([
    [
      "Points",
      "seats.usda",
      ["hut", "tower"],
      [
        [0, "tower"],
        [1, "hut"],
        [2, "tower"],
      ],
    ],
    [
      "instances",
      "instances.usda",
      ["Boat"],
      [
        [11, "Boat"],
        [5e9, "Boat"],
      ],
    ],
  ])("places elements at %s", async (_, asset, names, expected) => {
    const elements = names.map((name) => ({ name, frames: "1-4", layers: [walker({ characters: ["cube"] })] }));
    const spec = town({}, [], { elements, layers: [placing(undefined, { asset, elements: names })] });
    const { outputs } = await runStages(spec, { files, until: "prepare/placements/town" });
    const { list } = await dataOf(outputs.get("prepare/placements/town").placements);
    expect(list.map(({ id, element }) => [id, names[element]])).toEqual(expected);
  });

  it.each([
    ["puppet.usda", /asset: "puppet.usda" shows no Points or PointInstancer/],
    ["seats.usda", /asset: "seats.usda" has no column frame/],
  ])("says why %s cannot be particles", async (asset, message) => {
    await expect(planSpec(cubes({ solver: "particles", asset }), { files })).rejects.toThrow(message);
  });
});
