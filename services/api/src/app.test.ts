import { sha256 } from "@crowdfarm/common";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { FANS, tinyShot, triangleGltf, WALK_CSV, walkers } from "../../../tests/support/shots.ts";
import { problemOf } from "./testing/problems.ts";
import { openTestApi } from "./testing/test-api.ts";

let api;
beforeAll(async () => {
  api = await openTestApi();
});
afterAll(() => api.close());

const fieldsOf = (response, status) => problemOf(response, status).errors.map((fault) => fault.field);
const shotUrl = (show, shot) => `/v1/shows/${encodeURIComponent(show)}/shots/${encodeURIComponent(shot)}`;

async function everyPage(url) {
  const items = [];
  for (let cursor = ""; ; ) {
    const page = await api.get(`${url}${url.includes("?") ? "&" : "?"}limit=2${cursor}`);
    expect(page.items.length).toBeLessThanOrEqual(2);
    items.push(...page.items);
    if (page.next === null) return items;
    cursor = `&cursor=${encodeURIComponent(page.next)}`;
  }
}

describe("submitting", () => {
  it("makes a revision and a queued run, and keeps the spec as it was posted", async () => {
    const spec = tinyShot({ show: "first", sequence: "sq1" });
    const response = await api.post(spec);
    const run = response.json();
    expect(response.statusCode).toBe(202);
    expect(run).toMatchObject({ show: "first", sequence: "sq1", shot: "tiny", revision: 1, state: "queued" });
    expect(await api.get(response.headers.location)).toEqual(run);
    expect(await api.get(`${shotUrl("first", "tiny")}/revisions/1`)).toMatchObject({ run });
    expect((await api.get(`${shotUrl("first", "tiny")}/revisions/1`)).spec).toEqual(spec);
    expect(await api.get(shotUrl("first", "tiny"))).toMatchObject({
      latestRun: run,
      latestSucceededRun: null,
      approvedRun: null,
    });
    expect(api.logged.some((line) => JSON.parse(line).runId === run.id)).toBe(true);
  });

  it.each(["application/yaml", "text/plain", "application/x-www-form-urlencoded"])(
    "reads YAML sent as %s",
    async (type) => {
      const lines = Object.entries(tinyShot()).map(
        ([key, value]) => `${key}: ${key === "shot" ? "0010" : JSON.stringify(value)}`,
      );
      const response = await api.post(lines.join("\n"), { headers: { "content-type": type } });
      expect(response.json()).toMatchObject({ shot: "0010", state: "queued" });
    },
  );

  it("lists every fault by field, and leaves nothing", async () => {
    const before = await api.rowCounts();
    const characters = { person: { asset: "builtin:human" }, other: { asset: "./a.glb" } };
    const layers = [{ ...FANS, count: -1, clips: ["idle", "cheers"] }];
    const response = await api.post(tinyShot({ show: "wrong", frames: "1-5:2", sed: 1, characters, layers }));
    expect(fieldsOf(response, 422).sort()).toEqual([
      "characters.other.asset",
      "frames",
      "layers[0].clips[1]",
      "layers[0].count",
      "sed",
    ]);
    expect(await api.rowCounts()).toEqual(before);
  });

  it("gives posts that arrive together a revision each", async () => {
    const posts = Array.from({ length: 6 }, (_, seed) => api.post(tinyShot({ show: "together", seed })));
    expect((await Promise.all(posts)).map((response) => response.json().revision).sort()).toEqual([1, 2, 3, 4, 5, 6]);
    const revisions = await everyPage(`${shotUrl("together", "tiny")}/revisions`);
    expect(revisions.map((item) => item.revision)).toEqual([6, 5, 4, 3, 2, 1]);
  });

  it("gives one run for one Idempotency-Key, and a conflict for another spec", async () => {
    const spec = tinyShot({ show: "repeated" });
    const headers = { "idempotency-key": "publish 17", "if-match": '"0"' };
    const responses = await Promise.all(Array.from({ length: 4 }, () => api.post(spec, { headers })));
    expect(responses.map((response) => response.statusCode)).toEqual([202, 202, 202, 202]);
    expect(new Set(responses.map((response) => response.json().id)).size).toBe(1);
    expect((await api.post({ ...spec, show: "another" }, { headers })).json()).toMatchObject({ show: "another" });
    for (const other of [{ seed: 1 }, { shot: "another" }]) {
      expect(problemOf(await api.post({ ...spec, ...other }, { headers }), 409).detail).toContain("publish 17");
    }
    expect((await api.get("/v1/runs?show=repeated")).items).toHaveLength(1);
  });

  it("lets only one of two edits of a revision through", async () => {
    const post = (tag) => api.post(tinyShot({ show: "edited" }), { headers: { "if-match": tag } });
    problemOf(await post("*"), 412);
    await post('"0"');
    const { etag } = (await api.app.inject(shotUrl("edited", "tiny"))).headers;
    const [won, lost] = (await Promise.all([post(etag), post(etag)])).sort((a, b) => a.statusCode - b.statusCode);
    expect(won.json().revision).toBe(2);
    expect(problemOf(lost, 412).detail).toContain("now at revision 2");
    expect(fieldsOf(await post("latest"), 412)).toEqual(["if-match"]);
    expect((await post("*")).json().revision).toBe(3);
  });

  it("predicts the jobs in a dry run that writes nothing, whatever the meta", async () => {
    const before = await api.rowCounts();
    const plan = (await api.post(tinyShot({ show: "dry", meta: { by: "ana" } }), { query: "?dryRun=true" })).json();
    expect(await api.rowCounts()).toEqual(before);
    const run = (await api.post(tinyShot({ show: "dry", meta: { by: "bo" } }))).json();
    expect(plan.jobs).toHaveLength(run.progress.total);
    expect(await everyPage(`/v1/runs/${run.id}/jobs`)).toMatchObject(plan.jobs.map(({ why, ...job }) => job));
  });

  it("does not take a misspelt dry run for a submission", async () => {
    const { errors } = problemOf(await api.post(tinyShot(), { query: "?dryrun=true" }), 400);
    expect(errors).toEqual([{ field: "dryrun", message: expect.stringContaining('Did you mean "dryRun"?') }]);
  });
});

describe("finding", () => {
  it.each(["sq 10/é ü", "007", "100% a%2Fb %", "a+b&c=d?e#f;g", "'\"; --\\", "../..", "群".repeat(200)])(
    "round-trips the name %s",
    async (name) => {
      const run = (await api.post(tinyShot({ show: name, sequence: name, shot: name }))).json();
      const found = { show: name, sequence: name, shot: name, id: run.id };
      const encoded = encodeURIComponent(name);
      expect((await api.get(shotUrl(name, name))).latestRun).toMatchObject(found);
      expect((await api.get(`${shotUrl(name, name)}/revisions/1`)).run).toMatchObject(found);
      expect((await api.get(`/v1/shows/${encoded}/shots`)).items).toMatchObject([{ latestRun: found }]);
      expect((await api.get(`/v1/runs?show=${encoded}&shot=${encoded}`)).items).toMatchObject([found]);
      expect((await api.upload([["a.csv", WALK_CSV]], `?show=${encoded}`)).json().show).toBe(name);
    },
  );

  it("pages and filters shots by their latest revision, and runs by their own", async () => {
    const post = (shot, meta, sequence = "sq1") => api.post(tinyShot({ show: "listed", shot, sequence, meta }));
    await post("c", { trackerId: 4711, by: "ana", odd: "\u0000" });
    await post("a", { trackerId: "4711" }, "sq2");
    await post("b", { trackerId: 4711 });
    await post("b", { trackerId: 12 });
    await post("d");
    const shots = async (query) => (await everyPage(`/v1/shows/listed/shots${query}`)).map((item) => item.shot);
    const runs = async (query) =>
      (await everyPage(`/v1/runs?show=listed${query}`)).map((run) => run.shot + run.revision);
    expect(await shots("")).toEqual(["a", "b", "c", "d"]);
    expect(await shots("?meta.trackerId=4711")).toEqual(["a", "c"]);
    expect(await shots("?meta.trackerId=4711&meta.by=ana")).toEqual(["c"]);
    expect(await shots("?sequence=sq2")).toEqual(["a"]);
    expect(await runs("")).toEqual(["d1", "b2", "b1", "a1", "c1"]);
    expect(await runs("&meta.trackerId=4711&sequence=sq1")).toEqual(["b1", "c1"]);
    expect(await runs("&shot=b&state=queued")).toEqual(["b2", "b1"]);
    expect(await runs("&state=failed")).toEqual([]);
  });
});

describe("assets", () => {
  it("takes a file with side files at relative paths", async () => {
    const { gltf, bin } = triangleGltf("../da%20ta/voil%C3%A9%22.bin");
    const response = await api.upload([
      ["sail.gltf", gltf],
      ['../da ta/voilé".bin', bin],
    ]);
    expect(response.statusCode, response.body).toBe(201);
    expect(response.json()).toMatchObject({ show: null, summary: { kind: "model", size: [2, 3, 0] } });
    expect(await api.get(response.headers.location)).toEqual(response.json());
  });

  it("names the file that is missing or cannot be read, and stores nothing", async () => {
    const before = await api.rowCounts();
    const { gltf } = triangleGltf("sail.bin");
    expect(problemOf(await api.upload([["sail.gltf", gltf]]), 422).detail).toContain("sail.bin");
    expect(problemOf(await api.upload([["torn.glb", "glTF"]]), 422).detail).toContain("torn.glb");
    expect(fieldsOf(await api.upload([]), 400)).toEqual(["file"]);
    expect(problemOf(await api.upload(Array(2).fill(["a.csv", WALK_CSV])), 400).detail).toContain("Two files");
    expect(await api.studio.store.has(sha256(gltf))).toBe(false);
    expect(await api.rowCounts()).toEqual(before);
  });

  it("keeps a show's asset from other shows until the studio has it too", async () => {
    const files = [["owned.csv", WALK_CSV]];
    const { id } = (await api.upload(files, "?show=owner")).json();
    const use = (show) => api.post(tinyShot({ show, layers: [walkers(id)] }));
    expect((await use("owner")).statusCode).toBe(202);
    expect(fieldsOf(await use("other"), 422)).toEqual(["layers[0].asset"]);
    problemOf(await api.app.inject(`/v1/assets/${id}?show=other`), 404);
    expect((await api.upload(files)).json().id).toBe(id);
    expect((await use("other")).statusCode).toBe(202);
  });
});

describe("problem documents", () => {
  const post = (url, type, payload) => ({ method: "POST", url, headers: { "content-type": type }, payload });
  it.each([
    ["an unknown route", "/v1/nothing", 404],
    ["a post to an unknown route", post("/v1/nothing", "application/json", "{}"), 404],
    ["an unknown run", "/v1/runs/nope/jobs", 404],
    ["an unknown run's manifest", "/v1/runs/nope/manifest", 404],
    ["an unknown shot", shotUrl("no", "no"), 404],
    ["a broken escape", "/v1/runs/%zz", 400],
    ["a NUL", "/v1/runs/a%00", 400],
    ["a name that is too long", shotUrl("a", "x".repeat(201)), 400],
    ["a bad limit", "/v1/runs?limit=0", 400],
    ["a bad cursor of runs", "/v1/runs?cursor=x", 400],
    ["a bad cursor of shots", "/v1/shows/a/shots?cursor=99999999999", 400],
    ["torn JSON", post("/v1/shots", "application/json", '{"show": '), 400],
    ["no spec", { method: "POST", url: "/v1/shots" }, 422],
    ["a huge spec", post("/v1/shots", "application/json", " ".repeat(5 * 2 ** 20)), 413],
    ["an upload that is not multipart", post("/v1/assets", "application/json", "{}"), 415],
    ["multipart with no boundary", post("/v1/assets", "multipart/form-data", "x"), 400],
    [
      "torn multipart",
      post(
        "/v1/assets",
        "multipart/form-data; boundary=b",
        '--b\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\nid',
      ),
      400,
    ],
  ])("answer %s", async (_what, request, status) => {
    problemOf(await api.app.inject(request), status);
  });

  it("answer for what a run does not have", async () => {
    const { id } = (await api.post(tinyShot({ show: "early" }))).json();
    const other = (await api.post(tinyShot({ show: "elsewhere" }))).json();
    const [foreignJob] = (await api.get(`/v1/runs/${other.id}/jobs`)).items;
    expect(problemOf(await api.app.inject(`/v1/runs/${id}/manifest`), 409).detail).toContain("queued");
    problemOf(await api.app.inject(`/v1/runs/${id}/jobs/${foreignJob.id}/logs`), 404);
    problemOf(await api.app.inject(`${shotUrl("early", "tiny")}/revisions/99999999999`), 404);
  });
});

describe("access", () => {
  it.each([
    [{ host: "127.0.0.1:7420", origin: "http://127.0.0.1:7420" }, 200],
    [{ host: "[::1]:7420" }, 200],
    [{ host: "studio.example" }, 403],
    [{ host: "127.0.0.1.studio.example" }, 403],
    [{ host: "localhost:7420", origin: "http://studio.example" }, 403],
    [{ host: "localhost:7420", origin: "http://localhost:3000" }, 403],
    [{ host: "localhost:7420", origin: "null" }, 403],
  ])("in the local profile answers %j with %i", async (headers, status) => {
    expect((await api.app.inject({ url: "/v1/runs", headers })).statusCode).toBe(status);
  });

  it("in the farm profile needs the token on every route but the open ones, and never logs it", async () => {
    const token = "the-admin-token";
    const app = await api.appWith({ kind: "token", token });
    const { paths } = (await app.inject("/openapi.json")).json();
    const open = [];
    for (const [route, methods] of Object.entries(paths)) {
      for (const method of Object.keys(methods)) {
        for (const authorization of ["", "Bearer wrong", `Bearer ${token}x`, token]) {
          const url = `${route.replace(/\{.*?\}/g, "1")}?token=${token}`;
          const response = await app.inject({ method, url, headers: { authorization } });
          if (response.statusCode !== 401) open.push(route);
        }
      }
    }
    expect([...new Set(open)]).toEqual(["/healthz", "/readyz"]);
    const headers = { authorization: `Bearer ${token}`, host: "farm.studio.example" };
    expect((await app.inject({ url: "/v1/runs", headers })).statusCode).toBe(200);
    expect(api.logged.join("")).not.toContain(token);
  });
});

describe("operations", () => {
  it("documents the spec, with every reference resolved", async () => {
    const document = await api.get("/openapi.json");
    const { schema } = document.paths["/v1/shots"].post.requestBody.content["application/yaml"];
    expect(schema.required).toEqual(["show", "shot", "frames", "camera"]);
    const references = [...JSON.stringify(document).matchAll(/"\$ref":"#\/(.*?)"/g)].map((match) => match[1]);
    expect(schema.additionalProperties).toBe(false);
    expect(document.components.schemas.Run).not.toHaveProperty("additionalProperties");
    expect(document.paths).toHaveProperty(["/v1/runs/{id}/files/{path}"]);
    expect(references).toContain("components/schemas/Run");
    for (const operation of Object.values(document.paths).flatMap(Object.values)) {
      expect(operation).toMatchObject({ operationId: expect.any(String), summary: expect.any(String) });
      expect(Object.keys(operation.responses).join(), operation.operationId).toMatch(/^20\d/);
      if (!operation.security) expect(operation.description).toContain("Needs the role");
    }
    for (const reference of references) expect(document).toHaveProperty(reference.split("/"));
  });

  it("serves the docs page and all that it loads", async () => {
    const page = await api.app.inject("/docs");
    const links = [...page.body.matchAll(/(?:src|href)="(.*?)"/g)].map(
      (match) => new URL(match[1], "http://localhost/docs"),
    );
    expect(links.length).toBeGreaterThan(2);
    for (const link of links) {
      expect(link.host).toBe("localhost");
      expect((await api.app.inject(link.pathname)).statusCode).toBe(200);
    }
  });

  it("counts runs for Prometheus", async () => {
    await api.post(tinyShot());
    const queued = (await api.get("/v1/runs?state=queued&limit=1000")).items.length;
    expect((await api.app.inject("/metrics")).body).toContain(`crowdfarm_runs{state="queued"} ${queued}\n`);
  });
});
