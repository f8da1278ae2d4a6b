// doctor, gc, readiness and a restore from a back-up, with the built command on real servers.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import { openDatabase } from "@crowdfarm/database";
import { Farm, openQueue } from "@crowdfarm/farm";
import { collectGarbage } from "@crowdfarm/production";
import { openStore } from "@crowdfarm/storage";
import { Redis } from "ioredis";
import { expect, it, onTestFinished, vi } from "vitest";
import { postgresTool } from "../../scripts/servers/programs.ts";
import { cli, cliJson, scratchFolder, startService } from "../support/cli.ts";
import { silent } from "../support/log.ts";
import { describeWith } from "../support/needs.ts";
import { specFile, tinyShot } from "../support/shots.ts";
import { until } from "../support/until.ts";
import { startProxy } from "./testing/proxy.ts";
import { shot } from "./testing/shots.ts";
import { NEEDS, useServers } from "./testing/use-servers.ts";

/** Its exit status, all that it printed, and its findings by name. */
async function doctor(env, home = undefined) {
  const { status, stdout, stderr } = await cli(["doctor", "--json"], { env, home });
  const found = Object.fromEntries(JSON.parse(stdout).checks.map((check) => [check.name, check]));
  return { status, printed: stdout + stderr, ...found };
}

const finding = (status, fix) => ({ status, fix: expect.stringMatching(fix) });
const OK = { status: "ok", fix: null };

it("doctors and collects a local home", async () => {
  const home = scratchFolder();
  expect(await doctor({}, home)).toMatchObject({ status: 0, settings: OK, database: OK });
  const runs = [];
  for (const seed of [1, 2]) {
    runs.push(await cliJson(["run", specFile(tinyShot({ seed })), "--out", scratchFolder()], { home }));
  }
  expect((await doctor({}, home)).database).toMatchObject({ ...OK, detail: "It opens, and is up to date" });

  const service = await startService(["serve"], { home });
  expect((await doctor({}, home)).database).toMatchObject({ ...OK, detail: expect.stringContaining(service.url) });
  expect((await cliJson(["gc"], { home })).runs).toEqual([]);
  expect((await cli(["gc", "--older-than", "0s", "--dry-run"], { home })).stdout).toContain("Would clear 1 run,");
  expect((await cliJson(["gc", "--older-than", "0s"], { home })).runs).toMatchObject([{ id: runs[0].id }]);
  expect(await cli(["gc", "--older-than", "30"], { home })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("such as 30d"),
  });
  await service.stop();

  const file = path.join(home, "a file");
  writeFileSync(file, "");
  const broken = await doctor({ CROWDFARM_LOG_LEVEL: "loud" }, file);
  expect(broken).toMatchObject({
    status: 1,
    settings: { status: "failed" },
    home: finding("failed", /CROWDFARM_HOME/),
  });
});

describeWith(NEEDS, "housekeeping on a farm", () => {
  const { newFarm, servers } = useServers();
  const asClient = (farm) => ({ CROWDFARM_URL: farm.url, CROWDFARM_TOKEN: farm.env.CROWDFARM_ADMIN_TOKEN });
  const withPassword = (url, password) => Object.assign(new URL(url), { password }).href;

  it("finds a sound farm sound, and warns of eviction, of migrations to come and of having no worker", async () => {
    const farm = await newFarm();
    await farm.sql("CREATE DATABASE blank");
    const blank = servers().postgres.url.replace(/postgres$/, "blank");
    const redis = new Redis(farm.env.CROWDFARM_REDIS_URL);
    onTestFinished(() => redis.disconnect());
    await redis.config("SET", "maxmemory-policy", "allkeys-lru");
    // Twice, since it would find nothing to warn of if it had applied the migrations.
    for (const _ of [1, 2]) {
      const found = await doctor({ ...farm.env, ...asClient(farm), CROWDFARM_DATABASE_URL: blank });
      expect(found, found.printed).toMatchObject({
        status: 0,
        database: finding("warning", /applies them/),
        redis: finding("warning", /noeviction/),
        token: finding("warning", /crowdfarm worker/),
      });
    }

    await redis.config("SET", "maxmemory-policy", "noeviction");
    await farm.startWorker("one");
    const sound = { status: 0, settings: OK, database: OK, redis: OK, storage: OK, service: OK, token: OK };
    expect(await doctor({ ...farm.env, ...asClient(farm) })).toMatchObject(sound);
    expect(await farm.post("/gc", { dryRun: true })).toMatchObject({ sparedBlobs: { count: 0 } });

    await farm.sql("UPDATE _prisma_migrations SET migration_name = '9999_future'");
    expect((await doctor(farm.env)).database).toMatchObject({
      status: "failed",
      detail: expect.stringContaining("newer release"),
    });
  });

  it("names every wrong password, and prints none", async () => {
    const farm = await newFarm();
    const wrong = "not-the-password";
    const found = await doctor({
      ...farm.env,
      CROWDFARM_DATABASE_URL: withPassword(farm.env.CROWDFARM_DATABASE_URL, wrong),
      CROWDFARM_REDIS_URL: withPassword(farm.env.CROWDFARM_REDIS_URL, wrong),
      AWS_SECRET_ACCESS_KEY: wrong,
      CROWDFARM_URL: farm.url,
      CROWDFARM_TOKEN: wrong,
    });
    expect(found).toMatchObject({
      status: 1,
      database: finding("failed", /password in CROWDFARM_DATABASE_URL/),
      redis: finding("failed", /password in CROWDFARM_REDIS_URL/),
      storage: finding("failed", /AWS_SECRET_ACCESS_KEY/),
      service: OK,
      token: finding("failed", /CROWDFARM_TOKEN/),
    });
    expect(found.printed).not.toMatch(/not-the-password|\[secret\]/);
  });

  it("ends although every server is silent", async () => {
    const server = createServer((socket) => socket.on("error", () => {}).resume()).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const address = `127.0.0.1:${server.address().port}`;
    const failed = { status: "failed" };
    expect(
      await doctor({
        ...servers().s3.env,
        AWS_ENDPOINT_URL: `http://${address}`,
        CROWDFARM_STORAGE_URL: "s3://bucket",
        CROWDFARM_DATABASE_URL: `postgresql://${address}/farm`,
        CROWDFARM_REDIS_URL: `redis://${address}`,
        CROWDFARM_URL: `http://${address}`,
      }),
    ).toMatchObject({ status: 1, database: failed, redis: failed, storage: failed, service: failed, token: failed });
  });

  it("is ready without Redis, but not without storage or the database, and serves metrics throughout", async () => {
    const { postgres, redis, s3 } = servers();
    const [database, queue, storage] = await Promise.all([postgres, redis, s3].map(({ port }) => startProxy(port)));
    onTestFinished(() => [database, queue, storage].forEach((proxy) => void proxy.close()));
    const via = (proxy, url) => Object.assign(new URL(url), { port: new URL(proxy.url).port }).href;
    const env = {
      CROWDFARM_DATABASE_URL: via(database, postgres.url),
      CROWDFARM_REDIS_URL: via(queue, redis.url),
      AWS_ENDPOINT_URL: storage.url,
    };
    const farm = await newFarm({ env });
    const headers = { authorization: `Bearer ${farm.env.CROWDFARM_ADMIN_TOKEN}` };
    const ready = async () => (await fetch(`${farm.url}/readyz`)).json();

    expect(await ready()).toEqual({ status: "ok", queue: "up" });
    queue.silence();
    expect(await ready()).toEqual({ status: "ok", queue: "down" });
    storage.silence();
    expect(await ready()).toMatchObject({ status: 503, detail: "The blob store does not answer." });
    database.silence();
    expect(await ready()).toMatchObject({ status: 503, detail: "The database does not answer." });
    expect((await fetch(`${farm.url}/healthz`)).status).toBe(200);
    const metrics = await (await fetch(`${farm.url}/metrics`, { headers })).text();
    expect(metrics.match(/^crowdfarm_dependency_up.* 0$/gm)).toHaveLength(3);
    for (const proxy of [database, queue, storage]) proxy.mend();
    await until("it is ready again", async () => (await ready()).queue === "up");
  });

  it("collects without pause beside running jobs, which write the very blobs that it is deleting", async () => {
    const farm = await newFarm();
    await Promise.all(["one", "two"].map((name) => farm.startWorker(name)));
    for (const [name, value] of Object.entries(farm.env)) vi.stubEnv(name, value);
    onTestFinished(() => void vi.unstubAllEnvs());
    // In this process, to do without the margin: all the clocks here are one.
    const db = await openDatabase({ url: farm.env.CROWDFARM_DATABASE_URL });
    onTestFinished(() => db.$disconnect());
    const store = await openStore(farm.env.CROWDFARM_STORAGE_URL);
    const studio = { db, store, farm: new Farm({ db, queue: await openQueue({ log: silent }), log: silent }) };
    const gc = (dryRun = false) => collectGarbage(studio, { user: "test" }, { olderThanMs: 0, dryRun, marginMs: 0 });

    let isDone = false;
    let deleted = 0;
    const collecting = until("the shots are done", async () => {
      deleted += (await gc()).blobs.count;
      return isDone;
    });
    /** Goes to and fro between two seeds, so each run makes again what gc is taking from the one before last. */
    async function revise(show) {
      const files = [];
      for (let revision = 0; revision < 8; revision++) {
        const givenUp = await farm.submit(shot("dropped", { show, seed: 100 + revision }));
        const run = await farm.submit(shot("kept", { show, seed: revision % 2 }));
        await farm.post(`/runs/${givenUp.id}/cancel`, {}).catch(({ status }) => expect(status).toBe(409));
        expect(await farm.ended(run)).toMatchObject({ state: "succeeded" });
        // A blob that is lost in S3's moment between looking and deleting is made again, and the download is repeated.
        files.push(await until("its files come", () => farm.files(run).catch(() => false)));
        expect(files.at(-1)).toEqual(files[revision % 2]);
      }
    }
    await Promise.all(["a", "b"].map(revise)).finally(() => {
      isDone = true;
    });
    await collecting;
    expect(deleted).toBeGreaterThan(0);
    expect(farm.died).toEqual([]);

    await until("nothing is spared", async () => (await gc()).sparedBlobs.count === 0);
    const outputs = await farm.sql("SELECT outputs FROM jobs WHERE outputs IS NOT NULL");
    const named = new Set(outputs.flatMap((job) => job.outputs.match(/[0-9a-f]{64}(?=")/g) ?? []));
    for await (const { name } of store.list()) expect(named).toContain(name);
    expect(await farm.sql("SELECT id FROM jobs EXCEPT SELECT job_id FROM run_jobs")).toEqual([]);
    // No foreign key sees to this.
    expect(await farm.sql("SELECT unnest(ARRAY[job_id, input_id]) FROM edges EXCEPT SELECT id FROM jobs")).toEqual([]);
  });

  it("carries on from a back-up that holds finished and unfinished runs", async () => {
    const farm = await newFarm();
    await farm.startWorker("one");
    const finished = await farm.ended(await farm.submit(shot("finished")));
    const files = await farm.files(finished);
    await farm.stop("one");
    const queued = await farm.submit(shot("queued", { seed: 1 }));
    const dump = path.join(farm.directory, "farm.dump");
    execFileSync(postgresTool("pg_dump"), ["--format=custom", `--file=${dump}`, farm.env.CROWDFARM_DATABASE_URL]);

    await farm.sql("CREATE DATABASE restored");
    const url = servers().postgres.url.replace(/postgres$/, "restored");
    execFileSync(postgresTool("pg_restore"), ["--no-owner", "--single-transaction", `--dbname=${url}`, dump]);
    const restored = await newFarm({
      env: { CROWDFARM_DATABASE_URL: url, CROWDFARM_STORAGE_URL: farm.env.CROWDFARM_STORAGE_URL },
    });
    await restored.startWorker("two");
    expect(await restored.files(finished)).toEqual(files);
    expect(await restored.ended(queued)).toMatchObject({ state: "succeeded" });
    expect(await restored.submit(shot("finished"))).toMatchObject({ revision: 2, state: "succeeded" });
  });
});
