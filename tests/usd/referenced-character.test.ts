// A character whose output references the studio's file, against one that is imported whole from the same file.
import { readFileSync } from "node:fs";
import path from "node:path";
import sharp from "sharp";
import { expect, it } from "vitest";
import { readScene, record } from "../crowd/openusd.ts";
import { fans, near, run, shot } from "../crowd/shots.ts";
import { scratchFolder } from "../support/cli.ts";
import { describeWith } from "../support/needs.ts";
import { writeFiles } from "../support/shots.ts";
import { stageText, triangle, usda } from "./stages.ts";

const LOOKS = `
    rel material:binding = </Puppet/mtl/Glow>
    def Scope "mtl" {
        def Material "Glow" {
            token outputs:surface.connect = </Puppet/mtl/Glow/Shader.outputs:surface>
            def Shader "Shader" {
                uniform token info:id = "UsdPreviewSurface"
                color3f inputs:diffuseColor = (0, 0, 0)
                color3f inputs:emissiveColor = (COLOR)
                token outputs:surface
            }
        }
    }`;

/** On the one joint that moves nothing in the lighter file. */
const FLAG = `
    def Mesh "Flag" (prepend apiSchemas = ["SkelBindingAPI"]) {
        uniform bool doubleSided = true
        uniform token subdivisionScheme = "none"
        int[] faceVertexCounts = [3]
        int[] faceVertexIndices = [0, 1, 2]
        point3f[] points = [(0, 2, 8), (9, 2, 8), (9, 2, 12)]
        double3 xformOp:translate = (0, 1, 0)
        uniform token[] xformOpOrder = ["xformOp:translate"]
        int[] primvars:skel:jointIndices = [3] (elementSize = 1; interpolation = "constant")
        float[] primvars:skel:jointWeights = [1] (elementSize = 1; interpolation = "constant")
    }`;

/** The puppet, in decimetres with Z up, under a still transform that turns and scales. */
function puppet(color, more = "") {
  return stageText("puppet.usda")
    .replace(
      /float xformOp:rotateZ\.timeSamples = \{.*?\}/s,
      "float xformOp:rotateZ = 20\nfloat3 xformOp:scale = (2, 2, 2)",
    )
    .replace('["xformOp:rotateZ"]', '["xformOp:rotateZ", "xformOp:scale"]')
    .replace('["SkelBindingAPI"]', '["SkelBindingAPI", "MaterialBindingAPI"]; instanceable = true')
    .replace("[1, 3, 1, 0, 1, 2,", "[1, 1, 1, 0, 1, 2,")
    .replaceAll('"smile"', '"face.smile"')
    .replace(
      "point3f[] points = [(-2,",
      'uniform bool doubleSided = true\ntexCoord2f[] primvars:map1 = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 2)] (interpolation = "vertex")\n$&',
    )
    .replace('    def SkelAnimation "Wave"', `${LOOKS.replace("COLOR", color)}${more}\n$&`);
}

function spec(character, more = {}) {
  return shot({
    camera: { resolution: [160, 90], keys: [{ frame: 1, position: [0, 1, 9], lookAt: [0, 1, 0] }] },
    characters: { person: { height: 1.5, rotation: [0, 10, 0], ...character } },
    layers: [fans({ count: 3, clips: ["Wave"], area: { size: [6, 0.1] }, tint: 0 })],
    edits: [{ layer: "fans", ids: [1], op: "promote" }],
    optimize: { lod: false, poseErrorPx: 0 },
    output: { upAxis: "Z", metersPerUnit: 0.01 },
    ...more,
  });
}

const files = { "light.usda": puppet("0, 1, 0"), "whole.usda": puppet("1, 0, 0", FLAG) };
const studioFile = () => path.join(writeFiles(scratchFolder(), files), "whole.usda");

async function redPixels(out) {
  await record(out, 3, 160, "r.#.png");
  const pixels = await sharp(path.join(out, "r.3.png")).removeAlpha().raw().toBuffer();
  return Array.from({ length: 160 * 90 }, (_, at) => pixels[3 * at] > 150 && pixels[3 * at + 1] < 80);
}

describeWith(["openusd", "xvfb"], "a USD character with a reference", () => {
  it("is the studio's own file, posed, with the meshes that only that has", async () => {
    const imported = await run(spec({ asset: "whole.usda", hide: ["Brim"] }), { files });
    const referenced = await run(spec({ asset: "light.usda", hide: ["Brim"], reference: studioFile() }), { files });
    const [a, b, drawnA, drawnB] = await Promise.all([
      readScene(imported.out, 3),
      readScene(referenced.out, 3),
      redPixels(imported.out),
      redPixels(referenced.out),
    ]);
    expect(b).toMatchObject({ errors: [], complaints: "" });
    const agentsOf = ({ moments: [{ layers, promoted }] }) => [
      ...Object.values(layers.fans),
      ...Object.values(promoted),
    ];
    expect(agentsOf(b).map(({ vertices }) => vertices)).toEqual([8, 8, 8]);
    // To a millimetre, since USD keeps joints' scales in half precision.
    expect(agentsOf(b).map(({ bounds }) => bounds)).toEqual(
      agentsOf(a).map(({ bounds }) => bounds.map((corner) => near(corner, 1))),
    );
    expect(b.materials.bound).toContain("/World/Crowd/fans_promoted/agent_1/Asset/mtl/Glow");
    expect(drawnA.filter(Boolean).length).toBeGreaterThan(200);
    expect(drawnA.filter((isRed, at) => isRed !== drawnB[at]).length).toBeLessThan(10);
  });

  it("wears its materials, with its uvs, where its meshes cannot be used", async () => {
    const mirrored = spec({ asset: "light.usda", mirror: true, reference: studioFile() });
    const { out, manifest } = await run(mirrored, { files });
    expect(manifest.warnings).toContainEqual(expect.stringMatching(/only its materials are taken.*it is mirrored/));
    expect(readFileSync(path.join(out, "characters/person/character.usda"), "utf8")).toContain("primvars:map1");
    expect((await redPixels(out)).filter(Boolean).length).toBeGreaterThan(100);
  });
});

it("takes only the materials of a file whose skeleton is carried by a moving prim", async () => {
  const moving = { "puppet.usda": stageText("puppet.usda") };
  const { manifest } = await run(spec({ asset: "puppet.usda", reference: "/show/puppet.usd" }), { files: moving });
  expect(manifest.warnings).toContainEqual(
    expect.stringMatching(/not its meshes, since a prim above its skeleton moves/),
  );
});

it("wears the materials that a render binds, though their names and previews are alike", async () => {
  const part = (name) => `def Xform "${name}" {
    ${triangle("Mesh", `rel material:binding:preview = </Toy/Grey>\nrel material:binding:full = </Toy/${name}/Look>`)}
    def Material "Look" {}
  }`;
  const toy = usda(`def Xform "Toy" {\ndef Material "Grey" {}\n${part("Head")}\n${part("Body")}\n}`);
  const characters = { person: { asset: "toy.usda", reference: "/show/toy.usd" } };
  const { out } = await run(shot({ characters, layers: [fans({ clips: undefined })] }), { files: { "toy.usda": toy } });
  const written = readFileSync(path.join(out, "characters/person/character.usda"), "utf8");
  expect(written.match(/<\/Studio\/.*>/g)).toEqual(["</Studio/Head/Look>", "</Studio/Body/Look>"]);
});
