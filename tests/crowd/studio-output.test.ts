// The output in a studio's units, and with references to its own files.
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { keyGraph } from "@crowdfarm/farm";
import { checkShot } from "@crowdfarm/spec";
import { NodeIO } from "@gltf-transform/core";
import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { scratchFolder } from "../support/cli.ts";
import { describeWith } from "../support/needs.ts";
import { planSpec, resolveAssets, runStages } from "../support/run-stages.ts";
import { triangle, usda } from "../usd/stages.ts";
import { HOUSE, placing, standers } from "./elements.ts";
import { judge, readScene, record } from "./openusd.ts";
import { risingGlb } from "./rising-glb.ts";
import { fans, GROUND, near, run, runners, shot, standing } from "./shots.ts";

const MAX = { rootPrim: "/shot/crowds", upAxis: "Z", metersPerUnit: 0.01 };
const inMax = ([x, y, z], scale = 100) => [x * scale, -z * scale, y * scale];
const boundsInMax = ([low, high]) => [inMax([low[0], low[1], high[2]]), inMax([high[0], high[1], low[2]])];
const nearBounds = (bounds, digits) => bounds.map((corner) => near(corner, digits));

const pixelsOf = (out, file) => sharp(path.join(out, file)).removeAlpha().raw().toBuffer();

/** A slab of 2 × 4 × 1 units, which its own transform lifts by 10 along Z on frame 0 and by 20 on frame 10. */
function studioFile() {
  const file = path.join(scratchFolder(), "studio é.usda");
  const surface = (name, color) => `def Material "${name}" {
      token outputs:surface.connect = </Asset/mtl/${name}/Shader.outputs:surface>
      def Shader "Shader" {
        uniform token info:id = "UsdPreviewSurface"
        color3f inputs:diffuseColor = (0, 0, 0)
        color3f inputs:emissiveColor = (${color})
        token outputs:surface
      }
    }`;
  const text = `#usda 1.0
(
  defaultPrim = "Asset"
  upAxis = "Z"
  metersPerUnit = 0.01
)
def Xform "Asset" (kind = "component") {
  double3 xformOp:translate.timeSamples = { 0: (0, 0, 10), 10: (0, 0, 20) }
  uniform token[] xformOpOrder = ["xformOp:translate"]
  def Scope "mtl" {
    ${surface("paint", "1, 0, 0")}
  }
  def Mesh "slab" (prepend apiSchemas = ["MaterialBindingAPI"]) {
    point3f[] points = [(0, 0, 0), (2, 0, 0), (0, 4, 1)]
    int[] faceVertexCounts = [3]
    int[] faceVertexIndices = [0, 1, 2]
    rel material:binding = </Asset/mtl/paint>
  }
}`;
  writeFileSync(file, text);
  return file;
}

describeWith(["openusd"], "output", () => {
  it("gives the same scene and picture under another root, with Z up, in centimetres", async () => {
    const spec = shot({
      frames: "1-2",
      camera: { resolution: [160, 90], keys: [{ frame: 1, position: [6, 3, 14], lookAt: [0, 1, 0], roll: 10 }] },
      set: [GROUND],
      elements: [{ name: "house", set: [HOUSE], layers: [standers(1)] }],
      layers: [fans({ count: 3 }), placing([{ position: [4, 0, -20], rotation: [0, 30, 0] }])],
      edits: [{ layer: "fans", ids: [1], op: "promote" }],
    });
    const [usual, studio] = [await run(spec), await run({ ...spec, output: MAX })];
    const [a, b, verdict] = await Promise.all([
      readScene(usual.out, 2),
      readScene(studio.out, 2),
      judge("check", studio.out),
      ...[usual, studio].map(({ out }) => record(out, 2, 160, "r.#.png")),
    ]);
    expect(verdict).toMatch(/^sound: 3 agents/);
    expect(b).toMatchObject({ errors: [], complaints: "", render: { camera: ["/shot/crowds/Camera"] } });
    expect(b.units).toEqual({ scene: ["Z", 0.01], crowd: ["Z", 0.01] });
    expect(studio.manifest.layers[0].prim).toBe("/shot/crowds/Crowd/fans");
    expect(studio.manifest.render.chunks[0].command).toContain("/shot/crowds/Camera");

    const [[was], [is]] = [a.moments, b.moments];
    expect(is.camera.position).toEqual(near([600, -1400, 300]));
    expect(is.camera.up).toEqual(near(inMax(was.camera.up, 1)));
    expect(is.set.ground).toEqual(
      nearBounds(
        [
          [-10000, -10000, -20],
          [10000, 10000, 0],
        ],
        2,
      ),
    );
    expect(is.elements.town[0].bounds).toEqual(nearBounds(boundsInMax(was.elements.town[0].bounds), 2));
    const promoted = (moment, root) => moment.promoted[`${root}/Crowd/fans_promoted/agent_1`].bounds;
    expect(promoted(is, "/shot/crowds")).toEqual(nearBounds(boundsInMax(promoted(was, "/World")), 2));
    for (const id of [0, 2]) {
      expect(is.layers.fans[id].bounds).toEqual(nearBounds(boundsInMax(was.layers.fans[id].bounds), 2));
      expect(is.layers.fans[id].pixels).toEqual(nearBounds(was.layers.fans[id].pixels, 2));
    }
    // As a lighter references it, under a transform of their own.
    expect(b.referenced.positions).toContainEqual(near(is.layers.fans[0].position));

    const [left, right] = await Promise.all([usual, studio].map(({ out }) => pixelsOf(out, "r.2.png")));
    expect(new Set(left).size).toBeGreaterThan(30);
    expect(left.filter((value, at) => Math.abs(value - right[at]) > 8).length).toBeLessThan(left.length / 500);
  });
});

describeWith(["openusd"], "a reference", () => {
  it("puts the studio's file in a piece's place, in its own units, with its transform, time and looks", async () => {
    const file = studioFile();
    const inMetres = { path: file, prim: "/Asset", upAxis: "Y", metersPerUnit: 1 };
    const spec = shot({
      output: MAX,
      set: [
        { name: "alone", reference: file },
        { ...GROUND, name: "moved", position: [1, -0.1, 0], reference: file, startFrame: 3, speed: 2 },
        { name: "metres", reference: inMetres },
      ],
      elements: [{ name: "house", set: [{ ...HOUSE, position: [0, 0, 0], reference: file }], layers: [standers(1)] }],
      layers: [fans({ count: 1 }), placing([{ position: [0, 0, -20] }])],
    });
    const { out, files } = await run(spec);
    const { moments, errors, complaints, materials } = await readScene(out, 4);
    expect({ errors, complaints }).toEqual({ errors: [], complaints: "" });
    const [{ set, elements }] = moments;
    expect(set.alone).toEqual(
      nearBounds([
        [0, 0, 14],
        [2, 4, 15],
      ]),
    );
    expect(set.moved).toEqual(
      nearBounds([
        [100, 0, 2],
        [102, 4, 3],
      ]),
    );
    expect(set.metres).toEqual(
      nearBounds(
        boundsInMax([
          [0, 0, 14],
          [2, 4, 15],
        ]),
      ),
    );
    expect(elements.town[0].bounds).toEqual(
      nearBounds([
        [0, 2000, 14],
        [2, 2004, 15],
      ]),
    );
    expect(materials.bound).toContain("/shot/crowds/Set/alone/Units/Asset/mtl/paint");
    expect([...files.keys()].filter((name) => name.startsWith("set/moved/"))).toEqual(["set/moved/piece.usda"]);
  });

  it("dresses a character in the studio's materials, by name", async () => {
    const spec = shot({
      frames: 1,
      camera: { resolution: [96, 54], keys: [{ frame: 1, position: [0, 0.5, 5], lookAt: [0, 0.5, 0] }] },
      characters: { person: { asset: "rising.glb", reference: { path: studioFile(), looks: "mtl" } } },
      layers: [runners({ scale: 1 })],
      edits: [{ layer: "runners", ids: [0], op: "tint", color: [0, 1, 0] }],
    });
    const files = {
      "rising.glb": await risingGlb(0, { carries: false }),
      ...standing([
        [-1, 0, 0],
        [0.5, 0, 0],
      ]),
    };
    const result = await run(spec, { files });
    const [{ errors, complaints }] = await Promise.all([
      readScene(result.out, 1),
      record(result.out, 1, 96, "r.#.png"),
    ]);
    expect({ errors, complaints }).toEqual({ errors: [], complaints: "" });
    expect([...result.files.keys()].filter((name) => name.includes("textures"))).toEqual([]);
    const pixels = await pixelsOf(result.out, "r.1.png");
    const reds = [0, 0];
    for (let at = 0; at < pixels.length; at += 3)
      if (pixels[at] > 200 && pixels[at + 1] < 80) reds[Number((at / 3) % 96 >= 48)]++;
    for (const count of reds) expect(count).toBeGreaterThan(30);
  });
});

describe("a reference", () => {
  const dressed = (reference, more = {}) =>
    shot({
      set: [{ ...GROUND, reference }],
      characters: { person: { asset: "builtin:human", reference } },
      ...more,
    });

  it("is never opened, and a new version of it reruns only what writes it", async () => {
    const { out } = await run(dressed("asset://show/none.usd?v=1"));
    for (const file of ["set/ground/piece.usda", "characters/person/character.usda"])
      expect(readFileSync(path.join(out, file), "utf8")).toContain("@asset://show/none.usd?v=1@");
    const keyed = async (spec) => keyGraph("test", await planSpec(spec));
    const known = new Set((await keyed(dressed("/show/v1.usd"))).map(({ id }) => id));
    const rerun = async (spec) => (await keyed(spec)).flatMap(({ id, name }) => (known.has(id) ? [] : name));
    expect(await rerun(dressed("/show/v2.usd"))).toEqual([
      "unroll/character/person",
      "unroll/set/ground",
      "render-manifest",
    ]);
    expect(await rerun(dressed("/show/v1.usd", { output: MAX }))).toEqual([
      "unroll/set/ground",
      "unroll/scene",
      "render-manifest",
    ]);
  });

  it("is in the units of its stand-in, if that is USD", async () => {
    const asset = studioFile();
    const unitsOf = async (reference) => {
      const jobs = await planSpec(shot({ set: [{ name: "slab", asset, reference }] }));
      return jobs.find(({ name }) => name === "unroll/set/slab").params.units;
    };
    expect(await unitsOf(asset)).toEqual({ upAxis: "Z", metersPerUnit: 0.01 });
    expect(await unitsOf({ path: asset, metersPerUnit: 1 })).toEqual({ upAxis: "Z", metersPerUnit: 1 });
  });

  it("is warned of where its stand-in has meshes that no defaultPrim holds", async () => {
    const warningsOf = async (metadata, reference = "/show/a.usd") => {
      const files = { "a.usda": usda(`def "A" { ${triangle()} }\ndef "AB" { ${triangle()} }`, metadata) };
      const { spec, summaries } = await resolveAssets(shot({ set: [{ name: "a", asset: "a.usda", reference }] }), {
        files,
      });
      return checkShot(spec, summaries).warnings.map(({ field, message }) => `${field}: ${message}`);
    };
    expect(await warningsOf("")).toEqual([expect.stringMatching(/^set\[0\]\.reference: .* has no defaultPrim/)]);
    expect(await warningsOf('defaultPrim = "A"\n')).toEqual([expect.stringContaining('"/AB/Sail" outside its')]);
    expect(await warningsOf("", { path: "/show/a.usd", prim: "/Set" })).toEqual([]);
    const asset = studioFile();
    const { spec, summaries } = await resolveAssets(shot({ set: [{ name: "a", asset, reference: asset }] }));
    expect(checkShot(spec, summaries).warnings).toEqual([]);
  });

  it("keeps the uvs of a character that has no maps of its own", async () => {
    const document = await new NodeIO().readBinary(await risingGlb(0, { carries: false }));
    for (const texture of document.getRoot().listTextures()) texture.dispose();
    const files = {
      "plain.glb": await new NodeIO().writeBinary(document),
      "plain.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n",
    };
    for (const asset of Object.keys(files)) {
      const hasUvs = async (reference) => {
        const spec = shot({ characters: { person: { asset, reference } }, layers: [fans({ clips: undefined })] });
        return String((await runStages(spec, { files })).files.get("characters/person/character.usda")).includes(
          "primvars:st",
        );
      };
      expect([await hasUvs("/show/a.usd"), await hasUvs(undefined)], asset).toEqual([true, false]);
    }
  });

  it.each([
    [dressed("./set.usd"), /set\[0\]\.reference: cannot start with \.\//],
    [dressed({ path: "/show/../etc/x.usd" }), /reference\.path: cannot start with \.\/ or go through \.\./],
    [dressed('/a.usd@</X>\n)\ndef "Y" {}'), /cannot hold an @/],
    [dressed("`if(1, a, b)`"), /backtick/],
    [dressed({ path: "/a.usd", prim: "/A> (x" }), /reference\.prim: must be a prim's path/],
    [shot({ output: { rootPrim: "World" } }), /output\.rootPrim: must be a prim's path/],
    [shot({ output: { rootPrim: "/Render/x" } }), /cannot be under \/Render/],
    [shot({ set: [{ ...GROUND, reference: "/a.usd", loop: true }] }), /loop: does not go with `reference`/],
    [
      shot({ set: [{ name: "hill", reference: "/a.usd" }], layers: [fans({ area: { ground: "hill" } })] }),
      /"hill" has only a reference, which is never opened/,
    ],
  ])("is refused where it cannot work (%#)", async (spec, message) => {
    await expect(planSpec(spec)).rejects.toThrow(message);
  });
});
