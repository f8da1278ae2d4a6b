// The built services on real PostgreSQL, Redis and S3, called as a studio's own tools would call them.
import { readFileSync } from "node:fs";
import path from "node:path";
import { sha256 } from "@crowdfarm/common";
import { openDatabase } from "@crowdfarm/database";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { startFarm } from "../../scripts/servers/farm.ts";
import { cli, cliJson, scratchFolder, startService } from "../support/cli.ts";
import { openEvents } from "../support/event-stream.ts";
import { describeWith } from "../support/needs.ts";
import { FANS, filesIn, specFile, tinyShot, WALK_CSV, walkers } from "../support/shots.ts";

describeWith(["postgres", "redis", "s3"], "the farm profile", () => {
  let farm;
  let directory;
  beforeAll(async () => {
    directory = scratchFolder();
    farm = await startFarm({ directory, workers: 2 });
  });
  afterAll(() => farm?.stop());

  function call(route, { headers = {}, body = undefined } = {}) {
    const authorization = `Bearer ${farm.token}`;
    return fetch(farm.url + route, { method: body ? "POST" : "GET", headers: { authorization, ...headers }, body });
  }
  const json = async (route, options) => (await call(route, options)).json();

  it("gives the same bytes over REST, from two workers, as the local profile does", async () => {
    const shot = (asset) =>
      tinyShot({ frames: "1-24", chunkSize: 3, preview: {}, layers: [{ ...FANS, count: 20 }, walkers(asset)] });
    const form = new FormData();
    form.append("file", new Blob([WALK_CSV]), "walk.csv");
    const asset = await json("/v1/assets?show=demo", { body: form });
    const { id } = await json("/v1/shots", { body: JSON.stringify(shot(asset.id)) });

    const local = scratchFolder();
    await cliJson(["run", specFile(shot("walk.csv"), { "walk.csv": WALK_CSV }), "--out", local]);
    await vi.waitUntil(async () => (await json(`/v1/runs/${id}`)).finishedAt, { timeout: 200_000, interval: 200 });
    expect(await json(`/v1/runs/${id}`)).toMatchObject({ state: "succeeded", failure: null });

    const hashes = {};
    for (const { path } of [{ path: "manifest.json" }, ...(await json(`/v1/runs/${id}/manifest`)).files]) {
      hashes[path] = sha256(new Uint8Array(await (await call(`/v1/runs/${id}/files/${path}`)).arrayBuffer()));
    }
    expect(hashes).toEqual(filesIn(local));
    const { items } = await json(`/v1/runs/${id}/jobs?limit=1000`);
    expect(new Set(items.map((job) => job.worker)).size).toBe(2);

    const fetched = scratchFolder();
    await cliJson(["fetch", id, "--out", fetched], { env: { CROWDFARM_URL: farm.url, CROWDFARM_TOKEN: farm.token } });
    expect(filesIn(fetched)).toEqual(hashes);
  });

  it("keeps revisions and Idempotency-Keys straight when posts really race", async () => {
    const post = (show, key) =>
      call("/v1/shots", { headers: { "idempotency-key": key }, body: JSON.stringify(tinyShot({ show })) });
    const posts = ["a", "a", "b", "b", "c", "c", "d", "d"].map(async (key) => (await post("race", key)).json());
    const runs = await Promise.all(posts);
    expect(runs.map((run) => run.revision).sort()).toEqual([1, 1, 2, 2, 3, 3, 4, 4]);
    const rivals = await Promise.all(["one", "two", "three", "four"].map((show) => post(show, "contested")));
    expect(rivals.map((response) => response.status).sort()).toEqual([202, 202, 202, 202]);
  });

  it("misses no change that commits after a later one, in a poll or in a stream", async () => {
    const { url, token, env } = farm;
    const headers = { authorization: `Bearer ${token}` };
    const submit = (show) =>
      json("/v1/shots", {
        body: JSON.stringify(tinyShot({ show, farm: { stages: { prepare: { tag: "nobody's" } } } })),
      });
    const late = await submit("late");
    await json(`/v1/runs/${late.id}/pause`, { body: "{}" });
    const stream = await openEvents(`${url}/v1/events`, headers);

    const db = await openDatabase({ url: env.CROWDFARM_DATABASE_URL });
    const asOf = await db.$transaction(async (tx) => {
      await tx.$executeRaw`SET LOCAL idle_in_transaction_session_timeout = 0`;
      await tx.$executeRaw`UPDATE runs SET priority = 7, updated_at = clock_timestamp() WHERE id = ${late.id}`;
      const prompt = await submit("prompt");
      await stream.sees(({ id }) => id === prompt.id);
      const before = await json("/v1/runs?show=late");
      expect(before.items).toMatchObject([{ priority: 50 }]);
      return before.asOf;
    });
    await db.$disconnect();
    expect((await json(`/v1/runs?show=late&changedSince=${asOf}`)).items).toMatchObject([{ priority: 7 }]);
    await stream.sees(({ id, priority }) => id === late.id && priority === 7);
    stream.close();
  });

  it.each(["", "wrong"])("refuses a command with the token %j", async (token) => {
    const { status, stderr } = await cli(["status"], { env: { CROWDFARM_URL: farm.url, CROWDFARM_TOKEN: token } });
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining("CROWDFARM_TOKEN") });
  });

  it("writes no secret to a log, whatever is sent and whichever password is wrong", async () => {
    const { token } = await json("/v1/tokens", { body: JSON.stringify({ name: "careless", role: "admin" }) });
    const wrong = "a-wrong-password";
    const withWrongPassword = (name) => ({ [name]: Object.assign(new URL(farm.env[name]), { password: wrong }).href });
    const env = { ...farm.env, CROWDFARM_LOG_LEVEL: "trace" };
    const noDatabase = await cli(["api", "--port", "0"], {
      env: { ...env, ...withWrongPassword("CROWDFARM_DATABASE_URL") },
    });
    expect(noDatabase.stderr).toContain("password authentication failed");

    const noRedis = await cli(["worker"], { env: { ...env, ...withWrongPassword("CROWDFARM_REDIS_URL") } });
    expect(noRedis.stderr).toContain("WRONGPASS");

    const api = await startService(["api"], { env: { ...env, AWS_SECRET_ACCESS_KEY: wrong } });
    const headers = { authorization: `Bearer ${token}` };
    const body = new FormData();
    body.append("file", new Blob([WALK_CSV]), "refused.csv");
    expect((await fetch(`${api.url}/v1/assets`, { method: "POST", headers, body })).status).toBe(500);
    for (const secret of [token, farm.token]) await fetch(`${api.url}/v1/runs/${secret}?token=${secret}`, { headers });
    const { stderr } = await api.stop();
    expect(stderr).toContain('"params":{"id":"[secret]"}');

    const logs = ["api", "worker-1", "worker-2"].map((name) =>
      readFileSync(path.join(directory, `${name}.log`), "utf8"),
    );
    const passwords = [env.CROWDFARM_DATABASE_URL, env.CROWDFARM_REDIS_URL].map((url) => new URL(url).password);
    for (const secret of [token, farm.token, wrong, env.AWS_SECRET_ACCESS_KEY, ...passwords]) {
      expect([noDatabase.stderr, noRedis.stderr, stderr, ...logs].join("")).not.toContain(secret);
    }
  });

  it("does not start an API without a token", async () => {
    const { status, stderr } = await cli(["api", "--port", "0"], { env: { ...farm.env, CROWDFARM_ADMIN_TOKEN: "" } });
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining("CROWDFARM_ADMIN_TOKEN") });
  });
});
