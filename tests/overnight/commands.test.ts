// A TD's day with the built command, on one served home. The tests build on one another.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { Client } from "@crowdfarm/client";
import Ajv from "ajv";
import { beforeAll, describe, expect, it } from "vitest";
import { parse } from "yaml";
import { cli, cliJson, scratchFolder, startCli, startService } from "../support/cli.ts";
import { root } from "../support/needs.ts";
import {
  FANS,
  filesIn,
  riggedShot,
  tinyRig,
  tinyShot,
  triangleGltf,
  WALK_CSV,
  walkers,
  writeFiles,
} from "../support/shots.ts";

const { gltf, bin } = triangleGltf("../data/sail.bin");
const rigWith = (count) =>
  JSON.stringify(
    tinyRig(
      {
        params: {
          count: { type: "integer", default: count, min: 1, max: 50 },
          paths: { type: "asset", default: "walk.csv" },
        },
      },
      {
        layers: [{ ...FANS, count: { $param: "count" } }, walkers({ $param: "paths" })],
        set: [{ name: "sail", asset: "set/sail.gltf" }],
      },
    ),
  );

const home = scratchFolder();
const cwd = writeFiles(scratchFolder(), {
  "rigs/one.yaml": rigWith(4),
  "rigs/two.yaml": rigWith(8),
  "rigs/walk.csv": WALK_CSV,
  "rigs/set/sail.gltf": gltf,
  "rigs/data/sail.bin": bin,
  "base.yaml": JSON.stringify(riggedShot()),
  "lists/other.csv": WALK_CSV.replaceAll("7,", "9,"),
  "lists/cam.chan": "1 0 2 14 0 0 0\n3 0 2 14 0 0 0\n",
  "lists/shots.csv": [
    "shot,rig,camera,param.count,param.paths,meta.id",
    "0010,,,,,4711",
    "0020,,cam.chan,3,other.csv,007",
    "0030,plaza@1,,,,",
    "0040,,lost.chan,,,",
    "0050,short",
    "0060,,,99,,",
  ].join("\n"),
});

const words = (line) => line.split(" ");
const run = (line) => cli(words(line), { home, cwd });
const json = (line) => cliJson(words(line), { home, cwd });
const read = (file) => readFileSync(path.join(cwd, file), "utf8");
const ranBy = async ({ runs }) =>
  new Set((await Promise.all(runs.map(({ id }) => farm.jobs(id)))).flat().flatMap((job) => (job.cached ? [] : job.id)));

let farm;
beforeAll(async () => {
  farm = new Client(await startService(["serve", "--slots", "2", "--name", "box"], { home }));
});

describe("a rig", () => {
  it("is published with its files", async () => {
    expect((await run("rig publish rigs/one.yaml --bless")).stdout).toBe("plaza@1\n");
    expect((await json("rig publish rigs/two.yaml")).template.set[0].asset).toMatch(/^sha256:/);
    expect((await run("rig diff plaza 1 2")).stdout).toBe("~ params.count.default: 4 → 8\n");
    expect((await run("rig list")).stdout).toMatch(/plaza +\(all\) +1 +2 /);
    expect(parse((await run("rig show plaza@2")).stdout)).toMatchObject({
      version: 2,
      params: { count: { default: 8 } },
    });
  });

  it("takes a shot list, whose bad rows stop no other", async () => {
    const { status, stdout, stderr } = await run("batch submit lists/shots.csv --base base.yaml --json");
    const batch = JSON.parse(stdout);
    expect(status).toBe(1);
    expect(batch.counts).toMatchObject({ succeeded: 3, refused: 3 });
    expect(Object.fromEntries(batch.runs.map(({ shot, meta }) => [shot, meta.id]))).toEqual({
      "0010": 4711,
      "0020": "007",
    });
    expect(stderr).toMatch(/0040 \(lists\/shots.csv, line 5\):\n {2}camera.asset: there is no file .*lost.chan/);
    expect(stderr).toMatch(/line 6\):\n {2}it has 2 cells/);
    expect(stderr).toMatch(/0060 .*\n {2}rig.params.count: must be at most 50/);
  });

  it("is redistributed as the dry run said, with a report", async () => {
    const plan = (await run("rig redistribute plaza@2 --dry-run")).stdout;
    expect(plan).toMatch(
      / 0010\n {2}~ layers.fans.count: 4 → 8\n {2}run simulate\/fans +its parameters changed: count/,
    );
    expect(plan).toMatch(/0 jobs would run, \d+ cached\n {2}0020\n/);
    expect(plan).toContain("Skipped demo / 0030: it is pinned to version 1");
    const batch = await json("rig redistribute plaza@2 --out review");
    expect(plan).toContain(`2 shots: ${(await ranBy(batch)).size} jobs would run`);
    expect(readdirSync(path.join(cwd, "review"))).toEqual([
      "contact-sheet.png",
      "manifest.json",
      "report.csv",
      "report.html",
    ]);
    expect((await run(`batch report ${batch.id} --out review`)).stdout).toMatch(/0010 +succeeded +[\d.]+% +5 → 9 /);
  });

  it("does not overwrite an edited report, and rolls back without a job", async () => {
    writeFileSync(path.join(cwd, "review/report.csv"), "notes");
    expect(await run("rig redistribute plaza --out review")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("report.csv"),
    });
    expect(read("review/report.csv")).toBe("notes");
    expect(await ranBy(await json("rig redistribute plaza --pattern 00*0"))).toEqual(new Set());
  });

  it("is deployed and wedged", async () => {
    const plan = await json("rig deploy plaza@2 --show demo --shot 0020 --param count= --dry-run");
    expect(plan.changes).toEqual([{ field: "layers.fans.count", from: 3, to: 8 }]);
    expect(await run("rig deploy plaza base.yaml --param cuont=2")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Did you mean "count"'),
    });
    expect((await run("rig deploy plaza base.yaml --shot 0070 --param count=8 --out 0070")).stdout).toMatch(
      /0070, revision 1: succeeded/,
    );
    const { runs } = await json("wedge --show demo --shot 0010 --param count=4,8");
    expect(runs.map(({ wedge }) => wedge.count).sort()).toEqual([4, 8]);
  });
});

describe("a work area", () => {
  it("holds the shot's files and scene, and runs as it is", async () => {
    const { assets } = await json("rig checkout plaza area --show demo --shot 0020");
    expect(assets.map(({ file }) => path.basename(file)).sort()).toEqual([
      "cam.chan",
      "other.csv",
      "sail.gltf",
      "walk.csv",
    ]);
    expect(read("area/shot.yaml") + read("area/rig.yaml")).not.toContain("sha256:");
    const before = filesIn(path.join(cwd, "area"));
    const { jobs } = await json("run area/shot.yaml --out area/out");
    expect(jobs.filter((job) => !job.cached)).toEqual([]);
    expect((await run("rig checkout plaza area --show demo --shot 0010")).status).toBe(2);
    expect(filesIn(path.join(cwd, "area"))).toEqual({ ...before, ".shot.yaml.base": expect.any(String) });
  });

  it("keeps its scene from a report that is sent to the same folder", async () => {
    const wedged = await run("wedge --show demo --shot 0020 --param count=1,2 --out area/out");
    expect(wedged).toMatchObject({ status: 2, stderr: expect.stringContaining("holds a run's files") });
    expect(read("area/out/scene.usda")).toMatch(/^#usda/);
  });

  it("does not undo a colleague's change unless it is told to", async () => {
    await farm.rigs.deploy("plaza", { show: "demo", shot: "0020", params: { count: 2 } });
    expect(await run("submit area/shot.yaml")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("has been changed since"),
    });
    expect((await run("submit area/shot.yaml --overwrite")).status).toBe(0);
  });

  it("has schemas that accept its files and overrides, and refuse mistakes", () => {
    const [isShot, isRig] = ["shot", "rig"].map((kind) =>
      new Ajv({ strict: false, inlineRefs: false, code: { optimize: false } }).compile(
        JSON.parse(read(`area/${kind}.schema.json`)),
      ),
    );
    const [shot, rig] = ["shot", "rig"].map((kind) => parse(read(`area/${kind}.yaml`)));
    const layers = [
      { name: "fans", area: { size: [2, 2], center: null } },
      { name: "walkers", enabled: false },
    ];
    for (const change of [{}, { layers }, { characters: { person: { height: 2 } } }])
      expect(isShot({ ...shot, ...change }), JSON.stringify(isShot.errors)).toBe(true);
    for (const params of [{ count: 51 }, { count: "many" }, { cuont: 2 }])
      expect(isShot({ ...shot, rig: { name: "plaza", params } })).toBe(false);
    for (const layer of [{ name: "fans", cuont: 2 }, { count: 2 }])
      expect(isShot({ ...shot, layers: [layer] })).toBe(false);
    expect(isRig(rig), JSON.stringify(isRig.errors)).toBe(true);
    expect(isRig({ ...rig, template: { layers: [{ name: "fans", count: { param: "count" } }] } })).toBe(false);
  });

  it("is published back unchanged", async () => {
    expect((await run("rig publish area/rig.yaml")).stdout).toBe("plaza@3\n");
    expect((await farm.rigs.diff("plaza", 1, 3)).changes).toEqual([]);
    expect((await run("rig bless plaza@3")).stdout).toBe("plaza@3 is blessed.\n");
  });

  it("starts a new shot that meets the rig's needs", async () => {
    expect(await json("rig checkout plaza new --show demo --shot 0090")).toMatchObject({ revision: null, run: null });
    expect(await json("plan new/shot.yaml")).toMatchObject({ shot: "0090", rig: { version: 3, pinned: false } });
  });
});

it("redistributes a library asset over a folder of specs", async () => {
  writeFiles(cwd, {
    "specs/a.yaml": JSON.stringify(tinyShot({ layers: [walkers("lib:paths")] })),
    "specs/b.yaml": "shot: [",
  });
  await json("lib publish paths rigs/walk.csv --bless");
  const { status, stderr } = await run("batch submit specs");
  expect(status).toBe(1);
  expect(stderr).toMatch(/tiny succeeded\n.*Refused .*specs\/b.yaml.*not valid YAML/s);
  const [{ id }] = (await json("batch list")).items;
  expect((await farm.batch(id)).failures).toMatchObject([
    { source: "specs/b.yaml", error: expect.stringContaining("not valid YAML") },
  ]);
  const { asset } = await json("lib publish paths@5 lists/other.csv");
  expect((await json("upload lists/other.csv")).items).toMatchObject([{ id: asset }]);
  const { shots } = await json("lib redistribute paths@5 --dry-run");
  expect(shots).toMatchObject([{ shot: "tiny", changes: [{ field: "layers.walkers.asset", to: asset }] }]);
});

it("controls a batch, a run and a worker", async () => {
  expect((await run("drain box --reason fans --wait")).status).toBe(0);
  expect((await run("workers")).stdout).toMatch(/box .*fans/);
  const batch = (await run("lib redistribute paths@5 --no-wait")).stdout.trim();
  expect((await json(`batch cancel ${batch}`)).state).toBe("cancelled");
  expect((await run(`batch retry ${batch}`)).stderr).toMatch(/Retrying \d runs?\./);
  const repeated = await run(`batch retry ${batch} --json`);
  expect(repeated.stderr).toContain("There is no run to retry.");
  const [{ id }] = JSON.parse(repeated.stdout).runs;
  for (const [verb, state] of [
    ["pause", /paused/],
    ["resume", /queued|running/],
    ["cancel", /cancelled/],
    ["retry", /queued|running/],
  ])
    expect((await json(`${verb} ${id}`)).state).toMatch(state);
  expect((await json(`priority ${id} 80`)).priority).toBe(80);

  const following = startCli(["logs", id, "--follow"], { home });
  await json("undrain box");
  expect((await json(`batch wait ${batch}`)).state).toBe("succeeded");
  const followed = await following.ended;
  const tail = (await run(`logs ${id} simulate --tail 1`)).stdout.trim().split("\n");
  const [{ id: job }] = (await farm.jobs(id)).filter(({ stage }) => stage === "simulate");
  const { text } = (await farm.log(id, job)).lines.at(-1);
  expect(tail.at(-1)).toContain(text);
  expect(followed).toMatchObject({ status: 0, stdout: expect.stringContaining(text) });

  expect((await json(`approve ${id}`)).approved).toBe(true);
  expect((await run(`batch status ${batch}`)).stdout).toMatch(new RegExp(`${id} +demo +tiny +succeeded`));
  expect((await run("batch list --limit 1")).stdout).toMatch(/lib:paths@5 +succeeded +1 succeeded\n$/);
  expect((await run("shows")).stdout).toMatch(/demo +5 +1 /);
  const actions = (await json(`audit --run ${id}`)).items.map(({ action }) => action);
  expect(actions).toEqual(expect.arrayContaining(["pause", "resume", "cancel", "retry", "priority", "approve"]));

  await farm.drain("box");
  const again = await json(`rerun ${id} cull`);
  await json("submit specs/a.yaml --supersede");
  expect((await farm.run(again.id)).state).toBe("superseded");
});

it("accepts the example show's rigs and all its shots", async () => {
  const example = (line) => cliJson(words(line), { home, cwd: path.join(root, "examples/show") });
  for (const version of [1, 2])
    await farm.rigs.publish(parse(readFileSync(path.join(root, `examples/show/festival-${version}.yaml`), "utf8")), {
      bless: true,
    });
  const baseless = await cli(words("batch submit shots.csv"), { home, cwd: path.join(root, "examples/show") });
  expect(baseless).toMatchObject({ status: 2, stderr: expect.stringContaining("--base") });
  expect((await example("batch submit shots.csv --base base.yaml --dry-run")).shots).toHaveLength(104);
});
