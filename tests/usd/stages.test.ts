// Each stage is read as text and as the crate that OpenUSD saves of it, and held to what OpenUSD finds in it.
import { copyFileSync, mkdirSync } from "node:fs";
import path from "node:path";
import { restBounds, samplePose, skinningMatrices, skinPositions } from "@crowdfarm/character";
import { cross, makeTransform, matrixOf, quatFromEuler, rotated, subtract, vec3At } from "@crowdfarm/geometry";
import {
  importCamera,
  importCharacter,
  importCurves,
  importSetPiece,
  importTakes,
  probeAsset,
  readNodePlacements,
  readPoints,
} from "@crowdfarm/importers";
import sharp from "sharp";
import { beforeAll, describe, expect, it } from "vitest";
import { near } from "../crowd/shots.ts";
import { describeWith, shared } from "../support/needs.ts";
import { assetIn, assetOf, copyOfStages, judged, stageAsset, stageText, triangle, usda } from "./stages.ts";

const TIMES = {
  "transforms.usda": [2, 5, 14, 33, 50, 77, 98],
  "hidden.usda": [1, 3.9, 4, 7, 8],
  "instances.usda": [0],
  "swarm.usda": [1, 2, 3],
  "puppet.usda": [10, 12.5, 15, 20],
  "cameras.usda": [2002, 2005, 2012, 2019, 2022, 2030],
  "solids.usda": [0],
  "looks.usda": [0],
};
const ignore = () => {};

/** The corners of a model's triangles at a time, less those that are shrunk to nothing, and the sum of their areas. */
function drawn(model, seconds) {
  const pose = model.skeleton.restPose.slice();
  if (model.clips[0]) samplePose(model.clips[0], seconds, pose);
  const skinning = skinningMatrices(model.skeleton, pose);
  const [points, facing] = [[], [0, 0, 0]];
  for (const mesh of model.lods[0]) {
    const positions = skinPositions(mesh, skinning);
    for (let at = 0; at < mesh.indices.length; at += 3) {
      const [a, b, c] = vec3At(mesh.indices, at).map((vertex) => vec3At(positions, 3 * vertex));
      const area = cross(subtract(b, a), subtract(c, a));
      if (area.some((part) => part !== 0)) points.push(a, b, c);
      for (const axis of facing.keys()) facing[axis] += area[axis] / 2;
    }
  }
  return { points, facing };
}

/** The furthest that a point of either list lies from the nearest of the other. */
function apart(ours, theirs) {
  const furthest = (from, to) =>
    Math.max(...from.map((a) => Math.min(...to.map((b) => Math.hypot(...subtract(a, b))))));
  return Math.max(furthest(ours, theirs), furthest(theirs, ours));
}

describeWith(["openusd"], "a USD stage", () => {
  let folder;
  let found;
  beforeAll(async () => {
    folder = copyOfStages();
    mkdirSync(path.join(folder, "maps"));
    for (const [name, background] of Object.entries({ color: "#c82828", masks: "#204080" }))
      await sharp({ create: { width: 4, height: 4, channels: 3, background } }).toFile(
        path.join(folder, `maps/${name}.png`),
      );
    found = await judged(folder, TIMES);
  });

  describe.each(["usda", "usdc"])("in a .%s file", (extension) => {
    const open = (name) => assetIn(folder, name.replace(/usda$/, extension));

    it.each([
      ["transforms.usda", 48],
      ["hidden.usda", 24],
      ["instances.usda", 24],
      ["swarm.usda", 12],
      ["puppet.usda", 24],
    ])("has the surfaces of %s where OpenUSD has them, facing the same way", async (name, rate) => {
      const animation = name === "puppet.usda" ? "Wave" : undefined;
      const model = await importSetPiece(await open(name), { animation }, ignore);
      TIMES[name].forEach((time, i) => {
        // Clips keep their times in single precision, and a step must not be missed by that.
        const { points, facing } = drawn(model, (time - TIMES[name][0]) / rate + 1e-7);
        // Between frames, straight lines cut the corners of the mill, which turns by 30 degrees in each.
        const isBetween = name === "transforms.usda" && time % 2 === 1;
        expect(apart(points, found[name][i].points), `at ${time}`).toBeLessThan(isBetween ? 0.02 : 5e-5);
        expect(facing).toEqual(near(found[name][i].facing, isBetween ? 1 : 3));
      });
    });

    it("has its cameras' places, zooms and film backs", async () => {
      const files = await open("cameras.usda");
      for (const name of ["Zoom", "Shifted", "Plain"]) {
        const camera = await importCamera(files, { name, fps: 24 });
        TIMES["cameras.usda"].forEach((time, i) => {
          const { position, forward, up, across, middle } = found["cameras.usda"][i].cameras[name];
          const ours = camera.at((time - 2002) / 2);
          expect(ours.position).toEqual(near(position, 6));
          expect(rotated(ours.orientation, [0, 0, -1])).toEqual(near(forward, 6));
          expect(rotated(ours.orientation, [0, 1, 0])).toEqual(near(up, 6));
          const half = Math.tan((ours.verticalFov * Math.PI) / 360) * camera.aspectRatio;
          const [x, y] = camera.filmBack.offset.map((offset) => (offset / camera.filmBack.width) * 2 * half);
          expect([x - half, x + half, y]).toEqual(near([...across, middle], 5));
        });
      }
      const zoom = await importCamera(files, { name: "Zoom", fps: 24 });
      expect(zoom).toMatchObject({ near: 0.1, far: 500, shutter: [-0.125, 0.375] });
      const { cameras } = await probeAsset(files);
      expect(cameras).toEqual([
        { name: "Zoom", keyed: [2002 / 48, 2022 / 48] },
        { name: "Shifted" },
        { name: "Plain" },
      ]);
    });

    it("has its instances as placements, with their ids", async () => {
      const nodes = await readNodePlacements(await open("instances.usda"));
      const expected = found["instances.usda"][0].instances.filter(({ name }) => name !== "Buoy");
      expect(
        nodes
          .filter((node) => node.instance !== undefined)
          .map(({ id, name, matrix }) => ({ id, name, matrix: [...matrix] })),
      ).toEqual(expected.map((instance) => ({ ...instance, matrix: near(instance.matrix, 5) })));
      expect(nodes[0]).toMatchObject({ name: "Fleet", hasChildren: false });
      expect((await probeAsset(await open("instances.usda"))).nodes).toBe(nodes.length);
    });

    it("has its instances as particles, on the shot's frames", async () => {
      const files = await open("swarm.usda");
      const { columns, rows } = await readPoints(files, ignore, 24);
      const ours = rows.map((cells) => {
        const { id, frame, prototype, x, y, z, rx, heading, rz } = Object.fromEntries(
          columns.map((name, at) => [name, cells[at]]),
        );
        const matrix = matrixOf(makeTransform([x, y, z].map(Number), quatFromEuler([rx, heading, rz].map(Number))));
        return { frame: Number(frame), id: Number(id), name: prototype, matrix: [...matrix] };
      });
      expect(ours).toEqual(
        found["swarm.usda"].flatMap(({ instances }, i) =>
          instances.map((own) => ({ ...own, frame: 2 * (i + 1), matrix: near(own.matrix, 5) })),
        ),
      );
      const column = (name) => rows.map((cells) => cells[columns.indexOf(name)]);
      expect(column("heading").slice(0, 3).map(Number)).toEqual(near([0, 90, 150]));
      expect(column("team").slice(0, 2)).toEqual(["red", "blue"]);
      expect((await probeAsset(files)).table).toMatchObject({ rows: 7, ids: 3 });
    });

    it("wears the materials that OpenUSD binds", async () => {
      const warnings = [];
      const files = await open("looks.usda");
      const model = await importSetPiece(files, {}, (line) => warnings.push(line));
      const worn = model.lods[0].map(({ material, indices }) => [model.materials[material].name, indices.length / 3]);
      const { Wall, Door, Window, Bush } = found["looks.usda"][0].materials;
      expect(Door).toBe(Wall);
      expect(worn).toEqual([
        [Wall, 2],
        [Window, 2],
        [Bush, 1],
        ["default", 1],
        ["default_2", 1],
      ]);
      expect(model.materials).toMatchObject([
        { color: [1, 0, 0], alphaMode: "opaque", roughness: 0.5, doubleSided: false },
        { color: [0, 0, 1], alphaMode: "blend", opacity: 0.25 },
        { color: [0.5, 1, 1], alphaMode: "mask", alphaCutoff: 0.25, roughness: 0.75, metallic: 0.5, doubleSided: true },
        { color: [0, 1, 0] },
        { color: [1, 1, 1] },
      ]);
      const { color, metallicRoughness } = model.materials[2].maps;
      const pixel = async ({ texture }) => [
        ...(await sharp(model.textures[texture].bytes).ensureAlpha().raw().toBuffer()).subarray(0, 4),
      ];
      expect([await pixel(color), (await pixel(metallicRoughness)).slice(1, 3), color.wrapS]).toEqual([
        [200, 40, 40, 32],
        [128, 255],
        "mirror",
      ]);
      const [, , bush, , rainbow] = model.lods[0];
      expect([...bush.uvs]).toEqual(near([7, 20, 10, 22, 10, 22]));
      expect([[...rainbow.colors], [...rainbow.normals]]).toEqual([
        [1, 0, 0, 0, 1, 0, 0, 0, 1],
        [0, 0, 1, 0, 0, 1, 0, 0, 1],
      ]);
      expect(warnings).toEqual([
        expect.stringContaining('"/Looks/Leaf/Bumps": Its texture "maps/bumps.<UDIM>.exr" is not read'),
      ]);
    });
  });

  it("has implicit shapes that fill OpenUSD's bounds of them, and face outwards", async () => {
    const { bounds } = found["solids.usda"][0];
    expect(Object.keys(bounds)).toHaveLength(9);
    for (const [name, box] of Object.entries(bounds)) {
      const [alone] = new RegExp(`def \\w+ "${name}"[^}]*}`).exec(stageText("solids.usda"));
      const model = await importSetPiece(assetOf(usda(alone)), {}, ignore);
      expect([...restBounds(model)], name).toEqual(near(box, 5));
      const [{ positions, normals }] = model.lods[0];
      const outwards = positions.reduce((sum, value, at) => sum + value * normals[at], 0);
      expect(outwards > 0, name).toBe(!name.startsWith("Wall"));
    }
  });
});

describeWith(["openusd", "files"], "lbs.usda", () => {
  it("skins as OpenUSD skins it", async () => {
    const folder = copyOfStages();
    copyFileSync(shared("assets/usd/lbs.usda"), path.join(folder, "lbs.usda"));
    const times = [1, 4.5, 10, 17.25, 23, 30];
    const found = (await judged(folder, { "lbs.usda": times }))["lbs.usda"];
    for (const name of ["lbs.usda", "lbs.usdc"]) {
      // OpenUSD has no points for these two.
      const model = await importCharacter(await assetIn(folder, name), { hide: ["Sphere", "Cylinder"] }, ignore);
      // It is 2 cm tall, since it states no units.
      const errors = times.map((time, i) => apart(drawn(model, (time - 1) / 24).points, found[i].points));
      expect(Math.max(...errors)).toBeLessThan(2e-8);
    }
  });
});

describe("a USD stage's summary", () => {
  it("names what is left out", async () => {
    expect((await probeAsset(stageAsset("hidden.usda"))).warnings).toEqual([
      '"/Inactive": Inactive prims are left out.',
      '"/Invisible": Invisible prims are left out.',
      '"/Lamp": Prims of the type "SphereLight" are not read.',
      '"/Proxies/Proxy": Meshes whose purpose is proxy are left out.',
      '"/Guide": Meshes whose purpose is guide are left out.',
    ]);
  });

  const crowd = `def PointInstancer "Crowd" { rel prototypes = </Puppet> int[] protoIndices = [0] point3f[] positions = [(0, 0, 0)] }`;
  const puppet = stageText("puppet.usda");
  const looks = stageText("looks.usda");
  it.each([
    ["read only as points", puppet + crowd],
    ["is not skinned unless", puppet.replace("def SkelRoot", "def Xform")],
    ["moves no joint", puppet.replace("half3[] scales", "half3[] sizes")],
    ["do not sum to 1", puppet.replace("[0.5, 0.5, 1", "[0.5, 0.2, 1")],
    [
      "in-betweens",
      puppet.replace("uniform int[] pointIndices", "uniform vector3f[] inbetweens:half = [(0, 1, 0)] $&"),
    ],
    [
      "Dual-quaternion",
      puppet.replace("rel skel:skeleton", 'token primvars:skel:skinningMethod = "dualQuaternion" $&'),
    ],
    [
      "own animated visibility",
      puppet.replace(
        "uniform token[] skel:joints",
        'token visibility.timeSamples = { 1: "inherited", 2: "invisible" } $&',
      ),
    ],
    ["Shear is not read", puppet.replace("restTransforms = [( (1, 0,", "restTransforms = [( (1, 0.5,")],
    ['"./maps/color.png" is missing', looks],
    ["no UsdPreviewSurface", looks.replace("UsdPreviewSurface", "PxrSurface")],
    ["An animated material", looks.replace("inputs:opacity = 0.25", "inputs:opacity.timeSamples = { 1: 0, 2: 1 }")],
    ["through collections", looks.replace("material:binding =", "material:binding:collection:all =")],
    ["has too few values", looks.replace(", (0, 0, 1)] (interp", "] (interp")],
    ["control cage", usda(triangle().replace('"none"', '"catmullClark"'))],
    ["in centimetres", `#usda 1.0\n${triangle()}`],
  ])("warns: %s", async (cause, text) => {
    expect((await probeAsset(assetOf(text))).warnings).toContainEqual(expect.stringContaining(cause));
  });

  it("has a character's units, joints, shapes and clips", async () => {
    expect(await probeAsset(stageAsset("puppet.usda"))).toMatchObject({
      format: "usd",
      skinned: true,
      joints: ["hips", "spine", "head", "tail"],
      parents: [-1, 0, 1, 0],
      shapes: ["smile", "swell"],
      clips: [{ name: "Wave" }, { name: "Bow", start: 0, duration: 2 }],
      usd: { upAxis: "Z", metersPerUnit: 0.1 },
    });
  });

  it("keeps the camera of a stage whose meshes cannot be used", async () => {
    const broken = triangle().replace("[0, 1, 2]", "[0, 1, 7]");
    const cause = '"/Sail" uses point 7 but has only 3';
    await expect(probeAsset(assetOf(usda(broken)))).rejects.toThrow(cause);
    const files = assetOf(usda(`${broken} def Camera "Main" {}`));
    expect(await probeAsset(files)).toMatchObject({
      cameras: [{ name: "Main" }],
      warnings: [expect.stringContaining(cause)],
    });
    await expect(importSetPiece(files, {}, ignore)).rejects.toThrow(cause);
  });
});

it("reads a file of nothing but guides as its meshes", async () => {
  const { meshes, warnings } = await probeAsset(assetOf(usda(triangle("Shell", 'token purpose = "guide"'))));
  expect([meshes, warnings]).toEqual([[{ names: ["Shell", "/Shell"], triangles: 1 }], []]);
});

it("takes clips from a skeleton with no mesh", async () => {
  const bare = stageText("puppet.usda").replace('token visibility = "invisible"', "").split('def Mesh "Body"')[0];
  const [{ model, clip }] = await importTakes(assetOf(`${bare}}`), ["Bow"]);
  const spine = 10 * model.skeleton.joints.indexOf("spine") - model.skeleton.restPose.length;
  expect([...clip.poses.subarray(spine, spine + 7)]).toEqual(near([0, 0, 0.3, 0.8, 0, 0, 0.6]));
});

it("reads curves of each kind", async () => {
  const lines = Object.fromEntries((await importCurves(stageAsset("paths.usda"))).map((line) => [line.name, line]));
  expect(lines.Lanes_2.points).toEqual([
    [5, 0, -1],
    [5, 0, -2],
    [5, 3, -2],
  ]);
  const radii = ({ points }) => points.map((point) => Math.hypot(...point));
  expect(radii(lines.Bend)).toEqual(near(Array(49).fill(1), 3));
  expect(radii(lines.Circle)).toEqual(near(Array(96).fill(3), 5));
  // Halfway along a span, Catmull-Rom weighs its points by -1, 9, 9 and -1 sixteenths. At a knot, a B-spline by 1, 4 and 1 sixths.
  expect([lines.Loop.points[0], lines.Loop.points[12]]).toEqual([near([0, 0, -1]), near([-0.625, 0, -0.625])]);
  expect([0, 24, 48].map((at) => lines.Pinned.points[at])).toEqual([near([0, 0, 0]), near([3, 4, 0]), near([6, 0, 0])]);
  expect(Object.values(lines).map(({ closed }) => closed)).toEqual([false, false, false, true, false, true]);
});

it.each([
  ["millimetres in a stage of metres", 1, 24.89],
  ["tenths of a metre", 1, 0.2489],
  ["tenths of a millimetre", 0.001, 248.9],
])("takes a film back in %s", async (_, metersPerUnit, width) => {
  const text = usda(`def Camera "A" { float horizontalAperture = ${width} }`, `metersPerUnit = ${metersPerUnit}`);
  expect((await importCamera(assetOf(text), { fps: 24 })).filmBack.width).toBeCloseTo(24.89, 4);
});

it("warns of what a camera has that is not carried over", async () => {
  const warnings = [];
  const body = `def Camera "A" {
    float fStop = 2.8
    double shutter:open = 0.1
    double shutter:close = 0.6
    float focalLength.timeSamples = { 1: 30, 2: 40 }
    float verticalApertureOffset.timeSamples = { 1: 0, 2: 1 }
  }`;
  await importCamera(assetOf(`#usda 1.0\n${body}`), { fps: 25, warn: (line) => warnings.push(line) });
  const causes = [
    "centimetres",
    "24 frames a second, and the shot has 25",
    "aperture offset",
    "depth of field",
    "shutter from 0.1",
  ];
  expect(warnings).toEqual(causes.map((cause) => expect.stringContaining(cause)));
});
