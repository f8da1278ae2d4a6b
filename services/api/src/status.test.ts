import { once } from "node:events";
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { openEvents } from "../../../tests/support/event-stream.ts";
import { handWorker } from "../../../tests/support/hand-worker.ts";
import { lower, naming } from "../../../tests/support/limits.ts";
import { tinyShot } from "../../../tests/support/shots.ts";
import { Feed } from "./events/feed.ts";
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

const submit = async (changes) => (await api.post(tinyShot(changes))).json();
const until = (check) => vi.waitUntil(check, { timeout: 60_000, interval: 50 });

it("gives an ETA once stages have been timed, and none with the reason when no worker can run a job", async () => {
  expect(await submit({ show: "timed" })).toMatchObject({
    etaSeconds: null,
    waitingFor: expect.stringContaining("queued"),
  });
  await worker.finishAll();
  await api.studio.db.$executeRaw`UPDATE attempts SET started_at = finished_at - interval '10 seconds'`;
  const [first, second] = [await submit({ show: "next" }), await submit({ show: "next", seed: 1 })];
  const etaOf = async (run) => (await api.get(`/v1/runs/${run.id}`)).etaSeconds;
  // With one slot, a run ends once every job of its own and of the older run has had its 10 s.
  const jobs = await api.studio.db.job.count({ where: { show: "next" } });
  await expect
    .poll(() => Promise.all([first, second].map(etaOf)), { timeout: 20_000 })
    .toEqual([10 * first.progress.total, 10 * jobs]);
  expect((await api.get("/v1/shows/next")).etaSeconds).toBe(10 * jobs);

  const stuck = await submit({ show: "stuck", farm: { stages: { prepare: { tag: "gpu" } } } });
  expect(stuck).toMatchObject({ etaSeconds: null, waitingFor: expect.stringContaining('no worker has tag "gpu"') });
  expect((await api.send(`/runs/${first.id}/pause`)).json().etaSeconds).toBeNull();
});

it("gives a run's graph and the attempts that were its own, page by page, and runs by their ids", async () => {
  async function paged(route) {
    const items = [];
    for (let page = { next: undefined }; page.next !== null; items.push(...page.items)) {
      page = await api.get(`${route}?limit=3${page.next ? `&cursor=${page.next}` : ""}`);
    }
    return items;
  }
  const earlier = await submit({ show: "graphed" });
  await worker.finishAll();
  const { id } = await submit({ show: "graphed", seed: 1 });
  await worker.finishAll();
  const jobs = await paged(`/v1/runs/${id}/jobs`);
  const idOf = (name) => jobs.find((job) => job.name === name).id;

  const graph = await paged(`/v1/runs/${id}/graph`);
  expect(graph.map(({ name }) => name)).toEqual(jobs.map(({ name }) => name));
  expect(graph.find(({ name }) => name === "simulate/fans").inputs).toEqual([idOf("prepare/character/person")]);

  const attempts = await paged(`/v1/runs/${id}/attempts`);
  expect(jobs.some(({ cached }) => cached)).toBe(true);
  expect(attempts).toMatchObject(
    jobs.flatMap(({ id, name, cached }) => (cached ? [] : { job: { id, name }, worker: worker.name, cpuMs: 12 })),
  );

  const idsOf = async (query) => (await api.get(`/v1/runs?${query}`)).items.map((run) => run.id);
  expect(await idsOf(`id=${earlier.id}`)).toEqual([earlier.id]);
  expect(await idsOf(`id=${earlier.id}&id=${id}&id=none`)).toEqual([id, earlier.id]);
});

it("sums up a show, and filters shots and runs by state and user", async () => {
  const done = await submit({ show: "summed", shot: "a" });
  await worker.finishAll();
  await api.send(`/runs/${done.id}/approve`);
  await submit({ show: "summed", shot: "b" });
  const queued = await submit({ show: "summed", shot: "b", seed: 1 });
  await api.studio.db.run.update({ where: { id: queued.id }, data: { user: "ana" } });

  const show = await api.get("/v1/shows/summed");
  expect(show).toMatchObject({ shots: 2, approvedShots: 1, shotsByState: { succeeded: 1, queued: 1, failed: 0 } });
  expect(show.progress).toMatchObject({
    done: done.progress.total + queued.progress.done,
    total: 2 * done.progress.total,
  });
  expect(show.jobs).toEqual({ running: 0, ready: expect.any(Number), waiting: expect.any(Number) });
  expect(show.jobs.ready + show.jobs.waiting).toBe(
    await api.studio.db.job.count({ where: { show: "summed", attempt: 0 } }),
  );
  await submit({ show: "summed too" });
  const names = [];
  for (let page = await api.get("/v1/shows?limit=1"); ; page = await api.get(`/v1/shows?limit=1&cursor=${page.next}`)) {
    names.push(page.items[0].show);
    if (page.next === null) break;
  }
  expect(names.filter((name) => name.startsWith("summed"))).toEqual(["summed", "summed too"]);
  problemOf(await api.app.inject("/v1/shows/none"), 404);

  const shots = async (query) => (await api.get(`/v1/shows/summed/shots?${query}`)).items.map(({ shot }) => shot);
  expect(await shots("state=succeeded")).toEqual(["a"]);
  expect(await shots("user=ana")).toEqual(["b"]);
  expect(await shots("user=ana&state=succeeded")).toEqual([]);
  expect((await api.get("/v1/runs?user=ana")).items).toMatchObject([{ id: queued.id }]);
});

it("lists what has changed since an answer, and answers 304 until something has", async () => {
  const still = await submit({ show: "still" });
  await api.send(`/runs/${still.id}/pause`);
  const run = await submit({ show: "polled" });
  const urls = [
    "runs?show=polled",
    `runs/${run.id}`,
    `runs/${run.id}/jobs`,
    "shows/polled",
    "shows/polled/shots/tiny",
    "workers",
  ];
  let tags;
  const ask = () =>
    Promise.all(urls.map((url, n) => api.app.inject({ url: `/v1/${url}`, headers: { "if-none-match": tags[n] } })));
  async function tagAndAsk() {
    tags = await Promise.all(urls.map(async (url) => (await api.app.inject(`/v1/${url}`)).headers.etag));
    return (await ask()).map(({ statusCode, body }) => [statusCode, body]);
  }
  // An ETA may still change once, when the forecast catches up with the pause.
  await expect.poll(tagAndAsk, { timeout: 20_000 }).toEqual(urls.map(() => [304, ""]));

  const { asOf } = await api.get("/v1/runs");
  expect((await api.get(`/v1/runs?changedSince=${asOf}`)).items).toEqual([]);
  const { jobId } = await worker.claim();
  expect((await api.get(`/v1/runs?changedSince=${asOf}`)).items).toMatchObject([{ id: run.id, state: "running" }]);
  expect((await api.get(`/v1/runs/${run.id}/jobs?changedSince=${asOf}`)).items).toMatchObject([{ id: jobId }]);
  expect((await ask()).map(({ statusCode }) => statusCode)).toEqual(urls.map(() => 200));
  await submit({ show: "beside" });
  for (const query of ["limit=1", "limit=1000", "show=beside", "state=running"]) {
    const idsOf = ({ items, next }) => [items.map(({ id }) => id), next];
    const sinceEver = await api.get(`/v1/runs?${query}&changedSince=2000-01-01T00:00:00Z`);
    expect(idsOf(sinceEver)).toEqual(idsOf(await api.get(`/v1/runs?${query}`)));
  }
  for (const time of ["yesterday", "2026-03-01", "0000-01-01T00:00:00Z"]) {
    expect(problemOf(await api.app.inject(`/v1/runs?changedSince=${time}`), 400).errors[0].field).toBe("changedSince");
  }
});

it("gives a log's tail and then what follows, and each attempt's usage and fault", async () => {
  const { farm } = api.studio;
  const run = await submit({ show: "logged" });
  const attempt = await worker.claim();
  const job = `/v1/runs/${run.id}/jobs/${attempt.jobId}`;
  const write = (...numbers) =>
    farm.appendLog(
      attempt,
      numbers.map((number) => ({ number, time: new Date(), text: `${number}` })),
    );
  const read = async (query) => {
    const { items, follow } = await api.get(`${job}/logs?${query}`);
    return { lines: items.map(({ text }) => text).join(), follow };
  };
  const empty = await read("tail=2");
  await write(1, 2, 3);
  expect((await read(`cursor=${empty.follow}`)).lines).toBe("1,2,3");
  const tail = await read("tail=2");
  expect(tail.lines).toBe("2,3");
  expect(await read(`cursor=${tail.follow}`)).toEqual({ lines: "", follow: tail.follow });
  await write(4);
  expect((await read(`cursor=${tail.follow}`)).lines).toBe("4");

  const usage = { cpuMs: 1500, peakMemoryMb: 900 };
  await farm.fail(attempt, { fault: "memory", error: "Too big.", usage });
  expect((await api.get(job)).history).toMatchObject([{ state: "failed", fault: "memory", ...usage }]);
});

describe("events", () => {
  let url;
  beforeAll(async () => {
    url = `${await api.app.listen({ host: "127.0.0.1", port: 0 })}/v1/events`;
  });

  it("follow a show's runs, or one run with its jobs, whose ends come before its own", async () => {
    const show = 'two\\n "lines"';
    const run = await submit({ show });
    const streams = [
      await openEvents(`${url}?show=${encodeURIComponent(show)}`),
      await openEvents(`${url}?run=${run.id}`),
    ];
    await submit({ show: "unwatched" });
    await worker.finishAll();
    for (const stream of streams) await stream.sees(({ id, state }) => id === run.id && state === "succeeded");
    const [ofShow, ofRun] = streams.map(({ events }) => events);
    expect(new Set(ofShow.map(({ event, data }) => `${event} ${data.id}`))).toEqual(new Set([`run ${run.id}`]));
    expect(ofRun.at(-1).data).toEqual(await api.get(`/v1/runs/${run.id}`));
    const jobs = Object.fromEntries(ofRun.filter(({ event }) => event === "job").map(({ data }) => [data.id, data]));
    const { items } = await api.get(`/v1/runs/${run.id}/jobs`);
    expect(jobs).toEqual(Object.fromEntries(items.map((job) => [job.id, { ...job, run: run.id }])));
    for (const stream of streams) stream.close();
  });

  it("resume in another process from the last id, and end when that one closes", async () => {
    const before = await openEvents(`${url}?show=resumed`);
    const run = await submit({ show: "resumed" });
    const { id } = await before.sees(({ state }) => state === "queued");
    before.close();
    await api.send(`/runs/${run.id}/pause`);
    const other = await api.appWith({ kind: "loopback" });
    const after = await openEvents(`${await other.listen({ host: "127.0.0.1", port: 0 })}/v1/events?show=resumed`, {
      "last-event-id": id,
    });
    await after.sees(({ state }) => state === "paused");
    await api.send(`/runs/${run.id}/cancel`);
    await after.sees(({ state }) => state === "cancelled");
    expect(after.events).toHaveLength(2);
    await other.close();
    await after.ended;
    problemOf(await api.app.inject({ url: "/v1/events", headers: { "last-event-id": "7" } }), 400);
    problemOf(await api.app.inject("/v1/events?run=none"), 404);
  });

  it("come from one poll, hold little for a client that does not read, and reach it once it does", async () => {
    const feed = new Feed(api.studio, api.app.log);
    const interest = { caller: { user: "ana", role: "read", shows: null }, show: "slow" };
    const [slow, ...quick] = await Promise.all(Array.from({ length: 10 }, () => feed.subscribe(interest)));
    const heard = new Map();
    const listen = (subscriber) =>
      subscriber.body.on("data", (bytes) => heard.set(subscriber, (heard.get(subscriber) ?? "") + bytes));
    const haveHeard = (subscribers, run) => until(() => subscribers.every((one) => heard.get(one)?.includes(run.id)));
    quick.forEach(listen);

    const reads = vi.spyOn(api.studio.farm, "listRuns");
    await haveHeard(quick, await submit({ show: "slow" }));
    const times = reads.mock.calls.map(([{ where }]) => where.updatedAt.gte.getTime());
    expect(new Set(times).size).toBe(times.length);
    reads.mockRestore();

    const runs = [];
    for (let n = 0; n < 10; n++) runs.push(await submit({ show: "slow", meta: { note: "x".repeat(100_000) } }));
    for (const run of runs) await haveHeard(quick, run);
    expect(slow.body.writableLength + slow.body.readableLength).toBeLessThan(500_000);
    listen(slow);
    for (const run of runs) await haveHeard([slow], run);
    feed.close();
  });

  it("are limited in number, and one that closes makes room", async () => {
    const feed = new Feed(api.studio, api.app.log);
    onTestFinished(() => feed.close());
    lower("eventStreams", 2);
    const open = () => feed.subscribe({ caller: { user: "", role: "read", shows: null } });
    const [first, , third] = await Promise.allSettled([open(), open(), open()]);
    expect(third.reason).toMatchObject({ statusCode: 429, message: expect.stringContaining(naming("eventStreams")) });
    await once(first.value.body.destroy(), "close");
    expect((await open()).isOpen).toBe(true);
  });

  it("keep a quiet stream alive", async () => {
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    const feed = new Feed(api.studio, api.app.log);
    const { body } = await feed.subscribe({ caller: { user: "ana", role: "read", shows: [] } });
    body.read();
    vi.advanceTimersByTime(15_000);
    const sent = String(body.read());
    feed.close();
    vi.useRealTimers();
    expect(sent).toMatch(/^:\nid: .+\n\n$/);
  });
});
