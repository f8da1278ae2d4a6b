import { expect, it } from "vitest";
import { worstError } from "../../../tests/support/three-judge.ts";
import { importCharacter } from "./index.ts";
import { image, noWarning } from "./testing/files.ts";
import { bender } from "./testing/gltf-builder.ts";

it("bakes a morph weight as three.js applies it, and a tint into a textured material", async () => {
  const { gltf } = bender();
  const [mesh] = gltf.json.meshes;
  mesh.extras = { targetNames: ["fat"] };
  mesh.primitives[0].targets = [{ POSITION: gltf.accessor([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0], 3) }];
  mesh.primitives[0].attributes.TEXCOORD_0 = gltf.accessor([0, 0, 1, 0, 0, 1, 1, 1], 2);
  const baseColorTexture = { index: gltf.texture(await image("png")) };
  const pbrMetallicRoughness = { baseColorFactor: [0.5, 0.5, 0.5, 1], baseColorTexture };
  mesh.primitives[0].material = gltf.add("materials", { name: "cloth", pbrMetallicRoughness });

  const options = { height: 1.8, shapes: { fat: 0.7 }, tints: { "cl*": [1, 0.5, 0], metal: [0, 0, 0] } };
  const model = await importCharacter(gltf.files(), options, noWarning);
  expect(await worstError(model, gltf.files(), options)).toBeGreaterThan(0.1);
  mesh.weights = [0.7];
  expect(await worstError(model, gltf.files(), options)).toBeLessThan(0.001);
  expect(model.materials).toMatchObject([{ color: [0.5, 0.25, 0], maps: { color: { texture: 0 } } }]);
});
