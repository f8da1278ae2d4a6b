// Whatever a USD file holds, it gives a result or a clear refusal, in bounded time and memory.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { deflateRawSync } from "node:zlib";
import { importCamera, importSetPiece, probeAsset, readNodePlacements, readPoints } from "@crowdfarm/importers";
import { assetSummarySchema } from "@crowdfarm/importers/summary";
import { downloadZip } from "client-zip";
import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { lower, many, naming } from "../../../../tests/support/limits.ts";
import {
  damagedBytes,
  damagedText,
  readsOrRefuses,
  resultOrRefusal,
  stretched,
} from "../../../../tests/support/mutations.ts";
import { describeWith } from "../../../../tests/support/needs.ts";
import { assetOf, copyOfStages, judged, stageText, triangle, usda } from "../../../../tests/usd/stages.ts";
import { specsUnder } from "./file/layer.ts";
import { openLayer } from "./file/open-layer.ts";

const SEEDS = ["cameras", "hidden", "instances", "looks", "paths", "puppet", "seats", "solids", "swarm", "transforms"];
/** A refusal names the file, and is none of those that stand in for an error that nobody foresaw. */
const CLEAR = /^"a\.usd\w?"(?!.*damaged and cannot be read)/s;
const ignore = () => {};

/** In every way that a shot could use it. */
async function readAll(content, main = "a.usd") {
  const files = assetOf(content, main);
  const summary = await probeAsset(files);
  const tried = (read) => resultOrRefusal(read, CLEAR);
  const found = [summary];
  for (const { name } of summary.cameras)
    found.push(await tried(async () => (await importCamera(files, { name, fps: 24 })).at(3)));
  if (summary.table) found.push(await tried(() => readPoints(files, ignore, 24)));
  if (summary.nodes) found.push(await tried(() => readNodePlacements(files)));
  if (summary.clips.length > 0) found.push(await tried(() => importSetPiece(files, {}, ignore)));
  return found;
}

function isFiniteThroughout(value) {
  if (typeof value === "number") return Number.isFinite(value);
  if (ArrayBuffer.isView(value)) return value.every(Number.isFinite);
  return typeof value !== "object" || value === null || Object.values(value).every(isFiniteThroughout);
}

function check(found) {
  assetSummarySchema.parse(found[0]);
  expect(found[0].warnings.join()).not.toMatch(/damaged and cannot be read/);
  expect(isFiniteThroughout(found)).toBe(true);
}

/** Most damage to text spoils its syntax. This keeps that, and so reaches what the values mean. */
function withOddNumbers(text) {
  const pieces = text.split(/((?<=[\s([])-?\d[\d.]*(?=[\s,)\]:]))/);
  const odd = fc.constantFrom(..."0 -1 1 2 3 7 0.5 1e-30 1e9 1e30 -1e38 1e300 inf nan".split(" "));
  const change = fc.tuple(fc.noBias(fc.nat((pieces.length - 3) / 2)), odd);
  return fc
    .array(change, { minLength: 1, maxLength: 3 })
    .map((changes) => changes.reduce((own, [at, number]) => own.with(2 * at + 1, number), pieces).join(""));
}

describe("USD text", () => {
  it.each([
    ["words", damagedText],
    ["numbers", withOddNumbers],
  ])("with damaged %s is read or refused", async (_, damaged) => {
    const inputs = fc.noBias(fc.oneof(...SEEDS.map((name) => damaged(stageText(`${name}.usda`)))));
    await readsOrRefuses(inputs, readAll, { runs: 80, naming: CLEAR, check });
  });

  it("with a long run anywhere is read or refused", async () => {
    const text = usda('def Xform "A§" (doc = "§" § a = §1) {§ float[] b = [§1] rel c = <§> }');
    const pieces = ["(", "1,", "{", "\\", "\\1", "../", '"', "a", " ", "#\n", "a = 1 ", "references = </B> "];
    for (const input of stretched(text, pieces, 60_000)) await resultOrRefusal(() => readAll(input), CLEAR);
  });

  it.each([
    ["Hello", 'it is not a USD file: it does not start with "#usda 1.0"'],
    [usda('def "A" {\n float3 a = (1, 2)\n}'), "line 6: 2 numbers do not make a float3"],
    [usda('def "A" {\n float a = 1,5\n}'), 'line 6: ",5" stands where a prim or a property should be'],
    [usda('def "A" {'), "it ends where a prim or a property should be"],
    [usda('def "A" {} def "A" {}'), 'there are two prims "/A"'],
    [usda("", 'upAxis = "X"'), 'its upAxis is "X", not Y or Z'],
    [usda("", "metersPerUnit = 0"), "its metersPerUnit is 0"],
    [usda('def "A" (references = </B>) {}'), '"/A" references "/B", which is not in the file'],
    [usda('def "A" (references = </B>) {} def "B" (references = </A>) {}'), "has references that lead back to it"],
    [usda('def "A" { def "B" (references = </A>) {} }'), "has references that lead back to it"],
    [
      usda('def "A" { def "X" (references = </B>) {} } def "B" { def "Y" (references = </A>) {} }'),
      "has references that lead back to it",
    ],
    [usda('def Xform "A" { def PointInstancer "B" { rel prototypes = </A> } }'), "is within one of its own prototypes"],
    [
      usda(triangle("A", "point3f[] points.timeSamples = { 1: [(0, 0, 0), (1, 0, 0), (0, 1, 0)], 2: [] }")),
      '"/A" changes its topology at the time code 2',
    ],
    [
      usda(triangle("A", 'double xformOp:rotateY.spline = { 1: 0, 9: 90 } token[] xformOpOrder = ["xformOp:rotateY"]')),
      '"/A" animates "xformOp:rotateY" with a spline',
    ],
    [
      usda(
        `${triangle("A", "rel material:binding = </M>")} def Material "M" { token outputs:surface.connect = </M.outputs:surface> }`,
      ),
      "go round in a circle",
    ],
  ])("is refused in plain words: %#", async (text, cause) => {
    await expect(importSetPiece(assetOf(text), {}, ignore)).rejects.toThrow(cause);
  });

  const chain = (count, link) => many(count, link).join("\n");
  const instancer = (i, count) => `def PointInstancer "P${i}" {
    rel prototypes = </Parts/P${i + 1}>
    int[] protoIndices = [${many(count, () => 0)}]
    point3f[] positions = [${many(count, () => "(0, 0, 0)")}]
  }`;
  const nested = (levels, count) =>
    `def Xform "Top" { ${instancer(0, count)} } over "Parts" { ${chain(levels, (i) => instancer(i + 1, count))} ${triangle(`P${levels + 1}`)} }`;

  it.each([
    ["prims that nest", "nodeDepth", 'def "A" {'.repeat(50_000)],
    ["a chain of references", "usdChain", chain(200, (i) => `def "A${i}" (references = </A${i + 1}>) {}`)],
    [
      "references that double prims",
      "decodedBytes",
      `${chain(40, (i) => `def "A${i}" { ${chain(2, (j) => `def "B${j}" (references = </A${i + 1}>) {}`)} }`)} def "A40" {}`,
    ],
    [
      "references that double opinions",
      "decodedBytes",
      `${chain(60, (i) => `def "A${i}" (references = [</A${i + 1}>, </A${i + 1}>]) {}`)} def "A60" {}`,
    ],
    ["instancers of instancers", "decodedBytes", nested(8, 30)],
    ["a chain of instancers", "usdChain", nested(200, 1)],
  ])("is refused for %s", async (_, limit, body) => {
    if (limit === "decodedBytes") lower(limit, 16 * 2 ** 20);
    await expect(importSetPiece(assetOf(usda(body)), {}, ignore)).rejects.toThrow(naming(limit));
  });

  it("is refused for the triangles of its instances", async () => {
    lower("triangles", 899);
    await expect(importSetPiece(assetOf(usda(nested(1, 30))), {}, ignore)).rejects.toThrow(naming("triangles"));
  });
});

describe("a package", () => {
  const zipOf = async (files) =>
    Buffer.from(
      await downloadZip(
        Object.entries(files).map(([name, input]) => ({ name, input, lastModified: new Date(1e12) })),
      ).arrayBuffer(),
    );

  it("that is damaged is read or refused", async () => {
    const zip = await zipOf({ "a.usda": usda('def Cube "A" {}'), "b.png": "b" });
    await readsOrRefuses(damagedBytes(zip), (bytes) => readAll(bytes, "a.usdz"), { runs: 200, naming: CLEAR, check });
  });

  it("is never inflated", async () => {
    const zip = await zipOf({ "a.usda": deflateRawSync(Buffer.alloc(2 ** 20, " ")) });
    const entry = zip.lastIndexOf("PK\x01\x02");
    zip.writeUInt16LE(8, entry + 10);
    zip.writeUInt32LE(2 ** 32 - 2, entry + 24);
    await expect(readAll(zip, "a.usdz")).rejects.toThrow('"a.usda" in it is compressed or encrypted');
  });

  it("must start with a layer", async () => {
    await expect(readAll(await zipOf({ "b.png": "b" }), "a.usdz")).rejects.toThrow(
      'first file must be a USD layer, and is "b.png"',
    );
  });
});

describeWith(["openusd"], "a crate", () => {
  const list = (make) => `[${many(40, make)}]`;
  const ENCODINGS = [
    ...["int", "int64", "float", "double", "half"].map((type) => [`${type}[]`, list((i) => (i % 7) * 100 - 300)]),
    ...["uint", "uint64"].map((type) => [`${type}[]`, list((i) => (i % 3) * 2e9 + i)]),
    ...["float", "double", "half"].flatMap((type) => [
      [`${type}[]`, list((i) => (i % 3) / 4)],
      [`${type}[]`, list((i) => i / 8)],
      [type, -0.75],
    ]),
    ["int64[]", list((i) => (-1) ** i * 2 ** i)],
    ["int[]", "[]"],
    ["bool[]", "[1, 0]"],
    ["bool", "true"],
    ["uchar", 200],
    ["int", -5],
    ["uint", 4e9],
    ["int64", -7],
    ["int64", 2 ** 40],
    ["double", 0.1],
    ["timecode", 2.5],
    ["half2", "(1, -2)"],
    ["half3", "(1, -2, 3)"],
    ["int2", "(1000, -1)"],
    ["float4", "(0.5, 1, 2, 3)"],
    ["quath", "(1, 2, 3, 4)"],
    ["quatd[]", "[(1, 2, 3, 4), (5, 6, 7, 8)]"],
    ["matrix2d", "((2, 0), (0, -3))"],
    ["matrix3d", "((1, 2, 3), (4, 5, 6), (7, 8, 9))"],
    ["string", String.raw`"é\"\x41\n"`],
    ["string[]", `['a', """b"c"""]`],
    ["token[]", '["a", "b"]'],
    ["asset", "@@@a@b.png@@@"],
    ["asset[]", "[@a.png@, @b.png@]"],
    ["float", "None"],
    ["float", "-inf"],
  ];
  let folder;
  const crate = (name) => readFileSync(path.join(folder, `${name}.usdc`));
  beforeAll(async () => {
    folder = copyOfStages();
    const attributes = ENCODINGS.map(([type, value], i) => `${type} a${i} = ${value}`);
    writeFileSync(path.join(folder, "encodings.usda"), usda(`def "A" {\n${attributes.join("\n")}\n}`));
    await judged(folder, Object.fromEntries([...SEEDS, "encodings"].map((name) => [`${name}.usda`, []])));
  });

  const valuesIn = (bytes) => {
    const [, { properties }] = specsUnder(openLayer(assetOf(bytes)).root);
    return ENCODINGS.map((_, i) => properties.get(`a${i}`).value()).map((value) => value && [...value]);
  };

  it("holds the values that its text does, in each encoding", () => {
    expect(valuesIn(crate("encodings"))).toEqual(valuesIn(readFileSync(path.join(folder, "encodings.usda"))));
  });

  it.each(["0.4.0", "0.6.0"])("of version %s is read", async (version) => {
    const env = { ...process.env, USD_WRITE_NEW_USDC_FILES_AS_VERSION: version };
    execFileSync("usdcat", ["puppet.usda", "-o", "old.usdc"], { cwd: folder, env, stdio: "pipe" });
    expect(`0.${crate("old")[9]}.0`).toBe(version);
    expect(await readAll(crate("old"))).toEqual(await readAll(crate("puppet")));
  });

  it("that is damaged is read or refused", async () => {
    // A cut or an insertion moves every table, so most of the damage here leaves the length alone.
    const overwritten = (bytes) => damagedBytes(bytes).filter(({ length }) => length === bytes.length);
    const inputs = fc.noBias(fc.oneof(damagedBytes(crate("puppet")), ...SEEDS.map((name) => overwritten(crate(name)))));
    await readsOrRefuses(inputs, readAll, { runs: 200, naming: CLEAR, check });
  });

  it("is refused for a huge count, in its tables or its values", async () => {
    const bytes = crate("encodings");
    let refused = 0;
    for (let at = 8; at + 8 <= bytes.length; at += 3) {
      const copy = Buffer.from(bytes);
      copy.writeBigUInt64LE(2n ** BigInt(at % 2 === 0 ? 31 : 62) - 1n, at);
      const read = () =>
        specsUnder(openLayer(assetOf(copy)).root).flatMap(({ properties }) =>
          [...properties.values()].map(({ value }) => value?.()),
        );
      if (!(await resultOrRefusal(read, CLEAR))) refused++;
    }
    expect(refused).toBeGreaterThan(100);
  });

  it("is refused for what it would unpack to", async () => {
    writeFileSync(
      path.join(folder, "zeros.usda"),
      usda(`def Mesh "A" {\nint[] faceVertexCounts = [${"0,".repeat(500_000)}0]\n}`),
    );
    execFileSync("usdcat", ["zeros.usda", "-o", "zeros.usdc"], { cwd: folder });
    expect(crate("zeros").length).toBeLessThan(2000);
    lower("decodedBytes", 2 ** 20);
    await expect(readAll(crate("zeros"))).rejects.toThrow(naming("decodedBytes"));
  });
});
