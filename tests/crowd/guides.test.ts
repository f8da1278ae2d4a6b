// Set pieces as the guides of solvers, from the spec and its files on.
import { readData } from "@crowdfarm/stages/data";
import { openLayer } from "@crowdfarm/stages/load";
import { describe, expect, it } from "vitest";
import { planSpec, readBlob, runStages } from "../support/run-stages.ts";
import { fans, shot } from "./shots.ts";

const FACES = "f 2 4 8 6\nf 1 5 7 3\nf 3 7 8 4\nf 1 2 6 5\nf 5 6 8 7\nf 1 3 4 2\n";

/** A cube of 2 m around a place on X. */
function cube(x, faces = FACES) {
  const corners = Array.from({ length: 8 }, (_, i) => [1, 2, 4].map((bit) => (i & bit ? 1 : -1)));
  return corners.map(([dx, y, z]) => `v ${x + dx} ${y} ${z}\n`).join("") + faces;
}

/** It goes 1 m a frame, from 0 on frame 1001. */
const files = Object.fromEntries([0, 1, 2, 3].map((x) => [`cube.${1001 + x}.obj`, cube(x)]));

function packed(piece = {}, layer = {}, more = {}) {
  const own = { name: "body", solver: "pack", guide: "cube", fill: "volume", count: 12, characters: ["crate"] };
  return shot({
    ...{ frames: "1002-1006", fps: 25, optimize: { cull: false } },
    characters: { crate: { asset: "cube.1001.obj", height: 0.1 } },
    set: [{ name: "cube", asset: "cube.####.obj", visible: false, ...piece }],
    layers: [{ ...own, radius: 0.3, flow: { drift: 0 }, ...layer }],
    ...more,
  });
}

describe("an OBJ sequence as a guide", () => {
  it.each([
    ["plays on the frames of its files' numbers at any rate, and then holds", {}, {}, [1, 2, 3, 3, 3]],
    ["stays on the shot's frames for a layer with an offset", {}, { time: { offset: -1000 } }, [1, 2, 3, 3, 3]],
    ["may be slowed, from another start", { speed: 0.5, startFrame: 1002 }, {}, [0, 0.5, 1, 1.5, 2]],
    ["may loop", { loop: true }, {}, [1, 2, 3, 0, 1]],
  ])("%s", async (_, piece, layer, expected) => {
    const { jobs, outputs } = await runStages(packed(piece, layer), { files });
    const { inputs, params } = jobs.find(({ stage }) => stage === "lod");
    const context = {
      read: readBlob,
      inputs: Object.fromEntries(Object.entries(inputs).map(([role, job]) => [role, outputs.get(job)])),
    };
    const frames = [1002, 1003, 1004, 1005, 1006];
    const crowd = await (await openLayer(context, {})).load(frames, params.timeOffset);
    const middles = frames.map((frame) =>
      crowd.frame(frame).positions.reduce((sum, x, i) => sum + (i % 3 ? 0 : x / 12), 0),
    );
    for (const [i, x] of middles.entries()) expect(Math.abs(x - expected[i])).toBeLessThan(0.2);
  });

  it.each([
    ["vertices", `${cube(2)}v 0 0 0\n`, "it has 9 vertices"],
    ["faces", cube(2, FACES.replace("2 4 8 6", "2 4 8")), "its faces are not those"],
  ])("names the frame on which its %s change", async (_, text, cause) => {
    await expect(planSpec(packed(), { files: { ...files, "cube.1003.obj": text } })).rejects.toThrow(
      `the topology changes on frame 1003: ${cause}`,
    );
  });
});

describe("a set piece", () => {
  const wall = { name: "wall", box: [60, 30, 1], position: [0, 0, 12] };

  it.each([
    [true, 0],
    [false, 8],
  ])("with visible: %s lets %i agents through the cull", async (visible, delivered) => {
    const { manifest, files: written } = await runStages(shot({ set: [{ ...wall, visible }], layers: [fans()] }));
    expect(manifest.stats.delivered).toBe(delivered);
    expect(written.get("scene.usda").toString().includes('"wall"')).toBe(visible);
  });

  it("may be a built-in character, which stands still unless it names a clip", async () => {
    const set = [undefined, "walk"].map((animation, i) => ({ name: `statue${i}`, asset: "builtin:human", animation }));
    const { logs } = await runStages(shot({ set: set.map((piece) => ({ ...piece, loop: true })) }));
    expect(logs.get("prepare/set/statue0")).toEqual(["1 joints, 0 clips, 3850 triangles"]);
    expect(logs.get("prepare/set/statue1")).toEqual(["25 joints, 1 clips, 3850 triangles"]);
  });

  it("that moves gives each mesh the extent of its poses, by which Storm culls it", async () => {
    const { files: written } = await runStages(
      shot({ set: [{ name: "baby", asset: "builtin:human", animation: "crawl" }] }),
    );
    const [, text] = [...written].find(([file]) => /baby.*\.usda$/.test(file));
    const tops = [...text.toString().matchAll(/extent = \[\(.*\), \(.*, (.*), .*\)\]/g)].map(([, y]) => Number(y));
    expect(tops.length).toBeGreaterThan(5);
    expect(new Set(tops).size).toBe(1);
    expect(tops[0]).toBeLessThan(1.2);
  });

  it("must exist to be a guide", async () => {
    await expect(planSpec(packed({}, { guide: "cub" }), { files })).rejects.toThrow(
      /layers\[0\]\.guide: .*Did you mean "cube"/,
    );
  });
});

describe("the clips that tasks, bands and ends name", () => {
  const end = (x) => ({ guide: "block", position: [x, 1, 0] });
  const layersWith = (clip) => [
    {
      name: "a",
      solver: "creep",
      guide: "block",
      count: 1,
      tasks: [{ position: [0, 1, 0], radius: 99, clips: [clip] }],
    },
    {
      name: "b",
      solver: "strand",
      count: 3,
      strands: [{ from: end(-4), to: end(4) }],
      bands: [{ clips: [clip] }],
      ends: { count: 1, clips: [clip] },
    },
  ];
  const spec = (clip) =>
    shot({
      set: [{ name: "block", box: [9, 2, 9] }],
      characters: { person: { asset: "builtin:human", clips: { hail: "wave" } } },
      layers: layersWith(clip).map((layer) => ({ ...layer, characters: ["person"] })),
      preview: { frames: 4 },
    });

  it.each(["hail", "WAVE"])("may be an alias, or in another letter case: %s", async (name) => {
    const { outputs } = await runStages(spec(name), { until: "preview/4" });
    const shown = await readData({ read: readBlob, inputs: { preview: outputs.get("preview/4") } }, "preview", "shown");
    expect(new Set(shown.map(({ clip }) => clip))).toEqual(new Set(["wave"]));
  });

  it("are checked when the shot is submitted", async () => {
    const { faults } = await planSpec(spec("hial")).catch((error) => error);
    expect(faults.map(({ field }) => field)).toEqual([
      "layers[0].tasks[0].clips",
      "layers[1].bands[0].clips",
      "layers[1].ends.clips",
    ]);
    expect(faults[0].message).toContain('"person" has no clip "hial"');
  });
});
