// Stages of several layers: refused where OpenUSD is not at hand, and flattened by it where it is.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { importSetPiece, probeAsset } from "@crowdfarm/importers";
import { assetId } from "@crowdfarm/stages";
import sharp from "sharp";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { CHARACTERS } from "../../../tests/crowd/elements.ts";
import { tool } from "../../../tests/crowd/openusd.ts";
import { fans, GROUND, near, run, shot } from "../../../tests/crowd/shots.ts";
import { scratchFolder } from "../../../tests/support/cli.ts";
import { describeWith } from "../../../tests/support/needs.ts";
import { runStages } from "../../../tests/support/run-stages.ts";
import { writeFiles } from "../../../tests/support/shots.ts";
import { assetIn, assetOf, dataOf, judged, triangle, usda } from "../../../tests/usd/stages.ts";
import { readAsset } from "./local-files.ts";

const CLIPS =
  'dictionary default = { asset[] assetPaths = [@c.usda@] string primPath = "/A" double2[] active = [(0, 0)] }';
const ARCS = [
  ['it has the sublayer "b.usda"', usda("", "subLayers = [@b.usda@ (offset = 2)]")],
  [
    '"/A/B" has a reference to "b.usda"',
    usda('def "A" { def "B" (references = @b.usda@</B> (customData = { int a = 1 })) {} }'),
  ],
  ['"/A" has a reference with a time offset to "/B"', usda('def "A" (references = </B> (offset = 5)) {} def "B" {}')],
  ['"/A" has a payload to "b.usda"', usda('def "A" (prepend payload = @b.usda@) {}')],
  ['"/A" has an inherits arc to "/B"', usda('def "A" (inherits = </B>) {} class "B" { int n = 1 }')],
  ['"/A" has a specializes arc to "/B"', usda('def "A" (specializes = </B>) {} class "B" { int n = 1 }')],
  [
    '"/A" has the variant set "lod"',
    usda('def "A" (variantSets = "lod") { variantSet "lod" = { "high" { def "C" {} } } }'),
  ],
  ['"/A" has value clips', usda(`def "A" (clips = { ${CLIPS} }) {}`)],
  ["it has relocates", usda("", "relocates = { </A/B>: </A/C> }")],
];

describe("with no OpenUSD", () => {
  it.each(ARCS)("a stage is refused because %s", async (arc, text) => {
    const refusal = probeAsset(assetOf(text, "my shot.usda"));
    await expect(refusal).rejects.toThrow(`"my shot.usda": ${arc}, and only OpenUSD composes a stage.`);
    await expect(refusal).rejects.toThrow("`usdcat --flatten 'my shot.usda' -o 'my shot.flat.usdc'`");
  });

  it("the command refuses it too", async () => {
    vi.stubEnv("PATH", scratchFolder());
    onTestFinished(() => vi.unstubAllEnvs());
    const folder = writeFiles(scratchFolder(), { "a.usda": ARCS[0][1] });
    await expect(readAsset(path.join(folder, "a.usda"))).rejects.toThrow(/has the sublayer "b.usda".*usdcat --flatten/);
  });
});

describeWith(["openusd"], "with OpenUSD", () => {
  it("a crate is refused for the same arcs as its text", async () => {
    const folder = writeFiles(
      scratchFolder(),
      Object.fromEntries(ARCS.map(([, text], i) => [`${i}.usda`, onOwnLines(text)])),
    );
    await judged(folder, Object.fromEntries(ARCS.map((_, i) => [`${i}.usda`, []])));
    for (const [i, [arc]] of ARCS.entries()) await expect(assetIn(folder, `${i}.usdc`)).rejects.toThrow(arc);
  });

  const prop = (name) =>
    usda(
      `def Xform "${name}" {
        ${triangle("Sail", `rel material:binding = </${name}/${name}Look>\ntexCoord2f[] primvars:st = [(0.5, 0.5)]`)}
        def Material "${name}Look" {
          token outputs:surface.connect = <Surface.outputs:surface>
          def Shader "Surface" {
            uniform token info:id = "UsdPreviewSurface"
            color3f inputs:diffuseColor.connect = <../Map.outputs:rgb>
          }
          def Shader "Map" {
            uniform token info:id = "UsdUVTexture"
            asset inputs:file = @./color.png@
          }
        }
      }`,
      `defaultPrim = "${name}"\n`,
    );
  const placed = (name, metadata, x) => `def Xform "${name}" (${metadata}) {
    double3 xformOp:translate = (${x}, 0, 0)
    uniform token[] xformOpOrder = ["xformOp:translate"]
  }`;

  it("the command flattens sublayers, references, payloads, variants and instances, and keeps their textures", async () => {
    const colors = { boat: [255, 0, 0], buoy: [0, 255, 0], kite: [0, 0, 255] };
    const images = await Promise.all(
      Object.entries(colors).map(async ([name, [r, g, b]]) => [
        `${name}/color.png`,
        await sharp({ create: { width: 2, height: 2, channels: 3, background: { r, g, b } } })
          .png()
          .toBuffer(),
      ]),
    );
    const folder = writeFiles(scratchFolder(), {
      ...Object.fromEntries(images),
      ...Object.fromEntries(Object.keys(colors).map((name) => [`${name}/${name}.usda`, prop(name)])),
      "shot/camera.usda": usda('def Camera "Main" {\nfloat focalLength.timeSamples = { 0: 20, 10: 40 }\n}'),
      "shot/shot.usda": usda(
        `${placed("First", "instanceable = true; references = @../boat/boat.usda@", 10)}
        ${placed("Second", "instanceable = true; references = @../boat/boat.usda@", -20)}
        ${placed("Packed", "payload = @../kite/kite.usdz@", 3)}
        def "Choice" (variantSets = "size"; variants = { string size = "large" }) {
          variantSet "size" = {
            "small" {}
            "large" {
              ${placed("Buoy", "references = @../buoy/buoy.usda@", 50)}
            }
          }
        }`,
        "subLayers = [@camera.usda@ (offset = 1000)]\n",
      ),
    });
    execFileSync(tool("python"), [tool("usdzip"), "kite.usdz", "kite.usda", "color.png"], {
      cwd: path.join(folder, "kite"),
    });
    const [{ points }] = (await judged(path.join(folder, "shot"), { "shot.usda": [0] }))["shot.usda"];

    const files = await readAsset(path.join(folder, "shot/shot.usda"));
    const warnings = [];
    const model = await importSetPiece(files, {}, (line) => warnings.push(line));
    const byX = (a, b) => a[0] - b[0] || a[1] - b[1];
    const ours = model.lods[0].flatMap(({ positions }) =>
      Array.from({ length: positions.length / 3 }, (_, i) => [...positions.subarray(3 * i, 3 * i + 3)]),
    );
    expect([ours.sort(byX), points.length, warnings]).toEqual([points.sort(byX).map((point) => near(point)), 12, []]);
    for (const [name, color] of Object.entries(colors)) {
      const { maps } = model.materials.find((material) => material.name === `${name}Look`);
      expect([...(await sharp(model.textures[maps.color.texture].bytes).raw().toBuffer()).subarray(0, 3)]).toEqual(
        color,
      );
    }
    expect((await probeAsset(files)).cameras).toEqual([{ name: "Main", keyed: [1000 / 24, 1010 / 24] }]);
    // Or every run would upload it again, and reuse no job.
    expect(assetId(await readAsset(path.join(folder, "shot/shot.usda")))).toBe(assetId(files));
    expect((await probeAsset(await readAsset(path.join(folder, "kite/kite.usdz")))).materials).toEqual(["kiteLook"]);
  });

  it("a stage with many prototypes is the same asset each time", async () => {
    const names = Array.from({ length: 24 }, (_, i) => `Prop${i}`);
    const folder = writeFiles(scratchFolder(), {
      "props.usda": usda(names.map((name) => `def Xform "${name}" {\n${triangle(name)}\n}`).join("\n")),
      "set.usda": usda(
        names.map((name) => placed(name, `instanceable = true; references = @props.usda@</${name}>`, 0)).join("\n"),
      ),
    });
    const takes = await Promise.all([1, 2, 3].map(() => readAsset(path.join(folder, "set.usda"))));
    expect(new Set(takes.map(assetId)).size).toBe(1);
  });

  it.each([
    ["a reference", usda('def "A" (references = @gone.usda@) {}'), /gone\.usda/],
    ["a sublayer", usda("", "subLayers = [@gone.usda@]\n"), /gone\.usda/],
    ["a value clip", onOwnLines(usda(`def "A" (clips = { ${CLIPS} }) { double n }`)), /c\.usda/],
  ])("the command refuses a stage that lacks %s", async (_, text, cause) => {
    const refusal = readAsset(path.join(writeFiles(scratchFolder(), { "a.usda": text }), "a.usda"));
    await expect(refusal).rejects.toThrow("usdcat could not flatten all of it");
    await expect(refusal).rejects.toThrow(cause);
    await expect(refusal).rejects.not.toThrow("###");
  });
});

describeWith(["openusd"], "a camera that crowdfarm wrote", () => {
  const keys = [
    { frame: 1001, position: [3, 2, 12], lookAt: [0, 1, 0], focalLength: 24, roll: 5 },
    { frame: 1003, position: [-4, 6, 9], lookAt: [1, 0, 0], focalLength: 70 },
  ];
  const lens = { horizontalAperture: 24.89, apertureOffset: [1, -0.5], clippingRange: [0.25, 800], shutter: [0, 0.5] };
  const resolution = [96, 54];
  const base = {
    frames: "1001-1004",
    fps: 25,
    characters: CHARACTERS,
    set: [GROUND],
    layers: [fans({ characters: ["cube"], clips: undefined, count: 2 })],
  };

  it.each([
    ["in metres with Y up", undefined],
    ["in centimetres with Z up", { rootPrim: "/show/crowd", upAxis: "Z", metersPerUnit: 0.01 }],
  ])("reads back the same %s", async (_, output) => {
    const first = await run(shot({ ...base, output, camera: { resolution, keys, ...lens } }));
    const { main, files } = await readAsset(path.join(first.out, "scene.usda"));
    const again = await runStages(shot({ ...base, output, camera: { resolution, asset: main } }), {
      files: Object.fromEntries(files),
      until: "prepare/camera",
    });
    const [written, read] = await Promise.all(
      [first, again].map(({ outputs }) => dataOf(outputs.get("prepare/camera").camera)),
    );
    for (const [field, values] of Object.entries(written))
      expect([...read[field]], field).toEqual(near([...values], 5));
    expect(await dataOf(again.outputs.get("prepare/camera").warnings)).toEqual([]);
  });
});

/** OpenUSD wants a line for each statement. */
function onOwnLines(text) {
  return text.replace(/ (?=}|def |class |variantSet |string |double2\[\] )/g, "\n");
}
