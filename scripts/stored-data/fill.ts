import { readFileSync } from "node:fs";
import type { Client } from "@crowdfarm/client";

const show = "démo";
const camera = { resolution: [96, 54], keys: [{ frame: 1, position: [0, 2, 12], lookAt: [0, 1, 0] }] };
const ownFields = { show, sequence: "sq010", frames: "1-3", camera };
const fans = { name: "fans", solver: "stand", characters: ["person"], count: 4, area: { size: [6, 4] } };

const rigOf = (count: number) => ({
  name: "plaza",
  params: { count: { type: "integer", default: count, min: 1, max: 50 } },
  template: {
    characters: { person: { asset: "builtin:human" } },
    layers: [
      { ...fans, count: { $param: "count" } },
      { name: "runners", solver: "particles", characters: ["person"], asset: "lib:runners" },
    ],
    preview: { frames: "1" },
  },
});

/** A day's work that leaves something of every kind that a service stores. It needs one worker. */
export async function fill(farm: Client) {
  async function upload(files: Record<string, string | Uint8Array>, owner?: string) {
    const contents = new Map(Object.entries(files).map(([name, content]) => [name, Buffer.from(content)]));
    return (await farm.uploadAsset({ main: Object.keys(files)[0], files: contents }, owner)).id;
  }
  async function ends(submitting: Promise<{ id: string }>, expected = "succeeded") {
    const run = await farm.waitForRun((await submitting).id);
    if (run.state !== expected) throw new Error(`A run is ${run.state}: ${JSON.stringify(run.failure)}`);
    return run;
  }
  async function allEnd(submitting: Promise<{ id: string }>) {
    for (const run of (await farm.waitForBatch((await submitting).id)).runs) await ends(Promise.resolve(run));
  }

  const assets = {
    runners: await upload({ "runners.csv": "id,frame,x,y,z\n7,1,0,0,3\n7,3,0.1,0,3\n" }),
    broken: await upload({ "broken.csv": "id,frame,x,y,z\n7,1,0,0,3\n7,3,east,0,3\n" }, show),
    camera: await upload({ "camera.chan": "1 0 2 14 0 0 0\n3 1 2 14 0 0 0\n" }, show),
    steward: await upload({ "steward.recipe.yaml": "hat: cap\n" }, show),
    tower: await upload(
      { "tower.glb": readFileSync(new URL("../../examples/swarm/tower.glb", import.meta.url)) },
      show,
    ),
    sail: await upload(
      {
        "sail.obj": "mtllib sail.mtl\nusemtl red\nv 3 0 0\nv 5 0 0\nv 3 3 0\nf 1 2 3\n",
        "sail.mtl": "newmtl red\nKd 1 0 0\n",
      },
      show,
    ),
  };

  const own = {
    ...ownFields,
    shot: "0010",
    meta: { ticket: 4711, note: "for lighting" },
    camera: { resolution: camera.resolution, asset: assets.camera },
    set: [
      { name: "sail", asset: assets.sail },
      { name: "tower", asset: assets.tower },
    ],
    characters: { person: { asset: assets.steward } },
    layers: [fans],
    preview: { frames: "1" },
  };
  // gc clears the first of these, and keeps the second.
  await ends(farm.submit({ ...own, seed: 1 }));
  const repeatable = { spec: own, idempotencyKey: "first-delivery" };
  const approved = await ends(farm.submit(own, repeatable));
  await farm.control(approved.id, "approve");
  await farm.gc({ olderThan: "0s", dryRun: false });
  await ends(farm.review.edit(show, "0010", { add: [{ layer: "fans", ids: [1], op: "move", by: [1, 0, 0] }] }));
  await ends(farm.rerun(approved.id, ["preview"]));

  await farm.library.publish({ name: "runners", asset: assets.runners }, { bless: true });
  await farm.rigs.publish(rigOf(3), { bless: true });
  await farm.rigs.publish(rigOf(5));
  const rigged = (shot: string, version?: number) => ({ ...ownFields, shot, rig: { name: "plaza", version } });
  await allEnd(farm.submitBatch([rigged("0020"), rigged("0030", 1), { show, shot: "refused" }]));
  await allEnd(farm.rigs.redistribute("plaza", { version: 2 }));
  await allEnd(farm.wedge(show, "0020", { params: { count: [3, 5] } }));

  const characters = { person: { asset: "builtin:human" } };
  const sheets = { tileHeight: 48, frames: 3 };
  await ends(farm.catalogs.submit({ show, catalog: "town", characters, clips: { stroll: "walk" }, sheets }));

  const broken = { name: "runners", solver: "particles", characters: ["person"], asset: assets.broken };
  await ends(farm.submit({ ...own, shot: "failed", layers: [broken] }), "failed");

  const [worker] = await farm.workers();
  await farm.drain(worker.name, "new fans");
  await farm.control((await farm.submit({ ...own, shot: "cancelled", seed: 2 })).id, "cancel");
  await farm.control((await farm.submit({ ...own, shot: "paused", seed: 3 })).id, "pause");
  return { assets: Object.values(assets), repeatable };
}

/** Only a farm has them. Gives their secrets, which open nothing but the stored data. */
export async function makeTokens(farm: Client) {
  const valid = await farm.createToken({ name: "ana", role: "submit", shows: [show] });
  const revoked = await farm.createToken({ name: "ben", role: "read" });
  await farm.revokeToken(revoked.id);
  return { valid: valid.token, revoked: revoked.token };
}
