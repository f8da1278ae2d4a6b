import { expect, it } from "vitest";
import { assetFields } from "./asset-fields.ts";
import { SpecError } from "./faults.ts";
import { parseSpecText } from "./spec-text.ts";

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
    frames: "1001",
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

it("reads JSON, indented with tabs too", () => {
  expect(parseSpecText('{\n\t"shot": "a",\n\t"seed": 1\n}')).toEqual({ shot: "a", seed: 1 });
});

it.each([
  ["a: [1,\nb: 2", /line \d/],
  ["a: 1\na: 2", /unique.*line 2/],
  ["a: &x [*x]", /circular/],
  ["a: *nowhere", /nowhere/],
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
