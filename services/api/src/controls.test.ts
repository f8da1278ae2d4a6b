import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import path from "node:path";
import { sha256 } from "@crowdfarm/common";
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { openEvents } from "../../../tests/support/event-stream.ts";
import { handWorker } from "../../../tests/support/hand-worker.ts";
import { tinyShot } from "../../../tests/support/shots.ts";
import { problemOf } from "./testing/problems.ts";
import { openTestApi } from "./testing/test-api.ts";

let api;
let worker;
beforeAll(async () => {
  api = await openTestApi();
  worker = await handWorker(api.studio, { name: "node 1/a" });
});
afterEach(() => api.cancelAll());
afterAll(() => api.close());

const submit = async (changes, query) => (await api.post(tinyShot(changes), { query })).json();
const control = async (run, action, body) => (await api.send(`/runs/${run.id}/${action}`, body)).json();

it("refuses a query that a POST would otherwise ignore", async () => {
  const run = await submit({ show: "query" });
  for (const route of ["/gc", `/runs/${run.id}/cancel`]) {
    expect(problemOf(await api.send(`${route}?dryRun=true`), 400).errors[0].field).toBe("dryRun");
  }
});

describe("a run's controls", () => {
  it("move it, and are recorded with the system's user; one that is refused is not", async () => {
    const run = await submit({ show: "moved" });
    expect(run.user).toBe(userInfo().username);
    const states = [];
    for (const action of ["pause", "resume", "cancel", "retry"]) states.push((await control(run, action)).state);
    expect(states).toEqual(["paused", "queued", "cancelled", "queued"]);
    expect((await control(run, "priority", { priority: 80 })).priority).toBe(80);
    await control(run, "cancel");
    expect(problemOf(await api.send(`/runs/${run.id}/pause`), 409).detail).toContain("cancelled");

    const first = await api.get(`/v1/audit?run=${run.id}&limit=4`);
    const entries = [...first.items, ...(await api.get(`/v1/audit?run=${run.id}&cursor=${first.next}`)).items];
    expect(entries.map(({ action }) => action).join()).toBe("cancel,priority,retry,cancel,resume,pause,submit");
    const detail = { shot: "tiny", priority: 80, was: 50 };
    expect(entries[1]).toMatchObject({ user: run.user, show: "moved", target: run.id, detail });
    expect((await api.get("/v1/audit?user=nobody")).items).toEqual([]);
  });

  it("do nothing when their record cannot be written", async () => {
    const run = await submit({ show: "unrecorded" });
    const { db } = api.studio;
    await db.$executeRaw`ALTER TABLE audit_entries ADD CONSTRAINT refuse CHECK (false) NOT VALID`;
    const answers = [await api.send(`/runs/${run.id}/cancel`), await api.send("/workers/node%201%2Fa/drain")];
    await db.$executeRaw`ALTER TABLE audit_entries DROP CONSTRAINT refuse`;
    expect(answers.map(({ statusCode }) => statusCode)).toEqual([500, 500]);
    expect((await api.get(`/v1/runs/${run.id}`)).state).toBe("queued");
    expect((await api.get("/v1/workers")).items).toMatchObject([{ state: "active" }]);
  });

  it("take the priority from the URL, then the spec, and refuse one that is not 0 to 100", async () => {
    const spec = { show: "ranked", farm: { priority: 70 } };
    const run = await submit(spec);
    expect([run.priority, (await submit(spec, "?priority=0")).priority]).toEqual([70, 0]);
    for (const query of ["?priority=", "?priority=101", "?priority=high", "?priority=1.5"]) {
      expect(problemOf(await api.post(tinyShot(), { query }), 400).errors).toMatchObject([{ field: "priority" }]);
    }
    for (const body of [undefined, { priority: -1 }, "[]", "null", "priority=3"]) {
      problemOf(await api.send(`/runs/${run.id}/priority`, body), 400);
    }
    const asCurlSends = { "content-type": "application/x-www-form-urlencoded" };
    expect((await api.send(`/runs/${run.id}/priority`, '{"priority":3}', asCurlSends)).json().priority).toBe(3);
  });

  it("approve one succeeded run of a shot at a time, and tell those who poll", async () => {
    const first = await submit({ show: "approved" });
    expect(problemOf(await api.send(`/runs/${first.id}/approve`), 409).detail).toContain("queued");
    await worker.finishAll();
    const [second, third] = [await submit({ show: "approved" }), await submit({ show: "approved" })];
    expect((await control(first, "approve")).approved).toBe(true);
    const shot = await api.get("/v1/shows/approved/shots/tiny");
    expect([shot.approvedRun.id, shot.latestSucceededRun.id]).toEqual([first.id, third.id]);

    const { asOf } = await api.get("/v1/runs?limit=1");
    await control(second, "approve");
    expect((await api.get(`/v1/runs?show=approved&changedSince=${asOf}`)).items).toMatchObject([
      { id: second.id, approved: true },
      { id: first.id, approved: false },
    ]);

    await api.studio.db.run.update({ where: { id: first.id }, data: { collectedAt: new Date() } });
    expect(problemOf(await api.send(`/runs/${first.id}/approve`), 409).detail).toContain("cleared away");
    const { detail } = problemOf(await api.app.inject(`/v1/runs/${first.id}/manifest`), 410);
    expect((await api.get(/GET (\S+)/.exec(detail)[1])).spec).toEqual(tinyShot({ show: "approved" }));
  });
});

describe("forcing a stage", () => {
  const idsOf = async (run) => (await api.get(`/v1/runs/${run.id}/jobs`)).items.map(({ id }) => id);

  it("runs it and what follows, as the dry run said, and later revisions keep its result", async () => {
    const spec = { show: "forced" };
    const first = await submit(spec, "?priority=60");
    await worker.finishAll();
    const plan = await submit(spec, "?force=cull&dryRun=true");
    const headers = { "idempotency-key": "once" };
    const rerun = (stages) => api.send(`/runs/${first.id}/rerun`, { stages }, headers);
    const second = (await rerun(["cull"])).json();
    expect(second).toMatchObject({ revision: 2, priority: 60 });
    expect((await rerun(["cull", "cull"])).json().id).toBe(second.id);
    problemOf(await rerun(["lod"]), 409);
    expect((await api.get(`/v1/runs/${second.id}/jobs`)).items).toMatchObject(plan.jobs.map(({ why, ...job }) => job));
    expect(new Set(await worker.finishAll())).toEqual(new Set(["cull", "unroll", "render-manifest"]));
    expect(await idsOf(await submit(spec))).toEqual(await idsOf(second));

    const fourth = await submit(spec, "?force=preview");
    expect(await worker.finishAll()).toEqual(["preview", "render-manifest"]);
    expect(await idsOf(await submit(spec))).toEqual(await idsOf(fourth));
    expect((await api.get("/v1/shows/forced/shots/tiny/revisions/4")).forced).toEqual(["preview"]);
    expect((await api.get(`/v1/audit?run=${first.id}`)).items).toMatchObject([
      { action: "rerun", detail: { stages: ["cull"], run: second.id } },
      { action: "submit" },
    ]);
  });

  it("suggests the stage that was meant", async () => {
    const { errors } = problemOf(await api.post(tinyShot(), { query: "?force=lod,simulat" }), 422);
    expect(errors).toEqual([{ field: "force", message: expect.stringContaining('Did you mean "simulate"?') }]);
  });
});

it("drains and undrains a worker by name", async () => {
  await submit({ show: "drained" });
  const drained = await api.send("/workers/node%201%2Fa/drain", { reason: "new disk" });
  expect(drained.json()).toMatchObject({ name: "node 1/a", state: "drained", reason: "new disk" });
  expect(await worker.claim()).toBeUndefined();
  expect((await api.send("/workers/node%201%2Fa/undrain")).json()).toMatchObject({ state: "active", reason: null });
  const { jobId } = await worker.claim();
  expect((await api.get("/v1/workers")).items).toMatchObject([{ jobs: [{ id: jobId, show: "drained" }] }]);
  expect(problemOf(await api.send("/workers/node%201%2Fb/drain"), 404).detail).toContain('Did you mean "node 1/a"?');
  expect((await api.get("/v1/audit?limit=2")).items).toMatchObject([
    { action: "undrain", target: "node 1/a", show: null },
    { action: "drain", detail: { reason: "new disk" } },
  ]);
});

describe("a download of a lost file", () => {
  it.each([
    ["missing", 10, (file) => rmSync(file)],
    ["corrupt", 20, (file) => writeFileSync(file, "x".repeat(20))],
    ["corrupt", 2 ** 22, (file) => writeFileSync(file, "x".repeat(2 ** 22))],
  ])("has the run make it again: %s, %i bytes", async (word, bytes, damage) => {
    const files = { "crowd.usda": "a".repeat(bytes) };
    const run = await submit({ show: `lost ${bytes}` });
    await worker.finishAll(files);
    const { blobs } = api;
    damage(
      path.join(
        blobs,
        readdirSync(blobs, { recursive: true }).find((file) => file.endsWith(sha256(files["crowd.usda"]))),
      ),
    );
    const download = () => api.app.inject(`/v1/runs/${run.id}/files/crowd.usda`);
    // A big file is on its way before its end shows that it is corrupt.
    if (bytes > 1000) {
      await expect(download()).rejects.toThrow();
      await vi.waitUntil(async () => (await api.get(`/v1/runs/${run.id}`)).state === "running", { timeout: 60_000 });
    }
    expect(problemOf(await download(), 409).detail).toMatch(new RegExp(`${word}.*making it again`));
    expect(await worker.finishAll(files)).toEqual(["render-manifest"]);
    expect((await download()).body).toBe(files["crowd.usda"]);
  });
});

describe("tokens", () => {
  const FIRST = "the-first-token";
  let app;
  beforeAll(async () => {
    app = await api.appWith({ kind: "token", token: FIRST });
  });
  afterAll(() => app.close());

  const as = (token, method, url, payload) =>
    app.inject({ method, url, payload, headers: { authorization: `Bearer ${token}` } });
  const make = async (name, role, shows) => (await as(FIRST, "POST", "/v1/tokens", { name, role, shows })).json();

  it("name their user, are kept only as hashes, and stop at once when revoked, open streams too", async () => {
    const { id, token } = await make("ana", "submit", ["demo"]);
    expect((await as(token, "POST", "/v1/shots", tinyShot())).json().user).toBe("ana");
    const url = `${await app.listen({ host: "127.0.0.1", port: 0 })}/v1/events`;
    const stream = await openEvents(url, { authorization: `Bearer ${token}` });
    expect((await as(FIRST, "POST", `/v1/tokens/${id}/revoke`)).json().revokedAt).toEqual(expect.any(String));
    await submit({});
    await stream.ended;
    expect(stream.events.filter(({ data }) => data.user !== "ana")).toEqual([]);
    expect(problemOf(await as(token, "GET", "/v1/runs"), 401).detail).toContain("revoked");

    const listed = await as(FIRST, "GET", "/v1/tokens");
    const audit = await as(FIRST, "GET", "/v1/audit?user=admin");
    expect(listed.json().items).toMatchObject([{ id, name: "ana", role: "submit", shows: ["demo"] }]);
    expect(audit.json().items).toMatchObject([{ action: "revoke-token" }, { action: "create-token", target: id }]);
    const rows = await api.studio.db.token.findMany();
    expect(rows).toMatchObject([{ hash: sha256(token) }]);
    expect(listed.body + audit.body + JSON.stringify(rows) + api.logged.join("")).not.toContain(token);
    expect(problemOf(await as(FIRST, "POST", `/v1/tokens/${token}/revoke`), 404).detail).not.toContain(token);
  });

  it("reach just the routes of their role", async () => {
    const { paths } = (await app.inject("/openapi.json")).json();
    const routes = Object.entries(paths).flatMap(([url, methods]) =>
      Object.keys(methods).map((method) => [method, url]),
    );
    async function refusedTo(role, shows) {
      const { token } = await make(role, role, shows);
      const refused = [];
      for (const [method, url] of routes) {
        // The query gets a request that is let in refused as malformed, before it does anything.
        const { statusCode } = await as(token, method, `${url.replace(/\{.*?\}/g, "1")}?unknown=1`);
        if (statusCode === 403) refused.push(`${method} ${url}`);
      }
      return refused.sort();
    }
    const all = routes.map((route) => route.join(" ")).sort();
    const forAdmins = all.filter((route) => /tokens|drain|\/gc/.test(route));
    expect(await refusedTo("admin")).toEqual([]);
    expect(await refusedTo("submit")).toEqual(forAdmins);
    expect(await refusedTo("read")).toEqual(all.filter((route) => /^post(?!.*(select$|recipes))|tokens/.test(route)));
    expect(await refusedTo("admin", ["demo"])).toEqual(["get /metrics", ...forAdmins]);
    const { token } = await make("reader", "read");
    expect((await as(token, "GET", "/v1/audit")).json().items.filter(({ show }) => show === null)).toEqual([]);
  });

  it("are not made for no show, or in the local profile", async () => {
    expect((await make("bo", "read", [])).errors).toMatchObject([{ field: "shows" }]);
    expect(problemOf(await api.send("/tokens", { name: "bo", role: "read" }), 409).detail).toContain("local profile");
  });

  it("each have a rate limit, as has each address without one; probes have none, and no route lacks a role", async () => {
    const limited = await api.appWith({ kind: "token", token: FIRST }, { requestsPerMinute: 2 });
    expect(() => limited.get("/v1/forgotten", () => "")).toThrow("config.role");
    const ask = (token, remoteAddress, url = "/v1/workers") =>
      limited.inject({ url, remoteAddress, headers: { authorization: `Bearer ${token}` } });
    const [one, two] = [(await make("one", "read")).token, (await make("two", "read")).token];
    const statuses = [];
    for (const token of ["a", "b", "c", one, one, one, two]) statuses.push((await ask(token, "127.0.0.1")).statusCode);
    expect(statuses).toEqual([401, 401, 429, 200, 200, 429, 200]);
    expect((await ask("d", "127.0.0.2")).statusCode).toBe(401);
    expect((await ask("d", "127.0.0.1", "/healthz")).statusCode).toBe(200);
    const refused = await ask(one, "127.0.0.2");
    expect(problemOf(refused, 429).detail).toContain("2 requests a minute");
    expect(Number(refused.headers["retry-after"])).toBeGreaterThan(0);
    await limited.close();
  });
});
