import { expect, it } from "vitest";
import { signedVolume } from "../../../../tests/support/three-judge.ts";
import { importSetPiece, probeAsset } from "../index.ts";
import { asset, fault, image, noWarning } from "../testing/files.ts";

const TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n";
const read = (contents) => importSetPiece(asset(contents), {}, noWarning);

it.for([
  ["1 2 3 4 5 6", 1],
  ["-1 -2 -3 -4 -5 -6", -1],
])("triangulates the concave face %s within its outline, and keeps its winding", async ([face, sign]) => {
  // An L of area 5 at z = 3, begun at a corner from which a fan would spill over.
  const outline = ["3 1", "1 1", "1 3", "0 3", "0 0", "3 0"].map((point) => `v ${point} 3\r\n`).join("");
  const [mesh] = (await read({ "l.obj": `${outline}f \\\r\n ${face} # the floor` })).lods[0];
  const volumes = [0, 3, 6, 9].map(
    (at) => sign * signedVolume({ ...mesh, indices: mesh.indices.subarray(at, at + 3) }),
  );
  expect(Math.min(...volumes)).toBeGreaterThan(0);
  expect(signedVolume(mesh)).toBeCloseTo(5 * sign, 5);
  expect(mesh.normals[2]).toBe(sign);
});

it("reads a face that goes round and round, up to the limit of its vertices", async () => {
  const laps = (count) => read({ "a.obj": `${TRIANGLE}f${" 1 2 3".repeat(count)}` });
  expect(new Set((await laps(3333)).lods[0][0].positions)).toEqual(new Set([0, 1]));
  await expect(laps(3334)).rejects.toMatchObject(fault(/line 7: the face is over the limit of 10,000 vertices/));
});

it("reads vertex colours as sRGB", async () => {
  const model = await read({ "a.obj": "v 0 0 0 1 0.5 0\nv 1 0 0 0 0 0\nv 0 1 0\nvn 0 0 2\nf 1//1 2//1 3//1" });
  expect([...model.lods[0][0].colors]).toEqual([1, expect.closeTo(0.214, 3), 0, 0, 0, 0, 1, 1, 1]);
  expect(model.materials[0].color).toEqual([1, 1, 1]);
});

it("reads the same under a title, in capitals, with decimal commas, and with side files in another letter case", async () => {
  const [obj, mtl] = [
    `mtllib a.mtl\n${TRIANGLE}v 0.5 1.250 2\nusemtl M\nf 1/1 2/2 4/3`,
    "newmtl M\nKd 0.5 0.25 1\nmap_Kd -s 0.5 2 b.png",
  ];
  const saved = (text) =>
    Buffer.from(
      `\uFEFFA wall\r${text
        .toUpperCase()
        .replace(/(?<=\d)\./g, ",")
        .replaceAll("\n", "\r")}`,
      "utf16le",
    );
  const png = await image("png");
  expect(await read({ "a.obj": saved(obj), "a.mtl": saved(mtl), "b.png": png })).toEqual(
    await read({ "a.obj": obj, "a.mtl": mtl, "b.png": png }),
  );
});

it("reads colours, opacity and maps with options, and combines faces by material", async () => {
  const faces = ["Material #1", "glass", "veil", "Material #1"].map(
    (name, i) => `o part ${i}\nusemtl ${name}\nf 1/1 2/2 3/3`,
  );
  const contents = {
    "a.obj": `mtllib my things.mtl\n${TRIANGLE}${faces.join("\n")}`,
    "my things.mtl": [
      "newmtl Material #1\nKd 0 0 0\nmap_Kd -s 2 3 1 -clamp on -o 0.5 0 maps\\2 red bricks.png",
      "newmtl glass\nKd 0.1 0.2 0.3\nd 0.25",
      "newmtl veil\nTr 0.25",
      "newmtl unused",
    ].join("\n"),
    "maps/2 red bricks.png": await image("png"),
  };
  const { materials, lods } = await read(contents);
  expect(materials).toMatchObject([
    { name: "Material #1", color: [1, 1, 1], alphaMode: "opaque", maps: { color: { wrapS: "clamp" } } },
    { name: "glass", color: [0.1, 0.2, 0.3], alphaMode: "blend", opacity: 0.25 },
    { name: "veil", alphaMode: "blend", opacity: 0.75 },
  ]);
  expect(lods[0].map((mesh) => mesh.indices.length)).toEqual([6, 3, 3]);
  expect([...lods[0][0].uvs.subarray(0, 6)]).toEqual([0.5, 0, 2.5, 0, 0.5, 3]);
  expect((await probeAsset(asset(contents))).meshes[1]).toEqual({ names: ["part 1"], triangles: 1 });
});

it.for([
  [`${TRIANGLE}f 1 2 4`, /"a.obj", line 7: "4" names a vertex/],
  [`${TRIANGLE}f 1 2 0`, /line 7: "0" names a vertex/],
  [`${TRIANGLE}f 1/9 2 3`, /line 7: "1\/9" names a uv/],
  [`${TRIANGLE}f 1 2`, /line 7: a face needs/],
  ["v 0 nan 0", /line 1: "nan" is not a number/],
  ["\nv 0 0", /line 2: it needs 3 numbers/],
  ["<html></html>", /has no faces/],
  [`mtllib a.mtl\n${TRIANGLE}f 1 2 3`, /refers to "a.mtl", which is missing/],
])("refuses bad file %#", async ([text, message]) => {
  await expect(read({ "a.obj": text })).rejects.toMatchObject(fault(message));
});
