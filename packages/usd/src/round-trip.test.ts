// Any layer that the writers are given reads back as it was, and OpenUSD accepts it.
import { readFileSync } from "node:fs";
import path from "node:path";
import { openLayer } from "@crowdfarm/importers/usd-layer";
import fc from "fast-check";
import { expect, it } from "vitest";
import { scratchFolder } from "../../../tests/support/cli.ts";
import { seeded } from "../../../tests/support/mutations.ts";
import { describeWith } from "../../../tests/support/needs.ts";
import { writeFiles } from "../../../tests/support/shots.ts";
import { assetOf, judged } from "../../../tests/usd/stages.ts";
import { uniqueIdentifiers } from "./names.ts";
import { writeUsda } from "./usda.ts";
import { writeUsdc } from "./usdc.ts";

const marks = fc.constantFrom(..."\"'\\@<>#(){}\n\r\t\x01\x7f\x85\u2028 0é😀", '"""', "\\x41", "/*");
const text = fc.oneof(fc.string({ unit: marks }), fc.string({ unit: "grapheme" }));
const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
const tuple = (width) => fc.array(number, { minLength: width, maxLength: width });
const ascending = (value) =>
  fc
    .uniqueArray(
      fc.tuple(
        fc.integer({ min: -4000, max: 4000 }).map((time) => time / 4),
        value,
      ),
      { minLength: 1, maxLength: 3, selector: ([time]) => time },
    )
    .map((samples) => samples.sort(([a], [b]) => a - b));
const ofTypes = (values, fields) =>
  fc.oneof(
    ...Object.entries(values).flatMap(([type, value]) => [
      fc.record({ type: fc.constant(type), [fields[0]]: value }),
      fc.record({ type: fc.constant(type), [fields[1]]: ascending(value) }),
    ]),
  );

const written = ofTypes(
  {
    string: text,
    "string[]": fc.array(text),
    double: number,
    double3: tuple(3),
    quatd: tuple(4),
    "quatd[]": fc.array(tuple(4), { maxLength: 3 }),
  },
  ["value", "samples"],
);
const bulk = ofTypes(
  {
    "int[]": fc.int32Array({ maxLength: 40, size: "max" }),
    "int64[]": fc.array(fc.maxSafeInteger()).map((values) => Float64Array.from(values)),
    "float[]": fc.float32Array({ noNaN: true }),
    "double[]": fc.float64Array({ noNaN: true }),
  },
  ["bulk", "bulkSamples"],
);

/** A layer of prims with users' names. */
function layerOf(attribute) {
  const prim = fc.record({ displayName: text, attributes: fc.array(attribute, { minLength: 1, maxLength: 4 }) });
  return fc.array(prim, { minLength: 1, maxLength: 4 }).map((prims) => {
    const names = uniqueIdentifiers(prims.map(({ displayName }) => displayName));
    const named = (attributes) => attributes.map((own, i) => ({ ...own, name: `a${i}` }));
    return { prims: prims.map((own, i) => ({ ...own, name: names[i], attributes: named(own.attributes) })) };
  });
}

function expectSame(bytes, { prims }) {
  const { children } = openLayer(assetOf(bytes)).root;
  expect([...children.keys()]).toEqual(prims.map(({ name }) => name));
  const flat = (value) => (ArrayBuffer.isView(value) ? [...value] : [value].flat(2));
  for (const { name, displayName, attributes } of prims) {
    const { metadata, properties } = children.get(name);
    if (!attributes[0].bulk && !attributes[0].bulkSamples)
      expect(metadata.get("displayName") ?? [name]).toEqual([displayName]);
    for (const { name: own, type, value, bulk, samples = [], bulkSamples = samples } of attributes) {
      const read = properties.get(own);
      expect([read.type, read.value && [...read.value()]]).toEqual([
        type,
        bulkSamples.length > 0 ? undefined : flat(bulk ?? value),
      ]);
      expect([...(read.samples?.times ?? [])].map((time, i) => [time, [...read.samples.at(i)]])).toEqual(
        bulkSamples.map(([time, sample]) => [time, flat(sample)]),
      );
    }
  }
}

it.each([
  ["text", writeUsda, written],
  ["a crate", writeUsdc, bulk],
])("reads back any layer that is written as %s", (_, write, attribute) => {
  fc.assert(
    fc.property(layerOf(attribute), (layer) => expectSame(write(layer), layer)),
    seeded(100),
  );
});

it.each([Number.NaN, Infinity])("refuses to write %d as text", (value) => {
  const prims = [{ name: "A", attributes: [{ name: "a", type: "double", value }] }];
  expect(() => writeUsda({ prims })).toThrow("would make a layer unreadable");
});

describeWith(["openusd"], "OpenUSD", () => {
  it("finds the same in any layer that is written", async () => {
    const cases = [
      ...fc.sample(layerOf(written), seeded(30)).map((layer, i) => [`text${i}`, layer, writeUsda(layer)]),
      ...fc.sample(layerOf(bulk), seeded(30)).map((layer, i) => [`crate${i}`, layer, writeUsdc(layer)]),
    ];
    const folder = writeFiles(
      scratchFolder(),
      Object.fromEntries(cases.map(([name, , bytes]) => [`${name}.usd`, bytes])),
    );
    await judged(folder, Object.fromEntries(cases.map(([name]) => [`${name}.usd`, []])));
    for (const [name, layer] of cases) expectSame(readFileSync(path.join(folder, `${name}.usdc`)), layer);
  });
});
