import { builtinSummaries } from "@crowdfarm/importers/summary";
import fc from "fast-check";
import { expect, it } from "vitest";
import { checkShot } from "./check-shot.ts";
import { SpecError } from "./faults.ts";
import { resolveOptimize } from "./optimize.ts";

const summaries = new Map([
  ["sha256:table", { kind: "table", file: "a.csv", columns: ["id", "Frame", "P.x", "y"], rows: 1 }],
  ["sha256:model", { ...builtinSummaries.get("builtin:human"), file: "a.glb", format: "gltf" }],
]);

const valid = () => ({
  show: "demo",
  shot: 10,
  frames: "1-3",
  camera: { keys: [{ frame: 1, position: [0, 1, 9], lookAt: [0, 1, 0] }] },
  set: [{ name: "floor", box: [9, 1, 9] }],
  characters: { person: { asset: "builtin:human", clips: { stroll: { name: "walk", speed: 1 } } } },
  layers: [
    {
      name: "fans",
      solver: "stand",
      characters: ["person"],
      clips: ["Idle", "stroll"],
      count: 1,
      area: { ground: "floor" },
    },
  ],
  optimize: { cull: { margin: 0 } },
});

function faultsOf(edit) {
  const spec = valid();
  edit(spec);
  try {
    checkShot(spec, summaries);
    return [];
  } catch (error) {
    if (!(error instanceof SpecError)) throw error;
    return error.message.split("\n");
  }
}

it("fills in the defaults", () => {
  const { shot, warnings } = checkShot(valid(), summaries);
  expect(shot).toMatchObject({ shot: "10", frames: [1, 2, 3], fps: 24, camera: { pixelAspect: 1 } });
  expect(warnings).toEqual([]);
});

it("lists every fault at once, of form and of reference alike", () => {
  const faults = faultsOf((spec) => {
    delete spec.show;
    spec.camera.focalLenght = 35;
    spec.optimize.cull = { keepnear: 1, margin: "wide" };
    Object.assign(spec.layers[0], { count: -1, clips: ["idle", "cheers"], area: { ground: "flor" } });
    spec.layers.push({ name: "fans", solver: "particle", characters: { persons: 1 } });
  });
  expect(faults.sort()).toEqual([
    'camera.focalLenght: there is no field "focalLenght". Did you mean "focalLength"?',
    'layers[0].area.ground: there is no set piece "flor". Did you mean "floor"?',
    'layers[0].clips[1]: "person" has no clip "cheers". Did you mean "cheer"?',
    "layers[0].count: must be at least 0, not -1",
    'layers[1].characters.persons: there is no character "persons". Did you mean "person"?',
    'layers[1].name: "fans" names two layers',
    'layers[1].solver: there is no solver "particle". Did you mean "particles"?',
    'optimize.cull.keepnear: there is no field "keepnear". Did you mean "keepNear"?',
    'optimize.cull.margin: must be a number, not "wide"',
    "show: is required",
  ]);
});

it.each([
  [{ frames: "1-9:2" }, /^frames: "1-9:2" is not a frame range/],
  [{ frames: "1-9000", chunkSize: 1 }, /^chunkSize: the shot would need 27000 jobs/],
  [{ layers: [{ ...valid().layers[0], characters: ["person", "person"] }] }, /characters: names one twice/],
  [{ layers: [{ ...valid().layers[0], time: { range: "1-9x2" } }] }, /time.range: must be one range with no gaps/],
  [{ layers: [{ ...valid().layers[0], area: { ground: "floor", center: [1, 1] } }] }, /area.center: goes only with/],
  [{ fps: "24/0" }, /^fps: /],
  [{ shot: "a\u0000b" }, /^shot: must not hold control characters/],
  [{ specVersion: 2 }, /^specVersion: must be 1, not 2/],
  [{ preview: { frames: "3-5" } }, /^preview.frames: the shot's frames do not include 4-5/],
  [{ preview: { frames: "x" } }, /^preview.frames: "x" is not a frame range/],
  [{ camera: {} }, /^camera: needs either keys or an asset/],
  [{ camera: { asset: "./cam.chan" } }, /^camera.asset: ".\/cam.chan" is not an asset id/],
  [{ camera: { asset: "sha256:table" } }, /^camera.asset: "a.csv" is a CSV table, but/],
  [{ camera: { asset: "sha256:model" } }, /^camera.asset: "a.glb" holds no camera/],
  [{ camera: { asset: "sha256:other" } }, /has not been uploaded/],
  [{ camera: { ...valid().camera, shutter: [-1, 1] } }, /^camera.shutter: must be open for at most one frame/],
  [{ set: [{ name: "floor", asset: "sha256:model" }] }, /^layers\[0\].area.ground: "floor" must be still/],
  [{ characters: { person: { asset: "builtin:humane" } } }, /Did you mean "builtin:human"/],
  [{ characters: { person: { ...valid().characters.person, hide: ["hat*"] } } }, /hide\[0\]: .* has no mesh "hat\*"/],
  [
    { characters: { person: { asset: "builtin:human", clips: { stroll: "wakl" } } } },
    /^characters.person.clips.stroll: .* no clip "wakl"/,
  ],
  [
    { layers: [{ ...valid().layers[0], time: { range: "1-9", offset: 7 } }] },
    /time: .* needs frames 8 to 10, but the range is 1 to 9/,
  ],
  [
    { layers: [{ name: "p", solver: "particles", characters: ["person"], asset: "sha256:table" }] },
    /"a.csv" has no column z\./,
  ],
])("refuses %j", (change, fault) => {
  expect(faultsOf((spec) => Object.assign(spec, change))).toEqual([expect.stringMatching(fault)]);
});

it("accepts or refuses any value in any field, and never crashes", () => {
  const pathsIn = (value) =>
    typeof value === "object"
      ? Object.keys(value).flatMap((key) => [[key], ...pathsIn(value[key]).map((rest) => [key, ...rest])])
      : [];
  const anything = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom("constructor", "__proto__", Number.NaN, { toString: 1 }),
  );
  const property = fc.property(fc.constantFrom(...pathsIn(valid())), anything, (path, value) => {
    const faults = faultsOf((spec) => {
      path.slice(0, -1).reduce((holder, key) => holder[key], spec)[path.at(-1)] = value;
    });
    for (const fault of faults) expect(fault).toMatch(new RegExp(`^(${Object.keys(valid()).join("|")})\\b.*: .`));
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});

it.each([
  [{ contacts: {} }, "contacts.tips: is required"],
  [{ contacts: { tips: {} } }, "contacts.tips: must be a joint's name, or a list of names"],
  [{ count: "12" }, 'count: must be a number, not "12". Leave out the quotes'],
  [
    { count: "1,200" },
    'count: must be a number, not "1,200". It may be a decimal or have a thousands separator: write "1,2000" or "1200"',
  ],
])("says what is wrong with a layer's %j", (fields, fault) => {
  expect(faultsOf(({ layers }) => Object.assign(layers[0], fields))).toEqual([`layers[0].${fault}`]);
});

it("lets a layer override only what it names", () => {
  const shot = { lod: { pixels: [50] }, poseErrorPx: 2, cull: { margin: 0.3 } };
  expect(resolveOptimize(shot, { cull: { keepNear: 0 } })).toEqual({
    lodPixels: [50],
    farBodyPx: 80,
    poseErrorPx: 2,
    cull: { margin: 0.3, keepNear: 0 },
  });
  expect(resolveOptimize({ lod: false, cull: false }, { cull: true })).toEqual({
    lodPixels: [],
    farBodyPx: 0,
    poseErrorPx: 1,
    cull: { margin: 0.1, keepNear: 2 },
  });
});

it("refuses an expression that none of a layer's characters has", () => {
  expect(
    faultsOf(({ layers }) => Object.assign(layers[0], { modifiers: [{ type: "expression", shape: "smil" }] })),
  ).toEqual([expect.stringMatching(/layers\[0\].modifiers\[0\].shape: .* "smil". Did you mean "smile"\?/)]);
});
