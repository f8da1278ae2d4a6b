import { describe, expect, it } from "vitest";
import { importCurves, importSetPiece, probeAsset, readNodePlacements } from "./index.ts";
import { asset, fault, noWarning } from "./testing/files.ts";
import { GltfBuilder, turn } from "./testing/gltf-builder.ts";

const near = (values) => values.map((value) => (Array.isArray(value) ? near(value) : expect.closeTo(value, 5)));

describe("OBJ lines", () => {
  /** Vertex n is at x = n, so that a line reads as its vertices. */
  const VERTICES = [1, 2, 3, 4, 5, 6].map((n) => `v ${n} 0 ${n * n}`);
  const obj = (...statements) => asset({ "lanes.obj": [...VERTICES, ...statements].join("\n") });
  const spelt = (curves) => curves.map(({ points, closed }) => points.map(([x]) => x).join("") + (closed ? "o" : ""));

  it.for([
    ["edges in any order", "3 4, 1 2, 2 3", ["1234"]],
    ["an edge that is written backwards", "3 2, 1 2, 3 4", ["1234"]],
    ["edges that mostly run down", "1 2, 4 3, 3 2", ["4321"]],
    ["a loop", "3 4, 1 4, 2 3, 1 2", ["1234o"]],
    ["a loop the other way", "3 2, 2 1, 1 3", ["132o"]],
    ["two lines", "1 2, 5 6, 2 3, 4 5", ["123", "456"]],
    ["a fork", "1 2, 2 3, 3 4, 3 5, 5 6", ["123", "34", "356"]],
    ["a run that closes", "2 3 4 2", ["234o"]],
    ["runs that follow on", "3 4 5, 1 2 3", ["12345"]],
    ["runs that merge", "1 2 3, 5 4 3", ["123", "543"]],
    ["runs that cross", "1 2 3, 4 2 5", ["123", "425"]],
    ["a repeated vertex", "1 2, 2 2, 2 3", ["123"]],
    ["negative indices and uvs", "-3/1 -2/2 -1/3", ["456"]],
  ])("chains %s", async ([, runs, expected]) => {
    expect(spelt(await importCurves(obj(...runs.split(", ").map((run) => `l ${run}`))))).toEqual(expected);
  });

  it("picks lines by name, and lists them in the summary", async () => {
    const file = obj("o lane", "l 1 2", "l 4 5", "o path", "g kerb", "l 2 3", "o dot", "v 6 0 36", "l 6 7");
    const names = async (patterns) => (await importCurves(file, patterns)).map(({ name }) => name);
    expect([await names(["la*"]), await names(["path"])]).toEqual([["lane", "lane_2"], ["kerb"]]);
    expect(await probeAsset(file)).toMatchObject({
      warnings: [],
      lines: [
        { names: ["lane"], count: 2, length: Math.hypot(1, 3) },
        { names: ["kerb", "path"], count: 1, length: Math.hypot(1, 5) },
        { names: ["dot"], count: 1, length: 0 },
      ],
    });
    await expect(importSetPiece(file, {}, noWarning)).rejects.toMatchObject(fault(/has no meshes/));
  });

  it.for([
    ["l 1", /line 7: a line needs at least 2/],
    ["l 1 9", /line 7: "9" names a vertex/],
  ])("refuses %s", ([statement, message]) => expect(probeAsset(obj(statement))).rejects.toMatchObject(fault(message)));
});

it("reads glTF's three kinds of line through their nodes' transforms", async () => {
  const gltf = new GltfBuilder();
  const parent = gltf.node({ translation: [10, 0, 0], rotation: turn([0, 1, 0], 90) });
  const [a, b, c] = [0, 1, 2].map((i) => [i, i * i, 0]);
  for (const [name, mode, points, indices] of [
    ["soup", 1, [b, c, a, b]],
    ["edges", 1, [a, b, c], [1, 2, 2, 0, 0, 1]],
    ["loop", 2, [a, b, c]],
    ["strip", 3, [c, b, a], [2, 1, 0]],
  ]) {
    const attributes = { POSITION: gltf.accessor(points, 3) };
    const primitive = { mode, attributes, indices: indices && gltf.accessor(Uint16Array.from(indices), 1) };
    gltf.node({ name, scale: [2, 2, 2], mesh: gltf.add("meshes", { primitives: [primitive] }) }, parent);
  }
  const points = near([a, b, c].map(([x, y]) => [10, 2 * y, -2 * x]));
  expect(await importCurves(gltf.files())).toEqual([
    { name: "soup", points, closed: false },
    { name: "edges", points, closed: true },
    { name: "loop", points, closed: true },
    { name: "strip", points, closed: false },
  ]);
  expect(await probeAsset(gltf.files())).toMatchObject({ meshes: [], warnings: [], lines: { length: 4 } });
});

describe("a glTF's nodes as placements", () => {
  it("are read from a file of nothing else", async () => {
    const nodes = [
      { name: "block", translation: [5, 0, 0], rotation: turn([0, 1, 0], 90), children: [1] },
      { translation: [0, 0, 3], scale: [2, 2, 2] },
      { name: "elsewhere" },
      { camera: 0 },
    ];
    const cameras = [{ type: "perspective", perspective: { yfov: 1, znear: 1 } }];
    const json = { asset: { version: "2.0" }, scenes: [{ nodes: [0, 3] }], nodes, cameras };
    const file = asset({ "lots.gltf": JSON.stringify(json) });
    expect(await probeAsset(file)).toMatchObject({ nodes: 2, meshes: [] });
    expect((await readNodePlacements(file)).map((node) => ({ ...node, matrix: [...node.matrix] }))).toEqual([
      { name: "block", hasChildren: true, matrix: near([0, 0, -1, 0, 1, 0, 1, 0, 0, 5, 0, 0]) },
      { name: "node1", hasChildren: false, matrix: near([0, 0, -2, 0, 2, 0, 2, 0, 0, 8, 0, 0]) },
    ]);
  });

  it("hold each instance, and leave geometry undecoded", async () => {
    const gltf = new GltfBuilder().use("EXT_mesh_gpu_instancing");
    const mesh = gltf.mesh({}, {}, "tower");
    const attributes = { TRANSLATION: gltf.accessor([1, 0, 0, 0, 0, 4], 3) };
    gltf.node({
      name: "towers",
      mesh,
      translation: [0, 7, 0],
      extensions: { EXT_mesh_gpu_instancing: { attributes } },
    });
    expect(await probeAsset(gltf.files())).toMatchObject({ nodes: 2 });

    const broken = { bufferView: gltf.view(Buffer.from("not Draco")), attributes: { POSITION: 0 } };
    gltf.use("KHR_draco_mesh_compression").json.meshes[mesh].primitives[0].extensions = {
      KHR_draco_mesh_compression: broken,
    };
    await expect(probeAsset(gltf.files())).rejects.toMatchObject({ name: "InputError" });
    expect(
      (await readNodePlacements(gltf.files())).map(({ mesh, instance, matrix }) => [
        mesh,
        instance,
        ...matrix.slice(9),
      ]),
    ).toEqual([
      ["tower", 0, 1, 7, 0],
      ["tower", 1, 0, 7, 4],
    ]);
  });
});
