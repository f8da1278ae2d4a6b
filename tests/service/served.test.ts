// The built command, as a client of one `crowdfarm serve`.
import { existsSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { sha256 } from "@crowdfarm/common";
import { beforeAll, describe, expect, it } from "vitest";
import { cli, cliJson, scratchFolder, startService } from "../support/cli.ts";
import {
  cameraAt,
  FANS,
  filesIn,
  specFile,
  tinyShot,
  triangleGltf,
  WALK_CSV,
  walkers,
  writeFiles,
} from "../support/shots.ts";

const home = scratchFolder();
let service;
beforeAll(async () => {
  service = await startService(["serve", "--slots", "2"], { home });
});

const get = async (route) => (await fetch(service.url + route)).json();
const stagesRun = (run) => run.jobs.filter((job) => !job.cached).map((job) => job.stage);
const manifestIn = (out) => JSON.parse(readFileSync(path.join(out, "manifest.json"), "utf8"));

async function run(spec, files = {}, out = scratchFolder()) {
  return { out, ...(await cliJson(["run", specFile(spec, files), "--out", out], { home })) };
}

describe("a shot with files of its own", () => {
  const { gltf, bin } = triangleGltf("../data/sail.bin");
  const files = { "set/sail.gltf": gltf, "data/sail.bin": bin, "walk é.csv": WALK_CSV };
  const spec = tinyShot({ set: [{ name: "sail", asset: "set/sail.gltf" }], layers: [FANS, walkers("./walk é.csv")] });
  let first;
  beforeAll(async () => {
    first = await run(spec, files);
  });

  it("is written as its manifest says", () => {
    const manifest = manifestIn(first.out);
    const { "manifest.json": _, ...written } = filesIn(first.out);
    expect(first).toMatchObject({ state: "succeeded", progress: { fraction: 1, total: first.jobs.length } });
    expect(manifest.stats.simulated).toBe(7);
    expect(written).toEqual(Object.fromEntries(manifest.files.map((file) => [file.path, file.sha256])));
  });

  it("runs no job and uploads nothing the second time", async () => {
    const out = scratchFolder();
    const { status, stdout, stderr } = await cli(["run", specFile(spec, files), "--out", out], { home });
    expect(status).toBe(0);
    expect(stdout).toContain(`0 jobs run, ${first.jobs.length} cached`);
    expect(stdout).toMatch(/fans +6 +6 +6 /);
    expect(stdout).toContain(path.join(out, "scene.usda"));
    expect(stderr).not.toContain("Uploading");
    expect(stdout + stderr).not.toContain("\x1b");
    expect(filesIn(out)).toEqual(filesIn(first.out));
  });

  it("simulates nothing for a camera move, as the plan foretells", async () => {
    const moved = { ...spec, camera: cameraAt([3, 2, 11]) };
    const plan = await cliJson(["plan", specFile(moved, files)], { home });
    const second = await run(moved, files);
    expect(stagesRun(first)).toContain("simulate");
    expect(stagesRun(second)).toContain("cull");
    expect(stagesRun(second)).not.toContain("simulate");
    expect(second.jobs).toMatchObject(plan.jobs.map(({ why, ...job }) => job));
  });

  it("serves its files with their types", async () => {
    const file = (name, headers) => fetch(`${service.url}/v1/runs/${first.id}/files/${name}`, { headers });
    const picture = manifestIn(first.out).files.find((listed) => listed.path.startsWith("preview/"));
    const response = await file(picture.path);
    expect(response.headers.get("content-type")).toBe("image/png");
    expect(sha256(new Uint8Array(await response.arrayBuffer()))).toBe(picture.sha256);
    expect((await file(picture.path, { "if-none-match": response.headers.get("etag") })).status).toBe(304);
    expect((await file("scene.usda")).headers.get("content-type")).toBe("model/vnd.usda");
    for (const name of ["scene.usd", "constructor", "..%2F..%2Fservice.log"])
      expect((await file(name)).status).toBe(404);
    expect(await get(`/v1/runs/${first.id}/manifest`)).toEqual(manifestIn(first.out));
  });

  it("can be looked at and fetched later", async () => {
    const { out, ...document } = first;
    expect(await cliJson(["status", first.id], { home })).toEqual(document);
    expect((await cli(["status", "--shot", "tiny"], { home })).stdout).toContain(first.id);
    const { jobs } = await cliJson(["logs", first.id], { home });
    const { name, log } = jobs.find((job) => job.log.length > 0);
    expect((await cli(["logs", first.id, name], { home })).stdout).toContain(log[0].text);

    const again = writeFiles(scratchFolder(), { "preview/notes.txt": "mine" });
    await cliJson(["fetch", first.id, "--out", again], { env: { CROWDFARM_URL: service.url } });
    expect(filesIn(again)).toEqual({ ...filesIn(out), "preview/notes.txt": sha256("mine") });
  });

  it("is in the service's log by run and job id", () => {
    const lines = service.output.stderr.trim().split("\n");
    expect(lines.some((line) => line.includes(first.id) && line.includes(first.jobs[0].id))).toBe(true);
    for (const line of lines) expect(JSON.parse(line)).toHaveProperty("level");
  });
});

describe("frames and names", () => {
  it("ends 1-72 in chunks of 10 with 71-72", async () => {
    const { jobs, out } = await run(tinyShot({ frames: "1-72", chunkSize: 10 }));
    const chunks = jobs.filter((job) => job.stage === "pose-reuse").map((job) => job.name.split("/").at(-1));
    expect(chunks).toEqual(["1-10", "11-20", "21-30", "31-40", "41-50", "51-60", "61-70", "71-72"]);
    expect(manifestIn(out).frames).toHaveLength(72);
  });

  it("gives five frames for -2-2, and keeps odd names out of paths", async () => {
    const names = { show: "../la fête/100%", shot: "0010" };
    const layers = [{ ...FANS, name: '../"fans" / é:1' }];
    const { out, ...made } = await run(tinyShot({ ...names, frames: "-2-2", layers, preview: {} }));
    expect(made).toMatchObject(names);
    expect(manifestIn(out)).toMatchObject({ ...names, frames: [-2, -1, 0, 1, 2], layers: [{ name: layers[0].name }] });
    for (const file of Object.keys(filesIn(out))) expect(file).toMatch(/^[\w./-]+$/);
  });
});

describe("bad input", () => {
  it("lists missing and unreadable files with the other faults, and queues nothing", async () => {
    const spec = tinyShot({
      show: "faulty",
      frames: "1-5:2",
      set: [
        { name: "sail", asset: "sail.gltf" },
        { name: "torn", asset: "torn.glb" },
        { name: "unlisted", asset: "lib:tower@2" },
      ],
      layers: [{ ...FANS, clips: ["cheers"] }, walkers("gone.csv")],
    });
    const file = specFile(spec, { "sail.gltf": triangleGltf("sail.bin").gltf, "torn.glb": "glTF" });
    const out = path.join(scratchFolder(), "out");
    const { status, stdout, stderr } = await cli(["run", file, "--out", out, "--json"], { home });
    expect(status).toBe(2);
    expect(JSON.parse(stdout).errors).toEqual([
      { field: "set[0].asset", message: expect.stringContaining("sail.bin") },
      { field: "set[1].asset", message: expect.stringContaining("torn.glb") },
      { field: "layers[1].asset", message: expect.stringMatching(/no file .*gone\.csv/) },
      { field: "set[2].asset", message: expect.stringContaining('no library asset "tower"') },
      { field: "frames", message: expect.any(String) },
      { field: "layers[0].clips[0]", message: expect.stringContaining('Did you mean "cheer"?') },
    ]);
    expect(stderr).toContain("layers[1].asset: there is no file");
    expect((await get("/v1/runs?show=faulty")).items).toEqual([]);
    expect(existsSync(out)).toBe(false);
  });

  it("refuses an --out that holds the user's scene before it submits", async () => {
    const out = writeFiles(scratchFolder(), { "scene.usda": "a week of lighting" });
    const { status, stderr } = await cli(["run", specFile(tinyShot({ show: "clash" })), "--out", out], { home });
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining("scene.usda") });
    expect(filesIn(out, String)).toEqual({ "scene.usda": "a week of lighting" });
    expect((await get("/v1/runs?show=clash")).items).toEqual([]);
  });

  it("ends a failed run with status 1, its job and the cause, and keeps the shot's last good run", async () => {
    const good = await run(tinyShot({ shot: "failing" }));
    const before = filesIn(good.out);
    const file = specFile(tinyShot({ shot: "failing", layers: [walkers("bad.csv")] }), {
      "bad.csv": `${WALK_CSV}7,4,east,0,3\n`,
    });
    const { status, stdout, stderr } = await cli(["run", file, "--out", good.out, "--json"], { home });
    const failed = JSON.parse(stdout);
    expect(status).toBe(1);
    expect(failed).toMatchObject({ state: "failed", failure: { job: "simulate/walkers" } });
    expect(stderr).toMatch(/simulate\/walkers failed: .*bad\.csv.*east/);
    expect(filesIn(good.out)).toEqual(before);
    expect(await get("/v1/shows/demo/shots/failing")).toMatchObject({
      latestRun: { id: failed.id },
      latestSucceededRun: { id: good.id },
    });
    const { id } = failed.jobs.find((job) => job.state === "failed");
    expect((await get(`/v1/runs/${failed.id}/jobs/${id}`)).history).toMatchObject([{ number: 1, state: "failed" }]);
  });

  it.each([
    [["run", "shot.yaml"], /--out/],
    [["plan", "no-such.yaml"], /no file no-such\.yaml/],
    [["stats"], /Did you mean status/],
    [["wait", "nope"], /no run "nope"/],
    [["inspect", "builtin:humna"], /Did you mean "builtin:human"/],
  ])("ends %j with status 2 and one JSON document", async (args, message) => {
    const { status, stdout } = await cli([...args, "--json"], { home });
    expect(status).toBe(2);
    expect(JSON.parse(stdout).detail).toMatch(message);
  });

  it("spells out control characters that a file holds", async () => {
    const folder = writeFiles(scratchFolder(), { "a.csv": "id,\x1b[2Jframe\n1,2\n" });
    const { stdout } = await cli(["inspect", path.join(folder, "a.csv")]);
    expect(stdout).toContain("id, \\u001b[2Jframe");
  });
});

describe("starting out", () => {
  it("writes an example that plans, and never overwrites it", async () => {
    const folder = path.join(scratchFolder(), "my shot");
    const { spec } = await cliJson(["init", folder]);
    expect((await cliJson(["plan", spec], { home })).jobs.map((job) => job.stage)).toContain("render-manifest");
    writeFiles(folder, { "shot.yaml": "mine" });
    expect((await cli(["init", folder])).status).toBe(2);
    expect(readFileSync(spec, "utf8")).toBe("mine");
  });

  it("inspects the built-in person with no service", async () => {
    const unused = path.join(scratchFolder(), "home");
    const { stdout } = await cli(["inspect", "builtin:human"], { home: unused });
    expect(stdout).toMatch(/metres[\s\S]*Clips \(\d+\)[\s\S]*cheer[\s\S]*Joints \(\d+\)/);
    expect(statSync(unused, { throwIfNoEntry: false })).toBeUndefined();
  });

  it.each([
    [["serve", "--host", "0.0.0.0"], {}, /only on loopback/],
    [["worker"], { CROWDFARM_REDIS_URL: "redis://127.0.0.1" }, /needs CROWDFARM_DATABASE_URL, CROWDFARM_STORAGE_URL/],
  ])("does not start %j with %j", async (args, env, message) => {
    expect(await cli(args, { env })).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  });
});
