// Whatever is done to a document, it is planned or refused by field.
import { readFileSync } from "node:fs";
import {
  applyRig,
  checkCatalog,
  checkShot,
  parseFrames,
  parseRecipe,
  parseRig,
  parseSpecText,
  SpecError,
  toYaml,
  trialShot,
} from "@crowdfarm/spec";
import { planCatalog, planShot } from "@crowdfarm/stages";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { damagedText, damagedValue, readsOrRefuses, resultOrRefusal, seeded, stretched } from "../support/mutations.ts";
import { resolveAssets } from "../support/run-stages.ts";
import { riggedShot, tinyCatalog, tinyRig, tinyShot } from "../support/shots.ts";

const example = (file) => parseSpecText(readFileSync(`examples/${file}`, "utf8"));

describe("YAML", () => {
  const TEXT = `${toYaml(tinyShot())}meta: &m { a: "b", c: [1, 0010] } # d\nset:\n\t- <<: *m\n\t  name: |\n\t    e\n`;

  it("is read or refused, however it is damaged", () =>
    readsOrRefuses(damagedText(TEXT), parseSpecText, {
      naming: /^the spec /,
      runs: 100,
      check: (value) => JSON.stringify(value),
    }));

  it("is read or refused with a long run of anything in it", async () => {
    expect(parseSpecText(TEXT).set).toEqual([{ a: "b", c: [1, "0010"], name: "e\n" }]);
    for (const text of stretched("§seed: §1§x\ncamera:\n§  fps: 2", [" ", "1", ",000"]))
      await resultOrRefusal(() => parseSpecText(text), /^the spec /);
  });

  it("reads back as it was written, here and as plain YAML", () => {
    const text = fc.oneof(
      fc.string({ unit: "grapheme" }),
      fc.constantFrom("0010", "1e3", "1,5", "true", "~", "<<", "a: b", " #", "\t", "a\rb", "a\n b\n"),
    );
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        text,
        fc.double({ noNaN: true, noDefaultInfinity: true }),
        fc.constantFrom(null, true),
        fc.array(tie("value"), { maxLength: 3 }),
        fc.dictionary(text, tie("value"), { maxKeys: 3, noNullPrototype: true }),
      ),
    }));
    const property = fc.property(text, value, (shot, own) => {
      const spec = { shot, meta: { own } };
      expect([parseSpecText(toYaml(spec)), parse(toYaml(spec), { merge: true })]).toEqual([spec, spec]);
    });
    fc.assert(property, seeded(100));
  });
});

it("reads or refuses any frame range", async () => {
  const check = (frames) =>
    expect(frames.filter((frame, i) => !Number.isInteger(frame) || frame <= frames[i - 1])).toEqual([]);
  await readsOrRefuses(damagedText("1 - 9 , -5 .. -2 , 20-10x2 , 30-40y3"), parseFrames, { check });
  for (const range of stretched("§1§-§9§x2", [" ", "1", ",", "-"])) await resultOrRefusal(() => parseFrames(range));
});

describe("a document with one value wrong", () => {
  it.for(["plaza", "stadium", "city", "swarm"])("is planned or refused: %s", async (name) => {
    const { spec, summaries } = await resolveAssets(example(`${name}/shot.yaml`), { folder: `examples/${name}` });
    await readsOrRefuses(damagedValue(spec), (damaged) => planShot(checkShot(damaged, summaries)), { runs: 20 });
  });

  it("is planned or refused: a catalog", () =>
    readsOrRefuses(damagedValue(tinyCatalog()), (spec) => planCatalog(checkCatalog(spec, new Map()))));

  it("is read or refused: a recipe", () =>
    readsOrRefuses(
      damagedValue({ height: 1.7, body: { average: 1 }, colors: { skin: "#aa8866" }, skeleton: "own" }),
      parseRecipe,
    ));

  it("is published and applied, or refused: a rig and its shot", async () => {
    const params = {
      count: { type: "integer", default: 6, min: 1, options: [6, 7] },
      at: { type: "vector", default: [0, 0, 0] },
      clips: { type: "list", default: ["idle"] },
    };
    const shot = riggedShot({
      rig: { name: "plaza", params: { count: 7 } },
      layers: [{ name: "guards", enabled: false }],
    });
    const read = (both) => {
      const rig = parseRig(both.rig);
      trialShot(rig).check(new Map(), []);
      const { spec, faults, locate } = applyRig({ ...both.shot }, { ...rig, version: 1 });
      try {
        return planShot(checkShot(spec, new Map(), faults));
      } catch (error) {
        throw error instanceof SpecError ? new SpecError(error.faults.map(locate)) : error;
      }
    };
    await readsOrRefuses(damagedValue({ rig: tinyRig({ params }), shot }), read);
  });
});
