import { sha256 } from "@crowdfarm/common";
import { RESULT_JOB } from "@crowdfarm/stages";
import sharp from "sharp";
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { openEvents } from "../../../tests/support/event-stream.ts";
import { handWorker } from "../../../tests/support/hand-worker.ts";
import { cameraAt, FANS, riggedShot, tinyRig, tinyShot, WALK_CSV, walkers } from "../../../tests/support/shots.ts";
import { problemOf } from "./testing/problems.ts";
import { openTestApi } from "./testing/test-api.ts";

let api;
let worker;
beforeAll(async () => {
  api = await openTestApi();
  worker = await handWorker(api.studio);
});
afterEach(() => api.cancelAll());
afterAll(() => api.close());

const send = (...request) => api.accepted(...request);

/** A show with its own rig "plaza", blessed at version 1, and with shots on it that differ in their cameras. */
async function makeShow(show, shots = { a: {}, b: {} }, rig = {}) {
  const publish = (changes, template, query = "") => send(`/rigs${query}`, tinyRig({ show, ...changes }, template));
  await publish({}, rig, "?bless=true");
  const specs = Object.entries(shots).map(([shot, own], n) =>
    riggedShot({ show, shot, camera: cameraAt([n, 2, 12]), ...own }),
  );
  return {
    publish,
    batch: await send("/batches", { shots: specs }),
    redistribute: (body, query = "") => send(`/rigs/plaza/redistribute${query}`, { show, ...body }),
    shot: (shot) => api.get(`/v1/shows/${show}/shots/${shot}`),
    revision: (shot, n) => api.get(`/v1/shows/${show}/shots/${shot}/revisions/${n}`),
  };
}

/** Runs all that is queued, and gives the jobs that ran. */
async function work() {
  const ran = [];
  for (let job = await worker.claim(); job; job = await worker.claim()) {
    await api.studio.farm.finish(job, {});
    ran.push(job);
  }
  return ran;
}

describe("a rig", () => {
  it("has versions that never change, a blessing and a diff", async () => {
    expect(await send("/rigs", tinyRig({ name: "é/1", version: 1 }))).toMatchObject({
      version: 1,
      blessed: false,
      show: null,
    });
    expect(problemOf(await api.send("/rigs", tinyRig({ name: "é/1", version: 1 })), 409).detail).toMatch(
      "publish this as 2",
    );
    await send("/rigs", tinyRig({ name: "é/1", description: "cheaper" }, { optimize: { poseErrorPx: 2 } }));
    const follower = riggedShot({ rig: { name: "é/1" } });
    expect(problemOf(await api.post(follower), 422).detail).toMatch('rig: no version of the rig "é/1" is blessed');

    const route = `/rigs/${encodeURIComponent("é/1")}`;
    problemOf(await api.send(`${route}/bless`, { version: 3 }), 404);
    expect(problemOf(await api.send(`${route}/bless`, { version: 1, show: "typo" }), 404).detail).toMatch("of its own");
    expect(await send(`${route}/bless`, { version: 1 })).toMatchObject({
      blessed: 1,
      latest: 2,
      description: "cheaper",
    });
    expect((await send("/shots", follower)).rig).toEqual({ name: "é/1", version: 1 });
    expect((await api.get(`/v1${route}/versions`)).items).toMatchObject([
      { version: 2 },
      { blessed: true, ...tinyRig({ name: "é/1" }) },
    ]);
    expect((await api.get(`/v1${route}/diff?from=1&to=2`)).changes).toEqual([
      { field: "template.optimize", to: { poseErrorPx: 2 } },
    ]);
    expect((await api.get("/v1/audit")).items.map(({ action }) => action)).toEqual([
      "submit",
      "bless-rig",
      "publish-rig",
      "publish-rig",
    ]);
  });

  it("is deployed to a shot, which keeps its own fields and parameters", async () => {
    const { revision } = await makeShow("deployed", { a: { rig: { name: "plaza", params: { count: 9 } }, seed: 4 } });
    const deploy = (body) => api.send("/rigs/plaza/deploy", { show: "deployed", shot: "a", ...body });
    expect((await deploy({ version: 1 })).statusCode).toBe(202);
    expect((await revision("a", 2)).spec).toMatchObject({ seed: 4, rig: { version: 1, params: { count: 9 } } });
    await deploy({ params: { count: null } });
    expect((await revision("a", 3)).spec.rig).toEqual({ name: "plaza", version: 1 });
    await deploy({ version: null });
    expect((await revision("a", 4)).spec.rig).toEqual({ name: "plaza" });

    problemOf(await deploy({ shot: "new" }), 404);
    const { errors } = problemOf(
      await deploy({ shot: "new", spec: riggedShot({ set: [] }), params: { count: 99 } }),
      422,
    );
    expect(errors.map(({ field }) => field)).toEqual(["rig.params.count", "set"]);
  });

  it("is recorded with each run, which its resolved spec and a rerun reproduce whatever is blessed since", async () => {
    const { publish, batch, revision, shot } = await makeShow("recorded", { a: {} });
    await work();
    await publish({}, { seed: 5 }, "?bless=true");
    const { resolved, rig } = await revision("a", 1);
    expect(rig).toEqual({ name: "plaza", show: "recorded", version: 1, pinned: false, params: { count: 6 } });
    expect(await send("/shots", resolved)).toMatchObject({ state: "succeeded", rig: null });
    expect((await send(`/runs/${batch.runs[0].id}/rerun`, { stages: ["render-manifest"] })).rig.version).toBe(1);
    expect((await work()).map(({ stage }) => stage)).toEqual(["render-manifest"]);
    expect(await shot("a")).toMatchObject({ revision: 2, latestRun: { rig: null } });
  });
});

describe("a redistribution", () => {
  it("runs just the jobs that its dry run predicts, and none to roll back", async () => {
    const { publish, redistribute } = await makeShow("exact");
    await work();
    async function ranFor(template) {
      const { version } = await publish({}, template);
      const counts = await api.rowCounts();
      const plan = await redistribute({ version }, "?dryRun=true");
      expect(await api.rowCounts()).toEqual(counts);
      await redistribute({ version });
      const ran = await work();
      const predicted = new Set(plan.shots.flatMap(({ jobs }) => jobs.flatMap(({ id, cached }) => (cached ? [] : id))));
      expect([new Set(ran.map(({ jobId }) => jobId)), ran.length]).toEqual([predicted, plan.jobs.run]);
      return { plan, simulated: ran.flatMap(({ stage, params }) => (stage === "simulate" ? params.layer : [])) };
    }

    const optimised = await ranFor({ optimize: { poseErrorPx: 3 } });
    expect([optimised.simulated, optimised.plan.jobs.run > 0]).toEqual([[], true]);
    expect(optimised.plan.shots[0].changes).toEqual([{ field: "optimize", to: { poseErrorPx: 3 } }]);

    const layers = tinyRig().template.layers.with(1, { ...FANS, name: "guards", count: 3 });
    const { plan, simulated } = await ranFor({ optimize: { poseErrorPx: 3 }, layers });
    expect([simulated, plan.shots[1].changes]).toEqual([
      ["guards"],
      [{ field: "layers.guards.count", from: 2, to: 3 }],
    ]);
    expect(Object.fromEntries(plan.shots[0].jobs.map(({ name, why }) => [name, why]))).toMatchObject({
      "simulate/fans": null,
      "simulate/guards": "its parameters changed: count",
      "lod/guards": 'its inputs changed: "simulate/guards"',
    });

    expect(await redistribute({})).toMatchObject({ state: "succeeded", title: "plaza@1", counts: { succeeded: 2 } });
    expect(await work()).toEqual([]);
  });

  it("keeps overrides and approvals, leaves pins unless asked, and reports a dropped parameter", async () => {
    const { publish, redistribute, batch, shot, revision } = await makeShow("kept", {
      own: { layers: [{ name: "guards", count: 5 }] },
      pinned: { rig: { name: "plaza", version: 1 } },
      tuned: { rig: { name: "plaza", params: { count: 9 } } },
    });
    await work();
    await send(`/runs/${batch.runs[0].id}/approve`);
    await publish({ params: {} }, { layers: [FANS, { ...FANS, name: "guards", seed: 1 }] });
    const left = {
      skipped: [{ show: "kept", shot: "pinned", reason: "it is pinned to version 1" }],
      failures: [
        {
          shot: "tuned",
          run: null,
          errors: [{ field: "rig.params.count", message: expect.stringMatching('"plaza@2" has no parameter "count"') }],
        },
      ],
    };
    expect(await redistribute({ version: 2 }, "?dryRun=true")).toMatchObject({ shots: [{ shot: "own" }], ...left });
    const { id } = await redistribute({ version: 2 });
    await work();
    expect(await api.get(`/v1/batches/${id}`)).toMatchObject({
      state: "failed",
      counts: { succeeded: 1, refused: 1, skipped: 1 },
      ...left,
    });
    expect(await revision("own", 2)).toMatchObject({
      resolved: { layers: [{}, { count: 5, seed: 1 }] },
      rig: { version: 2, pinned: false },
    });
    expect((await shot("own")).approvedRun.id).toBe(batch.runs[0].id);

    await redistribute({ version: 2, shots: ["pinned"], includePinned: true });
    expect((await revision("pinned", 2)).spec.rig).toEqual({ name: "plaza", version: 2 });
  });

  it("picks shots by sequence, pattern and list, and by whose rig they get", async () => {
    const { redistribute } = await makeShow("picked", {
      "a 1": { sequence: "x" },
      "a%2": { sequence: "y" },
      b1: { sequence: "x" },
    });
    const picked = async (filter) => (await redistribute(filter, "?dryRun=true")).shots.map(({ shot }) => shot).sort();
    expect([await picked({ sequence: "x" }), await picked({ pattern: "a%*" })]).toEqual([["a 1", "b1"], ["a%2"]]);
    expect(await redistribute({ shots: ["b1", "b2"] }, "?dryRun=true")).toMatchObject({
      shots: [{ shot: "b1" }],
      failures: [{ shot: "b2" }],
    });
    problemOf(await api.send("/rigs/plaza/redistribute", { show: "picked", sequence: "z" }), 409);
    expect(problemOf(await api.send("/rigs/plaza/redistribute", {}), 409).detail).toMatch("Name the show");

    await send("/rigs?bless=true", tinyRig());
    await send("/batches", { shots: ["one", "two"].map((show) => riggedShot({ show })) });
    expect((await send("/rigs/plaza/redistribute", {})).runs.map(({ show }) => show)).toEqual(["one", "two"]);
    expect(problemOf(await api.send("/rigs", tinyRig({ show: "one" })), 409).detail).toMatch("which this would hide");
  });

  it("supersedes unfinished runs without stopping the jobs that it shares, and is safe to repeat", async () => {
    const { publish, batch } = await makeShow("newer");
    const running = await worker.claim();
    await publish({}, { optimize: { poseErrorPx: 3 } });
    const post = (version) =>
      api.send("/rigs/plaza/redistribute", { show: "newer", version }, { "idempotency-key": "k" });
    const [first, again] = (await Promise.all([post(2), post(2)])).map((response) => response.json());
    expect([again.id, first.runs.map(({ revision }) => revision)]).toEqual([first.id, [2, 2]]);
    problemOf(await post(1), 409);
    expect(await api.get(`/v1/batches/${batch.id}`)).toMatchObject({ state: "superseded", counts: { superseded: 2 } });
    expect(await api.studio.farm.finish(running, {})).toBe(true);
  });

  it("leaves alone a succeeded run that is making a lost file again, and so does gc", async () => {
    const { publish, batch, redistribute, shot } = await makeShow("mending", { a: {} });
    await worker.finishAll({ "scene.usda": "lost" });
    const [{ id }] = batch.runs;
    await api.studio.farm.repair(id, sha256("lost"));
    await publish({}, { seed: 1 });
    await redistribute({ version: 2 });
    await send(`/batches/${batch.id}/cancel`);
    expect((await shot("a")).latestSucceededRun).toMatchObject({ id, state: "running" });
    await send(`/runs/${id}/cancel`);
    expect((await send("/gc", { olderThan: "0s", dryRun: true })).runs.map((run) => run.id)).not.toContain(id);
  });

  it("of a library asset reaches the shots that follow it, through a rig too", async () => {
    const show = "library";
    async function publish(text, query = "") {
      const { id: asset } = (await api.upload([["walk.csv", text]], `?show=${show}`)).json();
      problemOf(await api.send("/library", { name: "walk", asset }), 422);
      return send(`/library${query}`, { name: "walk", show, asset });
    }
    await publish(WALK_CSV, "?bless=true");
    const { revision } = await makeShow(show, { rigged: {} }, { layers: [walkers("lib:walk")] });
    await send("/shots", tinyShot({ show, shot: "pinned", layers: [walkers("lib:walk@1")] }));
    await send("/shots", tinyShot({ show, shot: "without" }));
    const { errors } = problemOf(await api.post(tinyShot({ show, layers: [walkers("lib:wal")] })), 422);
    expect(errors).toEqual([{ field: "layers[0].asset", message: expect.stringMatching('Did you mean "walk"') }]);

    const { asset } = await publish(WALK_CSV.replace("0.1", "0.2"));
    const batch = await send("/library/walk/redistribute", { version: 2 });
    expect(batch).toMatchObject({ title: "lib:walk@2", runs: [{ shot: "rigged" }], skipped: [{ shot: "pinned" }] });
    expect(await revision("rigged", 2)).toMatchObject({
      assets: [{ name: "walk", version: 2, asset }],
      resolved: { layers: [{ asset }] },
    });
    const { shots } = await send("/rigs/plaza/redistribute?dryRun=true", { show });
    expect(shots[0].warnings).toEqual([
      { field: "", message: 'the library asset "walk" changes too, from version 2 to the blessed 1' },
    ]);
    await send("/library/walk/redistribute", { version: 2, includePinned: true });
    expect((await revision("pinned", 2)).spec.layers[0].asset).toBe("lib:walk@2");
  });
});

describe("a batch", () => {
  it("goes on past refused and failed shots, names them, retries, cancels and sends events", async () => {
    const { batch } = await makeShow("mixed", {
      bad: { seed: 1 },
      wrong: { frames: "x" },
      good: {},
      twice: { shot: "good" },
    });
    const app = await api.appWith({ kind: "loopback" });
    onTestFinished(() => app.close());
    const stream = await openEvents(`${await app.listen({ host: "127.0.0.1", port: 0 })}/v1/events?batch=${batch.id}`);
    await send("/shots", tinyShot({ show: "mixed", shot: "apart" }));
    for (let job = await worker.claim(); job; job = await worker.claim()) {
      if (job.params.seed === 1) await api.studio.farm.fail(job, { fault: "input", error: "no room" });
      else await api.studio.farm.finish(job, {});
    }
    expect(await api.get(`/v1/batches/${batch.id}`)).toMatchObject({
      state: "failed",
      counts: { succeeded: 1, failed: 1, refused: 2 },
      failures: [
        { shot: "wrong", index: 1, errors: [{ field: "frames" }] },
        { shot: "good", index: 3, error: 'shot: "good" is in the batch twice' },
        { shot: "bad", run: batch.runs[0].id, job: "simulate/fans", error: "no room" },
      ],
    });
    expect((await stream.sees(({ id, finishedAt }) => id === batch.id && finishedAt)).event).toBe("batch");
    expect(new Set(stream.events.flatMap(({ data }) => data.shot ?? []))).toEqual(new Set(["bad", "good"]));

    expect(await send(`/batches/${batch.id}/retry`)).toMatchObject({ state: "running", finishedAt: null });
    expect((await send(`/batches/${batch.id}/cancel`)).counts).toMatchObject({ succeeded: 1, cancelled: 1 });
    expect((await api.get("/v1/batches?show=mixed")).items).toMatchObject([{ id: batch.id, counts: { cancelled: 1 } }]);
    expect(problemOf(await api.send("/batches", { shots: [1] }), 422).errors[0].field).toBe("shots[0]");
    expect(problemOf(await api.send("/batches", { shots: Array(1001).fill({}) }), 422).detail).toMatch(
      "the limit of 1,000 shots",
    );
  });

  it("is reviewed against each shot's last succeeded run, the most changed picture first", async () => {
    /** A shot's picture has as many white rows of ten as `rows` says. */
    async function deliver(rows, delivered) {
      for (let job = await worker.claim(); job; job = await worker.claim()) {
        const pixels = Buffer.alloc(100).fill(255, 0, 10 * (rows[job.params.shot] ?? 0));
        const files = {
          "manifest.json": JSON.stringify({ stats: { delivered, prototypes: 1 } }),
          "crowd.usda": "x".repeat(delivered),
          "preview/1.png": await sharp(pixels, { raw: { width: 10, height: 10, channels: 1 } })
            .png()
            .toBuffer(),
        };
        const written = Object.entries(job.stage === RESULT_JOB ? files : {}).map(async ([path, bytes]) => [
          path,
          await api.studio.store.write(Buffer.from(bytes)),
        ]);
        await api.studio.farm.finish(job, Object.fromEntries(await Promise.all(written)));
      }
    }
    const { publish, redistribute } = await makeShow("reviewed");
    await deliver({ a: 1, b: 1 }, 6);
    await publish({}, { optimize: { poseErrorPx: 2 } });
    await send(`/batches/${(await redistribute({ version: 2 })).id}/cancel`);
    const { id } = await redistribute({ version: 2 });
    await deliver({ a: 2, b: 6 }, 9);
    expect((await api.get(`/v1/batches/${id}/report`)).shots).toMatchObject([
      {
        shot: "b",
        pictureChange: 0.5,
        frame: 1,
        before: { revision: 1, agents: 6, bytes: 6 },
        after: { revision: 3, agents: 9, bytes: 9 },
      },
      { shot: "a", pictureChange: 0.1 },
    ]);
    const sheet = await api.app.inject(`/v1/batches/${id}/contact-sheet.png`);
    expect([sheet.headers["content-type"], (await sharp(sheet.rawPayload).metadata()).format]).toEqual([
      "image/png",
      "png",
    ]);
  });

  it("wedges a shot over every combination, and leaves the shot as it was", async () => {
    const { publish, shot, redistribute, revision } = await makeShow("wedged", { a: {} });
    await work();
    await publish(
      { params: { ...tinyRig().params, seed: { type: "integer", default: 0 } } },
      { seed: { $param: "seed" } },
    );
    const route = "/shows/wedged/shots/a/wedge";
    expect(problemOf(await api.send(route, { params: { count: [1, 99] } }), 422).detail).toBe(
      "params.count: must be at most 50, not 99",
    );
    problemOf(await api.send(route, { version: 9, params: { count: [1] } }), 404);
    const { runs } = await send(route, { version: 2, params: { count: [1, 2, 1], seed: [7, 8] } });
    expect(runs.map(({ revision, wedge }) => [revision, wedge.count, wedge.seed])).toEqual([
      [2, 1, 7],
      [3, 1, 8],
      [4, 2, 7],
      [5, 2, 8],
    ]);
    expect((await revision("a", 5)).resolved).toMatchObject({ seed: 8, layers: [{ count: 2 }, {}] });

    await redistribute({ version: 2 });
    expect((await api.get(`/v1/runs/${runs[0].id}`)).state).toBe("queued");
    expect(await revision("a", 6)).toMatchObject({ rig: { params: { count: 6, seed: 0 } } });
    expect((await send(route, { params: { count: [6] } })).state).toBe("succeeded");
    expect(await shot("a")).toMatchObject({
      revision: 6,
      latestRun: { wedge: null },
      latestSucceededRun: { wedge: null },
    });
  });
});
