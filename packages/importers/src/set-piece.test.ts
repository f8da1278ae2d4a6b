import { triangleCount } from "@crowdfarm/character";
import sharp from "sharp";
import { Texture, Vector2 } from "three";
import { describe, expect, it } from "vitest";
import { hausdorff, loadInThree, modelPoints, signedVolume } from "../../../tests/support/three-judge.ts";
import { importSetPiece } from "./index.ts";
import { fault, image, noWarning } from "./testing/files.ts";
import { bender, GltfBuilder, turn } from "./testing/gltf-builder.ts";

const VOLUME = (0.5 * 2 * 0.75) / 6;

async function expectStillAsInThree(files, options = {}) {
  const model = await importSetPiece(files, options, noWarning);
  expect([...model.skeleton.restPose]).toEqual([0, 0, 0, 0, 0, 0, 1, 1, 1, 1]);
  expect(model.clips).toEqual([]);
  expect(model.lods).toHaveLength(1);
  expect(hausdorff([...model.lods[0][0].positions], (await loadInThree(files)).points())).toBeLessThan(1e-5);
  return model.lods[0][0];
}

describe("a still piece", () => {
  it("has its transforms baked in, and mirrored parts rewound", async () => {
    const gltf = new GltfBuilder();
    const parent = gltf.node({ scale: [-1, 2, 3], translation: [4, 0, 0] });
    gltf.node({ mesh: gltf.mesh(), rotation: turn([1, 1, 0], 40) }, parent);
    const mesh = await expectStillAsInThree(gltf.files());
    expect(signedVolume(mesh)).toBeCloseTo(6 * VOLUME, 4);
    // Pushed out along its normals, a shape grows.
    const positions = mesh.positions.map((value, i) => value + 0.01 * mesh.normals[i]);
    expect(signedVolume({ ...mesh, positions })).toBeGreaterThan(6 * VOLUME);
  });

  it("expands GPU instances", async () => {
    const gltf = new GltfBuilder().use("EXT_mesh_gpu_instancing");
    const attributes = {
      TRANSLATION: gltf.accessor([1, 0, 0, 0, 0, 5, 9, 9, 9], 3),
      ROTATION: gltf.accessor([turn([0, 1, 0], 10), turn([1, 0, 0], 90), turn([0, 0, 1], 0)], 4),
    };
    gltf.node({ mesh: gltf.mesh(), scale: [2, 2, 2], extensions: { EXT_mesh_gpu_instancing: { attributes } } });
    expect(triangleCount([await expectStillAsInThree(gltf.files())])).toBe(12);
  });

  it("is what `animation: false` makes of a skinned file", async () => {
    const { gltf, knee } = bender();
    gltf.json.nodes[knee].rotation = turn([1, 0, 0], 45);
    await expectStillAsInThree(gltf.files(), { animation: false });
  });

  it("stays still when only a camera moves, and leaves out other scenes", async () => {
    const gltf = new GltfBuilder();
    gltf.json.scenes = [{ nodes: [gltf.node({ mesh: gltf.mesh() }), gltf.node({})] }];
    gltf.node({ mesh: gltf.mesh(), translation: [9, 9, 9] });
    gltf.animation("fly", [
      1,
      "translation",
      [0, 1],
      [
        [0, 0, 0],
        [1, 1, 1],
      ],
    ]);
    await expectStillAsInThree(gltf.files());
  });

  it.for([
    ["strips", 5, [0, 0, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1]],
    ["fans", 6, [0, 0, 1, 1, 0, 1, 1, 1, 1, 0, 1, 1]],
  ])("reads unindexed %s, welded and with normals", async ([, mode, square]) => {
    const gltf = new GltfBuilder();
    gltf.node({ mesh: gltf.mesh({ POSITION: gltf.accessor(square, 3) }, { mode, indices: undefined }) });
    const mesh = await expectStillAsInThree(gltf.files());
    expect(signedVolume(mesh)).toBeCloseTo(1 / 3, 6);
    expect([...mesh.normals]).toEqual(Array(4).fill([0, 0, 1]).flat());
  });
});

describe("an animated piece", () => {
  function mill() {
    const gltf = new GltfBuilder();
    const tower = gltf.node({ mesh: gltf.mesh(), scale: [3, 3, 3] });
    const sail = gltf.node({ mesh: gltf.mesh(), translation: [0, 2, 0] }, tower);
    const flag = gltf.node({ mesh: gltf.mesh(), scale: [0, 0, 0] }, tower);
    gltf.animation("spin", [sail, "rotation", [2, 4], [turn([0, 0, 1], 0), turn([0, 0, 1], 170)]]);
    gltf.animation("unfurl", [
      flag,
      "scale",
      [1, 3],
      [
        [0, 0, 0],
        [1, 2, 1],
      ],
    ]);
    return gltf.files();
  }

  it.for([
    [undefined, 1, 3],
    ["spin", 2, 2],
  ])("plays animation %s from its earliest key", async ([animation, start, duration]) => {
    const model = await importSetPiece(mill(), { animation }, noWarning);
    const three = await loadInThree(mill());
    const playing = three.animations.filter(({ name }) => name === (animation ?? name));
    expect(model.clips).toMatchObject([{ duration }]);
    for (const time of [0, 0.4, 1.7, 2.6]) {
      expect(hausdorff(modelPoints(model, model.clips[0], time), three.points(playing, start + time))).toBeLessThan(
        1e-4,
      );
    }
  });

  it("is still when it is skinned and has no animation", async () => {
    const { gltf } = bender();
    gltf.json.animations = [];
    expect((await importSetPiece(gltf.files(), {}, noWarning)).clips).toEqual([]);
  });

  it("suggests the animation that was meant", async () => {
    await expect(importSetPiece(mill(), { animation: "spim" }, noWarning)).rejects.toMatchObject(fault(/mean "spin"/));
  });
});

describe("materials", () => {
  const UVS = [0, 0, 1, 0, 0.25, 1, 0.5, 0.5];

  function painted(material, bytes = undefined, info = {}, gltf = new GltfBuilder()) {
    const pbrMetallicRoughness = { ...material.pbrMetallicRoughness };
    if (bytes) pbrMetallicRoughness.baseColorTexture = { index: gltf.texture(bytes), ...info };
    const primitive = { material: gltf.add("materials", { ...material, pbrMetallicRoughness }) };
    gltf.node({ mesh: gltf.mesh({ [`TEXCOORD_${info.texCoord ?? 0}`]: gltf.accessor(UVS, 2) }, primitive) });
    return importSetPiece(gltf.files(), {}, noWarning);
  }

  it.for([
    ["BLEND", 1, 1, "opaque"],
    ["MASK", 1, 1, "opaque"],
    ["BLEND", 0.5, 1, "blend"],
    ["BLEND", 1, 0.9, "blend"],
    ["MASK", 1, 0.2, "mask"],
    ["OPAQUE", 0.5, 0.2, "opaque"],
  ])("%s with alpha %d and a texture of alpha %d is %s", async ([alphaMode, alpha, textureAlpha, expected]) => {
    const material = { alphaMode, pbrMetallicRoughness: { baseColorFactor: [1, 1, 1, alpha] } };
    const { materials } = await painted(material, await image("png", textureAlpha));
    expect(materials).toMatchObject([{ alphaMode: expected, opacity: expected === "opaque" ? 1 : alpha }]);
  });

  it("counts transmission as see-through", async () => {
    const glass = { extensions: { KHR_materials_transmission: { transmissionFactor: 0.75 } } };
    const { materials } = await painted(glass, undefined, {}, new GltfBuilder().use("KHR_materials_transmission"));
    expect(materials).toMatchObject([{ alphaMode: "blend", opacity: 0.25 }]);
  });

  it("keeps JPEG bytes, and converts WebP to PNG", async () => {
    const jpeg = await image("jpeg");
    expect((await painted({}, jpeg)).textures).toEqual([{ format: "jpg", bytes: new Uint8Array(jpeg) }]);
    const [converted] = (await painted({}, await image("webp"))).textures;
    expect([converted.format, (await sharp(converted.bytes).metadata()).format]).toEqual(["png", "png"]);
  });

  it("reads a grey PNG with alpha", async () => {
    const grey = await sharp(await image("png", 0.5))
      .toColourspace("b-w")
      .png()
      .toBuffer();
    expect((await painted({ alphaMode: "BLEND" }, grey)).materials).toMatchObject([{ alphaMode: "blend" }]);
  });

  it("bakes a texture transform into the uvs as three.js applies it, with v upwards", async () => {
    const transform = { offset: [0.1, 0.2], rotation: 0.5, scale: [2, 2] };
    const info = { texCoord: 1, extensions: { KHR_texture_transform: transform } };
    const model = await painted({}, await image("png"), info, new GltfBuilder().use("KHR_texture_transform"));
    const texture = Object.assign(new Texture(), { rotation: transform.rotation });
    texture.offset.fromArray(transform.offset);
    texture.repeat.fromArray(transform.scale);
    texture.updateMatrix();
    const expected = new Vector2(0.25, 1).applyMatrix3(texture.matrix);
    const { positions, uvs } = model.lods[0][0];
    const top = (positions.indexOf(2) - 1) / 3;
    expect([uvs[top * 2], uvs[top * 2 + 1]]).toEqual([
      expect.closeTo(expected.x, 5),
      expect.closeTo(1 - expected.y, 5),
    ]);
  });
});
