// A token for one show can read nothing of another.
//
// Each route is asked three times with the same token: about its own show, about another, and about one that does not
// exist. The last two answers must be the same but for the names that were asked for.
import { randomUUID } from "node:crypto";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { buildApp } from "@crowdfarm/api";
import { sha256 } from "@crowdfarm/common";
import { openDatabase } from "@crowdfarm/database";
import { Farm } from "@crowdfarm/farm";
import { STAGE_VERSIONS } from "@crowdfarm/stages";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { startFarm } from "../../scripts/servers/farm.ts";
import { scratchFolder } from "../support/cli.ts";
import { openEvents } from "../support/event-stream.ts";
import { handWorker } from "../support/hand-worker.ts";
import { silent } from "../support/log.ts";
import { describeWith } from "../support/needs.ts";
import { profilesFile, toyRenderer } from "../support/renderers.ts";
import { FANS, riggedShot, tinyCatalog, tinyRig, tinyShot, WALK_CSV, walkers } from "../support/shots.ts";

const WORKER = "holder";
const EDIT = { layer: "fans", ids: [1], op: "deactivate" };
const NAMED = ["shot", "user", "note", "key", "rig", "library", "rigged", "catalog"];
const get = (url, headers = {}) => ({ url, headers });
const post = (url, body = {}) => ({ url, method: "POST", body: JSON.stringify(body) });

function upload(url, name = "walk") {
  const body = new FormData();
  body.append("file", new Blob([WALK_CSV]), `${name}.csv`);
  return { url, method: "POST", body };
}

const control = (action, body) => (it) => [post(`/v1/runs/${it.liveRun}/${action}`, body)];
const shotOf = (it) => `/v1/shows/${it.show}/shots/${it.shot}`;

const rigOf = (it) => tinyRig({ name: it.rig, show: it.show }, { layers: [walkers(`lib:${it.library}`)] });

function entryCases(family, nameOf) {
  const scoped = (rest) => (it) =>
    ["", `?show=${it.show}`].map((query) => get(`/v1/${family}${rest(nameOf(it))}${query}`));
  const control = (action) => (it) =>
    [undefined, it.show].map((show) => post(`/v1/${family}/${nameOf(it)}/${action}`, { version: 1, show }));
  return {
    [`GET /v1/${family}`]: scoped(() => ""),
    [`GET /v1/${family}/:name`]: scoped((name) => `/${name}`),
    [`GET /v1/${family}/:name/versions`]: scoped((name) => `/${name}/versions`),
    [`GET /v1/${family}/:name/versions/:version`]: scoped((name) => `/${name}/versions/1`),
    [`POST /v1/${family}/:name/bless`]: control("bless"),
    [`POST /v1/${family}/:name/redistribute`]: control("redistribute"),
  };
}

/** From each route to its requests about a show's things. The first must succeed for the token's own show. */
const CASES = {
  "POST /v1/assets": (it) => [upload(`/v1/assets?show=${it.show}`)],
  "GET /v1/assets/:id": (it) => [get(`/v1/assets/${it.asset}`), get(`/v1/assets/${it.asset}?show=${it.show}`)],
  "GET /v1/assets/:id/files": (it) => [get(`/v1/assets/${it.asset}/files`)],
  "GET /v1/assets/:id/files/:sha256": (it) => [get(`/v1/assets/${it.asset}/files/${sha256(WALK_CSV)}`)],
  "POST /v1/shots": (it) => [
    post("/v1/shots?dryRun=true", tinyShot({ show: it.show, shot: it.shot, layers: [walkers(it.asset)] })),
    post("/v1/shots", tinyShot({ show: it.show, shot: it.shot })),
    post("/v1/shots", tinyShot({ show: "ours", layers: [walkers(it.asset)] })),
    { ...post("/v1/shots", tinyShot({ show: it.show })), headers: { "idempotency-key": it.key, "if-match": '"9"' } },
  ],
  "POST /v1/catalogs": (it) => [
    post("/v1/catalogs?dryRun=true", tinyCatalog({ show: it.show, catalog: it.catalog })),
    post("/v1/catalogs", tinyCatalog({ show: "ours", characters: { guest: { asset: it.asset } } })),
  ],
  "GET /v1/catalogs": (it) => [get(`/v1/catalogs?show=${it.show}`), get("/v1/catalogs")],
  "GET /v1/shows/:show/catalogs/:catalog/revisions/:n": (it) => [
    get(`/v1/shows/${it.show}/catalogs/${it.catalog}/revisions/1`),
  ],
  "GET /v1/runs/:id/inventory": (it) => [get(`/v1/runs/${it.built}/inventory`)],
  "GET /v1/shows": () => [get("/v1/shows")],
  "GET /v1/shows/:show": (it) => [get(`/v1/shows/${it.show}`)],
  "GET /v1/shows/:show/shots": (it) => [
    get(`/v1/shows/${it.show}/shots`),
    get(`/v1/shows/${it.show}/shots?state=succeeded`),
  ],
  "GET /v1/shows/:show/shots/:shot": (it) => [get(shotOf(it))],
  "GET /v1/shows/:show/shots/:shot/revisions": (it) => [get(`${shotOf(it)}/revisions`)],
  "GET /v1/shows/:show/shots/:shot/revisions/:n": (it) => [1, 99].map((n) => get(`${shotOf(it)}/revisions/${n}`)),
  "GET /v1/runs": (it) =>
    [
      `show=${it.show}`,
      `shot=${it.shot}`,
      `catalog=${it.catalog}`,
      `user=${it.user}`,
      `meta.note=${it.note}`,
      "changedSince=2000-01-01T00:00:00Z",
    ].map((query) => get(`/v1/runs?${query}`)),
  "GET /v1/runs/:id": (it) => [get(`/v1/runs/${it.run}`), get(`/v1/runs/${it.run}`, { "if-none-match": "*" })],
  "GET /v1/runs/:id/jobs": (it) => [get(`/v1/runs/${it.run}/jobs`)],
  "GET /v1/runs/:id/jobs/:jobId": (it, ours) => [it, ours].map(({ run }) => get(`/v1/runs/${run}/jobs/${it.job}`)),
  "GET /v1/runs/:id/jobs/:jobId/logs": (it, ours) =>
    [it, ours].map(({ run }) => get(`/v1/runs/${run}/jobs/${it.job}/logs`)),
  "GET /v1/runs/:id/manifest": (it) => [get(`/v1/runs/${it.run}/manifest`)],
  "GET /v1/runs/:id/exports/openjd": (it) => [get(`/v1/runs/${it.run}/exports/openjd?folder=/shots`)],
  "GET /v1/runs/:id/exports/opencue": (it) => [get(`/v1/runs/${it.run}/exports/opencue?folder=/shots`)],
  "GET /v1/runs/:id/exports/particles": (it) => [get(`/v1/runs/${it.run}/exports/particles?layer=fans`)],
  "GET /v1/runs/:id/files/*": (it, ours) => [
    get(`/v1/runs/${it.run}/files/scene.usda`),
    get(`/v1/runs/${it.run}/files/scene.usda`, { "if-none-match": "*" }),
    get(`/v1/runs/${it.run}/files/scene.usd`),
    get(`/v1/runs/${it.liveRun}/files/scene.usda`),
    get(`/v1/runs/${ours.run}/files/..%2F..%2F${it.run}%2Ffiles%2Fscene.usda`),
  ],
  ...Object.fromEntries(
    ["graph", "attempts", "edits", "thumbnail", "frames"].map((part) => [
      `GET /v1/runs/:id/${part}`,
      (it) => [get(`/v1/runs/${it.run}/${part}`)],
    ]),
  ),
  ...Object.fromEntries(
    ["preview", "render", "ids", "agents", "pick?x=1&y=1"].map((part) => [
      `GET /v1/runs/:id/frames/:frame/${part.split("?")[0]}`,
      (it) => [1, 99].map((frame) => get(`/v1/runs/${it.run}/frames/${frame}/${part}`)),
    ]),
  ),
  "POST /v1/runs/:id/select": (it) =>
    [{ layer: "fans" }, { layer: "fan" }].map((body) => post(`/v1/runs/${it.run}/select`, body)),
  "GET /v1/shows/:show/shots/:shot/edits": (it) => [get(`${shotOf(it)}/edits`)],
  "POST /v1/shows/:show/shots/:shot/edits": (it) => [post(`${shotOf(it)}/edits?supersede=false`, { add: [EDIT] })],
  "POST /v1/shows/:show/shots/:shot/edits/copy": (it) => [post(`${shotOf(it)}/edits/copy`, { shots: [it.rigged] })],
  "POST /v1/shows/:show/shots/:shot/edits/undo": (it) =>
    ["*", '"9"'].map((tag) => ({ ...post(`${shotOf(it)}/edits/undo?supersede=false`), headers: { "if-match": tag } })),
  // These hold nothing of any show.
  "POST /v1/recipes/picture": () => [post("/v1/recipes/picture", { resolution: [16, 16] })],
  "POST /v1/recipes/gltf": () => [post("/v1/recipes/gltf")],
  "GET /v1/recipes/random": () => [get("/v1/recipes/random?seed=1")],
  "GET /v1/me": () => [get("/v1/me")],
  "GET /v1/workers": () => [get("/v1/workers")],
  "GET /v1/audit": (it) =>
    [`show=${it.show}`, `run=${it.run}`, `user=${it.user}`, `cursor=${it.entry}`, ""].map((query) =>
      get(`/v1/audit?${query}`),
    ),
  // Streams that are let in have a test of their own.
  "GET /v1/events": (it) => [get(`/v1/events?run=${it.run}`), get(`/v1/events?batch=${it.batch}`)],
  ...entryCases("rigs", (it) => it.rig),
  ...entryCases("library", (it) => it.library),
  "POST /v1/rigs": (it) => [
    post("/v1/rigs", rigOf(it)),
    post("/v1/rigs", { ...rigOf(it), show: "ours", name: "borrowing" }),
  ],
  "POST /v1/library": (it) =>
    [it.show, "ours"].map((show) => post("/v1/library", { name: it.library, show, asset: it.asset })),
  "GET /v1/rigs/:name/diff": (it) => [get(`/v1/rigs/${it.rig}/diff?from=1&to=1`)],
  "POST /v1/rigs/:name/deploy": (it, ours) =>
    [it, ours].flatMap(({ show, rigged: shot }) => post(`/v1/rigs/${it.rig}/deploy`, { show, shot })),
  "POST /v1/shows/:show/shots/:shot/wedge": (it) => [
    post(`/v1/shows/${it.show}/shots/${it.rigged}/wedge`, { params: { count: [1] } }),
  ],
  "POST /v1/batches": (it) =>
    [it.show, "ours"].map((show) =>
      post("/v1/batches?dryRun=true", { shots: [riggedShot({ show, rig: { name: it.rig } })] }),
    ),
  "GET /v1/batches": (it) =>
    [`show=${it.show}`, `user=${it.user}`, `cursor=${it.batch}`, ""].map((query) => get(`/v1/batches?${query}`)),
  "GET /v1/batches/:id": (it) => [get(`/v1/batches/${it.batch}`)],
  ...Object.fromEntries(
    ["report", "report.csv", "report.html", "contact-sheet.png"].map((form) => [
      `GET /v1/batches/:id/${form}`,
      (it) => [get(`/v1/batches/${it.batch}/${form}`)],
    ]),
  ),
  "POST /v1/batches/:id/cancel": (it) => [post(`/v1/batches/${it.batch}/cancel`)],
  "POST /v1/batches/:id/retry": (it) => [post(`/v1/batches/${it.batch}/retry`)],
  "POST /v1/runs/:id/approve": (it) => [post(`/v1/runs/${it.run}/approve`), post(`/v1/runs/${it.liveRun}/approve`)],
  "POST /v1/runs/:id/priority": control("priority", { priority: 1 }),
  "POST /v1/runs/:id/pause": control("pause"),
  "POST /v1/runs/:id/resume": control("resume"),
  "POST /v1/runs/:id/cancel": control("cancel"),
  "POST /v1/runs/:id/retry": control("retry"),
  "POST /v1/runs/:id/rerun": control("rerun", { stages: ["lod"] }),
};

const REFUSED = [
  "GET /metrics",
  "POST /v1/gc",
  "GET /v1/tokens",
  "POST /v1/tokens",
  "POST /v1/tokens/:id/revoke",
  "POST /v1/workers/:name/drain",
  "POST /v1/workers/:name/undrain",
];

const OPEN = /^GET \/(healthz|readyz|openapi\.json|docs(\/.*)?|ui\/.*|)$/;

/** As Fastify hears of them, so those that the OpenAPI document hides too. A HEAD runs its GET's handler. */
async function registeredRoutes(studio) {
  const routes = new Set();
  const watch = ({ fastify }) =>
    fastify.addHook("onRoute", ({ method, url }) => {
      for (const one of [method].flat()) routes.add(`${one === "HEAD" ? "GET" : one} ${url}`);
    });
  subscribe("fastify.initialization", watch);
  const app = await buildApp({ studio, access: { kind: "token", token: "unused" }, log: silent, version: "0" });
  unsubscribe("fastify.initialization", watch);
  await app.ready();
  await app.close();
  return [...routes];
}

describeWith(["postgres", "redis", "s3"], "a token for one show", () => {
  const directory = scratchFolder();
  let service;
  let studio;
  let token;
  let ours;
  let theirs;
  const nothing = {
    ...Object.fromEntries(["show", ...NAMED].map((name) => [name, `absent-${name}`])),
    ...Object.fromEntries(["run", "liveRun", "entry", "batch", "built"].map((name) => [name, randomUUID()])),
    asset: `sha256:${sha256("no asset")}`,
    job: sha256("no job"),
    liveJob: sha256("no live job"),
  };

  const bearer = (secret) => ({ authorization: `Bearer ${secret}` });
  const send = (secret, { url, headers, ...init }) =>
    fetch(service.url + url, { ...init, headers: { ...bearer(secret), ...headers } });
  const asAdmin = async (request) => (await send(service.token, request)).json();
  const makeToken = async (name, show) =>
    (await asAdmin(post("/v1/tokens", { name, role: "admin", shows: [show] }))).token;
  const ended = (run) =>
    vi.waitUntil(async () => (await asAdmin(get(`/v1/runs/${run}`))).finishedAt, { timeout: 200_000, interval: 100 });

  /** A show with an asset, a run that real workers have finished, and one whose job a worker is holding. */
  async function makeShow(show, holder) {
    const [shot, user, note, key, rig, library, rigged, catalog] = NAMED.map((name) => `${show}-${name}`);
    const secret = await makeToken(user, show);
    const call = async (request) => (await send(secret, request)).json();
    const asset = (await call(upload(`/v1/assets?show=${show}`, note))).id;
    const spec = tinyShot({
      show,
      shot,
      meta: { note },
      layers: [FANS, walkers(asset)],
      render: { renderer: "toy", frames: 1 },
    });
    const run = (await call({ ...post("/v1/shots", spec), headers: { "idempotency-key": key } })).id;
    await ended(run);
    await call(post("/v1/library?bless=true", { name: library, show, asset }));
    await call(post("/v1/rigs?bless=true", rigOf({ rig, show, library })));
    const { id: batch, runs } = await call(
      post("/v1/batches", { shots: [riggedShot({ show, shot: rigged, rig: { name: rig } })] }),
    );
    await ended(runs[0].id);
    const built = (await call(post("/v1/catalogs", tinyCatalog({ show, catalog })))).id;
    await ended(built);
    const liveRun = (await call(post("/v1/shots?force=cull", { ...spec, farm: { stages: { cull: { tag: WORKER } } } })))
      .id;
    const { jobId: liveJob } = await holder.claim();
    const [{ id: job }] = (await call(get(`/v1/runs/${run}/jobs`))).items;
    const [{ id: entry }] = (await call(get("/v1/audit"))).items;
    return {
      show,
      shot,
      user,
      note,
      key,
      asset,
      run,
      liveRun,
      job,
      liveJob,
      entry,
      rig,
      library,
      rigged,
      batch,
      catalog,
      built,
    };
  }

  beforeAll(async () => {
    const settings = { CROWDFARM_RENDERERS: profilesFile({ toy: toyRenderer("paint") }) };
    service = await startFarm({ directory, workers: 1, settings });
    const db = await openDatabase({ url: service.env.CROWDFARM_DATABASE_URL });
    const farm = new Farm({ db, queue: { add: async () => {} }, log: silent, timing: { leaseMs: 3_600_000 } });
    studio = { db, farm };
    const versions = STAGE_VERSIONS.filter(({ stage }) => stage === "cull");
    const holder = await handWorker(studio, { name: WORKER, tags: [WORKER], slots: 2, versions });
    ours = await makeShow("ours", holder);
    theirs = await makeShow("theirs", holder);
    await asAdmin(post(`/v1/workers/${WORKER}/drain`, { reason: `It fails ${theirs.shot}.` }));
    token = await makeToken("ana", ours.show);
  });
  afterAll(async () => {
    await studio?.db.$disconnect();
    await service?.stop();
  });

  /** All of an answer, with each of `things` put by its name, and without what the passing of time changes. */
  async function answer(request, things) {
    const response = await send(token, request);
    const isStream = response.headers.get("content-type") === "text/event-stream";
    let text = isStream ? await response.body.cancel().then(() => "a stream") : await response.text();
    const asked = Object.entries(things).filter(([, value]) => (request.url + request.body).includes(value));
    for (const [name, value] of asked.sort(([, a], [, b]) => b.length - a.length))
      text = text.replaceAll(value, `<${name}>`);
    text = text.replace(/"(asOf|seenAt|etaSeconds)":("[^"]*"|\w+)/g, "");
    // How near a name of one's own is depends on the spelling of the one that was asked for.
    text = text.replace(/(?:Did you mean|Choose from) (.*?\\")[?.]/g, "$1");
    return { status: response.status, headers: [...response.headers.keys()], text };
  }

  function expectNothingOfTheirs(text) {
    for (const value of Object.values(theirs)) expect(text).not.toContain(value);
  }

  it("has a case here for every route", async () => {
    const routes = (await registeredRoutes(studio)).filter((route) => !OPEN.test(route));
    expect(routes.sort()).toEqual([...Object.keys(CASES), ...REFUSED].sort());
  });

  it.each(Object.keys(CASES))("finds another show as it finds none, through %s", async (route) => {
    const [foreign, absent] = [theirs, nothing].map((things) => CASES[route](things, ours));
    for (const [n, request] of foreign.entries()) {
      const got = await answer(request, theirs);
      expectNothingOfTheirs(got.text);
      expect(got, request.url).toEqual(await answer(absent[n], nothing));
    }
  });

  it("is refused what concerns the whole farm, and told nothing by the open routes", async () => {
    for (const route of REFUSED) {
      const [method, url] = route.replace(/:\w+/, WORKER).split(" ");
      expect((await send(token, { method, url })).status, route).toBe(403);
    }
    expect((await send(token, upload("/v1/assets"))).status).toBe(403);
    for (const url of ["/healthz", "/readyz", "/openapi.json", "/docs", "/docs/json"]) {
      expectNothingOfTheirs(await (await send(token, get(url))).text());
    }
  });

  it("has changed nothing of the other show, whose job the farm's admin sees on the worker", async () => {
    const { items } = await asAdmin(get(`/v1/audit?show=${theirs.show}`));
    expect(items.map(({ user }) => user)).toEqual(items.map(() => theirs.user));
    const jobsOn = ({ items }) => items.find(({ name }) => name === WORKER).jobs.map(({ id }) => id);
    expect(jobsOn(await asAdmin(get("/v1/workers")))).toEqual([ours.liveJob, theirs.liveJob]);
    expect(jobsOn(await (await send(token, get("/v1/workers"))).json())).toEqual([ours.liveJob]);
  });

  it("hears no event of the other show, live or on resuming", async () => {
    const open = (secret, query, headers) =>
      openEvents(`${service.url}/v1/events${query}`, { ...bearer(secret), ...headers });
    const fromTheStart = { "last-event-id": "2000-01-01T00:00:00Z" };
    const queries = ["", `?show=${theirs.show}`, `?run=${ours.liveRun}`];
    const streams = await Promise.all(
      queries.flatMap((query) => [open(token, query), open(token, query, fromTheStart)]),
    );
    const witness = await open(service.token, `?run=${theirs.liveRun}`);
    await asAdmin(post(`/v1/runs/${theirs.liveRun}/pause`));
    await witness.sees(({ state }) => state === "paused");
    // Events come in the order of their polls, so whoever has this one would have had the other show's.
    await asAdmin(post(`/v1/runs/${ours.liveRun}/priority`, { priority: 99 }));
    for (const n of [0, 1, 4, 5]) await streams[n].sees(({ priority }) => priority === 99);
    for (const stream of [witness, ...streams]) stream.close();
    expectNothingOfTheirs(JSON.stringify(streams.map(({ events }) => events)));
    expect([streams[2].events, streams[3].events]).toEqual([[], []]);
  });

  it("sees and controls only its own part of a batch across shows", async () => {
    const held = { farm: { stages: { "render-manifest": { tag: "nobody" } } } };
    const shots = [theirs, ours].flatMap(({ show, note }) => [
      tinyShot({ show, shot: note, ...held }),
      { show, shot: note },
    ]);
    const { id } = await asAdmin(post("/v1/batches", { shots: [...shots, { shot: theirs.shot }] }));
    const stream = await openEvents(`${service.url}/v1/events?batch=${id}`, bearer(token));
    const batch = await (await send(token, post(`/v1/batches/${id}/cancel`))).json();
    expect(batch.counts).toMatchObject({ cancelled: 1, refused: 1, queued: 0, running: 0 });
    await stream.sees(({ counts }) => counts?.cancelled === 1);
    stream.close();
    expectNothingOfTheirs(JSON.stringify([batch, stream.events]));
    expect((await asAdmin(get(`/v1/batches/${id}`))).counts).toMatchObject({ cancelled: 1, refused: 3 });
    expect((await send(token, post("/v1/rigs", tinyRig()))).status).toBe(403);
    const mistyped = post("/v1/batches?dryRun=true", {
      shots: [tinyShot({ show: "oors" }), tinyShot({ show: ours.show })],
    });
    expect(await (await send(token, mistyped)).json()).toMatchObject({
      shots: [{}],
      failures: [{ index: 0, errors: [{ field: "show" }] }],
    });
  });

  it("is served its own show by those same routes, and may use the other's Idempotency-Key", async () => {
    for (const [route, requests] of Object.entries(CASES)) {
      expect((await answer(requests(ours, ours)[0], {})).status, route).toBeLessThan(300);
    }
    const request = {
      ...post("/v1/shots", tinyShot({ show: ours.show })),
      headers: { "idempotency-key": theirs.key },
    };
    expect((await send(token, request)).status).toBe(202);
  });
});
