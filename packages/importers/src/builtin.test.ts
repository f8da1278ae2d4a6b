import { triangleCount } from "@crowdfarm/character";
import { expect, it } from "vitest";
import { extent, modelPoints } from "../../../tests/support/three-judge.ts";
import { builtinCharacter } from "./index.ts";
import { assetSummarySchema, builtinSummaries } from "./summary.ts";
import { fault, noWarning } from "./testing/files.ts";

const sizeOf = (model) => [0, 1, 2].map((axis) => extent(modelPoints(model), axis)).map(([low, high]) => high - low);

it.for([...builtinSummaries])("the summary of %s is that of its model", async ([name, summary]) => {
  const model = await builtinCharacter(name, {}, noWarning);
  expect(assetSummarySchema.parse(summary)).toMatchObject({
    joints: model.skeleton.joints,
    ...(summary.parents && { parents: [...model.skeleton.parents] }),
    clips: model.clips.map((clip) => ({
      name: clip.name,
      duration: expect.closeTo(clip.duration, 5),
      speed: clip.gait?.speed ?? 0,
    })),
    meshes: model.materials.map(({ name }, material) => ({
      names: [name],
      triangles: triangleCount(model.lods[0].filter((mesh) => mesh.material === material)),
    })),
    materials: model.materials.map((material) => material.name),
    size: sizeOf(model).map((length) => expect.closeTo(length, 2)),
  });
});

it("scales the human and its gaits, tints it and hides its parts", async () => {
  const model = await builtinCharacter(
    "builtin:human",
    { height: 3.5, tintMaterials: ["tr*"], hide: ["shoes"] },
    noWarning,
  );
  expect(sizeOf(model)[1]).toBeCloseTo(3.5, 4);
  expect(model.clips[1].gait.speed).toBeCloseTo(2.6, 4);
  expect(model.materials.filter(({ tinted }) => tinted).map(({ name }) => name)).toEqual(["trousers"]);
  expect(model.lods.flat().map((mesh) => model.materials[mesh.material].name)).not.toContain("shoes");
  expect(model.palette).toHaveLength(12);
});

it("turns the human, who then no longer walks towards +Z", async () => {
  const model = await builtinCharacter("builtin:human", { rotation: [0, 90, 0] }, noWarning);
  expect(sizeOf(model)[2]).toBeCloseTo(0.62, 2);
  expect(model.clips.filter((clip) => clip.gait)).toEqual([]);
});

it("suggests the character that was meant", async () => {
  await expect(builtinCharacter("builtin:humen", {}, noWarning)).rejects.toMatchObject(fault(/mean "builtin:human"/));
});
