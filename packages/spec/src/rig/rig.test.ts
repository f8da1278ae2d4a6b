import { describe, expect, it } from "vitest";
import { FANS, riggedShot, tinyRig, tinyShot } from "../../../../tests/support/shots.ts";
import { applyRig, differences, parseRig, parseSpecText, trialShot } from "../index.ts";

const rig = (changes, template) => parseRig(tinyRig({ version: 3, ...changes }, template));
const withParams = (params, changes) => riggedShot({ rig: { name: "plaza", params }, ...changes });
const lines = (faults) => faults.map(({ field, message }) => `${field}: ${message}`);

function faultsOf(document) {
  try {
    trialShot(parseRig(document)).check(new Map(), []);
    return [];
  } catch (error) {
    return lines(error.faults ?? [{ field: "thrown", message: error }]);
  }
}

describe("parameters", () => {
  const params = {
    count: { type: "integer", default: 6, min: 1, max: 50 },
    mood: { type: "string", default: "idle", options: ["idle", "cheer"] },
    on: { type: "boolean", default: true },
    at: { type: "vector", default: [0, 0], min: -5 },
    clips: { type: "list", default: ["idle"], options: ["idle", "walk"] },
    pace: { type: "number", description: "metres a second" },
  };

  it("take their defaults, and keep zero and false", () => {
    const applied = applyRig(withParams({ pace: 0, on: false }), rig({ params }));
    expect(applied.params).toEqual({ count: 6, mood: "idle", on: false, at: [0, 0], clips: ["idle"], pace: 0 });
    expect(applied.faults).toEqual([]);
  });

  it("are refused by name, all at once", () => {
    const given = { cuont: 1, count: 51, mood: "sad", on: "yes", at: [1, -6], clips: ["run"], constructor: 1 };
    expect(lines(applyRig(withParams(given), rig({ params })).faults)).toEqual([
      'rig.params.cuont: the rig "plaza@3" has no parameter "cuont". Did you mean "count"?',
      expect.stringMatching(/^rig.params.constructor: the rig "plaza@3" has no parameter/),
      "rig.params.count: must be at most 50, not 51",
      'rig.params.mood: must be "idle" or "cheer", not "sad"',
      'rig.params.on: must be true or false, not "yes"',
      "rig.params.at[1]: must be at least -5, not -6",
      'rig.params.clips[0]: must be "idle" or "walk", not "run"',
      "rig.params.pace: is required: metres a second",
    ]);
  });

  it("are filled in as they are, and never read again", () => {
    const text = "{ $param: count } $(id) {{count}}";
    const named = rig(
      { params: { count: params.count, name: { type: "string" } } },
      { set: [{ name: { $param: "name" } }] },
    );
    expect(applyRig(withParams({ name: text }), named).spec.set[0].name).toBe(text);
  });

  it("cannot multiply into more than a spec may hold", () => {
    const many = rig(
      { params: { count: params.count, big: { type: "list" } } },
      { seed: Array(9).fill({ $param: "big" }) },
    );
    expect(() => applyRig(withParams({ big: Array(1000).fill("x".repeat(1000)) }), many)).toThrow("the limit of 4 MiB");
  });

  it("keep their leading zeros in YAML, as names do", () => {
    const text =
      "name: 007\nparams: { a: { default: 0010 }, b: { default: 10 } }\ntemplate: { layers: [{ name: 01 }] }";
    expect(parseSpecText(text)).toEqual({
      name: "007",
      params: { a: { default: "0010" }, b: { default: 10 } },
      template: { layers: [{ name: "01" }] },
    });
  });
});

describe("a shot over its rig", () => {
  it("merges by name and by key, replaces other lists, and adds its own last", () => {
    const extra = { ...FANS, name: "extra" };
    const layers = [
      extra,
      { name: "guards", enabled: false },
      { name: "fans", characters: ["hero"], area: { size: [1, 1] } },
    ];
    const characters = { person: { height: 2 }, hero: { asset: "builtin:human", enabled: true } };
    const [shot, base] = [withParams({ count: 9 }, { layers, characters }), rig()];
    const untouched = structuredClone([shot, base]);
    const { spec } = applyRig(shot, base);
    expect(spec.layers).toEqual([
      { ...FANS, count: 9, characters: ["hero"], area: { center: [0, 0, 0], size: [1, 1], ground: "ground" } },
      extra,
    ]);
    expect(spec.characters).toEqual({
      person: { asset: "builtin:human", height: 2 },
      hero: { asset: "builtin:human" },
    });
    expect([spec.rig, shot, base]).toEqual([undefined, ...untouched]);
  });

  it("takes a field away with null, and a whole layer's by changing its solver", () => {
    const layers = [
      { name: "fans", area: { size: null, radius: 3 } },
      { name: "guards", solver: "particles", asset: "x" },
    ];
    const { spec } = applyRig(riggedShot({ layers }), rig());
    expect([spec.layers[0].area, spec.layers[1]]).toEqual([
      { center: [0, 0, 0], radius: 3, ground: "ground" },
      layers[1],
    ]);
  });

  it("is told what it lacks, and of a switch that does nothing", () => {
    const { faults, warnings } = applyRig(riggedShot({ set: [], layers: [{ name: "gone", enabled: false }] }), rig());
    expect(lines(faults)).toEqual(['set: the rig "plaza@3" needs a set piece named "ground": what the fans stand on']);
    expect(lines(warnings)).toEqual([
      'layers[0]: the rig "plaza@3" has no "gone" to disable. Choose from "fans", "guards".',
    ]);
  });

  it("overrides, adds and disables the layers within an element, and has their faults put where they were written", () => {
    const walkers = { name: "b", solver: "walk", count: 1, set: ["x"] };
    const elements = [{ name: "tower", layers: [{ name: "a", count: 1 }, walkers, { name: "c" }] }];
    const own = [{ name: "d" }, { name: "a", enabled: false }, { name: "b", count: 6, set: ["y"] }];
    const { spec, locate } = applyRig(
      riggedShot({ elements: [{ name: "tower", layers: own }] }),
      rig({}, { elements }),
    );
    expect(spec.elements[0].layers).toEqual([{ ...walkers, count: 6, set: ["y"] }, { name: "c" }, { name: "d" }]);
    const fields = ["[0].count", "[0].solver", "[2].count"].map((field) => `elements[0].layers${field}`);
    expect(lines(fields.map((field) => locate({ field, message: "no" })))).toEqual([
      "elements[0].layers[2].count: no",
      'rig: in the rig "plaza@3", elements.tower.layers.b.solver: no',
      "elements[0].layers[0].count: no",
    ]);
  });

  it("has each fault put where it was written", () => {
    const layers = [
      { name: "gone", count: 1 },
      { name: "fans", enabled: false },
      { name: "guards", count: -1 },
    ];
    const { locate } = applyRig(riggedShot({ layers }), rig());
    const at = (field, message = "no") => lines([locate({ field, message })])[0];
    expect(at("layers[0].count")).toBe("layers[2].count: no");
    expect(at("layers[0].enabled")).toBe("layers[2].enabled: must be true or false");
    expect(at("layers[0].area.size[0]")).toBe('rig: in the rig "plaza@3", layers.guards.area.size[0]: no');
    expect(at("layers[1].solver", "is required")).toBe(
      'layers[0].solver: is required (the rig "plaza@3" has no "gone" to override. Choose from "guards".)',
    );
    expect([at("preview.frames"), at("frames")]).toEqual([
      'rig: in the rig "plaza@3", preview.frames: no',
      "frames: no",
    ]);

    const plain = applyRig(tinyShot({ layers: [{ ...FANS, enabled: false }, FANS] }));
    expect([plain.spec.layers, plain.locate({ field: "layers[0].count" }).field]).toEqual([[FANS], "layers[1].count"]);
  });
});

describe("a name in the wrong letter case", () => {
  const faultOf = ({ locate }, field, message) => locate({ field, message }).message;

  it("is pointed to the rig's layer or character", () => {
    const own = { layers: [{ name: "FANS", count: 1 }], characters: { PERSON: { height: 2 } } };
    const applied = applyRig(riggedShot(own), rig());
    expect(faultOf(applied, "layers[2].solver", 'must name a solver. Choose from "stand".')).toBe(
      'must name a solver (the rig "plaza@3" has no "FANS" to override. Did you mean "fans"?)',
    );
    expect(faultOf(applied, "characters.PERSON.asset", "is required")).toMatch(/Did you mean "person"\?\)$/);
  });

  it("is pointed to a base spec's layer, and does not disable it in silence", () => {
    const over = (layer) => applyRig(tinyShot({ layers: [FANS, layer] }));
    expect(faultOf(over({ name: "FANS", count: 1 }), "layers[1].solver", "must name a solver.")).toBe(
      'must name a solver (there is no "FANS" to override. Did you mean "fans"?)',
    );
    expect(faultOf(over({ name: "more" }), "layers[1].solver", "must name a solver.")).toBe("must name a solver.");
    expect(lines(over({ name: "FANS", enabled: false }).warnings)).toEqual([
      'layers[1]: there is no "FANS" to disable. Did you mean "fans"?',
    ]);
  });
});

describe("a rig that is published", () => {
  it("passes with parameters and times that only a shot can settle", () => {
    const layers = [
      { ...FANS, count: { $param: "count" }, area: { radius: { $param: "r" } }, time: { range: "1001-1100" } },
    ];
    const params = { count: { type: "integer" }, r: { type: "number" } };
    expect(faultsOf(tinyRig({ params }, { layers, preview: { frames: "1001" } }))).toEqual([]);
    expect(faultsOf({ name: "settings", template: { optimize: { poseErrorPx: 2 } } })).toEqual([]);
  });

  it("is refused for its declarations", () => {
    const params = {
      count: { type: "integer", default: 0, min: 1 },
      s: { type: "string", max: 1 },
      t: { type: "float" },
    };
    expect(faultsOf(tinyRig({ name: "a@1", params }, { seed: { $param: "cont" }, camera: {} }))).toEqual([
      'name: must not hold "@", which comes before a version',
      "params.count.default: must be at least 1, not 0",
      "params.s.max: does not go with a string",
      expect.stringMatching(/^params.t.type: must be "integer" or "number"/),
      expect.stringMatching(/^template.camera: there is no field "camera"/),
      'template.seed: there is no parameter "cont". Did you mean "count"?',
    ]);
  });

  it("is refused for its template, in a layer that is off by default too", () => {
    const layers = [{ ...FANS, enabled: false, clips: ["cheers"], area: { ground: "floor" } }];
    expect(faultsOf(tinyRig({}, { layers }))).toEqual([
      'template.layers[0].clips[0]: "person" has no clip "cheers". Did you mean "cheer"?',
      'template.layers[0].area.ground: there is no set piece "floor". Choose from "ground".',
    ]);
  });
});

it("tells the differences between two documents by name", () => {
  const [a, b, c] = [{ name: "a", n: 1, at: [0, 0] }, { name: "b" }, { name: "c d" }];
  expect(differences({ layers: [a, b], x: 1 }, { x: 1, layers: [c, b, { ...a, n: 2, at: [0, 1] }] })).toEqual([
    { field: "layers.a.n", from: 1, to: 2 },
    { field: "layers.a.at", from: [0, 0], to: [0, 1] },
    { field: 'layers["c d"]', to: c },
    { field: "layers", from: ["a", "b"], to: ["b", "a"] },
  ]);
});
