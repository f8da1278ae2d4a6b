// Picking, selection and edits over REST, with the real stages run by hand.
import sharp from "sharp";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { handWorker } from "../../../tests/support/hand-worker.ts";
import { FANS, riggedShot, tinyRig, tinyShot, walkers } from "../../../tests/support/shots.ts";
import { openTestApi } from "./testing/test-api.ts";

let api;
let worker;
beforeAll(async () => {
  api = await openTestApi();
  worker = await handWorker(api.studio);
});
afterEach(() => api.cancelAll());
afterAll(() => api.close());

const at = (revision) => ({ "if-match": `"${revision}"` });
const deactivate = (...ids) => ({ layer: "fans", ids, op: "deactivate" });
const edit = (shot, body, headers, rest = "") => api.send(`/shows/demo/shots/${shot}/edits${rest}`, body, headers);
const editsOf = async (shot) => (await api.get(`/v1/shows/demo/shots/${shot}/edits`)).edits;
const idsOf = async (shot) => (await editsOf(shot)).map(({ edit }) => edit.ids);

async function finished(answer) {
  const made = await answer;
  expect(made.statusCode, made.body).toBe(202);
  return { ...made.json(), stages: await worker.runAll() };
}

describe("a run's pictures", () => {
  // With a 36 mm lens on a 36 mm back, a metre at a distance of d is 400 / d pixels.
  const camera = {
    resolution: [400, 200],
    focalLength: 36,
    keys: [{ frame: 1, position: [0, 1, 10], lookAt: [0, 1, 0] }],
  };
  const standing = [
    [1, -2, 0, 1],
    [2, 0, 0, 0],
    [3, 2, 5, 0],
    [4, 60, 0, 0],
  ].flatMap(([id, x, z, physics]) => [1, 6].map((frame) => [id, frame, x, 0, z, physics]));
  const rows = [...standing, [5, 5, -6, 0, -10, 0], [5, 6, -6, 0, -10, 0]];
  let run;
  let spec;
  const select = async (body) => (await api.send(`/runs/${run.id}/select`, body)).json();
  const selected = async (body) => (await select(body)).layers.flatMap(({ ids }) => ids);

  beforeAll(async () => {
    const table = ["id,frame,x,y,z,physics", ...rows].join("\n");
    const layer = { ...walkers((await api.upload([["w.csv", table]])).json().id), scale: 1 };
    spec = tinyShot({ shot: "seen", frames: "1-6", camera, layers: [layer], preview: { frames: "1,6" } });
    run = await finished(api.post(spec));
  });

  it("name the agent at a pixel", async () => {
    const pick = async (x, y) => (await api.get(`/v1/runs/${run.id}/frames/1/pick?x=${x}&y=${y}`)).agent;
    expect(await pick(120, 92)).toEqual({
      ...{ layer: "walkers", id: 1, character: "person", clip: "idle", lod: 2, promoted: false, physics: true },
      prototype: expect.stringMatching(/^\/World\/Crowd\/walkers\/Prototypes\/person\/lod2\/pose\d$/),
      gltf: null,
      position: [-2, 0, 0],
      heightPx: expect.closeTo(1.8 * 40, -1),
      visibleFrames: 6,
    });
    expect(await pick(360.7, 85)).toMatchObject({ id: 3, physics: false });
    expect(await pick(5, 5)).toBeNull();
  });

  it("list the agents in the order of the id image", async () => {
    const { agents } = await api.get(`/v1/runs/${run.id}/frames/6/agents`);
    const ids = await sharp((await api.app.inject(`/v1/runs/${run.id}/frames/6/ids`)).rawPayload)
      .raw()
      .toBuffer();
    const idAt = (x, y) => agents[ids.readUIntBE(3 * (400 * y + x), 3) - 1].id;
    expect([idAt(120, 92), idAt(200, 92), idAt(360, 85), idAt(80, 96)]).toEqual([1, 2, 3, 5]);
  });

  it.each([
    [{ frame: 1, point: [200, 92] }, [2]],
    [{ frame: 1, box: [210, 150, 100, 50] }, [1, 2]],
    [{ frame: 1, box: [-50, -50, 900, 900] }, [1, 2, 3]],
    // A horseshoe, which reaches round the one in the middle.
    [
      {
        frame: 1,
        lasso: [
          [100, 199],
          [100, 0],
          [399, 0],
          [399, 199],
          [250, 199],
          [250, 20],
          [150, 20],
          [150, 199],
        ],
      },
      [1, 3],
    ],
    [{ tallerThan: 100 }, [3]],
    [{ shorterThan: 50 }, [5]],
    [{ visibleFewerThan: 3 }, [5]],
    [{ visibleFewerThan: 2 }, []],
    [{ layer: "walkers" }, [1, 2, 3, 5]],
    [{ frame: 1, box: [150, 0, 399, 199], shorterThan: 100 }, [2]],
  ])("select by %j", async (request, ids) => {
    expect(await selected(request)).toEqual(ids);
  });

  it("say what is wrong with a selection", async () => {
    expect((await select({ layer: "walker" })).detail).toContain('Did you mean "walkers"?');
    expect((await select({ point: [1, 1] })).detail).toBe("frame: is required with a point, a box or a lasso");
    expect((await select({ frame: 1, point: [400, 1] })).detail).toContain("which is 400 by 200 pixels");
    expect(await select({ frame: 2 })).toMatchObject({
      status: 404,
      detail: expect.stringContaining("preview.frames"),
    });
  });

  it("are there before the cull has begun", async () => {
    const { id } = (await edit("seen", { add: [{ ...deactivate(2), layer: "walkers" }] })).json();
    const ready = async () => (await api.get(`/v1/runs/${id}/frames`)).frames.map(({ preview }) => preview);
    expect(await ready()).toEqual([false, false]);
    expect(await api.get(`/v1/runs/${id}/frames/1/preview`)).toMatchObject({ status: 409 });
    expect((await api.app.inject(`/v1/runs/${id}/thumbnail`)).statusCode).toBe(404);

    expect(await worker.runAll((stages) => stages.includes("preview"))).toEqual(["edit", "edit", "preview"]);
    expect(await ready()).toEqual([true, false]);
    expect((await api.get(`/v1/runs/${id}/frames/1/agents`)).agents).toMatchObject([
      { id: 3, prototype: null, visibleFrames: null },
      { id: 1 },
    ]);
    expect((await api.send(`/runs/${id}/select`, { frame: 1, visibleFewerThan: 9 })).statusCode).toBe(409);
    const { rawPayload } = await api.app.inject(`/v1/runs/${id}/thumbnail`);
    expect(await sharp(rawPayload).metadata()).toMatchObject({ format: "jpeg", width: 320, height: 180 });
  });
});

describe("an edit", () => {
  it("makes a revision that simulates nothing, though another rig has been blessed", async () => {
    await api.send("/rigs?bless=true", tinyRig());
    await finished(api.post(riggedShot({ shot: "rigged" })));
    await api.send("/rigs?bless=true", tinyRig({}, { seed: 5 }));
    const run = await finished(edit("rigged", { add: [deactivate(1)] }, at(1)));
    expect(run).toMatchObject({ revision: 2, rig: { version: 1 } });
    expect(new Set(run.stages)).toEqual(new Set(["edit", "preview", "cull", "unroll", "render-manifest"]));
    expect((await api.get("/v1/shows/demo/shots/rigged/revisions/2")).spec.edits).toEqual([
      { ...deactivate(1), was: [[1, expect.any(Number), expect.closeTo(0.05), expect.any(Number)]] },
    ]);
    expect((await api.get(`/v1/audit?run=${run.id}`)).items.map(({ action }) => action)).toEqual(["edit", "submit"]);
  });

  it("survives a redistribution, and is reported when its agent has moved or gone, or its layer", async () => {
    await finished(edit("rigged", { add: [deactivate(5), { ...deactivate(0), layer: "guards" }] }));
    const layers = [{ ...FANS, count: 4 }];
    await api.send("/rigs?bless=true", tinyRig({ params: {} }, { seed: 5, layers }));
    const batch = await finished(api.send("/rigs/plaza/redistribute", {}));
    const [run] = batch.runs;
    expect(await editsOf("rigged")).toMatchObject([
      { state: "stale", gone: [], moved: [{ id: 1 }], problem: expect.stringMatching(/agent 1 \(.* m\) has moved/) },
      { state: "stale", gone: [5], moved: [], problem: "the simulation has no agent 5" },
      { state: "stale", problem: expect.stringContaining('the shot has no layer "guards"') },
    ]);
    const manifest = await api.get(`/v1/runs/${run.id}/manifest`);
    expect(manifest.stats).toMatchObject({ simulated: 4, delivered: 3 });
    expect(manifest.warnings).toHaveLength(2);
    expect(run.warnings).toMatchObject([{ field: "edits[2].layer" }]);
    expect((await api.get(`/v1/batches/${batch.id}/report`)).shots).toMatchObject([
      { staleEdits: 3, warnings: [expect.stringMatching(/^edits\[2\]\.layer: /), ...manifest.warnings] },
    ]);
    expect((await api.app.inject(`/v1/batches/${batch.id}/report.html`)).body).toContain("changed, 3 stale edits");

    await finished(edit("rigged", { keep: [0, 1] }, at(4)));
    expect((await editsOf("rigged")).map(({ state }) => state)).toEqual(["applied", "stale"]);
  });

  it("that was written by hand runs nothing when it is posted again, and is reported too", async () => {
    const spec = tinyShot({ shot: "written", edits: [deactivate(2)] });
    await finished(api.post(spec));
    expect((await finished(api.post(spec))).stages).toEqual([]);
    await finished(api.post({ ...spec, layers: [{ ...FANS, count: 9 }] }));
    expect(await editsOf("written")).toMatchObject([{ state: "applied" }]);
    await finished(api.post({ ...spec, seed: 3 }));
    expect(await editsOf("written")).toMatchObject([{ state: "stale", moved: [{ id: 2 }] }]);
  });

  it("is inherited by a spec that omits edits, alone or in a batch, and cleared by an empty list", async () => {
    const spec = tinyShot({ shot: "heir" });
    const keyed = { headers: { "idempotency-key": "heir" } };
    const first = (await api.post(spec, keyed)).json();
    await edit("heir", { add: [deactivate(1)] });
    await api.post({ ...spec, frames: "1-2" });
    await api.send("/batches", { shots: [spec] });
    expect(await api.get("/v1/shows/demo/shots/heir/edits")).toMatchObject({
      revision: 4,
      edits: [{ edit: deactivate(1) }],
    });
    expect((await api.post(spec, keyed)).json().id).toBe(first.id);
    await api.post({ ...spec, edits: [] });
    expect(await editsOf("heir")).toEqual([]);
  });

  it("is lost to no post or edit that is made at the same moment", async () => {
    const spec = tinyShot({ shot: "race" });
    await api.post(spec);
    const answers = await Promise.all(
      [1, 2].flatMap((id) => [edit("race", { add: [deactivate(id)] }), api.post(spec)]),
    );
    expect(answers.map(({ statusCode }) => statusCode)).toEqual([202, 202, 202, 202]);
    expect((await idsOf("race")).flat().sort()).toEqual([1, 2]);
  });

  it("is taken from each of many who add one at once", async () => {
    await api.post(tinyShot({ shot: "rush", layers: [{ ...FANS, count: 8 }] }));
    const ids = [0, 1, 2, 3, 4, 5, 6, 7];
    await Promise.all(ids.map((id) => edit("rush", { add: [deactivate(id)] })));
    expect((await idsOf("rush")).flat().sort()).toEqual(ids);
  });

  it("conflicts with another from the same revision", async () => {
    await api.post(tinyShot({ shot: "both" }));
    const answers = await Promise.all([1, 2].map((id) => edit("both", { add: [deactivate(id)] }, at(1))));
    expect(answers.map(({ statusCode }) => statusCode).sort()).toEqual([202, 412]);
    expect(await editsOf("both")).toHaveLength(1);
    expect((await edit("both", { remove: [0] })).statusCode).toBe(428);
    expect((await edit("both", {}, {}, "/undo")).statusCode).toBe(428);
  });

  it("is made once when its request is repeated", async () => {
    await finished(api.post(tinyShot({ shot: "again" })));
    const send = (id) => edit("again", { add: [deactivate(id)] }, { ...at(1), "idempotency-key": "again" });
    expect((await send(1)).json().id).toBe((await send(1)).json().id);
    expect((await send(2)).statusCode).toBe(409);
    expect(await idsOf("again")).toEqual([[1]]);
  });

  it("is undone step by step, past revisions that left the edits alone", async () => {
    await finished(api.post(tinyShot({ shot: "undo" })));
    for (const id of [1, 2]) await edit("undo", { add: [deactivate(id)] });
    await edit("undo", { remove: [0] }, at(3));
    await api.post(tinyShot({ shot: "undo", meta: { take: 2 } }));
    const steps = [];
    for (const revision of [5, 6, 7]) {
      await edit("undo", {}, at(revision), "/undo");
      steps.push(await idsOf("undo"));
    }
    expect(steps).toEqual([[[1], [2]], [[1]], []]);
    expect((await edit("undo", {}, at(8), "/undo")).json().detail).toBe('The shot "undo" has no edit to undo.');
    await edit("undo", { revision: 3 }, at(8), "/undo");
    expect(await idsOf("undo")).toEqual([[1], [2]]);
    expect((await api.get("/v1/shows/demo/shots/undo")).meta).toEqual({ take: 2 });
  });

  it.each([
    ["removed", { remove: [1] }, ""],
    ["reverted", { revision: 2 }, "/undo"],
  ])("comes back when it was the last, and is %s by mistake", async (shot, body, rest) => {
    await api.post(tinyShot({ shot }));
    for (const id of [1, 2]) await edit(shot, { add: [deactivate(id)] });
    await edit(shot, body, at(3), rest);
    await edit(shot, {}, at(4), "/undo");
    expect(await idsOf(shot)).toEqual([[1], [2]]);
  });

  it("stays stale through an undo, and is stale again when keeping it is undone", async () => {
    await finished(api.post(tinyShot({ shot: "unkept", edits: [deactivate(1)] })));
    await edit("unkept", { add: [deactivate(2)] });
    await api.post(tinyShot({ shot: "unkept", seed: 3 }));
    const stale = [{ state: "stale", moved: [{ id: 1 }] }];
    await finished(edit("unkept", {}, at(3), "/undo"));
    expect(await editsOf("unkept")).toMatchObject(stale);
    await edit("unkept", { keep: [0] }, at(4));
    await finished(edit("unkept", {}, at(5), "/undo"));
    expect(await editsOf("unkept")).toMatchObject(stale);
  });

  it.each([
    [{ add: [{ ...deactivate(1), layer: "fnas" }] }, 'add[0].layer: the shot has no layer "fnas". Choose from "fans".'],
    [{ add: [deactivate(1), deactivate(77)] }, 'add[1].ids: "fans" has no agent 77'],
    [{ add: [{ ...deactivate(1), op: "clip", clip: "cheers" }] }, 'Did you mean "cheer"?'],
    [{ add: [{ ...deactivate(1), op: "character", character: "x" }] }, 'the shot has no character "x"'],
    [{ remove: [4] }, "remove[0]: the shot has no edit 4: they are numbered from 0 to 0"],
    [{}, "give some edits to add, remove or keep"],
  ])("is refused, and nothing stored: %j", async (body, message) => {
    const before = await api.rowCounts();
    expect((await edit("again", body, at(2))).json()).toMatchObject({
      status: 422,
      detail: expect.stringContaining(message),
    });
    expect(await api.rowCounts()).toEqual(before);
  });

  it("is refused in a new spec too, where it names what is not there", async () => {
    const answer = await api.post(tinyShot({ shot: "typo", edits: [{ ...deactivate(1), layer: "fan" }] }));
    expect(answer.json().detail).toBe('edits[0].layer: the shot has no layer "fan". Did you mean "fans"?');
  });

  it("is copied to the shots that share its simulation, once", async () => {
    const cut = (shot, offset, more) =>
      tinyShot({ shot, layers: [{ ...FANS, time: { range: "1-40", offset } }], ...more });
    for (const spec of [cut("a", 0), cut("b", 20), cut("c", 30), cut("other", 0, { seed: 1 })])
      await finished(api.post(spec));
    await edit("c", { add: [deactivate(1)] });
    await edit("a", { add: [deactivate(1), { ...deactivate(2), op: "turn", by: 40 }] });
    expect((await edit("a", {}, {}, "/copy?dryRun=true")).json().shots.map(({ shot }) => shot)).toEqual(["b", "c"]);

    const batch = await finished(edit("a", {}, at(2), "/copy"));
    expect(batch).toMatchObject({ kind: "edits", runs: [{ shot: "b" }, { shot: "c" }] });
    expect(batch.stages).not.toContain("simulate");
    expect(await editsOf("b")).toMatchObject([{ state: "applied" }, { state: "applied", edit: { pivot: 1 } }]);
    expect(await idsOf("c")).toEqual([[1], [2]]);
    expect((await edit("a", { shots: ["b", "other"] }, {}, "/copy")).json()).toMatchObject({
      runs: [],
      skipped: [{ shot: "b" }],
      failures: [{ shot: "other" }],
    });
    await edit("other", { add: [deactivate(1)] });
    expect((await edit("other", {}, {}, "/copy")).json().detail).toContain("No other shot shares");
  });
});
