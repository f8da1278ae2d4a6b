// Whatever is done to a text file, its reader gives a sound result or names the file and the fault.

import { NodeIO } from "@gltf-transform/core";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  damagedBytes,
  damagedText,
  readsOrRefuses,
  resultOrRefusal,
  seeded,
  stretched,
} from "../../../tests/support/mutations.ts";
import { modelPoints } from "../../../tests/support/three-judge.ts";
import { readBvh } from "./bvh/read-bvh.ts";
import {
  collectAsset,
  importCamera,
  importCharacter,
  importCurves,
  importSetPiece,
  probeAsset,
  readTable,
} from "./index.ts";
import { assetSummarySchema } from "./summary.ts";
import { asset, image } from "./testing/files.ts";
import { bender } from "./testing/gltf-builder.ts";

// Each § is a place for a long run of one thing.
const TABLE = 'Seats§ A\nid,P.x,y,z,"team"\n1,0.5§,0,2,"a, b"\n2,1e1,0,-3,c\n';
const CHAN = "§Take 3§\nframe tx ty tz rx ry rz vfov§\n§1001 0 §1.5§ 2 10 20 30 40\n1002 1 1.5 2 10 25 30 45§\n";
const BVH = [
  "§HIERARCHY\nROOT Hips§ 1\n{\nOFFSET 0 §90§ 0\nCHANNELS 4 Yposition Zrotation Xrotation Yrotation§",
  "JOINT Spine {\nOFFSET 0 10 0\nCHANNELS 1 Xrotation\nEnd Site\n{\nOFFSET 0 9 0\n}\n}\n§}",
  "MOTION\nFrames§: 2\nFrame Time: 0.04§ 1\n§90 0 0 0 0\n91 10 20 30 40§\n",
].join("\n");
const OBJ = [
  "§mtllib §a.mtl§\no wall§\nv 0 0 0\nv §1§ 0 0\nv 1 1 0 1 0.5 0\nv 0 1 1\nvt 0 0\nvt 1 1\nvn 0 0 1",
  "usemtl brick\nf 1/1/1 2/2/1 3/1/1§ -1/2/1§\ng path\nl 1 2 3§\n",
].join("\n");
const MTL = "§newmtl brick§\nKd 0.5 0.2 §0.1§\nNs 90\nd 0.9\nmap_Kd §-s 2§ 2 1 -clamp on §a.png§\n";

const png = await image("png");
const sound = (text) => text.replaceAll("§", "");
const allFinite = (numbers) => expect([...numbers].filter((value) => !Number.isFinite(value))).toEqual([]);
const quiet = () => {};

/** As an upload does. A summary is stored as JSON, where a number that is not finite would turn to null. */
async function upload(name, contents) {
  const files = await collectAsset(name, async (path) =>
    Object.hasOwn(contents, path) ? Buffer.from(contents[path]) : undefined,
  );
  assetSummarySchema.parse(JSON.parse(JSON.stringify(await probeAsset(files))));
  return files;
}

async function readObj(obj, mtl) {
  const files = await upload("a.obj", { "a.obj": obj, "a.mtl": mtl, "a.png": png });
  for (const { points } of await importCurves(files)) allFinite(points.flat());
  const { lods, materials } = await importSetPiece(files, {}, quiet);
  for (const { positions, normals, uvs = [], colors = [], indices } of lods[0]) {
    for (const values of [positions, normals, uvs, colors]) allFinite(values);
    expect(indices.every((index) => 3 * index < positions.length)).toBe(true);
  }
  for (const { color, opacity, roughness } of materials) allFinite([...color, opacity, roughness]);
}

const READERS = {
  async table(text) {
    const { columns, rows, lines } = readTable(await upload("a.csv", { "a.csv": text }));
    expect(rows.filter((cells) => cells.length !== columns.length)).toEqual([]);
    expect(lines.filter((line, row) => !(line > (lines[row - 1] ?? 1)))).toEqual([]);
  },
  async chan(text) {
    const { position, orientation } = (await importCamera(await upload("a.chan", { "a.chan": text }), { fps: 24 })).at(
      0.5,
    );
    allFinite([...position, ...orientation]);
  },
  async bvh(text) {
    const { skeleton, clip } = readBvh(await upload("a.bvh", { "a.bvh": text }));
    for (const values of [skeleton.restPose, clip.poses, clip.times]) allFinite(values);
  },
  obj: (text) => readObj(text, sound(MTL)),
  mtl: (text) => readObj(sound(OBJ), text),
};

describe.for(Object.entries({ table: TABLE, chan: CHAN, bvh: BVH, obj: OBJ, mtl: MTL }))("%s", ([format, text]) => {
  const naming = /^"a\.\w+"/;

  it("is read or refused, however it is damaged", () =>
    readsOrRefuses(fc.oneof(damagedText(sound(text)), damagedBytes(Buffer.from(sound(text)))), READERS[format], {
      naming,
    }));

  it("is read or refused with a long run of anything in it", async () => {
    await READERS[format](sound(text));
    for (const long of stretched(text, [" ", "1"])) await resultOrRefusal(() => READERS[format](long), naming);
  });
});

it.for([
  ["table", "x,z\n1,2§", ","],
  ["chan", "1§", " 1"],
  ["bvh", "HIERARCHY\n§", "ROOT a {\n}\n"],
  ["bvh", "HIERARCHY\nROOT a {\n§", "JOINT a {\n"],
  ["obj", "v 0 0 0§", " 1 \\\n"],
  ["obj", `${sound(OBJ)}f§`, " 1 2 3"],
  ["obj", `${sound(OBJ)}l§`, "    1"],
  ["mtl", "newmtl brick\nmap_Kd §a.png", "-s 1 "],
])("reads or refuses a %s that repeats itself (%#)", async ([format, text, piece]) => {
  for (const long of stretched(text, [piece])) await resultOrRefusal(() => READERS[format](long), /^"a\.\w+"/);
});

it("reads or refuses an OBJ sequence with one frame damaged", async () => {
  const frame = (y) => `v 0 0 0\nv 1 0 0\nv 0 ${y} 0\nv 0 0 1\nf 1 2 3\nf 1 3 4\n`;
  const read = async (text) => {
    const files = await upload("a.#.obj", { "a.1.obj": frame(1), "a.2.obj": text, "a.3.obj": frame(3) });
    return importCharacter(files, { height: 1.8 }, quiet);
  };
  const check = (model) => allFinite(modelPoints(model, model.clips[0], 0.05));
  await readsOrRefuses(damagedText(frame(1.5)), read, { runs: 100, naming: /^"a\.\d\.obj"/, check });
});

it("reads or refuses a GLB with damaged bytes", async () => {
  const { files } = bender().gltf.files();
  const io = new NodeIO();
  const resources = { "test.bin": files.get("test.bin") };
  const glb = await io.writeBinary(await io.readJSON({ json: JSON.parse(files.get("test.gltf")), resources }));
  const read = async (bytes) => importCharacter(await upload("a.glb", { "a.glb": bytes }), { height: 1.8 }, quiet);
  const check = (model) => allFinite(modelPoints(model, model.clips[0], 0.3));
  await readsOrRefuses(damagedBytes(glb), read, { naming: /^"a\.glb"/, check });
});

it("reads back any cells that csv-stringify writes, however the file is saved", () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a1é,;\t"\n #='), maxLength: 5 }).map((text) => text.trim());
  const saving = fc.record({
    delimiter: fc.constantFrom(",", ";", "\t"),
    record_delimiter: fc.constantFrom("\n", "\r\n", "\r"),
    title: fc.constantFrom("", "Seats, take 2\n\n", "# a;b;c;d\n"),
    encoding: fc.constantFrom("utf8", "utf16le"),
  });
  const property = fc.property(
    fc.array(fc.tuple(fc.constant("1"), cell, cell)),
    saving,
    (rows, { title, encoding, ...options }) => {
      const text = stringify([["x", "z", "name"], ...rows], { ...options, quoted_match: /\n/ });
      const table = readTable(asset({ "a.csv": Buffer.from(`\uFEFF${title}${text}`, encoding) }));
      expect([table.columns, table.rows]).toEqual([["x", "z", "name"], rows]);
    },
  );
  fc.assert(property, seeded(200));
});
