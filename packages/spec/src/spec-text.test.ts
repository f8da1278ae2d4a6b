import { expect, it } from "vitest";
import { editRequestSchema } from "./api/edits.ts";
import { assetFields } from "./asset-fields.ts";
import { SpecError } from "./faults.ts";
import { parseSpecText } from "./spec-text.ts";
import { toYaml } from "./yaml-text.ts";

it("keeps the spelling of names that look like numbers", () => {
  const spec = parseSpecText(`
    shot: 0010
    sequence: 1e3
    frames: 1001
    seed: 007
    meta: { ticket: 4711, cut: 0020, name: 5, big: 12345678901234567890 }
    characters:
      007: { height: 1.80, clips: { 01: 002, name: { name: 1.10, speed: 1 } } }
    layers:
      - { name: 0001, characters: [007], clips: { 01: 2, name: 3 }, count: 5, area: { ground: 00 } }
  `);
  expect(spec).toEqual({
    shot: "0010",
    sequence: "1e3",
    frames: 1001,
    seed: 7,
    meta: { ticket: 4711, cut: "0020", name: 5, big: "12345678901234567890" },
    characters: { "007": { height: 1.8, clips: { "01": "002", name: { name: "1.10", speed: 1 } } } },
    layers: [{ name: "0001", characters: ["007"], clips: { "01": 2, name: 3 }, count: 5, area: { ground: "00" } }],
  });
});

it("keeps the numbers of a character that is named like a field", () => {
  const text = "characters: { clips: { height: 2, clips: { clips: { speed: 1 } } } }";
  expect(parseSpecText(text)).toEqual({ characters: { clips: { height: 2, clips: { clips: { speed: 1 } } } } });
});

it("keeps the zeros of every field that holds a name, in a spec, a rig or a request", () => {
  const text =
    "{ layers: [{ guide: 01, sections: [{ name: 007 }], contacts: { on: [02] }, count: 010 }], edits: [{ layer: 0010 }] }";
  const spec = {
    layers: [{ guide: "01", sections: [{ name: "007" }], contacts: { on: ["02"] }, count: 10 }],
    edits: [{ layer: "0010" }],
  };
  expect(parseSpecText(text)).toEqual(spec);
  expect(parseSpecText(`{ template: ${text}, shots: [${text}] }`)).toEqual({ template: spec, shots: [spec] });
  expect(parseSpecText("add: [{ layer: 0010 }]", editRequestSchema)).toEqual({ add: [{ layer: "0010" }] });
});

const SPEC = { shot: "0010", camera: { focalLength: 35.5 }, layers: [{ name: "Fans", solver: "stand" }] };

it.each([
  ["bare CRs", "shot: 0010\rcamera:\r  focalLength: 35.5\rlayers:\r  - name: Fans\r    solver: stand\r"],
  ["tabs", "shot: 0010\ncamera:\n\tfocalLength: 35.5\nlayers:\n\t- name: Fans\n\t\tsolver: stand"],
  ["tabs, then spaces", "shot: 0010\ncamera:\n\tfocalLength: 35.5\nlayers:\n\t- name: Fans\n\t  solver: stand"],
  ["tabs after dashes", "shot: 0010\ncamera:\n\tfocalLength: 35.5\nlayers:\n-\tname: Fans\n\tsolver: stand"],
  ["one stray tab", "shot: 0010\ncamera:\n  focalLength: 35.5\nlayers:\n  - name: Fans\n\tsolver: stand"],
  ["other letter case", "Shot: 0010\nCAMERA: { focallength: 35.5 }\nLayers: [{ Name: Fans, Solver: Stand }]"],
  ["a decimal comma", "shot: 0010\ncamera:\n  focalLength: 35,5\nlayers: [{ name: Fans, solver: stand }]"],
  ["no-break spaces", "shot:\u00a00010\ncamera:\n\u00a0 focalLength: 35.5\nlayers: [{ name: Fans, solver: stand }]"],
  ["a comment that was not UTF-8", `# Caf\uFFFD\n${JSON.stringify(SPEC)}`],
])("reads the same with %s", (_, text) => {
  expect(parseSpecText(text)).toEqual(SPEC);
});

it("leaves alone the user's own keys and text, a field given twice, and a number that may be a thousand", () => {
  const spec = { meta: { Shot: "1,5" }, characters: { Height: {} }, seed: 1, Seed: 2, shot: "1,5", chunkSize: "1,000" };
  expect(parseSpecText(toYaml(spec))).toEqual(spec);
});

it("reads JSON, indented with tabs too", () => {
  expect(parseSpecText('{\n\t"shot": "a",\n\t"seed": 1\n}')).toEqual({ shot: "a", seed: 1 });
});

it.each([
  ["a: [1,\nb: 2", /line \d/],
  ["a: 1\na: 2", /unique.*line 2/],
  ["a: &x [*x]", /circular/],
  ["a: *nowhere", /nowhere/],
  ['// take 2\n{\n  "a": 1\n}', /\/\/ at line 1.*starts with #/],
  ["a:\n  b:\n    c: 1\n\td: 2", /depends on how wide a tab is.*line 4/],
  ["a:\n\tb: 1\n\tb: 2", /unique.*line 3/],
  ["a: 1\nshot: Caf\uFFFD", /not in UTF-8 at line 2/],
  ["a\0:\0", /UTF-16 with no byte-order mark/],
])("refuses %j with the cause", (text, cause) => {
  expect(() => parseSpecText(text)).toThrow(SpecError);
  expect(() => parseSpecText(text)).toThrow(cause);
});

it("finds every asset of a spec, and no other text", () => {
  const spec = {
    meta: { asset: "no" },
    camera: { asset: "a" },
    set: [null, { asset: "b" }],
    characters: { "the one": { asset: "c", lods: ["d"], clips: { asset: "no" } } },
    layers: [{ asset: 5 }, { asset: "e" }],
  };
  const fields = assetFields(spec);
  expect(fields.map(({ field, value }) => `${field}=${value}`)).toEqual([
    "camera.asset=a",
    "set[1].asset=b",
    'characters["the one"].asset=c',
    'characters["the one"].lods[0]=d',
    "layers[1].asset=e",
  ]);
  fields[3].replace("id");
  expect(spec.characters["the one"].lods).toEqual(["id"]);
});
