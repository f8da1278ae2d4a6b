import { NodeIO } from "@gltf-transform/core";
import fc from "fast-check";
import { expect, it } from "vitest";
import { modelPoints } from "../../../tests/support/three-judge.ts";
import { importCharacter, probeAsset } from "./index.ts";
import { assetSummarySchema } from "./summary.ts";
import { asset, fault, image } from "./testing/files.ts";
import { bender } from "./testing/gltf-builder.ts";

it("summarises a model", async () => {
  expect(assetSummarySchema.parse(await probeAsset(bender().gltf.use("KHR_lights_punctual").files()))).toEqual({
    kind: "model",
    file: "test.gltf",
    nodes: 4,
    lines: [],
    format: "gltf",
    skinned: true,
    joints: ["hip", "knee"],
    parents: [-1, 0],
    clips: [{ name: "bend", start: 0.5, duration: 1.5, speed: 0, movesMeshes: true }],
    meshes: [{ names: ["Body"], triangles: 4 }],
    materials: ["default"],
    cameras: [],
    size: [0.5, 2, 0.75].map((length) => expect.closeTo(length, 5)),
    units: "metres",
    warnings: ['The extension "KHR_lights_punctual" is not read.'],
  });
});

it.for([
  [{ "a.fbx": "Kaydara" }, /"a.fbx": crowdfarm does not read .fbx files. Export it as glTF/],
  [{ "a.USDZ": "PK" }, /"a.USDZ": it is damaged: it is cut short/],
  [{ constructor: "x" }, /its extension is not one/],
  [{ "a.glb": "" }, /it is empty/],
  [{ "a.glb": "\x89PNG" }, /it is not glTF/],
  [{ "a.glb": "version https://git-lfs.github.com/spec/v1" }, /Git LFS/],
  [{ "a.gltf": '{"asset":{"version":"1.0"}}' }, /not glTF 2.0/],
  [{ "a.gltf": "null" }, /not glTF 2.0/],
])("refuses the wrong kind of file %#", async ([contents, message]) => {
  await expect(probeAsset(asset(contents))).rejects.toMatchObject(fault(message));
});

const primitiveOf = (gltf) => gltf.json.meshes[0].primitives[0];
const paint = (gltf, bytes) => {
  primitiveOf(gltf).material = gltf.add("materials", { emissiveTexture: { index: gltf.texture(bytes) } });
};

it.for([
  [/nodes\[0\] form a cycle/, (gltf) => Object.assign(gltf.json.nodes[2], { children: [0] })],
  [/nodes\[2\] has two parents/, (gltf) => Object.assign(gltf.json.nodes[3], { children: [2] })],
  [
    /nest deeper than the limit of 1,000 levels/,
    (gltf) => Array.from({ length: 1000 }).reduce((parent) => gltf.node({}, parent), 2),
  ],
  [/nodes\[3\] refers to meshes\[7\]/, (gltf) => Object.assign(gltf.json.nodes[3], { mesh: 7 })],
  [/nodes\[1\].scale\[0\] is wrong/, (gltf) => Object.assign(gltf.json.nodes[1], { scale: [null, 1, 1] })],
  [/accessors\[0\] does not fit/, (gltf) => Object.assign(gltf.json.accessors[0], { count: 400 })],
  [/"test.bin" is truncated/, (gltf) => gltf.add("buffers", { uri: "test.bin", byteLength: 1e6 })],
  [/refers to "gone.bin"/, (gltf) => gltf.add("buffers", { uri: "gone.bin", byteLength: 1e6 })],
  [/needs the extension "KHR_texture_basisu"/, (gltf) => gltf.add("extensionsRequired", "KHR_texture_basisu")],
  [
    /uses vertex 9 but has only 4/,
    (gltf) => Object.assign(primitiveOf(gltf), { indices: gltf.accessor(Uint8Array.of(0, 1, 9), 1) }),
  ],
  [
    /POSITION of mesh "Body" holds a value/,
    (gltf) => Object.assign(primitiveOf(gltf).attributes, { POSITION: gltf.accessor(Array(12).fill(NaN), 3) }),
  ],
  [/uses joint 1 of a skin of 1/, (gltf) => gltf.json.skins[0].joints.pop()],
  [
    /bind matrix of joint "hip"/,
    (gltf) => Object.assign(gltf.json.skins[0], { inverseBindMatrices: gltf.accessor(Array(32).fill(0), 16) }),
  ],
  [
    /"back" has keys that go back/,
    (gltf) =>
      gltf.animation("back", [
        1,
        "scale",
        [1, 0],
        [
          [1, 1, 1],
          [2, 2, 2],
        ],
      ]),
  ],
  [/"short" has a channel whose values/, (gltf) => gltf.animation("short", [1, "scale", [0, 1], [[1, 1, 1]]])],
  [/texture "images\[0\]" cannot be decoded/, (gltf) => paint(gltf, Buffer.from("not an image"))],
  [/texture "images\[0\]" cannot be decoded/, async (gltf) => paint(gltf, (await image("png")).subarray(0, 150))],
])("refuses a damaged glTF: %s", async ([message, damage]) => {
  const { gltf } = bender();
  await damage(gltf);
  await expect(probeAsset(gltf.files())).rejects.toMatchObject(fault(new RegExp(`^"test.gltf": .*${message.source}`)));
});

it("refuses a GLB that is cut short anywhere", async () => {
  const { files } = bender().gltf.files();
  const io = new NodeIO();
  const json = JSON.parse(files.get("test.gltf"));
  const glb = await io.writeBinary(await io.readJSON({ json, resources: { "test.bin": files.get("test.bin") } }));
  expect((await probeAsset(asset({ "a.glb": glb }))).skinned).toBe(true);
  for (const length of [4, 11, 19, 200, glb.length - 1]) {
    await expect(probeAsset(asset({ "a.glb": glb.subarray(0, length) }))).rejects.toMatchObject(
      fault(/"a.glb": it is truncated/),
    );
  }
});

it("gives a sound model or an InputError, whichever value of a glTF is wrong", async () => {
  const { gltf } = bender();
  paint(gltf, await image("png"));
  const { files } = gltf.files();
  const placesIn = (value) =>
    typeof value === "object" ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]) : [];
  const wrong = fc.constantFrom(undefined, null, -1, 0, 1, 2, 3, 0.5, 1e30, 1e300, "x", [], {});
  const property = fc.asyncProperty(fc.noBias(fc.nat()), wrong, async (place, value) => {
    const json = JSON.parse(files.get("test.gltf"));
    const places = placesIn(json);
    const [owner, key] = places[place % places.length];
    owner[key] = value;
    const damaged = asset({ "test.gltf": JSON.stringify(json), "test.bin": files.get("test.bin") });
    const outcome = await Promise.all([importCharacter(damaged, { height: 1.8 }, () => {}), probeAsset(damaged)]).catch(
      (error) => error,
    );
    if (outcome instanceof Error) return expect(outcome).toMatchObject(fault(/^"test.gltf"/)) && undefined;
    expect(modelPoints(outcome[0], outcome[0].clips[0], 0.3, 3).every(Number.isFinite)).toBe(true);
    assetSummarySchema.parse(outcome[1]);
  });
  await fc.assert(property, { numRuns: 200, seed: 1, endOnFailure: true });
});
