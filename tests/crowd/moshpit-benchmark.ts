import { readFileSync } from "node:fs";
import path from "node:path";
import { applyRig, parseRig, parseSpecText } from "@crowdfarm/spec";
import { root } from "../support/needs.ts";
import { readBlob, runStages } from "../support/run-stages.ts";
import { openCollided, overlapRemoved, strayOf } from "./overlap.ts";
import { csv, runners, shot } from "./shots.ts";

// npx tsx tests/crowd/moshpit-benchmark.ts [limits|motors]
// How much overlap Moshpit removes in the giant's close shot, and how far it moves a runner who touches nothing.

const [drive = "limits"] = process.argv.slice(2);
const read = (file) => parseSpecText(readFileSync(path.join(root, "examples/giant", file), "utf8"));

async function collided(spec, frames, options = {}) {
  const { name } = spec.layers[0];
  return openCollided(await runStages(spec, { ...options, until: `collide/merge/${name}` }), readBlob, name, frames);
}

const frames = Array.from({ length: 48 }, (_, i) => i + 1);
const files = {
  "runners.csv": csv("id,frame,x,y,z", [
    [0, 0, 9000, 0, 0],
    [0, 49, 9000, 0, 10],
  ]),
};
const alone = await collided(shot({ frames: "1-48", layers: [runners({ moshpit: { drive } })] }), frames, { files });
console.log({ strayMm: 1000 * Math.max(...frames.map((frame) => strayOf(alone, 0, frame))) });

const { spec } = applyRig(read("close.yaml"), parseRig(read("rig.yaml")));
spec.layers[0].moshpit.drive = drive;
const judged = [1001, 1012, 1024, 1036, 1048];
console.table(overlapRemoved(await collided(spec, judged), judged));
