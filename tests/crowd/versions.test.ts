import { readFileSync, writeFileSync } from "node:fs";
import { canonicalJson, sha256 } from "@crowdfarm/common";
import { expect, it } from "vitest";
import { describeWith } from "../support/needs.ts";
import { runStages } from "../support/run-stages.ts";
import { tinyCatalog } from "../support/shots.ts";
import { risingGlb } from "./rising-glb.ts";
import { csv, fans, GROUND, runners, shot } from "./shots.ts";

// Jobs are reused by key, so a stage whose output changes must raise its version. This keeps a record of what each
// job of one shot was given and what it made. Bytes are promised for one Node major and architecture.

const RECORD = new URL("stage-outputs.json", import.meta.url);
const platform = `node${process.versions.node.split(".")[0]}-${process.arch}`;
const digest = (value) => sha256(canonicalJson(value)).slice(0, 16);

const spec = shot({
  chunkSize: 2,
  set: [
    GROUND,
    { name: "ramp", asset: "ramp.obj", opacity: 0.5 },
    { name: "lift", asset: "rising.glb", position: [0, 0, -20] },
  ],
  camera: { asset: "shot.chan", resolution: [480, 270] },
  characters: {
    person: {
      asset: "builtin:human",
      clips: { cheer: { asset: "builtin:human", name: "clap", loop: true, mirror: true } },
    },
    kite: { asset: "rising.glb", height: 2 },
  },
  layers: [
    fans({ count: 40, area: { size: [40, 30], ground: "ground" } }),
    runners({ characters: ["person", "kite"] }),
  ],
  preview: { frames: 2 },
  edits: [
    { layer: "fans", ids: [0], op: "deactivate" },
    { layer: "fans", ids: [1, 2], op: "character", character: "kite", was: [[1, 0, 0, 0], null] },
    { layer: "fans", ids: [3], op: "tint", color: "#ff8800" },
    { layer: "runners", ids: [1], op: "retime", offset: 0.5, speed: 1.5 },
    { layer: "runners", ids: [1], op: "turn", by: 30 },
    { layer: "runners", ids: [1], op: "promote" },
  ],
});
const crawlers = (name, solver, fields) => ({ name, solver, characters: ["crawler"], count: 3, ...fields });
const swarm = shot({
  frames: "1-2",
  set: [GROUND, { name: "hill", box: [6, 2, 6], keys: [{ frame: 1 }, { frame: 2, position: [0.1, 0, 0] }] }],
  characters: { person: { asset: "builtin:human" }, crawler: { asset: "builtin:crawler" } },
  layers: [
    {
      name: "heap",
      solver: "pack",
      guide: "hill",
      count: 9,
      grow: true,
      characters: ["person"],
      moshpit: true,
      unroll: "baked",
    },
    crawlers("wave", "flood", { area: { center: [9, 0], size: [3, 3] }, preRoll: 0.2, contacts: { tips: ["*Tip"] } }),
    crawlers("climbers", "creep", { guide: "hill", unroll: "rigid" }),
    crawlers("rope", "strand", {
      count: 9,
      strands: [{ from: { guide: "hill" }, to: { guide: "ground", position: [7, 0, 0] } }],
    }),
  ],
});
const catalog = tinyCatalog({ characters: { extra: { asset: "builtin:human" } } });
const files = {
  "rising.glb": await risingGlb(0),
  "shot.chan": "1 0 3 24 -5 0 0 32\n4 1 3 24 -5 2 1 30\n",
  "ramp.obj": "v 0 0 0\nv 4 0 0\nv 4 2 -3\nv 0 2 -3\nf 1 2 3 4\n",
  "runners.csv": csv("id,frame,x,y,z", [
    [1, 0, 0, 0, 9],
    [1, 9, 0.8, 0, 9],
    [2, 2, 3, 0, 9],
    [2, 3, 3, 0, 9.02],
  ]),
};

const records = JSON.parse(readFileSync(RECORD, "utf8"));
const isRecording = Boolean(process.env.CROWDFARM_TEST_RECORD);

const record = {
  met: () => platform in records || isRecording,
  what: `a record for ${platform} (CROWDFARM_TEST_RECORD=1)`,
};

describeWith([record], "stage versions", () => {
  it("go up whenever a stage's output changes", async () => {
    const runs = [await runStages(spec, { files }), await runStages(catalog), await runStages(swarm)];
    const entries = runs.flatMap(({ jobs, outputs }, run) =>
      jobs.map(({ name, version, params, inputs }) => {
        const given = digest([version, params, Object.entries(inputs).map(([role, job]) => [role, outputs.get(job)])]);
        return [`${run}: ${name}`, `${given} ${digest(outputs.get(name))}`];
      }),
    );
    const stale = entries.filter(([name, now]) => {
      const before = records[platform]?.[name];
      return before !== now && before?.split(" ")[0] === now.split(" ")[0];
    });
    expect(
      stale.map(([name]) => name),
      "these jobs make something else from the same input: raise their stages' versions",
    ).toEqual([]);

    if (isRecording) {
      records[platform] = Object.fromEntries(entries);
      writeFileSync(RECORD, `${JSON.stringify(records, null, 2)}\n`);
    }
    expect(Object.fromEntries(entries), "run again with CROWDFARM_TEST_RECORD=1").toEqual(records[platform]);
  });
});
