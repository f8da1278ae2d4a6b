// The built services on real PostgreSQL, Redis and S3, called as a studio's own tools would call them.
import { chmodSync } from "node:fs";
import { sha256 } from "@crowdfarm/common";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { startFarm } from "../../scripts/servers/farm.ts";
import { cli, cliJson, scratchFolder } from "../support/cli.ts";
import { describeWith } from "../support/needs.ts";
import { FANS, filesIn, specFile, tinyShot, WALK_CSV, walkers } from "../support/shots.ts";

describeWith(["postgres", "redis", "s3"], "the farm profile", () => {
  let farm;
  beforeAll(async () => {
    const directory = scratchFolder();
    // Under root, PostgreSQL runs as another user.
    chmodSync(directory, 0o755);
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

  it.each(["", "wrong"])("refuses a command with the token %j", async (token) => {
    const { status, stderr } = await cli(["status"], { env: { CROWDFARM_URL: farm.url, CROWDFARM_TOKEN: token } });
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining("CROWDFARM_TOKEN") });
  });

  it("does not start an API without a token", async () => {
    const { status, stderr } = await cli(["api", "--port", "0"], { env: { ...farm.env, CROWDFARM_ADMIN_TOKEN: "" } });
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining("CROWDFARM_ADMIN_TOKEN") });
  });
});
