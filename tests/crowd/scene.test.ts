import { renameSync } from "node:fs";
import path from "node:path";
import { DEGREES } from "@crowdfarm/geometry";
import sharp from "sharp";
import { expect, it } from "vitest";
import { scratchFolder } from "../support/cli.ts";
import { describeWith } from "../support/needs.ts";
import { judge, readScene } from "./openusd.ts";
import { risingGlb } from "./rising-glb.ts";
import { csv, fans, GROUND, near, run, runners, shot, standing } from "./shots.ts";

const unculled = { cull: false };

describeWith(["openusd"], "the scene, as OpenUSD reads it", () => {
  it("is sound under any names, wherever it is moved, and its crowd can be referenced", async () => {
    const layers = ["0010", 'Zoë "fans"/@x@ <y>\\', "Looks", "looks"];
    const spec = shot({
      camera: { ...shot().camera, pixelAspect: 2 },
      characters: { "../Ünï côdé": { asset: "builtin:human" } },
      set: [{ ...GROUND, name: "the ground/2" }],
      layers: layers.map((name) => fans({ name, count: 2, characters: ["../Ünï côdé"] })),
    });
    const { out, manifest } = await run(spec);
    const moved = path.join(scratchFolder(), "else where");
    renameSync(out, moved);
    expect(await judge("check", moved)).toMatch(/^sound: 8 agents/);
    for (const file of manifest.files) expect(file.path).toMatch(/^[a-z\d_-]+([/.][a-z\d_-]+)+$/);

    const { moments, errors, complaints, materials, referenced, render } = await readScene(moved, 1);
    expect({ errors, complaints }).toEqual({ errors: [], complaints: "" });
    expect(Object.keys(moments[0].layers).sort()).toEqual(layers.toSorted());
    expect(Object.keys(moments[0].set)).toEqual(["the ground/2"]);
    // The default recipe wears nothing in two of its materials.
    const worn = (paths) => paths.filter((path) => !/\/(coat|accent)$/.test(path));
    expect(materials.bound).toEqual(worn(materials.defined));
    const lights = ["/World/Lights/Key", "/World/Lights/Fill"];
    expect(render).toEqual({ camera: ["/World/Camera"], resolution: [480, 270], pixelAspect: 2, lights });
    expect(referenced).toMatchObject({ agents: 8, lights: [] });
    expect(referenced.bound).toEqual(worn(referenced.defined));
    for (const material of referenced.defined) expect(material).toMatch(/^\/Shot\/Extras\/Looks\/\w+\/\w+$/);
  });

  it("has particles where their file puts them, alive when it says, with their ids and attributes", async () => {
    const rows = [
      [2 ** 53 - 1, -2, 0, 0, 0, "red", 7, 0],
      [2 ** 53 - 1, 8, 1, 0, 0, "red", 7, 10],
      [5, 1, -3, 2, 0, '"a ""b"" é"', 0.1, 1],
      [5, 2, -3, 2, -0.2, '"a ""b"" é"', 0.1, 1],
    ];
    const files = { "runners.csv": csv("id,frame,x,y,z,team,tint,heat", rows) };
    const spec = shot({ frames: "-2-4", fps: "30000/1001", chunkSize: 4, layers: [runners({ scale: 1 })] });
    const { out } = await run(spec, { files });
    const { moments } = await readScene(out, "-2,-0.25", 0, "1,-0.25", "1,0.25", "2,-0.25", "2,0.25", 3);
    const agents = moments.map(({ layers }) => layers.runners);
    const big = agents.map((moment) => moment[2 ** 53 - 1]);
    expect(big.map(({ position }) => position[0])).toEqual(near([-0.025, 0.2, 0.275, 0.325, 0.375, 0.425, 0.5]));
    expect(big[1].forward).toEqual(near([1, 0, 0]));
    expect(big[6].primvars).toMatchObject({ team: "red", heat: 5 });
    expect(agents.map((moment) => moment[5]?.position[2])).toEqual([
      undefined,
      undefined,
      ...near([0.05, -0.05, -0.15, -0.25]),
      undefined,
    ]);
    expect(agents[2][5].forward).toEqual(near([0, 0, -1]));
    // The user's "tint" stands beside crowdfarm's own.
    expect(Object.values(agents[2][5].primvars)).toEqual(expect.arrayContaining(['a "b" é', 0.1]));
    expect(agents[2][5].primvars.tint).toHaveLength(3);
  });

  it("has people upright on the ground, each in its own pose and tint", async () => {
    const layers = [fans({ scale: 1, clips: ["idle"], tint: ["#ff0000", [0, 0, 1]] })];
    const { out } = await run(shot({ layers, optimize: { poseErrorPx: 0 } }));
    const agents = Object.values((await readScene(out, 1)).moments[0].layers.fans);
    for (const { bounds } of agents) expect([bounds[0][1], bounds[1][1]]).toEqual(near([0, 1.75], 1));
    expect(new Set(agents.map(({ bounds }) => bounds[1][1])).size).toBe(8);
    expect(new Set(agents.map(({ primvars }) => primvars.tint.join()))).toEqual(new Set(["1,0,0", "0,0,1"]));
  });

  it("shares one simulation between adjoining shots, which agree at the cut", async () => {
    const part = (frames, offset) =>
      shot({
        frames,
        optimize: { ...unculled, lod: false, poseErrorPx: 0 },
        layers: [fans({ time: { range: "1-100", offset } })],
      });
    const before = await run(part("1001-1016", -1000));
    const after = await run(part("1-5", 16));
    expect(after.outputs.get("simulate/fans")).toBe(before.outputs.get("simulate/fans"));
    const whole = await readScene((await run(part("15-18", 0))).out, "16,0.25", "17,-0.25");
    const halves = [await readScene(before.out, "1016,0.25"), await readScene(after.out, "1,-0.25")];
    const corners = ({ layers }) => Object.values(layers.fans).flatMap(({ bounds }) => bounds.flat());
    expect(corners(halves[0].moments[0])).toEqual(near(corners(whole.moments[0]), 4));
    expect(corners(halves[1].moments[0])).toEqual(near(corners(whole.moments[1]), 4));
    expect(corners(whole.moments[0])).not.toEqual(near(corners(whole.moments[1]), 4));
  });

  it("plays a glTF's camera and set piece on the shot's frames", async () => {
    const files = { "zero.glb": await risingGlb(0), "timed.glb": await risingGlb(40) };
    const set = [
      { name: "from the start", asset: "zero.glb", position: [5, 0, 0], scale: 2 },
      { name: "on its own frames", asset: "timed.glb" },
      { name: "late", asset: "zero.glb", startFrame: 1004 },
      { name: "still", asset: "zero.glb", animation: false },
      {
        name: "keyed",
        box: [2, 2, 4],
        keys: [{ frame: 1002 }, { frame: 1008, position: [6, 0, 0], rotation: [0, 180, 0] }],
      },
    ];
    const camera = { asset: "timed.glb", resolution: [400, 200] };
    const { out } = await run(shot({ frames: "1002-1008", fps: 25, camera, set }), { files });
    expect(await judge("check", out)).toMatch(/^sound/);
    const [moment] = (await readScene(out, 1005)).moments;
    expect(moment.camera.position).toEqual(near([0, 2, 20]));
    expect(moment.camera.horizontalFov).toBeCloseTo((2 * Math.atan(1.5 * Math.tan(15 * DEGREES))) / DEGREES, 3);
    expect(moment.set).toEqual({
      "from the start": [near([5, 2.4, 40]), near([7, 4.4, 40])],
      "on its own frames": [near([0, 2, 20]), near([1, 3, 20])],
      late: [near([0, 0.4, 20]), near([1, 1.4, 20])],
      still: [near([0, 0, 0]), near([1, 1, 0])],
      keyed: [near([1, -1, -1]), near([5, 1, 1])],
    });
  });

  it("takes a layout file whose camera alone moves as a still set piece, to stand on", async () => {
    const files = { "layout.glb": await risingGlb(0, { carries: false }) };
    const set = [{ name: "floor", asset: "layout.glb", position: [0, 3, 0], rotation: [-90, 0, 0], scale: 20 }];
    const spec = shot({
      camera: { asset: "layout.glb" },
      set,
      layers: [fans({ area: { ground: "floor" } })],
      optimize: unculled,
    });
    const [moment] = (await readScene((await run(spec, { files })).out, 3)).moments;
    expect(moment.set.floor).toEqual([near([0, 3, -20]), near([20, 3, 0])]);
    expect(Object.values(moment.layers.fans).map(({ position }) => position[1])).toEqual(near(Array(8).fill(3)));
  });

  it("holds what stands still through a chunk, whatever the next one starts with", async () => {
    const rows = [
      [1, 1, 10, 0, 0, 0],
      [1, 5, 10, 0, 0, 0],
      [1, 20, 0, 0, 0, 2 ** 30 + 1],
      [1, 30, 0, 0, 0, 2 ** 30 + 1],
    ];
    const spec = shot({ frames: "1-4,21-24", chunkSize: 4, layers: [runners()] });
    const { out } = await run(spec, { files: { "runners.csv": csv("id,frame,x,y,z,heat", rows) } });
    const { moments } = await readScene(out, 3, "4,0.25", 22);
    const agents = moments.map(({ layers }) => layers.runners[1]);
    expect(agents.map(({ position, primvars }) => [position[0], primvars.heat])).toEqual([
      [10, 0],
      [10, 0],
      [0, 2 ** 30 + 1],
    ]);
    moments.forEach(({ extents: { runners } }, i) => {
      expect(runners[0][0]).toBeLessThanOrEqual(agents[i].bounds[0][0]);
      expect(runners[1][0]).toBeGreaterThanOrEqual(agents[i].bounds[1][0]);
    });
  });

  it("warns of a clip that does not loop, of a tint that cannot show, and of a layer out of view", async () => {
    const spec = shot({
      characters: { person: { asset: "kite.glb" } },
      layers: [fans({ clips: ["rise"], tint: 0.5 })],
    });
    const { manifest } = await run(spec, { files: { "kite.glb": await risingGlb(0) } });
    expect(manifest.warnings).toEqual([
      expect.stringMatching(/^simulate.fans: "person" has no untextured material/),
      expect.stringMatching(/^simulate.fans: the clip "rise" of "person" does not end in its first pose/),
      expect.stringMatching(/^no agent of "fans" enters the picture/),
    ]);
  });

  it("reads a .chan camera with its zoom", async () => {
    const files = { "cam.chan": "1 0 2 20 0 0 0 40\n5 4 2 20 0 90 0 20\n" };
    const { out } = await run(shot({ frames: "101-105", camera: { asset: "cam.chan" } }), { files });
    const [first, last] = (await readScene(out, 101, 105)).moments.map(({ camera }) => camera);
    expect([first.position, first.forward, [first.verticalFov]]).toEqual(
      [[0, 2, 20], [0, 0, -1], [40]].map((values) => near(values)),
    );
    expect([last.position, last.forward, [last.verticalFov]]).toEqual(
      [[4, 2, 20], [-1, 0, 0], [20]].map((values) => near(values)),
    );
  });

  it("agrees with the id image on where each agent is, through a shifted and rolled lens", async () => {
    const keys = [{ frame: 1, position: [2, 3, 9], lookAt: [0, 1, 0], roll: 15 }];
    const camera = { resolution: [480, 360], apertureOffset: [3, -2], pixelAspect: 1.5, keys };
    const spec = shot({ camera, set: [GROUND], layers: [runners()], preview: { frames: 3 } });
    const { out, files } = await run(spec, {
      files: standing([
        [-2, 0, 0],
        [0, 0, 1],
        [2.5, 0, 0],
      ]),
    });
    const { agents } = JSON.parse(files.get("preview/ids/3.json"));
    const image = await sharp(files.get("preview/ids/3.png")).raw().toBuffer();
    const judged = (await readScene(out, 3)).moments[0].layers.runners;
    expect(agents).toHaveLength(3);
    agents.forEach(({ layer, id }, index) => {
      const pixels = [...Array(480 * 360).keys()].filter((pixel) => image.readUIntBE(3 * pixel, 3) === index + 1);
      const xs = pixels.map((pixel) => (pixel % 480) + 0.5 - 240);
      const ys = pixels.map((pixel) => 180 - Math.floor(pixel / 480) - 0.5);
      const drawn = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
      expect(layer).toBe("runners");
      for (const [i, edge] of judged[id].pixels.flat().entries()) expect(Math.abs(edge - drawn[i])).toBeLessThan(2);
    });
  });

  it("is still a scene when no agent is delivered, and says so", async () => {
    const { out, manifest } = await run(
      shot({ layers: [fans({ area: { center: [0, 0, 90], size: [9, 9] } }), fans({ name: "none", count: 0 })] }),
    );
    expect(manifest.stats).toEqual({ simulated: 8, inCamera: 0, delivered: 0, prototypes: 0, maxPoseErrorPx: 0 });
    expect(manifest.warnings).toEqual([
      expect.stringContaining('no agent of "fans" enters the picture'),
      expect.stringContaining('no agent of "none" lives'),
    ]);
    expect(await readScene(out, 1)).toMatchObject({
      errors: [],
      complaints: "",
      moments: [{ layers: { fans: {}, none: {} } }],
    });
  });
});
