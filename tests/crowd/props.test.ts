// Props, curves from files and locked feet, through the real stages.

import { PROP_BUILDERS } from "@crowdfarm/character";
import { openCache } from "@crowdfarm/stages/cache";
import { describeShown } from "@crowdfarm/stages/review";
import { NodeIO } from "@gltf-transform/core";
import { expect, it } from "vitest";
import { describeWith } from "../support/needs.ts";
import { planSpec, readBlob, runStages } from "../support/run-stages.ts";
import { loadInThree } from "../support/three-judge.ts";
import { crowdOf } from "./elements.ts";
import { judge, readScene } from "./openusd.ts";
import { risingGlb } from "./rising-glb.ts";
import { csv, fans, near, run, runners, shot, standing } from "./shots.ts";

const files = {
  "tent.glb": await risingGlb(0, { carries: false }),
  "wedge.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 2\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4",
  "lines.obj":
    "v 0 1 0\nv 9 1 0\nv 9 1 9\nv 0 5 0\nv 9 5 0\nv 9 5 0\no kerb\nl 2 3\nl 1 2\no wire\nl 4 5\no dot\nl 5 6",
};
const characters = {
  person: { asset: "builtin:human" },
  car: { asset: "builtin:car" },
  tent: { asset: "tent.glb", height: 2 },
  wedge: { asset: "wedge.obj" },
};

describeWith(["openusd"], "rigid characters", () => {
  it("that are built in all make a sound scene", async () => {
    const props = Object.fromEntries([...PROP_BUILDERS.keys()].map((name) => [name, { asset: `builtin:${name}` }]));
    const layer = fans({ characters: Object.keys(props), clips: undefined, count: 30, area: { size: [90, 90] } });
    const { out } = await run(shot({ characters: props, layers: [layer], optimize: { cull: false } }));
    expect(await judge("check", out)).toMatch(/^sound/);
  });

  it("are culled, picked, edited and delivered as any others are", async () => {
    // Each has an id for each edit, one that is left alone, and one behind the camera.
    const OPS = [
      { op: "deactivate" },
      { op: "move", by: [0, 2, 0] },
      { op: "turn", by: 90 },
      { op: "scale", by: 2 },
      { op: "tint", color: [0.1, 0.2, 0.3] },
      { op: "retime", offset: 1 },
      { op: "character", character: "bubble" },
      { op: "promote" },
    ];
    const kinds = ["car", "tent", "wedge"];
    const rows = kinds.flatMap((kind, k) =>
      Array.from({ length: 10 }, (_, i) =>
        [-9, 9].map((frame) => [10 * k + i, frame, 5 * i - 20, 0, (i < 9 ? -7 * k : 200) + frame / 4, kind]),
      ).flat(),
    );
    const spec = shot({
      frames: "1-2",
      camera: { resolution: [240, 135], keys: [{ frame: 1, position: [0, 40, 70], lookAt: [0, 0, -7] }] },
      characters: { ...characters, bubble: { asset: "builtin:bubble", height: 3 } },
      layers: [runners({ characters: kinds, scale: 1 })],
      edits: OPS.map((edit, i) => ({ layer: "runners", ids: [i, 10 + i, 20 + i], ...edit })),
      preview: { frames: 1 },
    });
    const {
      out,
      manifest,
      files: made,
      outputs,
    } = await run(spec, { files: { ...files, "runners.csv": csv("id,frame,x,y,z,character", rows) } });
    expect(await judge("check", out)).toMatch(/^sound/);
    expect(manifest.layers[0].stats).toMatchObject({ simulated: 30, delivered: 24 });
    const [{ layers, promoted }] = (await readScene(out, 1)).moments;
    const heightOf = ({ bounds }) => bounds[1][1] - bounds[0][1];
    for (const [k, height] of [1.7, 2, 1].entries()) {
      const [gone, moved, turned, scaled, tinted, late, swapped, , plain, behind] = Array.from(
        { length: 10 },
        (_, i) => layers.runners[10 * k + i],
      );
      expect([gone, behind]).toEqual([undefined, undefined]);
      expect([moved.position[1], turned.forward[0], late.position[2]]).toEqual(near([2, 1, -7 * k]));
      expect([plain, scaled, swapped].map(heightOf)).toEqual(near([height, 2 * height, 3], 0.5));
      expect(tinted.primvars.tint).toEqual(near([0.1, 0.2, 0.3]));
      const own = promoted[`/World/Crowd/runners_promoted/agent_${10 * k + 7}`];
      const { animations, points } = await loadInThree({
        main: `layers/runners/promoted/agent_${10 * k + 7}.glb`,
        files: made,
      });
      expect(Math.max(...points(animations, 1 / 24).filter((_, i) => i % 3 === 2))).toBeCloseTo(own.bounds[1][2], 3);
    }
    expect(layers.runners[8].vertices).toBeLessThan(promoted["/World/Crowd/runners_promoted/agent_7"].vertices / 5);
    const checked = {
      ...spec,
      output: { rootPrim: "/World" },
      layers: spec.layers.map((layer) => ({ ...layer, spawn: [] })),
    };
    const ended = async (jobs) => new Map(jobs.flatMap((job) => (outputs.has(job) ? [[job, outputs.get(job)]] : [])));
    const preview = [...outputs.keys()].find((job) => job.startsWith("preview/"));
    const picked = await describeShown({ shot: checked, read: readBlob, outputs: ended }, preview, 1);
    expect(new Set(picked.map(({ id }) => id % 10))).toEqual(new Set([1, 2, 3, 4, 5, 6, 7, 8]));
    expect(picked).toHaveLength(24);
  });
});

const planned = (more) => planSpec(shot({ characters, ...more }), { files });

it("lets a prop lack the clip that a modifier names, unless all do", async () => {
  const layer = (cast) => ({
    layers: [fans({ characters: cast, clips: undefined, modifiers: [{ type: "additive", clip: "wave" }] })],
  });
  await planned(layer(["person", "car", "wedge"]));
  await expect(planned(layer(["car", "wedge"]))).rejects.toThrow('modifiers[0].clip: "car" has no clip "wave"');
});

it("spawns at the empty nodes that a file's sockets name, and says when it has none", async () => {
  const document = await new NodeIO().readBinary(files["tent.glb"]);
  const [scene] = document.getRoot().listScenes();
  const rack = document.createNode("rack").setTranslation([0, 1, 0]).setScale([2, 2, 2]);
  for (const x of [1, 2]) rack.addChild(document.createNode(`hook${x}`).setTranslation([x, 0, 0.5]));
  scene.addChild(rack);
  const own = { ...standing([[10, 0, 0]]), "tent.glb": await new NodeIO().writeBinary(document) };
  const hung = (joint) => {
    const spawn = [{ characters: ["wedge"], joint, minPx: 0 }];
    const cast = { ...characters, tent: { ...characters.tent, sockets: ["hook*"] } };
    const layers = [runners({ characters: ["tent"], scale: 1, spawn })];
    return runStages(shot({ frames: 1, characters: cast, layers, optimize: { cull: false } }), {
      files: { ...files, ...own },
    });
  };
  const wedges = (await crowdOf(await hung("hook*"), "runners", 1)).filter(({ character }) => character === "wedge");
  // The file is 1 m tall, so its height doubles it.
  expect(wedges.map(({ position }) => position).sort()).toEqual([near([14, 2, 2]), near([18, 2, 2])]);
  expect((await hung("peg")).manifest.warnings.join()).toContain('nothing is spawned at "peg"');
});

it("varies a built-in prop as it does a file, and gives it no recipe", async () => {
  const cars = (more) =>
    planned({ characters: { person: { asset: "builtin:car", ...more } }, layers: [fans({ clips: undefined })] });
  const jobs = await cars({ cast: { count: 2, height: [3, 4], tints: { trim: ["#ff0000"] } } });
  expect(jobs.flatMap(({ params }) => (params.kind === "character" ? params.height > 3 : []))).toEqual([true, true]);
  await expect(cars({ recipe: { hat: "cap" } })).rejects.toThrow("recipe: this needs builtin:human");
  await expect(cars({ clips: { walk: { asset: "builtin:human" } } })).rejects.toThrow("no joint was recognised");
});

it.for([
  [
    { asset: "lines.obj", lines: ["kerb", "wyre"] },
    'curves[0].lines[1]: "lines.obj" has no line "wyre". Did you mean "wire"?',
  ],
  [{ asset: "lines.obj" }, 'curves[0].asset: the line "dot" of "lines.obj" has no length'],
  [{ asset: "lines.obj", lines: ["kerb", "d*"] }, 'curves[0].lines[1]: the line "dot"'],
  [{ asset: "wedge.obj" }, 'curves[0].asset: "wedge.obj" holds no lines'],
  [{}, "curves[0]: needs either points or an asset"],
])("refuses the curve %j", ([curve, message]) =>
  expect(planned({ curves: [{ name: "guide", ...curve }] })).rejects.toThrow(message),
);

it("gives a solver all the lines that a curve picks from its file, closed if it says so", async () => {
  const curves = [{ name: "guide", asset: "lines.obj", lines: ["k*", "wire"], closed: true }];
  const layer = fans({
    characters: ["wedge"],
    clips: undefined,
    count: 40,
    spacing: 0.1,
    area: { along: "guide", width: 0.1 },
  });
  const { outputs } = await runStages(shot({ frames: 1, characters, curves, layers: [layer] }), {
    files: { ...files, "lines.obj": files["lines.obj"].replaceAll(" 5 0", " 5 -4") },
  });
  const source = { inputs: { crowd: outputs.get("simulate/fans") }, read: readBlob };
  const [, { positions }] = (await (await openCache(source, "crowd")).read([1]).next()).value;
  const sides = Array.from({ length: 40 }, (_, i) => {
    const [x, y, z] = positions.subarray(3 * i, 3 * i + 3);
    return [y === 5 && z + 4, y === 1 && z, y === 1 && x - 9, y === 1 && x - z].findIndex(
      (off) => off !== false && Math.abs(off) < 0.08,
    );
  });
  expect(new Set(sides)).toEqual(new Set([0, 1, 2, 3]));
});

it("keeps a walker's feet on a slope through the edits that leave its clips alone", async () => {
  const rows = [0, 1, 2, 3].flatMap((id) => [-24, 48].map((frame) => [id, frame, 2 * id, 0, frame / 20]));
  const edit = (id, more) => ({ layer: "runners", ids: [id], ...more });
  const spec = shot({
    frames: "1-16",
    set: [{ name: "hill", asset: "hill.obj" }],
    layers: [runners({ ground: "hill", scale: 1, time: { range: "-10-30" } })],
    edits: [
      edit(1, { op: "retime", offset: 2, speed: 0.7 }),
      edit(2, { op: "move", by: [1, 0, 0] }),
      edit(3, { op: "clip", clip: "walk" }),
      { layer: "runners", ids: [0, 1, 2, 3], op: "promote" },
    ],
  });
  const hill = "v -9 -3 -9\nv -9 3 9\nv 9 3 9\nv 9 -3 -9\nf 1 2 3 4";
  const made = await runStages(spec, { files: { "hill.obj": hill, "runners.csv": csv("id,frame,x,y,z", rows) } });
  const gaps = [];
  for (const id of [0, 1, 2, 3]) {
    const { animations, points } = await loadInThree({
      main: `layers/runners/promoted/agent_${id}.glb`,
      files: made.files,
    });
    const lowest = (posed) =>
      posed.reduce((least, y, at) => (at % 3 === 1 ? Math.min(least, y - posed[at + 1] / 3) : least), 1);
    gaps.push(Math.max(...[1, 4, 7, 10, 13, 16].map((frame) => Math.abs(lowest(points(animations, frame / 24))))));
  }
  expect(Math.max(...gaps.slice(0, 3))).toBeLessThan(0.015);
  expect(gaps[3]).toBeGreaterThan(0.05);
});
