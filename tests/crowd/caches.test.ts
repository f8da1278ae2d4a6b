// Characters that are baked meshes, from the files to OpenUSD.
import path from "node:path";
import { buildHuman, joinMeshes } from "@crowdfarm/character";
import { collectAsset, importCharacter, probeAsset } from "@crowdfarm/importers";
import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { describeWith } from "../support/needs.ts";
import { loadInThree, modelPoints } from "../support/three-judge.ts";
import { judge, readScene, record } from "./openusd.ts";
import { fans, near, run, shot } from "./shots.ts";

const human = buildHuman();
const LOD = 1;
const FRAMES = 24;
const faces = Array.from(joinMeshes(human.lods[LOD]).indices, (index, i) => `${i % 3 ? "" : "\nf"} ${index + 1}`).join(
  "",
);
const clipOf = (name) => human.clips.find((clip) => clip.name === name);
const pointsOf = (name, frame) => modelPoints(human, clipOf(name), (clipOf(name).duration * frame) / FRAMES, LOD);

/** One loop of a clip, from frame 1001 on, going along +Z by `step` a frame. */
function baked(name, step = 0) {
  const obj = (frame) =>
    pointsOf(name, frame)
      .map((value, i) => `${i % 3 ? "" : "\nv"} ${(value + (i % 3 === 2 ? frame * step : 0)).toFixed(5)}`)
      .join("") + faces;
  return Object.fromEntries(Array.from({ length: FRAMES }, (_, frame) => [`${name}.${1001 + frame}.obj`, obj(frame)]));
}

const boundsOf = (points) =>
  [Math.min, Math.max].flatMap((pick) => [0, 1, 2].map((axis) => pick(...points.filter((_, i) => i % 3 === axis))));
const collect = (files, name = "walk.####.obj") =>
  collectAsset(name, async (file) => files[file] && Buffer.from(files[file]));
const walk = baked("walk", 0.05);

describe("an OBJ sequence", () => {
  it("is put in place, with its speed, and keeps to its frames with fewer keys and triangles", async () => {
    const files = await collect(walk);
    expect((await probeAsset(files)).clips).toMatchObject([
      { name: "walk", duration: 1, speed: expect.closeTo(1.2, 1) },
    ]);
    const model = await importCharacter(files, { sequence: { tolerance: 0.02 } }, () => {});
    const [clip] = model.clips;
    expect(clip.gait.speed).toBeCloseTo(1.2, 1);
    expect(clip.times.length).toBeLessThan(FRAMES * 0.7);
    expect(model.lods[2].reduce((sum, mesh) => sum + mesh.indices.length, 0)).toBeLessThan(
      model.lods[0][0].indices.length / 2,
    );
    for (let frame = 0; frame < FRAMES; frame++) {
      const wanted = boundsOf(pointsOf("walk", frame));
      const [fine, coarse] = [0, 2].map((lod) => boundsOf(modelPoints(model, clip, frame / 24, lod)));
      expect(Math.max(...fine.map((value, i) => Math.abs(value - wanted[i])))).toBeLessThan(0.02 * 1.75 + 0.015);
      expect(Math.max(...coarse.map((value, i) => Math.abs(value - wanted[i])))).toBeLessThan(0.1);
    }
  });

  it.each([
    [
      { "walk.1005.obj": `v 0 0 0\n${walk["walk.1005.obj"]}` },
      /"walk.1005.obj": the topology changes on frame 1005: it has \d+ vertices and "walk.1001.obj" has/,
    ],
    [
      { "walk.1007.obj": `${walk["walk.1007.obj"]}\nf 1 2 3` },
      '"walk.1007.obj": the topology changes on frame 1007: its faces are not those of "walk.1001.obj"',
    ],
    [{ "walk.1003.obj": undefined }, '"walk.1004.obj": frame 1003, which comes before it, is missing'],
  ])("names the frame that is wrong: %#", async (changes, message) => {
    await expect(collect({ ...walk, ...changes }).then(probeAsset)).rejects.toThrow(message);
  });

  it("says where it looked for one that is not there", async () => {
    await expect(collect(walk, "run.##.obj")).rejects.toThrow('there is no file from "run.00.obj" to "run.9999.obj"');
  });
});

describeWith(["openusd", "xvfb"], "a crowd of geometry caches", () => {
  const files = baked("cheer");
  const characters = { person: { asset: "cheer.####.obj" }, twin: { asset: "cheer.####.obj", mirror: true } };
  const layer = (more) => fans({ clips: ["cheer"], speed: 1, scale: 1, facingJitter: 0, ...more });

  it("is delivered as blend shapes that OpenUSD, usdrecord and three.js play", async () => {
    const one = { count: 1, phase: 0, area: { size: [1e-3, 1e-3] } };
    const { out, files: written } = await run(
      shot({
        frames: "0-3",
        camera: { resolution: [96, 96], keys: [{ frame: 0, position: [0, 1.1, 2.6], lookAt: [0, 1.1, 0] }] },
        characters,
        layers: [layer(one), layer({ ...one, name: "twins", characters: ["twin"] })],
        edits: [{ layer: "twins", ids: [0], op: "promote" }],
        optimize: { lod: false },
        preview: { frames: "0,3" },
      }),
      { files },
    );
    const [{ layers, promoted }] = (await readScene(out, 3)).moments;
    const [x0, y0, z0, x1, y1, z1] = boundsOf(pointsOf("cheer", 3));
    expect(layers.fans[0].bounds.flat()).toEqual(near([x0, y0, z0, x1, y1, z1], 2));
    const mirrored = near([-x1, y0, z0, -x0, y1, z1], 2);
    expect(Object.values(promoted)[0].bounds.flat()).toEqual(mirrored);
    const three = await loadInThree({ main: "layers/twins/promoted/agent_0.glb", files: written });
    expect(boundsOf(three.points(three.animations, 3 / 24))).toEqual(mirrored);

    await record(out, 3, 96, "r.#.png");
    const drawn = await sharp(path.join(out, "r.3.png")).extractChannel("alpha").raw().toBuffer();
    const mismatch = async (frame) => {
      const ids = await sharp(path.join(out, `preview/ids/${frame}.png`))
        .extractChannel("blue")
        .raw()
        .toBuffer();
      return ids.filter((id, pixel) => id > 0 !== drawn[pixel] > 127).length;
    };
    expect(await mismatch(3)).toBeLessThan((await mismatch(0)) / 3);
  });

  it("plays further sequences as clips, and refuses what cannot be one", async () => {
    const withClip = (stroll) =>
      shot({
        frames: "0-3",
        characters: { person: { asset: "cheer.####.obj", clips: { stroll } } },
        layers: ["cheer", "stroll"].map((name) =>
          layer({ name, clips: [name], count: 1, phase: 0, area: { size: [1e-3, 1e-3] } }),
        ),
        optimize: { lod: false, cull: false },
      });
    const both = { files: { ...files, ...baked("walk") } };
    const { out } = await run(withClip({ asset: "walk.####.obj" }), both);
    const [{ layers }] = (await readScene(out, 3)).moments;
    expect(layers.cheer[0].bounds.flat()).toEqual(near(boundsOf(pointsOf("cheer", 3)), 2));
    expect(layers.stroll[0].bounds.flat()).toEqual(near(boundsOf(pointsOf("walk", 3)), 2));
    await expect(run(withClip({ asset: "walk.####.obj", mirror: true }), both)).rejects.toThrow("mirrored as a whole");
    await expect(run(withClip({ asset: "builtin:human", name: "walk" }), both)).rejects.toThrow("takes OBJ sequences");
  });

  it("shares poses within the promised pixel", async () => {
    const crowd = (poseErrorPx) =>
      shot({ characters, layers: [layer({ count: 60 })], optimize: { lod: false, cull: false, poseErrorPx } });
    const [shared, reference] = [await run(crowd(1), { files }), await run(crowd(0), { files })];
    expect(shared.manifest.stats.prototypes).toBeLessThan(45);
    expect(await judge("poses", shared.out, reference.out)).toMatch(/^largest vertex error 0\.[1-9]/);
    expect(await judge("check", shared.out)).toMatch(/^sound/);
  });
});
