// What edits do to the delivered scene, as OpenUSD and three.js find it.
import path from "node:path";
import sharp from "sharp";
import { beforeAll, describe, expect, it } from "vitest";
import { describeWith } from "../support/needs.ts";
import { planSpec, runStages } from "../support/run-stages.ts";
import { loadInThree } from "../support/three-judge.ts";
import { judge, readScene, record } from "./openusd.ts";
import { risingGlb } from "./rising-glb.ts";
import { csv, fans, near, run, runners, shot } from "./shots.ts";

const FRAMES = 24;
/** Six walk along +X at 1.2 m/s, and the last of them lives only from frame 9 to 16. */
const walks = [0, 1, 2, 3, 4].flatMap((id) =>
  [-23, 49].map((frame) => [id, frame, (frame - 1) / 20, 0, 8 + id, frame]),
);
const files = {
  "runners.csv": csv("id,frame,x,y,z,age", [...walks, [-5, 9, 0, 0, 14, 0], [-5, 16, 0.35, 0, 14, 7]]),
  "rising.glb": await risingGlb(0, { carries: false }),
};
const plain = shot({
  frames: `1-${FRAMES}`,
  characters: { person: { asset: "builtin:human" }, giant: { asset: "builtin:human", height: 3 } },
  layers: [fans({ count: 30, clips: ["idle"], scale: 1 }), runners({ scale: 1 })],
  optimize: { cull: false, poseErrorPx: 3 },
});
const of = (layer) => (ids, op, more) => ({ layer, ids: [ids].flat(), op, ...more });
const [fan, runner] = [of("fans"), of("runners")];
const heightOf = ({ bounds }) => bounds[1][1] - bounds[0][1];

describeWith(["openusd"], "a shot with every kind of edit", () => {
  const edits = [
    fan([0, 1, 2], "deactivate"),
    fan(3, "move", { by: [1, 2, 3] }),
    fan(4, "turn", { by: 90 }),
    fan(5, "scale", { by: 1.5 }),
    fan(5, "scale", { by: 2 }),
    fan(6, "clip", { clip: "cheer" }),
    fan(7, "character", { character: "giant" }),
    fan(8, "tint", { color: [0.1, 0.2, 0.3] }),
    fan([9, 2], "promote"),
    fan(10, "retime", { offset: 12 }),
    runner(0, "retime", { offset: 12 }),
    runner(1, "retime", { speed: 0.5 }),
    runner(2, "move", { by: [2, 0, 0] }),
    runner(2, "turn", { by: -90 }),
    runner(-5, "retime", { offset: -4 }),
    runner([3, -5], "promote"),
  ];
  const MOMENTS = [1, 13, 24, [13, 0.25], 5, 12];
  let before;
  let exact;
  let after;
  let edited;
  beforeAll(async () => {
    const read = async ({ out }) => (await readScene(out, ...MOMENTS)).moments;
    edited = await run({ ...plain, edits }, { files });
    const reference = await run({ ...plain, optimize: { cull: false, poseErrorPx: 0, lod: false } }, { files });
    [before, exact, after] = await Promise.all([await run(plain, { files }), reference, edited].map(read));
  });

  it("is sound, and counted in its manifest", async () => {
    expect(await judge("check", edited.out)).toMatch(/^sound/);
    expect(edited.manifest.layers.map(({ edited, stats }) => [edited, stats.simulated, stats.delivered])).toEqual([
      [{ deactivated: 3, promoted: 1, changed: 8 }, 30, 27],
      [{ deactivated: 0, promoted: 2, changed: 5 }, 6, 6],
    ]);
  });

  it("leaves every other agent as it was, though some took their poses from edited ones", () => {
    for (const [moment, { layers }] of before.entries()) {
      const prototypesOf = (ids) => ids.map((id) => layers.fans[id].prototype);
      const others = Array.from({ length: 19 }, (_, i) => 11 + i);
      expect(prototypesOf(others).filter((one) => prototypesOf([0, 1, 2, 6, 7, 10]).includes(one))).not.toEqual([]);
      for (const id of others) expect(after[moment].layers.fans[id].bounds).toEqual(layers.fans[id].bounds);
    }
  });

  it("takes the deactivated and the promoted out of the instancer", () => {
    expect(Object.keys(after[0].layers.fans)).toHaveLength(26);
    for (const id of [0, 1, 2, 9]) expect(after[0].layers.fans).not.toHaveProperty(String(id));
  });

  it("moves, turns, scales, tints and swaps", () => {
    const [was, is] = [exact[0].layers.fans, after[0].layers.fans];
    expect(is[3].position).toEqual(near([was[3].position[0] + 1, 2, was[3].position[2] + 3]));
    expect(is[4].forward).toEqual(near([was[4].forward[2], 0, -was[4].forward[0]]));
    expect(is[4].position).toEqual(near(was[4].position));
    expect(heightOf(is[5]) / heightOf(was[5])).toBeCloseTo(3, 1);
    expect(Math.max(...after.map(({ layers }) => heightOf(layers.fans[6])))).toBeGreaterThan(heightOf(was[6]) + 0.2);
    expect(heightOf(is[7])).toBeCloseTo(3, 0);
    expect(is[7].prototype).toContain("/giant/");
    expect(is[8].primvars.tint).toEqual(near([0.1, 0.2, 0.3]));
  });

  it("turns a walker's whole path, about where an earlier edit has put it", () => {
    expect(after[0].layers.runners[2].position).toEqual(near([2, 0, 10]));
    expect(after[1].layers.runners[2].position).toEqual(near([2, 0, 10.6]));
    expect(after[1].layers.runners[2].forward).toEqual(near([0, 0, 1]));
  });

  it("retimes the path, the pose, the attributes and the life", () => {
    const [late, slow] = [0, 1].map((id) => after.map(({ layers }) => layers.runners[id]));
    expect(late[1].bounds.flat()).toEqual(near(exact[0].layers.runners[0].bounds.flat(), 1));
    expect(late[1].primvars.age).toBeCloseTo(1);
    expect(late[0].position).toEqual(near([-0.6, 0, 8]));
    expect(slow[2].position).toEqual(near([23 / 40, 0, 9]));
    expect(after.map(({ promoted }) => "/World/Crowd/runners_promoted/agent_minus5" in promoted)).toEqual([
      ...[false, false, false, false],
      ...[true, true],
    ]);
    expect(edited.manifest.warnings).toEqual([expect.stringMatching(/agent 0 is retimed 12 frames beyond/)]);
  });

  it("gives a promoted agent a SkelRoot at full detail, in its own pose on every moment", () => {
    for (const [moment, { layers }] of exact.entries()) {
      for (const [layer, id] of [
        ["fans", 9],
        ["runners", 3],
      ]) {
        const { vertices, bounds, primvars } = layers[layer][id];
        const promoted = after[moment].promoted[`/World/Crowd/${layer}_promoted/agent_${id}`];
        expect(promoted).toMatchObject({ type: "SkelRoot", vertices, primvars: { tint: primvars.tint } });
        expect(promoted.bounds.flat()).toEqual(near(bounds.flat()));
      }
    }
    expect(before[0].layers.fans[9].vertices).toBeLessThan(exact[0].layers.fans[9].vertices);
    expect(after[1].promoted["/World/Crowd/runners_promoted/agent_3"].primvars.age).toBeCloseTo(13);
    expect(Object.keys(after[0].promoted)).toHaveLength(2);
  });

  it("exports it as glTF that three.js plays where the scene has it", async () => {
    const main = "layers/runners/promoted/agent_3.glb";
    const { animations, points } = await loadInThree({ main, files: edited.files });
    for (const [moment, frame] of [1, 13, 24].entries()) {
      const posed = points(animations, frame / 24);
      const along = (pick) => [0, 1, 2].map((axis) => pick(...posed.filter((_, i) => i % 3 === axis)));
      const { bounds } = after[moment].promoted["/World/Crowd/runners_promoted/agent_3"];
      expect([...along(Math.min), ...along(Math.max)]).toEqual(near(bounds.flat()));
    }
  });
});

it.each([
  ["as simulated", []],
  ["twice the size", [runner(0, "scale", { by: 2 })]],
  ["swapped for a giant", [runner(0, "character", { character: "giant" })]],
  ["slowed", [runner(0, "retime", { speed: 0.7 })]],
  ["made to run", [runner(0, "clip", { clip: "run" })]],
])("a walker's planted feet stay put when it is %s", async (_, edits) => {
  const spec = { ...plain, layers: [runners({ scale: 1 })], edits: [...edits, runner(0, "promote")] };
  const main = "layers/runners/promoted/agent_0.glb";
  const { animations, points } = await loadInThree({ main, files: (await runStages(spec, { files })).files });
  const poses = Array.from({ length: FRAMES }, (_, i) => points(animations, (i + 1) / 24));
  const slides = poses.slice(1).flatMap((now, i) => {
    const planted = now.flatMap((y, at) => (at % 3 === 1 && y < 0.01 && poses[i][at] < 0.01 ? at - 1 : []));
    return planted.length > 0 ? Math.min(...planted.map((x) => Math.abs(now[x] - poses[i][x]))) : [];
  });
  // The body goes 35 to 50 mm a frame.
  expect(slides.length).toBeGreaterThan(5);
  expect(slides.toSorted((a, b) => a - b)[Math.floor(slides.length / 2)]).toBeLessThan(0.008);
});

describeWith(["openusd", "xvfb"], "a tint on a textured character", () => {
  it("shows in the preview and in usdrecord, instanced or promoted", async () => {
    const kites = {
      "runners.csv": csv(
        "id,frame,x,y,z",
        [-4, -0.5, 3].flatMap((x, id) => [0, 9].map((at) => [id, at, x, 0, 0])),
      ),
    };
    const spec = shot({
      frames: 1,
      camera: { resolution: [240, 135], keys: [{ frame: 1, position: [0, 1, 10], lookAt: [0, 1, 0] }] },
      characters: { person: { asset: "rising.glb", height: 1 } },
      layers: [runners({ tint: 0, scale: 1 })],
      edits: [runner([1, 2], "tint", { color: [1, 0, 1] }), runner(2, "promote")],
      preview: {},
    });
    const { out } = await run(spec, { files: { ...files, ...kites } });
    await record(out, 1, 240, "r.#.png");
    for (const file of ["preview/1.png", "r.1.png"]) {
      const pixels = await sharp(path.join(out, file)).removeAlpha().raw().toBuffer();
      // The kites are teal, and with no green blue. Each has a third of the picture.
      const found = [0, 1, 2].map(() => new Set());
      for (let at = 0; at < pixels.length; at += 3) {
        const [red, green, blue] = pixels.subarray(at, at + 3);
        if (red < blue / 2) found[Math.floor(((at / 3) % 240) / 80)].add(green < blue / 2 ? "blue" : "teal");
      }
      expect(
        found.map((colours) => [...colours]),
        file,
      ).toEqual([["teal"], ["blue"], ["blue"]]);
    }
  });
});

describe("a spec's edits", () => {
  const jobsOf = async (edits) => (await planSpec({ ...plain, edits }, { files })).map((job) => JSON.stringify(job));

  it("change no simulation, level of detail or pose sharing", async () => {
    const [none, some] = await Promise.all([[], [fan(1, "character", { character: "giant" })]].map(jobsOf));
    const early = (jobs) => jobs.filter((job) => /"stage":"(simulate|lod|pose-reuse)"/.test(job));
    expect(early(some)).toEqual(early(none));
    expect(early(none)).toHaveLength(8);
  });

  it("bring back an agent that a deactivated one hid", async () => {
    const rows = [
      [0, 0, 0, 0, 10, 8],
      [0, 9, 0, 0, 10, 8],
      [1, 0, 0, 7.5, 0, 0.3],
      [1, 9, 0, 7.5, 0, 0.3],
    ];
    const hiding = shot({
      camera: { resolution: [480, 270], keys: [{ frame: 1, position: [0, 9, 40], lookAt: [0, 9, 0] }] },
      layers: [runners()],
      optimize: { cull: { keepNear: 0 } },
    });
    const own = { files: { "runners.csv": csv("id,frame,x,y,z,scale", rows) } };
    const delivered = async (edits) => (await runStages({ ...hiding, edits }, own)).manifest.stats.delivered;
    expect(await delivered([])).toBe(1);
    expect(await delivered([runner(0, "deactivate")])).toBe(1);
    expect(await delivered([runner(0, "move", { by: [6, 0, 0] })])).toBe(2);
    expect(await delivered([runner(1, "promote")])).toBe(2);
    expect(await delivered([runner([0, 1], "deactivate")])).toBe(0);
  });

  it.each([
    [{ op: "remove" }, "edits[0].op: must be one of deactivate, promote, move"],
    [{ op: "move", by: 2 }, "edits[0].by: must be three numbers"],
    [{ op: "retime" }, "edits[0]: needs an offset or a speed"],
    [{ op: "deactivate", ids: [1, 1] }, "edits[0].ids: names an agent twice"],
    [{ op: "deactivate", was: [] }, "edits[0].was: must have an entry for each id"],
    [{ op: "promote", ids: [...Array(1001).keys()] }, "they promote 1001 agents, over the limit of 1,000"],
    [{ op: "deactivate", ids: [...Array(25_001).keys()] }, "over the limit of 25,000 ids"],
  ])("are refused by field %#", async (edit, message) => {
    await expect(jobsOf([{ layer: "fans", ids: [1], ...edit }])).rejects.toThrow(message);
  });
});
