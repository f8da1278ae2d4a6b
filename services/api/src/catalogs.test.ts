import { parse } from "csv-parse/sync";
import sharp from "sharp";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { risingGlb } from "../../../tests/crowd/rising-glb.ts";
import { handWorker } from "../../../tests/support/hand-worker.ts";
import { lower } from "../../../tests/support/limits.ts";
import { tinyCatalog, tinyShot } from "../../../tests/support/shots.ts";
import { openTestApi } from "./testing/test-api.ts";

let api;
let worker;
let kite;
beforeAll(async () => {
  api = await openTestApi();
  worker = await handWorker(api.studio);
  kite = { asset: (await api.upload([["rising.glb", await risingGlb(0)]])).json().id, height: 2 };
});
afterAll(() => api.close());

const CLIPS = {
  stroll: "walk",
  wave: { asset: "builtin:human", name: "wave", mirror: true },
  // Its feet cannot keep up with this.
  skate: { name: "walk", speed: 4 },
};
const cast = (count) => ({ asset: "builtin:human", cast: { count } });
const town = (count) => tinyCatalog({ characters: { "=kite": kite, local: cast(count) }, clips: CLIPS });
const submit = async (spec, query = "", headers = {}) => (await api.send(`/catalogs${query}`, spec, headers)).json();
const file = async (run, path) => (await api.app.inject(`/v1/runs/${run.id}/files/${path}`)).rawPayload;
const toRun = (jobs) => jobs.filter(({ cached }) => !cached).map(({ name }) => name);

describe("a catalog", () => {
  let first;
  beforeAll(async () => {
    first = await submit(town(2));
    await worker.runAll();
  });

  it("lists a clip that a character lacks as a gap, with the reason", async () => {
    const { stats } = await api.get(`/v1/runs/${first.id}/manifest`);
    expect(stats).toMatchObject({ characters: 3, clips: 3, gaps: 3 });
    const { characters, reasons } = await api.get(`/v1/runs/${first.id}/inventory`);
    expect(characters.map(({ name, gap }) => [name, gap])).toEqual([
      ["=kite", [0, 1, 0]],
      ["local_001", [null, null, null]],
      ["local_002", [null, null, null]],
    ]);
    expect(reasons[0]).toContain('"rising.glb" has no clip "walk"');
    const rows = parse(await file(first, "inventory.csv"), { columns: true, bom: true });
    expect(rows).toHaveLength(9);
    expect(rows[0]).toMatchObject({ character: "'=kite", clip: "stroll", state: "gap", reason: reasons[0] });
    expect(rows[7]).toMatchObject({ sheet: "sheets/002_wave/1.webp", row: "1", column: "3" });
  });

  it("flags the feet that slide, and only those", async () => {
    const rows = parse(await file(first, "inventory.csv"), { columns: true, bom: true });
    const sliding = rows.filter(({ faults }) => faults.includes("footSlide"));
    expect(sliding.map(({ character, clip, state }) => [character, clip, state])).toEqual([
      ["local_001", "skate", "fault"],
      ["local_002", "skate", "fault"],
    ]);
    expect(Number(sliding[0].footSlide)).toBeGreaterThan(0.5);
    expect((await api.get(`/v1/runs/${first.id}/manifest`)).stats.footSlide).toBe(2);
  });

  it("has a sheet on which those that have the clip move", async () => {
    const picture = await file(first, "sheets/001_stroll/1.webp");
    expect(await sharp(picture).metadata()).toMatchObject({ pages: 3, width: 3 * 36, height: 48 });
    async function movedPixels(place) {
      const tile = { left: 36 * place, top: 0, width: 36, height: 48 };
      const [a, b] = await Promise.all(
        [0, 1].map((page) => sharp(picture, { page }).extract(tile).greyscale().raw().toBuffer()),
      );
      return a.filter((value, i) => Math.abs(value - b[i]) > 20).length;
    }
    expect(await movedPixels(0)).toBe(0);
    expect(await movedPixels(1)).toBeGreaterThan(20);
    expect(await movedPixels(2)).toBeGreaterThan(20);
  });

  it("builds only the character that is added", async () => {
    const planned = await submit(town(3), "?dryRun=true");
    const run = await submit(town(3));
    const wanted = ["prepare/character/local_003", "survey/local_003", "sheet/page1/1-3", "inventory"];
    expect(toRun(planned.jobs)).toEqual(wanted);
    expect(toRun((await api.get(`/v1/runs/${run.id}/jobs`)).items)).toEqual(wanted);
    expect(await worker.runAll()).toEqual(["prepare", "survey", "sheet", "inventory"]);
    expect((await api.get("/v1/catalogs")).items).toMatchObject([
      { catalog: "town", characters: 4, latestRun: { id: run.id, revision: 2 }, latestSucceededRun: { id: run.id } },
    ]);
  });

  it("draws no earlier page of the sheets again", async () => {
    const sheetsOf = async (count) =>
      (await submit(town(count), "?dryRun=true")).jobs.filter(({ stage }) => stage === "sheet").map(({ id }) => id);
    const [before, after] = [await sheetsOf(160), await sheetsOf(161)];
    expect(after.map((id) => before.includes(id))).toEqual([true, false]);
  });

  it("has built the characters of a shot that gives them the same clips", async () => {
    const shot = tinyShot({ characters: { local: { ...cast(2), clips: town(2).clips } } });
    shot.layers = [{ ...shot.layers[0], characters: ["local"], clips: ["stroll"] }];
    const { jobs } = (await api.post(shot, { query: "?dryRun=true" })).json();
    expect(jobs.filter(({ name }) => name.startsWith("prepare/character/local")).map(({ cached }) => cached)).toEqual([
      true,
      true,
    ]);
  });

  it("is a run among the others, but no shot", async () => {
    const shot = (await api.post(tinyShot({ shot: "town" }))).json();
    const kinds = async (query) => (await api.get(`/v1/runs?${query}`)).items.map(({ kind }) => kind);
    expect(await kinds("")).toEqual(["shot", "catalog", "catalog"]);
    expect(await kinds("shot=town")).toEqual(["shot"]);
    expect(await kinds("catalog=town")).toEqual(["catalog", "catalog"]);
    expect(await kinds("kind=shot&catalog=town")).toEqual([]);
    expect(shot.revision).toBe(1);
    const refusals = [
      await api.send(`/runs/${first.id}/approve`, {}),
      await api.send(`/runs/${first.id}/rerun`, { stages: ["prepare"] }),
      ...(await Promise.all(
        ["frames", "edits", "exports/openjd?folder=/x"].map((part) => api.app.inject(`/v1/runs/${first.id}/${part}`)),
      )),
    ];
    for (const refusal of refusals) expect(refusal.json().detail).toContain("builds a catalog");
    await api.cancelAll();
  });

  it("is repeated, superseded, cancelled and retried as a shot is, and audited", async () => {
    const key = { "idempotency-key": "once" };
    const forced = await submit(town(3), "?force=sheet", key);
    expect((await submit(town(3), "?force=sheet", key)).id).toBe(forced.id);
    expect((await submit(town(4), "", key)).status).toBe(409);
    const next = await submit(town(3), "?supersede=true");
    expect((await api.get(`/v1/runs/${forced.id}`)).state).toBe("superseded");
    await api.send(`/runs/${next.id}/cancel`, {});
    expect(await worker.runAll()).toEqual([]);
    await api.send(`/runs/${next.id}/retry`, {});
    expect(await worker.runAll()).toEqual(["sheet", "inventory"]);
    const { items } = await api.get(`/v1/audit?run=${next.id}`);
    expect(items.map(({ action, detail }) => `${action} ${detail.catalog}`)).toEqual([
      "retry town",
      "cancel town",
      "submit town",
    ]);
  });

  it("keeps its latest succeeded run through gc", async () => {
    const { runs } = (await api.send("/gc", { olderThan: "0s" })).json();
    const [{ latestRun }] = (await api.get("/v1/catalogs")).items;
    expect(runs.map(({ id }) => id)).toContain(first.id);
    expect((await api.get(`/v1/runs/${latestRun.id}/inventory`)).characters).toHaveLength(4);
    const { status, detail } = await api.get(`/v1/runs/${first.id}/inventory`);
    expect(status).toBe(410);
    expect((await api.get(/GET (\S+)/.exec(detail)[1])).spec).toEqual(town(2));
  });
});

describe("a wrong catalog", () => {
  it("is refused with every fault by field", async () => {
    const characters = { a: { asset: "builtin:human", hide: ["cape"] } };
    const { errors } = await submit(tinyCatalog({ characters, clips: { stroll: "wallk" }, sheet: {} }));
    expect(errors.map(({ field }) => field).sort()).toEqual(["characters.a.hide[0]", "clips.stroll", "sheet"]);
    expect(errors.at(-1).message).toBe(
      'no character can take it: "builtin:human" has no clip "wallk". Did you mean "walk"?',
    );
  });

  it("is refused when it is empty, or has too many pairs", async () => {
    expect((await submit(tinyCatalog({ clips: {} }))).errors).toMatchObject([{ field: "clips" }]);
    lower("catalogPairs", 5);
    expect((await submit(town(2))).detail).toContain("3 characters by 3 clips are over the limit of 5 pairs");
  });
});
