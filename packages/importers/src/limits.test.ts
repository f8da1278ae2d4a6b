import { crc32, deflateSync } from "node:zlib";
import { LIMITS } from "@crowdfarm/common";
import draco from "draco3dgltf";
import { expect, it } from "vitest";
import { lower, many, naming } from "../../../tests/support/limits.ts";
import { dracoCounts } from "./gltf/draco-header.ts";
import { probeAsset } from "./probe.ts";
import { asset, image } from "./testing/files.ts";
import { bender, GltfBuilder } from "./testing/gltf-builder.ts";

const hollow = (gltf, count, type = "VEC3") => gltf.add("accessors", { componentType: 5126, count, type });

/** The header of a PNG of any size, with hardly any pixels behind it. */
function claimedPng(side) {
  const word = (value) => Buffer.from(Uint32Array.of(value).buffer).reverse();
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return [word(data.length), body, word(crc32(body))];
  };
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    ...chunk("IHDR", Buffer.concat([word(side), word(side), Buffer.of(8, 6, 0, 0, 0)])),
    ...chunk("IDAT", deflateSync(Buffer.alloc(100))),
    ...chunk("IEND", Buffer.alloc(0)),
  ]);
}

function addTextured(gltf, bytes) {
  const material = gltf.add("materials", {
    pbrMetallicRoughness: { baseColorTexture: { index: gltf.texture(bytes) } },
  });
  gltf.node({ mesh: gltf.mesh({ TEXCOORD_0: gltf.accessor([0, 0, 1, 0, 0, 1, 1, 1], 2) }, { material }) });
}

function instanced(gltf, mesh, count) {
  const attributes = { TRANSLATION: hollow(gltf, count) };
  gltf.use("EXT_mesh_gpu_instancing").node({ mesh, extensions: { EXT_mesh_gpu_instancing: { attributes } } });
}

const oversized = {
  "a sparse accessor": (gltf) => {
    const indices = { bufferView: gltf.view(Buffer.alloc(4)), componentType: 5125 };
    const values = { bufferView: gltf.view(Buffer.alloc(12)) };
    gltf.json.accessors[hollow(gltf, 1e9)].sparse = { count: 1, indices, values };
  },
  "many accessors that each fit": (gltf) => many(100, () => hollow(gltf, 1e7)),
  meshopt: (gltf) => {
    const packed = { buffer: 0, byteLength: 4, count: 1e8, byteStride: 64, mode: "ATTRIBUTES" };
    gltf.use("EXT_meshopt_compression");
    gltf.json.bufferViews[gltf.view(Buffer.alloc(4))].extensions = { EXT_meshopt_compression: packed };
  },
  "a Draco stream that is larger than its accessors say": (gltf) => {
    const stream = Buffer.concat([Buffer.from("DRACO"), Buffer.of(2, 2, 1, 0, 0, 0, 255, 255, 255, 255, 1, 4)]);
    const extensions = { KHR_draco_mesh_compression: { bufferView: gltf.view(stream), attributes: { POSITION: 0 } } };
    gltf.use("KHR_draco_mesh_compression").node({ mesh: gltf.mesh({}, { extensions }) });
  },
  "a mesh on many nodes": (gltf) => {
    const mesh = gltf.mesh({ POSITION: hollow(gltf, 1e6) });
    many(1000, () => gltf.node({ mesh }));
  },
  instances: (gltf) => instanced(gltf, gltf.mesh(), 5e7),
  "keys that many channels share": (gltf) => {
    const samplers = [{ input: hollow(gltf, 1e6, "SCALAR"), output: hollow(gltf, 1e6) }];
    const channels = many(1000, () => ({ sampler: 0, target: { node: gltf.node({}), path: "scale" } }));
    gltf.add("animations", { samplers, channels });
  },
};

it.each([
  ...Object.entries(oversized).map(([name, make]) => [name, "decodedBytes", make]),
  [
    "triangles",
    "triangles",
    (gltf) => {
      const indices = gltf.accessor(Uint8Array.from(many(30_000, (i) => i % 3)), 1);
      instanced(gltf, gltf.mesh({}, { indices }), 2001);
    },
  ],
  ["a large image", "texturePixels", (gltf) => addTextured(gltf, claimedPng(16_385))],
])("refuses an asset for %s", async (_, limit, make) => {
  const { gltf } = bender();
  make(gltf);
  await expect(probeAsset(gltf.files())).rejects.toThrow(naming(limit));
});

it("refuses an asset for its images together", async () => {
  lower("assetPixels", 2 * 64 ** 2);
  const gltf = new GltfBuilder();
  for (const alpha of [0.1, 0.2]) addTextured(gltf, await image("png", alpha));
  await expect(probeAsset(gltf.files())).resolves.toMatchObject({ kind: "model" });
  addTextured(gltf, await image("png"));
  await expect(probeAsset(gltf.files())).rejects.toThrow(naming("assetPixels"));
});

it.each(["joints", "clipTransforms", "nodeDepth"])("refuses an asset past its limit of %s", async (limit) => {
  lower(limit, 1);
  await expect(probeAsset(bender().gltf.files())).rejects.toThrow(naming(limit));
});

it.each(["a.csv", "a.obj", "a.gltf", "a.chan"])("refuses an asset for the length of %s", async (main) => {
  const files = asset({ [main]: "" });
  files.files.set(main, new Uint8Array(LIMITS.textFileBytes + 1));
  await expect(probeAsset(files)).rejects.toThrow(naming("textFileBytes"));
});

it.each([
  ["MESH_EDGEBREAKER_ENCODING", false],
  ["MESH_EDGEBREAKER_ENCODING", true],
  ["MESH_SEQUENTIAL_ENCODING", true],
])("reads the counts in what Draco itself writes: %s, metadata %s", async (method, hasMetadata) => {
  const module = await draco.createEncoderModule();
  const [mesh, builder, encoder] = [new module.Mesh(), new module.MeshBuilder(), new module.Encoder()];
  builder.AddFacesToMesh(mesh, 198, Uint32Array.from(many(198, (i) => [0, i + 1, i + 2]).flat()));
  const positions = Float32Array.from(many(200, (i) => [i, i * i, 0]).flat());
  const attribute = builder.AddFloatAttribute(mesh, module.POSITION, 200, 3, positions);
  if (hasMetadata) {
    const metadata = new module.Metadata();
    new module.MetadataBuilder().AddStringEntry(metadata, "name", "x".repeat(200));
    builder.AddMetadata(mesh, metadata);
    builder.SetMetadataForAttribute(mesh, attribute, metadata);
  }
  encoder.SetEncodingMethod(module[method]);
  const out = new module.DracoInt8Array();
  const bytes = Uint8Array.from(many(encoder.EncodeMeshToDracoBuffer(mesh, out), (i) => out.GetValue(i)));
  expect(dracoCounts(bytes)).toEqual({ faces: 198, points: 200 });
});
