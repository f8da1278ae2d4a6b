// Recipes and casts, from a spec to prepared models and glTF.
import { buildHuman, withSecondaryMotion } from "@crowdfarm/character";
import { settleRecipe } from "@crowdfarm/character/recipe";
import { NodeIO } from "@gltf-transform/core";
import { Color } from "three";
import { expect, it } from "vitest";
import { readBlob, runStages } from "../../../../tests/support/run-stages.ts";
import { tinyShot } from "../../../../tests/support/shots.ts";
import { hausdorff, loadInThree, modelPoints } from "../../../../tests/support/three-judge.ts";
import { recipeGltf } from "../portrait.ts";
import { loadModel } from "./load.ts";

const RED = "#c02010";
const near = (values) => values.map((value) => expect.closeTo(value, 4));

async function prepared(person, files) {
  const spec = tinyShot({
    frames: "1",
    characters: { person },

    preview: { frames: false },
  });
  const { outputs } = await runStages(spec, { files });
  const inputs = Object.fromEntries(outputs);
  const jobs = Object.keys(inputs).filter((name) => name.startsWith("prepare/character/"));
  return Promise.all(jobs.map((job) => loadModel({ inputs, read: readBlob }, job)));
}

it("prepares a cast from a recipe file, with swinging hair, fixed looks and the shirt as its palette", async () => {
  const files = { "ada.recipe.yaml": `hair: ponytail\ncolors: { shirt: "${RED}" }` };
  const fixed = { tints: { white: RED }, shapes: { frown: 1 } };
  const models = await prepared({ asset: "./ada.recipe.yaml", cast: { count: 2 }, ...fixed }, files);
  expect(models).toHaveLength(2);
  for (const { palette, skeleton, clips, materials, lods } of models) {
    expect(materials[5].color).toEqual(near(new Color(RED).multiply(new Color("#e8e4dc")).toArray()));
    const moving = lods[0].flatMap(({ shapes = [] }) => shapes.map(({ shape }) => skeleton.shapes[shape]));
    expect(new Set(moving)).toEqual(new Set(["smile", "shout", "blink"]));
    expect(palette).toEqual([near(new Color(RED).toArray())]);
    const turnAt = 10 * skeleton.joints.indexOf("Ponytail") + 3;
    expect(clips.find(({ name }) => name === "run").poses[turnAt]).not.toBe(0);
  }
  expect(hausdorff(modelPoints(models[0]), modelPoints(models[1]))).toBeGreaterThan(0.01);
});

it("exports a recipe as glTF that three.js plays as the farm does", async () => {
  const recipe = { body: { heavy: 0.5 }, hair: "long", coat: "long-coat", colors: { shirt: RED } };
  const bytes = await recipeGltf({ name: "ada", recipe });
  const model = withSecondaryMotion(buildHuman(settleRecipe(recipe)));
  const { animations, points } = await loadInThree({ main: "ada.glb", files: new Map([["ada.glb", bytes]]) });
  expect(animations.map(({ name }) => name)).toEqual(model.clips.map(({ name }) => name));
  const run = model.clips.findIndex(({ name }) => name === "run");
  expect(hausdorff(points([animations[run]], 0.123), modelPoints(model, model.clips[run], 0.123))).toBeLessThan(1e-4);

  const root = (await new NodeIO().readBinary(bytes)).getRoot();
  const shirt = root.listMaterials().find((material) => material.getName() === "shirt");
  expect(shirt.getBaseColorFactor()).toEqual(near([...new Color(RED).multiply(new Color("#f5f5f5")).toArray(), 1]));
  const targets = root.listMeshes()[0].listPrimitives()[0].listTargets();
  expect(targets.map((target) => target.getName())).toEqual(["smile", "shout", "frown", "blink"]);
});
