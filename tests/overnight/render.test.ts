// Renderers under a real worker, and the exports, through the built command.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import sharp from "sharp";
import { beforeAll, describe, expect, it } from "vitest";
import { cli, cliJson, scratchFolder, startService } from "../support/cli.ts";
import { describeWith } from "../support/needs.ts";
import { isDead } from "../support/processes.ts";
import { profilesFile, toyRenderer } from "../support/renderers.ts";
import { cameraAt, specFile, tinyShot } from "../support/shots.ts";
import { until } from "../support/until.ts";

const home = scratchFolder();
const temporary = scratchFolder();
let service;
beforeAll(async () => {
  const profiles = {
    hang: { ...toyRenderer("hang"), display: true },
    grow: toyRenderer("grow"),
    spin: toyRenderer("spin"),
  };
  const env = { CROWDFARM_RENDERERS: profilesFile(profiles), DISPLAY: "", TMPDIR: temporary };
  service = await startService(["serve", "--slots", "2"], { home, env });
});

const shot = (render, more = {}) => tinyShot({ render, preview: { frames: false }, ...more });
const get = async (route) => (await fetch(`${service.url}/v1${route}`)).json();
async function post(route, body = {}) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  return (await fetch(`${service.url}/v1${route}`, request)).json();
}
const renderJob = async (run) => (await get(`/runs/${run.id}/jobs`)).items.find(({ stage }) => stage === "render");
const attemptsOf = async (run) => (await get(`/runs/${run.id}/jobs/${(await renderJob(run)).id}`)).history;
const endedAttempt = (run) =>
  until("an attempt ends", async () => (await attemptsOf(run)).find(({ finishedAt }) => finishedAt));

describeWith(["openusd", "xvfb", "ffmpeg"], "a shot that names usdrecord", () => {
  it("comes back with its frames and a movie", async () => {
    const out = scratchFolder();
    const camera = { ...cameraAt([0, 1.5, 8]), resolution: [97, 55] };
    await cliJson(
      ["run", specFile(shot({ renderer: "usdrecord", frames: "-1,2" }, { frames: "-1-2", camera })), "--out", out],
      { home },
    );
    expect(readdirSync(path.join(out, "render")).sort()).toEqual(["frame.-001.png", "frame.0002.png", "movie.mp4"]);
    expect(readFileSync(path.join(out, "manifest.json"), "utf8").match(/render\/movie\.mp4/g)).toHaveLength(1);

    const image = sharp(path.join(out, "render/frame.0002.png"));
    expect(await image.metadata()).toMatchObject({ width: 97, height: 55 });
    // The background is clear, so alpha is the share of the picture that the crowd covers.
    const [red, , , alpha] = (await image.stats()).channels;
    expect(alpha.mean / 255).toBeGreaterThan(0.02);
    expect(alpha.mean / 255).toBeLessThan(0.5);
    expect(red.max).toBeGreaterThan(100);

    const probe = execFileSync("ffprobe", [
      "-v",
      "error",
      "-show_streams",
      "-of",
      "json",
      path.join(out, "render/movie.mp4"),
    ]);
    expect(JSON.parse(probe).streams).toMatchObject([
      { codec_name: "h264", width: 98, height: 56, nb_frames: "4", r_frame_rate: "24/1" },
    ]);
    expect(readdirSync(temporary).filter((name) => name.startsWith("crowdfarm-job-"))).toEqual([]);
  });
});

describe("a renderer that no worker has", () => {
  it("ends a local run with the way out", async () => {
    const { status, stderr } = await cli(["run", specFile(shot({ renderer: "karma" })), "--out", scratchFolder()], {
      home,
    });
    expect(status).toBe(2);
    expect(stderr).toContain('This machine does not have the renderer "karma"');
    const [, id] = /crowdfarm wait (\S+)/.exec(stderr);
    expect((await get(`/runs/${id}`)).waitingFor).toBe('render/1-3: no worker has the renderer "karma"');
  });
});

describe("exports", () => {
  let run;
  beforeAll(async () => {
    run = await post("/shots", shot(undefined));
    await until("it succeeds", async () => (await get(`/runs/${run.id}`)).state === "succeeded");
  });

  it("are printed by the command", async () => {
    const template = await cli(["export", "openjd", run.id, "--folder", "/a/b", "--map", "/x=/y", "--map", "/a=/net"], {
      home,
    });
    expect(JSON.parse(template.stdout).parameterDefinitions[0].default).toBe("/net/b");
    const particles = await cli(["export", "particles", run.id, "fans"], { home });
    expect(particles.stdout.trimEnd().split("\n")).toHaveLength(1 + 6 * 3);
  });

  it("are served with their types, or refused by name", async () => {
    const xml = await fetch(`${service.url}/v1/runs/${run.id}/exports/opencue?folder=/a&user=ann`);
    expect(xml.headers.get("content-type")).toContain("application/xml");
    expect(await xml.text()).toContain("<user>ann</user>");
    expect(await get(`/runs/${run.id}/exports/particles?layer=fan`)).toMatchObject({
      status: 404,
      detail: expect.stringContaining('Did you mean "fans"?'),
    });
    expect(await get(`/runs/${run.id}/exports/openjd?folder=/a&map=b`)).toMatchObject({
      status: 400,
      errors: [{ field: "map[0]" }],
    });
  });
});

// Last, since it ends by killing the service.
describeWith(["xvfb"], "a renderer's processes", () => {
  /** Resolves once the renderer is at work, to a function that waits until nothing is left of it. */
  async function watchRenderer(run) {
    const line = await until("the renderer is at work", async () => {
      const { items } = await get(`/runs/${run.id}/jobs/${(await renderJob(run)).id}/logs`);
      return items.find(({ text }) => text.startsWith("at work: "));
    });
    const { pid, folder, display } = JSON.parse(line.text.replace("at work: ", ""));
    const server = Number(readFileSync(`/tmp/.X${display.slice(1)}-lock`, "utf8"));
    expect([isDead(pid), isDead(server), existsSync(path.join(folder, "scene.usda"))]).toEqual([false, false, true]);
    return () => until("nothing is left", () => isDead(pid) && isDead(server) && !existsSync(folder));
  }

  it("count towards the job's CPU time", async () => {
    const attempt = await endedAttempt(await post("/shots", shot({ renderer: "spin", frames: 1 })));
    expect(attempt.cpuMs).toBeGreaterThanOrEqual(990);
  });

  it("count towards its memory cap", async () => {
    const run = await post(
      "/shots",
      shot({ renderer: "grow", frames: 1 }, { farm: { stages: { render: { memoryMb: 390 } } } }),
    );
    expect(await endedAttempt(run)).toMatchObject({ fault: "memory" });
    await post(`/runs/${run.id}/cancel`);
  });

  it("end with a cancel", async () => {
    const run = await post("/shots", shot({ renderer: "hang", frames: 1 }));
    const gone = await watchRenderer(run);
    await post(`/runs/${run.id}/cancel`);
    await gone();
  });

  it("end with their worker", async () => {
    const gone = await watchRenderer(await post("/shots", shot({ renderer: "hang", frames: 2 })));
    await service.stop("SIGKILL");
    await gone();
  });
});
