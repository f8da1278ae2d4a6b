import { readFileSync } from "node:fs";
import { LIMITS, limitFigure } from "@crowdfarm/common";
import { checkShot, parseSpecText } from "@crowdfarm/spec";
import { planShot } from "@crowdfarm/stages";
import { describe, expect, it } from "vitest";
import { lower, many, naming } from "../support/limits.ts";
import { FANS, tinyShot } from "../support/shots.ts";

it("states every limit in the docs", () => {
  const page = readFileSync(new URL("../../docs/limits.md", import.meta.url), "utf8");
  const stated = [...page.matchAll(/^\|[^|]+\| +(\d[\d,]*(?: [KM]iB)?) +\|/gm)].map(([, figure]) => figure);
  expect(stated.sort()).toEqual(Object.keys(LIMITS).map(limitFigure).sort());
});

describe("a spec's text", () => {
  const nested = (depth, inner = "1") => "[".repeat(depth) + inner + "]".repeat(depth);
  const doubling = (use) => `a0: &a0 { x: 1 }\n${many(40, (i) => `a${i + 1}: &a${i + 1} ${use(`*a${i}`)}`).join("\n")}`;

  it.each([
    ["too long", "specBytes", `a: ${"é".repeat(LIMITS.specBytes / 2)}`],
    ["a long text used many times", "specBytes", `a: &a ${"x".repeat(10_000)}\nb: [${many(500, () => "*a")}]`],
    ["aliases that double", "specValues", doubling((alias) => `[${alias}, ${alias}]`)],
    ["merges that double", "specValues", doubling((alias) => `{ <<: [${alias}, ${alias}] }`)],
    ["too many aliases", "specAliases", `[&a 1, ${many(LIMITS.specAliases, () => "*a")}]`],
    ["JSON a level too deep", "specDepth", nested(LIMITS.specDepth + 1, "")],
    ["JSON that only opens", "specDepth", '{"a":'.repeat(500_000)],
    ["deep block YAML", "specDepth", "- ".repeat(1_000_000)],
    ["depth by alias", "specDepth", `a: &a ${nested(40)}\nb: ${nested(40, "*a")}`],
  ])("is refused for %s", (_, limit, text) => {
    expect(() => parseSpecText(text)).toThrow(naming(limit));
  });

  it("may reach the limit of depth, use an anchor a thousand times, and key a camera on 3,200 frames", () => {
    expect(parseSpecText(nested(LIMITS.specDepth)).flat(LIMITS.specDepth)).toEqual([1]);
    const pieces = parseSpecText(`a: &a { scale: 2 }\nset: [${many(1000, (i) => `{ <<: *a, seed: ${i} }`)}]`);
    expect(pieces.set[999]).toEqual({ scale: 2, seed: 999 });
    const keys = many(3200, (frame) => ({ frame, position: [1.5, 2, 3], lookAt: [4, 5, 6], focalLength: 35, roll: 0 }));
    expect(parseSpecText(JSON.stringify({ keys }, null, 2))).toEqual({ keys });
  });

  it("is refused for its values before its end is read", () => {
    lower("specValues", 100);
    expect(parseSpecText(`[${many(99, () => 0)}]`)).toHaveLength(99);
    expect(() => parseSpecText(`[${many(100, () => 0)}, }`)).toThrow(naming("specValues"));
  });

  it("is one document", () => {
    expect(() => parseSpecText("a: 1\n---\nb: 2")).toThrow("a second document starts at line 2");
  });
});

describe("a shot", () => {
  const table = { kind: "table", file: "a.csv", columns: ["id", "frame", "x", "y", "z"], rows: 4e6, ids: 4e6 };
  const plan = (fields) => planShot(checkShot(tinyShot(fields), new Map([["sha256:table", table]])));
  const boxes = (count, fields) => many(count, (i) => ({ name: `box${i}`, box: [1, 1, 1], ...fields }));
  const particles = { name: "runners", solver: "particles", characters: ["person"], asset: "sha256:table" };

  it.each([
    ["frames", { frames: "1-100001" }],
    ["frames", { frames: "1,200000" }],
    ["layers", { layers: many(LIMITS.layers + 1, (i) => ({ ...FANS, name: `layer${i}` })) }],
    ["agents", { layers: [{ ...FANS, count: LIMITS.agents + 1 }] }],
    ["agents", { layers: [{ ...FANS, count: 2e6 }, particles] }],
    ["agentFrames", { frames: "1", layers: [{ ...FANS, count: 1e6, time: { range: "1-10001" } }] }],
    ["imageSide", { camera: { ...tinyShot().camera, resolution: [LIMITS.imageSide + 1, 10] } }],
    ["jobs", { frames: "1-9000", chunkSize: 1 }],
  ])("is refused past its limit of %s (%#)", (limit, fields) => {
    expect(() => plan(fields)).toThrow(naming(limit));
  });

  it.each([
    ["jobs", 100],
    ["jobInputs", 1000],
    ["jobParamBytes", 2 ** 15],
  ])("is refused when its set takes it past the limit of %s", (limit, value) => {
    lower(limit, value);
    expect(plan({ frames: "1-100" }).length).toBeGreaterThan(0);
    expect(() => plan({ frames: "1-100", set: boxes(200) })).toThrow(naming(limit));
  });

  it("may hold a million agents on 3,200 frames in ten layers, with every frame previewed", () => {
    const layers = many(10, (i) => ({ ...FANS, name: `layer${i}`, count: 100_000 }));
    const jobs = plan({ frames: "1-3200", preview: { frames: "1-3200" }, layers, set: boxes(50) });
    expect(jobs.filter((job) => job.stage === "preview")).toHaveLength(3200);
  });
});
