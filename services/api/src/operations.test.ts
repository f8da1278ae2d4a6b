// gc, metrics, readiness and the limits on requests, through the API. Tests play the worker themselves.
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import path from "node:path";
import { LIMITS, sha256 } from "@crowdfarm/common";
import { claimOne } from "@crowdfarm/farm/testing";
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { lower, naming } from "../../../tests/support/limits.ts";
import { describeWith, root } from "../../../tests/support/needs.ts";
import { filesIn, tinyShot, triangleGltf, writeFiles } from "../../../tests/support/shots.ts";
import { openTestApi } from "./testing/test-api.ts";

let api, db, farm, store;
beforeAll(async () => {
  api = await openTestApi();
  ({ db, farm, store } = api.studio);
});
afterAll(() => api.close());
afterEach(() => vi.restoreAllMocks());

const post = (url, payload = {}, headers = {}) => api.app.inject({ method: "POST", url, payload, headers });
const gc = async (request) => (await post("/v1/gc", { olderThan: "0s", ...request })).json();
const submit = async (fields) => (await api.post(tinyShot({ preview: { frames: false }, ...fields }))).json();
const claim = (run, job) => claimOne(db, run.show, job.id, "by hand", 600_000);
const jobsOf = async (run) => (await farm.listJobs(run.id)).items;

/** Each job's one output holds its id. */
async function succeed(fields) {
  const run = await submit(fields);
  for (const job of (await jobsOf(run)).filter(({ state }) => state !== "succeeded")) {
    const attempt = await claim(run, job);
    await farm.appendLog(attempt, [{ number: 1, time: new Date(), text: "a line" }]);
    await farm.finish(attempt, { "manifest.json": await store.write(Buffer.from(job.id)) });
  }
  return run;
}

async function cancelled(fields) {
  const run = await submit(fields);
  await post(`/v1/runs/${run.id}/cancel`);
  return run;
}

function ageBlobs(hours) {
  const time = new Date(Date.now() - hours * 3_600_000);
  for (const file of readdirSync(api.blobs, { recursive: true })) utimesSync(path.join(api.blobs, file), time, time);
}

describe("gc", () => {
  it("takes what nothing keeps, and just what its dry run said", async () => {
    const [approved, old, latest] = [
      await succeed({ seed: 1 }),
      await succeed({ seed: 2 }),
      await succeed({ seed: 3 }),
    ];
    await post(`/v1/runs/${approved.id}/approve`);
    const [givenUp, paused] = [await cancelled({ seed: 4 }), await submit({ seed: 5 })];
    await post(`/v1/runs/${paused.id}/pause`);
    const { gltf, bin } = triangleGltf("a.bin");
    const asset = (await api.upload(Object.entries({ "a.gltf": gltf, "a.bin": bin }))).json();
    const draft = `ab/${"ab".repeat(32)}.${randomUUID()}.part`;
    writeFiles(api.blobs, { [draft]: "12345", "ab/notes.txt": "mine" });
    ageBlobs(1);
    const kept = (await Promise.all([approved, latest, paused].map(jobsOf))).flat();
    const keptIds = new Set(kept.map(({ id }) => id));
    const oldOnly = (await jobsOf(old)).filter(({ id }) => !keptIds.has(id));
    const [rows, files] = [await api.rowCounts(), filesIn(api.blobs)];

    expect(await gc({ olderThan: "1h", dryRun: true })).toMatchObject({ runs: [], jobs: 0, blobs: { count: 0 } });
    const forecast = await gc({ dryRun: true });
    expect([await api.rowCounts(), filesIn(api.blobs)]).toEqual([rows, files]);
    const report = await gc();
    expect(report).toEqual({ ...forecast, dryRun: false, before: expect.any(String) });
    expect(report).toMatchObject({
      runs: [old, givenUp].map(({ id, show, shot, revision }) => ({ id, show, shot, revision })),
      jobs: rows[3] - keptIds.size,
      blobs: { count: oldOnly.length, bytes: 64 * oldOnly.length },
      partialFiles: { count: 1, bytes: 5 },
    });

    const outputs = kept.filter(({ state }) => state === "succeeded").map(({ id }) => sha256(id));
    const left = new Set([...outputs, asset.id.slice(7), sha256(gltf), sha256(bin), "notes.txt"]);
    expect(new Set(Object.keys(filesIn(api.blobs)).map((file) => path.basename(file)))).toEqual(left);
    expect(await db.job.count()).toBe(keptIds.size);
    expect(await db.logLine.count()).toBe(new Set(outputs).size);
    expect(await api.get(`/v1/runs/${old.id}`)).toMatchObject({ state: "succeeded", collectedAt: expect.any(String) });
    expect((await api.app.inject(`/v1/runs/${old.id}/manifest`)).statusCode).toBe(410);
    expect((await post(`/v1/runs/${givenUp.id}/retry`)).statusCode).toBe(409);
    expect((await api.get("/v1/audit")).items.filter(({ action }) => action === "gc")).toHaveLength(1);
    expect(await gc()).toMatchObject({ runs: [], jobs: 0, blobs: { count: 0 } });
  });

  it("spares what a running attempt may have written, however long it has run", async () => {
    const run = await submit({ show: "slow" });
    const attempt = await claim(run, (await jobsOf(run))[0]);
    await db.attempt.updateMany({
      where: { state: "running" },
      data: { startedAt: new Date(Date.now() - 3 * 3_600_000) },
    });
    const blob = await store.write(Buffer.from("not committed yet"));
    ageBlobs(2);
    expect(await gc()).toMatchObject({ blobs: { count: 0 }, sparedBlobs: { count: 1, bytes: blob.bytes } });

    await post(`/v1/runs/${run.id}/cancel`);
    expect(await gc()).toMatchObject({ runs: [{ id: run.id }], blobs: { count: 1 } });
    // Its worker has yet to hear.
    await farm.appendLog(attempt, [{ number: 1, time: new Date(), text: "last words" }]);
    expect(await farm.finish(attempt, { blob })).toBe(false);
  });

  /** Runs `meanwhile` just before the first call of a method. */
  function before(object, method, meanwhile) {
    const original = object[method].bind(object);
    const spy = vi.spyOn(object, method).mockImplementationOnce(async (...args) => {
      await meanwhile();
      return original(...args);
    });
    return spy;
  }

  it("keeps a run that is approved after gc has chosen it", async () => {
    const [first] = [await succeed({ show: "late", seed: 1 }), await succeed({ show: "late", seed: 2 })];
    expect((await gc({ dryRun: true })).runs).toMatchObject([{ id: first.id }]);
    before(farm, "transaction", () => post(`/v1/runs/${first.id}/approve`));
    expect((await gc()).runs).toEqual([]);
  });

  it("keeps an unused blob that is uploaded after gc has chosen it", async () => {
    const csv = "id,frame\n1,1\n";
    await store.write(Buffer.from(csv));
    ageBlobs(1);
    const deleting = before(store, "delete", () => api.upload([["late.csv", csv]]));
    expect((await gc()).blobs.count).toBe(0);
    expect(deleting).toHaveBeenCalledOnce();
    expect(await store.has(sha256(csv))).toBe(true);
  });

  it("has an upload write again a blob that was deleted under it", async () => {
    const csv = "id,frame\n2,2\n";
    before(store, "has", () => store.delete(sha256(csv)));
    await api.upload([["lost.csv", csv]]);
    expect(existsSync(path.join(api.blobs, sha256(csv).slice(0, 2), sha256(csv)))).toBe(true);
  });

  it("forgets workers that have been away for a week, unless they are drained", async () => {
    const size = { slots: 2, memoryMb: 1, takesAnySize: false, tags: [], versions: [], release: "test" };
    for (const name of ["gone", "drained", "here"]) await farm.heartbeat({ id: name, name, ...size });
    await post("/v1/workers/drained/drain");
    const then = new Date(Date.now() - 8 * 86_400_000);
    await db.workerProcess.updateMany({ where: { name: { not: "here" } }, data: { seenAt: then, aliveUntil: then } });
    await db.workerProcess.update({ where: { id: "here" }, data: { aliveUntil: new Date(Date.now() + 3_600_000) } });
    expect([(await gc({ dryRun: true })).workers, (await gc()).workers]).toEqual([1, 1]);
    expect((await farm.listWorkers()).map(({ name }) => name)).toEqual(["drained", "here"]);
  });

  it.each(["30", "-1d", "1 week", 30])("refuses the age %j", async (olderThan) => {
    expect(await gc({ olderThan })).toMatchObject({ status: 400, errors: [{ field: "olderThan" }] });
  });
});

describe("metrics", () => {
  const scrape = async () => (await api.app.inject("/metrics")).body;
  const sample = (text, series) =>
    Number(
      text
        .split("\n")
        .find((line) => line.startsWith(`crowdfarm_${series} `))
        ?.split(" ")
        .at(-1),
    );

  it("tell of runs, waits, slots, attempts and requests, in no user's words", async () => {
    const run = await succeed({ show: "secret-show" });
    const failing = await submit({ show: "secret-show", seed: 1 });
    const simulate = (await jobsOf(failing)).find(({ stage }) => stage === "simulate");
    await farm.fail(await claim(failing, simulate), { fault: "memory", error: "too big" });
    await submit({ show: "secret-show", seed: 2 });
    await db.job.updateMany({ where: { state: "ready" }, data: { updatedAt: new Date(Date.now() - 7_200_000) } });
    await db.job.updateMany({
      where: { state: "ready", show: run.show },
      data: { updatedAt: new Date(Date.now() - 3_600_000) },
    });
    await db.$executeRaw`UPDATE attempts SET started_at = finished_at - interval '4 s' WHERE state = 'succeeded'`;
    await api.get("/v1/shows/secret-show");
    await api.get("/secret-show");

    const text = await scrape();
    expect(text).not.toContain("secret-show");
    expect(sample(text, 'runs{state="failed"}')).toBe(1);
    // The older jobs are those of a paused run.
    expect(Math.floor(sample(text, "oldest_ready_job_age_seconds") / 3600)).toBe(1);
    expect(sample(text, 'workers{state="active"}')).toBe(1);
    expect(["free", "busy", "drained"].map((state) => sample(text, `slots{state="${state}"}`))).toEqual([2, 0, 0]);
    expect(sample(text, 'recent_attempts{stage="simulate",outcome="memory"}')).toBe(1);
    expect(sample(text, 'recent_stage_duration_seconds{stage="lod",statistic="p95"}')).toBe(4);
    const requests = 'http_request_duration_seconds_count{method="GET",route="/v1/shows/:show",status="200"}';
    expect(sample(text, requests)).toBe(1);
  });

  it("include every series that the alert rules and the docs name", async () => {
    const lines = (await scrape()).split("\n");
    const text = ["infra/prometheus/alerts.yml", "docs/operations.md"].map((file) =>
      readFileSync(path.join(root, file)),
    );
    const selectors = [...text.join().matchAll(/\b(crowdfarm_[a-z_]+)(?:\{([^}]*)\})?/g)];
    expect(selectors.length).toBeGreaterThan(15);
    for (const [selector, name, matchers = ""] of selectors) {
      const served = lines.filter((line) => new RegExp(`^${name}(_count)?[{ ]`).test(line)).join("\n");
      expect(served, selector).not.toBe("");
      for (const [, label, values] of matchers.matchAll(/(\w+)[=!]~?"([^"]*)"/g)) {
        // No request has failed here, so a pattern for a status is held only to its label.
        for (const value of values.split("|"))
          expect(served, selector).toContain(`${label}="${value.includes(".") ? "" : `${value}"`}`);
      }
    }
  });

  describeWith(["promtool"], "as Prometheus reads them", () => {
    it("pass its lint", async () => {
      const { status, stderr } = spawnSync("promtool", ["check", "metrics"], {
        input: await scrape(),
        encoding: "utf8",
      });
      expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    });
  });
});

describe("a request", () => {
  const refusal = (status, limit) => ({ status, detail: expect.stringContaining(naming(limit)) });

  it("is refused past each limit, and leaves nothing", async () => {
    const rows = await api.rowCounts();
    expect((await api.post("#".repeat(LIMITS.specBytes + 1))).json()).toMatchObject(refusal(413, "specBytes"));
    expect((await api.post("[".repeat(1000))).json()).toMatchObject(refusal(400, "specDepth"));
    expect(await gc({ olderThan: " ".repeat(LIMITS.bodyBytes) })).toMatchObject(refusal(413, "bodyBytes"));
    const files = Array.from({ length: LIMITS.uploadFiles + 1 }, (_, i) => [`${i}.csv`, "a"]);
    expect((await api.upload(files)).json()).toMatchObject(refusal(413, "uploadFiles"));
    const promised = { "content-type": "multipart/form-data; boundary=x", "content-length": 2 * LIMITS.uploadBytes };
    expect((await post("/v1/assets", "--x", promised)).json()).toMatchObject(refusal(413, "uploadBytes"));
    lower("uploadBytes", 2 ** 10);
    const halves = ["a.csv", "b.csv"].map((name) => [name, "a".repeat(513)]);
    expect((await api.upload(halves)).json()).toMatchObject(refusal(413, "uploadBytes"));
    lower("jobInputs", 3);
    expect(await submit({ show: "large" })).toMatchObject(refusal(422, "jobInputs"));
    expect(await api.rowCounts()).toEqual(rows);
  });

  it("gets 405 and the methods to use for a wrong one, and 404 for no route", async () => {
    const ask = async (method, url) => {
      const { statusCode, headers } = await api.app.inject({ method, url });
      return [statusCode, headers.allow];
    };
    expect(await ask("GET", "/v1/runs/abc/cancel?x=1")).toEqual([405, "POST"]);
    expect(await ask("DELETE", "/v1/runs/abc")).toEqual([405, "GET, HEAD"]);
    expect(await ask("GET", "/v1/nothing")).toEqual([404, undefined]);
    expect(await ask("GET", "/ui/assets/nothing.js")).toEqual([404, undefined]);
  });

  it("may not be compressed", async () => {
    expect((await post("/v1/shots", tinyShot(), { "content-encoding": "gzip" })).statusCode).toBe(415);
  });
});
