// The render stage in this process. tests/overnight/render.test.ts has it on a worker, with a real renderer.
import { keyGraph } from "@crowdfarm/farm";
import { findRenderers } from "@crowdfarm/stages";
import { afterEach, describe, expect, it, vi } from "vitest";
import { profilesFile, toyRenderer } from "../support/renderers.ts";
import { planSpec, runStages } from "../support/run-stages.ts";
import { cameraAt, FANS, tinyShot } from "../support/shots.ts";

const shot = (render, more = {}) =>
  tinyShot({ render, layers: [{ ...FANS, count: 1 }], preview: { frames: false }, ...more });
const find = (profiles, env = { PATH: "" }, warn = () => {}) => findRenderers(profilesFile(profiles), warn, env);

async function renderWith(renderer, profile, render = {}, more = {}) {
  const settings = { renderers: await find({ [renderer]: profile }) };
  return runStages(shot({ renderer, movie: false, ...render }, more), { settings });
}

afterEach(() => vi.unstubAllEnvs());

it("renders only a scene whose references are under the worker's roots", async () => {
  const renderers = await find({ toy: toyRenderer("tell") });
  const renderOf = (reference, referenceRoots) =>
    runStages(shot({ renderer: "toy", frames: 1 }, { set: [{ name: "sky", reference }] }), {
      settings: { renderers, referenceRoots },
    });
  await expect(renderOf("/show/a.usd", [])).rejects.toThrow(/may not open "\/show\/a.usd".*CROWDFARM_REFERENCE_ROOTS/);
  await expect(renderOf("/showreel/a.usd", ["/show"])).rejects.toThrow(/may not open/);
  for (const reference of ["/show/a.usd", "asset:a"])
    expect((await renderOf(reference, ["/show", "asset:"])).manifest.files.map(({ path }) => path).join()).toContain(
      "render/frame.0001.",
    );
});

describe("planning renders", () => {
  const pictureJobs = async (...spec) =>
    keyGraph("demo", await planSpec(shot(...spec))).filter(({ stage }) => stage === "render" || stage === "movie");

  it("gives a job to each chunk, and a movie to more than one frame", async () => {
    const names = async (render) => (await pictureJobs(render, { frames: "1-9" })).map(({ name }) => name);
    expect(await names({ renderer: "husk", frames: "1-9x2", chunkSize: 2 })).toEqual([
      "render/1-3",
      "render/5-7",
      "render/9",
      "movie",
    ]);
    expect(await names({ renderer: "husk", frames: 4 })).toEqual(["render/4"]);
    expect(await names({ renderer: "husk", movie: false })).toEqual(["render/1-9"]);
    expect(await names(undefined)).toEqual([]);
  });

  it("renders again for a camera move or another renderer, and not for a new name", async () => {
    const key = async (renderer, more = {}) => (await pictureJobs({ renderer }, more))[0].id;
    expect(await key("husk", { shot: "renamed", sequence: "sq2" })).toBe(await key("husk"));
    expect(await key("husk", { camera: cameraAt([1, 2, 12]) })).not.toBe(await key("husk"));
    expect(await key("usdrecord")).not.toBe(await key("husk"));
  });

  it("caps a renderer's memory only where the spec does", async () => {
    const farm = { stages: { render: { tag: "gpu", memoryMb: 9000, timeoutSeconds: 60 } } };
    expect((await pictureJobs({ renderer: "husk" }))[0].memoryCapMb).toBeUndefined();
    expect((await pictureJobs({ renderer: "husk" }, { farm }))[0]).toMatchObject({
      tag: "gpu",
      memoryCapMb: 9000,
      timeoutSeconds: 60,
    });
  });

  it.each([
    [{ renderer: "/bin/husk -x" }, "render.renderer: must be the name of a renderer's profile"],
    [{ renderer: "husk", command: ["husk"] }, 'there is no field "command"'],
    [{ renderer: "husk", frames: "2-5" }, "render.frames: the shot's frames do not include 4-5"],
  ])("refuses %j", (render, message) => expect(planSpec(shot(render))).rejects.toThrow(message));
});

describe("a file of profiles", () => {
  it.each([
    [{ command: "husk {scene}" }, "renderers.mine.command: must be a list of a program and its arguments"],
    [toyRenderer("tell", "{camra}"), 'there is no placeholder {camra}. Did you mean "camera"?'],
    [{ command: ["husk", "{scene}", "{frame}"] }, "must use {output}"],
    [{ command: ["husk", "{scene}", "{output}"] }, "must use {frame} or {frames}"],
    [{ ...toyRenderer("tell"), shell: true }, 'there is no field "shell"'],
  ])("is refused for %j", (mine, message) => expect(find({ mine })).rejects.toThrow(message));

  it("is named when it is missing", () =>
    expect(findRenderers("nowhere.yaml", () => {})).rejects.toThrow('"nowhere.yaml" cannot be used'));

  it("offers only what this machine can run, and says why not", async () => {
    const warnings = [];
    const absent = { command: ["no-such-renderer", "{scene}", "{output}", "{frame}"] };
    const profiles = { absent, plain: toyRenderer("tell"), windowed: { ...toyRenderer("tell"), display: true } };
    const found = await find(profiles, { PATH: "" }, (warning) => warnings.push(warning));
    expect(warnings[0]).toContain('there is no program "no-such-renderer"');
    expect(Object.keys(found)).toEqual(process.platform === "linux" ? ["plain"] : ["plain", "windowed"]);
    expect((await find(profiles, { PATH: "", DISPLAY: ":7" })).windowed.command).toEqual(profiles.windowed.command);
  });
});

describe("a render job", () => {
  it("gives the renderer the scene and its arguments as text, and none of the farm's secrets", async () => {
    for (const name of ["AWS_SECRET_ACCESS_KEY", "CROWDFARM_STORAGE_URL", "PGPASSWORD"]) vi.stubEnv(name, "hush-hush");
    vi.stubEnv("LICENCE_SERVER", "kept");
    const profile = {
      ...toyRenderer("tell", "{width}x{height} {squareWidth}", "{{frame}} $HOME; *"),
      env: { QUALITY: 2 },
    };
    const camera = { ...cameraAt([0, 2, 12]), pixelAspect: 2 };
    const { files, manifest } = await renderWith("tell", profile, { frames: "-1,1" }, { frames: "-1-1", camera });
    const images = manifest.files.map(({ path }) => path).filter((path) => path.startsWith("render/"));
    expect(images).toEqual(["render/frame.-001.txt", "render/frame.0001.txt"]);
    const { args, env, scene } = JSON.parse(files.get(images[0]));
    expect(args).toEqual(["scene.usda", "render/frame", "-1", "96x54 192", "{frame} $HOME; *"]);
    expect(env).toMatchObject({ LICENCE_SERVER: "kept", QUALITY: "2" });
    expect(Object.values(env)).not.toContain("hush-hush");
    expect(scene).toBe(String(files.get("scene.usda")));
  });

  it("fails with the renderer's last words", () =>
    expect(renderWith("fail", toyRenderer("fail"))).rejects.toThrow(
      'The renderer "fail" exited with status 3, after: No licence is free',
    ));

  it("fails when a frame is missing or empty", () =>
    expect(renderWith("skip", toyRenderer("skip"))).rejects.toThrow("wrote no image for frame 2-3"));

  it("delivers the frames with a warning where there is no ffmpeg", async () => {
    vi.stubEnv("PATH", "");
    const { files, manifest } = await renderWith("bare", toyRenderer("tell"), { movie: true, frames: "1-2" });
    expect(manifest.warnings).toEqual([expect.stringContaining("movie: there is no movie, since ffmpeg is not on")]);
    expect([...files.keys()].filter((path) => path.startsWith("render/"))).toHaveLength(2);
  });
});

it.each([
  ["usdrecord", "rigid", "0"],
  ["usdrecord", "skinned", undefined],
  ["other", "rigid", undefined],
])("tells a command that names %s how to load a %s layer", async (word, unroll, setting) => {
  const layers = [{ ...FANS, count: 1, unroll }];
  const { files } = await renderWith(`toy-${word}`, toyRenderer("tell", word), { frames: 1 }, { layers });
  expect(JSON.parse(files.get("render/frame.0001.txt")).env.USDIMAGINGGL_ENGINE_ENABLE_SCENE_INDEX).toBe(setting);
});
