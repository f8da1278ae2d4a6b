import { expect, it } from "vitest";
import { judge, readScene } from "../crowd/openusd.ts";
import { csv, fans, GROUND, run, runners, shot, standing } from "../crowd/shots.ts";
import { describeWith } from "../support/needs.ts";

const figureOf = (verdict) => Number(/^largest vertex error ([\d.]+) px/.exec(verdict)?.[1]);

describeWith(["openusd"], "pose reuse", () => {
  const rows = Array.from({ length: 30 }, (_, id) => [
    [id, id % 4, id - 15, 0, -10 - id],
    [id, 40, id - 15 + (id % 5) * 1.6, 0, -10 - id],
  ]);
  const files = { "runners.csv": csv("id,frame,x,y,z", rows.flat()) };
  const spec = (poseErrorPx, { shutter = [-0.25, 0.25], ...more } = {}) =>
    shot({
      frames: "1-7",
      chunkSize: 3,
      camera: {
        resolution: [640, 360],
        focalLength: 24,
        shutter,
        keys: [
          { frame: 1, position: [0, 2, 8], lookAt: [0, 1, -10] },
          { frame: 7, position: [2, 2, 6], lookAt: [-3, 1, -10], focalLength: 30, roll: 10 },
        ],
      },
      layers: [fans({ count: 90, clips: ["cheer", "run"], area: { center: [0, 0, -20], size: [30, 50] } }), runners()],
      optimize: { lod: false, cull: false, poseErrorPx },
      ...more,
    });

  it.each([
    ["across chunks, with a moving and zooming camera", 1, {}],
    [
      "among statues, whose slots change only between chunks",
      1,
      { layers: [fans({ count: 90, clips: ["cheer"], speed: 0, area: { center: [0, 0, -30], size: [30, 50] } })] },
    ],
    [
      "on scattered frames at 30 fps, with the shutter open for a whole frame",
      3,
      { frames: "1,3-5,9", fps: 30, shutter: [-0.5, 0.5] },
    ],
  ])("moves no vertex further than it may: %s", async (_, pixels, more) => {
    const shared = await run(spec(pixels, more), { files });
    const reference = await run(spec(0, more), { files });
    const { delivered, prototypes, maxPoseErrorPx } = shared.manifest.stats;
    expect(reference.manifest.stats).toMatchObject({ prototypes: delivered, maxPoseErrorPx: 0 });
    expect(prototypes).toBeLessThan(0.7 * delivered);

    const worst = figureOf(await judge("poses", shared.out, reference.out, "--pixels", pixels));
    expect(worst).toBeGreaterThan(0.3 * pixels);
    expect(worst).toBeLessThanOrEqual(maxPoseErrorPx + 0.005);
    expect(maxPoseErrorPx).toBeLessThanOrEqual(pixels);
  });

  it("keeps to it where levels of detail borrow each other's leaders", async () => {
    const withLevels = (poseErrorPx) =>
      spec(1, { optimize: { lod: { pixels: [45, 30, 22] }, cull: false, poseErrorPx } });
    const [shared, reference] = [await run(withLevels(2), { files }), await run(withLevels(0), { files })];
    const agents = Object.values((await readScene(shared.out, 5)).moments[0].layers.fans);
    const prototypes = new Set(agents.map(({ prototype }) => prototype));
    expect(new Set([...prototypes].map((path) => path.split("/").at(-1))).size).toBeLessThan(prototypes.size);
    expect(figureOf(await judge("poses", shared.out, reference.out, "--pixels", 2))).toBeLessThanOrEqual(2);
  });

  it("leaves near agents their own poses, however much error is allowed", async () => {
    const places = [
      [-1, 0, 20],
      [1, 0, 20],
      [-1, 0, -60],
      [1, 0, -60],
    ];
    const { out } = await run(shot({ layers: [runners()], optimize: { poseErrorPx: 500 } }), {
      files: standing(places),
    });
    const [a, b, c, d] = Object.values((await readScene(out, 2)).moments[0].layers.runners).map(
      (agent) => agent.prototype,
    );
    expect(a).not.toBe(b);
    expect(c).toBe(d);
  });
});

describeWith(["openusd"], "level of detail", () => {
  it("follows each agent's largest size over the shot", async () => {
    // A metre covers 467 pixels at 1 m, so a person is 820 / distance pixels tall. The last starts far and ends near.
    const distances = [
      [3, 3],
      [6, 6],
      [16, 16],
      [40, 40],
      [40, 3],
    ];
    const rows = distances.flatMap(([from, to], id) => [
      [id, 1, 0, 0, -from],
      [id, 4, 0, 0, -to],
    ]);
    const camera = { resolution: [480, 270], keys: [{ frame: 1, position: [0, 1, 0], lookAt: [0, 1, -1] }] };
    const spec = shot({ camera, layers: [runners({ clips: ["idle"] })], optimize: { cull: false } });
    const { out } = await run(spec, { files: { "runners.csv": csv("id,frame,x,y,z", rows) } });
    const agents = Object.values((await readScene(out, 1)).moments[0].layers.runners);
    expect(agents.map(({ prototype }) => /lod(\d)/.exec(prototype)[1]).join("")).toBe("01230");
  });

  it("is as fine anywhere within the cull's margin as in the picture", async () => {
    const spec = shot({ layers: [runners()], optimize: { cull: { margin: 1 } } });
    const { manifest } = await run(spec, { files: standing([[4, 2, 21]]) });
    expect(manifest.layers[0]).toMatchObject({ stats: { inCamera: 0 }, lods: [1, 0, 0, 0] });
  });
});

describeWith(["openusd"], "the cull", () => {
  const level = { resolution: [480, 270], keys: [{ frame: 1, position: [0, 1, 24], lookAt: [0, 1, 0] }] };
  const wall = { name: "wall", box: [4, 4, 0.2], position: [0, 2, 10] };
  async function kept(places, { cull = { keepNear: 0, margin: 0 }, ...more } = {}, files = standing(places)) {
    const { out } = await run(shot({ camera: level, layers: [runners()], optimize: { cull }, ...more }), { files });
    return Object.keys((await readScene(out, 2)).moments[0].layers.runners).map(Number);
  }

  it("drops those behind a wall, and keeps those that peep out or stand behind glass", async () => {
    const glass = { ...wall, name: "glass", position: [-5, 2, 10], opacity: 0.3 };
    const places = [
      [0, 0, 0],
      [3.3, 0, 0],
      [-8.5, 0, 0],
      [0, 0, 15],
    ];
    expect(await kept(places, { set: [wall, glass] })).toEqual([1, 2, 3]);
  });

  it("keeps those within the margin or near a seen agent, and any smaller than a pixel", async () => {
    // The view is 24.7 m wide at the origin.
    const places = [
      [0, 0, 0],
      [2, 0, 0],
      [3.6, 0, 0],
      [14, 0, 0],
      [17, 0, 0],
      [0, 0, 30],
      [700, 0, -3000],
    ];
    expect(await kept(places, { set: [wall] })).toEqual([2, 6]);
    expect(await kept(places, { set: [wall], cull: { margin: 0.1, keepNear: 2 } })).toEqual([1, 2, 3, 6]);
  });

  it("lets agents hide agents", async () => {
    // The first is a giant, whose chest fills the middle of the picture.
    const rows = [
      [0, 0, -12, 12, 10],
      [1, 0, 0, 0, 1],
      [2, 9, 0, 0, 1],
    ];
    const table = rows.flatMap(([id, ...rest]) => [0, 9].map((frame) => [id, frame, ...rest]));
    expect(await kept([], {}, { "runners.csv": csv("id,frame,x,y,z,scale", table) })).toEqual([0, 2]);
  });

  it("keeps an agent behind a fence whose gaps all fall between pixel centres", async () => {
    // 14 m from the camera, a pixel is 3 cm wide.
    const slats = Array.from({ length: 80 }, (_, i) => {
      const [left, right] = [0.25, 0.75].map((side) => 0.03 * (i - 40 + side));
      return `v ${left} 0 10\nv ${right} 0 10\nv ${right} 3 10\nv ${left} 3 10\nf -4 -3 -2 -1\n`;
    });
    const files = { ...standing([[0, 0, 0]]), "fence.obj": slats.join("") };
    expect(await kept([], { set: [{ name: "fence", asset: "fence.obj" }] }, files)).toEqual([0]);
  });

  it("keeps an agent that shows only in motion blur", async () => {
    // The wall is in front of it on frame 2, and well aside by the time that the shutter closes.
    const keys = [
      { frame: 2, position: [0, 2, 10] },
      { frame: 3, position: [16, 2, 10] },
    ];
    const more = { frames: "2", set: [{ ...wall, keys }] };
    expect(await kept([[0, 0, 0]], more)).toEqual([0]);
    expect(await kept([[0, 0, 0]], { ...more, camera: { ...level, shutter: [0, 0] } })).toEqual([]);
  });
});

describeWith(["openusd", "xvfb"], "the cull, in a render", () => {
  it("changes no pixel", async () => {
    const spec = (cull) =>
      shot({
        frames: "1",
        set: [GROUND, { name: "wall", box: [8, 5, 0.2], position: [-3, 2.5, 8] }],
        layers: [fans({ count: 100, area: { center: [0, 0, 0], size: [36, 12] } })],
        optimize: { poseErrorPx: 0, cull },
      });
    const culled = await run(spec({ margin: 0, keepNear: 0 }));
    const whole = await run(spec(false));
    expect(culled.manifest.stats.delivered).toBeLessThan(culled.manifest.stats.inCamera - 15);
    expect(await judge("picture", culled.out, whole.out, "--share", 0)).toBe("0.0000% of pixels differ");
  });
});
