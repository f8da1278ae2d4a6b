import { keyGraph } from "@crowdfarm/farm";
import { STAGE_VERSIONS } from "@crowdfarm/stages";
import { describe, expect, it } from "vitest";
import { planSpec } from "../support/run-stages.ts";
import { fans, GROUND, shot } from "./shots.ts";

const base = shot({
  frames: "1-6",
  chunkSize: 3,
  set: [GROUND, { name: "wall", box: [1, 1, 1] }],
  layers: [
    fans({ time: { range: "1-50" }, clips: ["cheer", "idle"], area: { ground: "ground" } }),
    fans({ name: "others", time: { range: "1-50" } }),
  ],
  preview: { frames: 2 },
});

/** The jobs that an edit of the spec makes new. */
async function rerun(edit) {
  const edited = structuredClone(base);
  edit(edited);
  const before = new Set(keyGraph("test", await planSpec(base)).map(({ id }) => id));
  return keyGraph("test", await planSpec(edited)).flatMap(({ id, name }) => (before.has(id) ? [] : [name]));
}

const ofStage = (names, stage) => names.filter((name) => name.startsWith(stage));

describe("a shot's graph", () => {
  it("is of jobs that this release can run", async () => {
    for (const { stage, version } of await planSpec(base)) expect(STAGE_VERSIONS).toContainEqual({ stage, version });
  });

  it("simulates a layer again for the curve that it lies along, and for no other", async () => {
    const curve = (name, x) => ({
      name,
      points: [
        [0, 0, 0],
        [x, 0, 0],
      ],
    });
    const layers = [{ ...base.layers[0], area: { along: "route", width: 2 } }];
    const keyWith = async (...curves) =>
      keyGraph("test", await planSpec({ ...base, layers, curves })).find(({ stage }) => stage === "simulate").id;
    expect(await keyWith(curve("other", 3), curve("route", 9))).toBe(await keyWith(curve("route", 9)));
    expect(await keyWith(curve("route", 8))).not.toBe(await keyWith(curve("route", 9)));
    await expect(keyWith(curve("rout", 1))).rejects.toThrow(
      'area.along: there is no curve "route". Did you mean "rout"?',
    );
  });

  it("asks the farm for what the spec says of a stage, under the same keys", async () => {
    const cull = { tag: "big", memoryMb: 9000, timeoutSeconds: 60 };
    const farm = { priority: 80, stages: { cull } };
    const [plain, asking] = [await planSpec(base), await planSpec({ ...base, farm })].map((graph) =>
      keyGraph("test", graph),
    );
    expect(asking).toEqual(plain.map((job) => (job.stage === "cull" ? { ...job, ...cull, memoryCapMb: 9000 } : job)));
    for (const job of plain) expect([job.timeoutSeconds >= 600, job.memoryCapMb > job.memoryMb]).toEqual([true, true]);
  });

  it("does not depend on meta, on defaults spelled out, or on the order of keys", async () => {
    const reversed = (object) => Object.fromEntries(Object.entries(object).reverse());
    const edit = (spec) => {
      Object.assign(spec, {
        meta: { ticket: 1 },
        fps: "48/2",
        optimize: { lod: true, poseErrorPx: 1, cull: { keepNear: 2 } },
      });
      spec.layers[0] = reversed({ ...spec.layers[0], clips: { cheer: 1, idle: 1 } });
      spec.characters.unused = { asset: "builtin:human", height: 3 };
    };
    expect(await rerun(edit)).toEqual([]);
  });

  it("only writes the manifest again for a new shot name", async () => {
    expect(await rerun((spec) => Object.assign(spec, { shot: "other" }))).toEqual(["render-manifest"]);
  });

  it.each([
    ["a camera move", (spec) => spec.camera.keys[0].position.fill(9), []],
    ["a trim", (spec) => Object.assign(spec, { frames: "2-5", chunkSize: 2 }), []],
    ["an optimise setting", (spec) => Object.assign(spec, { optimize: { poseErrorPx: 2 } }), []],
    ["a moved wall", (spec) => Object.assign(spec.set[1], { position: [1, 2, 3] }), []],
    ["a painted ground", (spec) => Object.assign(spec.set[0], { color: "#123456" }), []],
    ["a moved ground", (spec) => Object.assign(spec.set[0], { position: [0, 1, 0] }), ["simulate/fans"]],
    ["one layer's count", (spec) => Object.assign(spec.layers[1], { count: 9 }), ["simulate/others"]],
    ["the seed", (spec) => Object.assign(spec, { seed: 1 }), ["simulate/fans", "simulate/others"]],
  ])("simulates only what %s touches", async (_, edit, expected) => {
    const names = await rerun(edit);
    expect(names).toContain("render-manifest");
    expect(ofStage(names, "simulate")).toEqual(expected);
  });

  it("has no cull when no layer wants one, and previews of the first, middle and last frame", async () => {
    const names = (await planSpec({ ...base, frames: "1-5", preview: undefined, optimize: { cull: false } })).map(
      ({ name }) => name,
    );
    expect(ofStage(names, "cull")).toEqual([]);
    expect(ofStage(names, "preview")).toEqual(["preview/1", "preview/3", "preview/5"]);
  });
});
