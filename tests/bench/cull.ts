import { readFileSync } from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Culler, countSightings } from "@crowdfarm/optimize";
import { parseFrames, parseSpecText } from "@crowdfarm/spec";
import { loadCullChunk } from "@crowdfarm/stages/cull";
import { root } from "../support/needs.ts";
import { planSpec, readBlob, runStages } from "../support/run-stages.ts";
import { figure, leastCpuMs } from "./figure.ts";

const folder = path.join(root, "examples/city");
const FRAME = 1024;
const JOB = `cull/${FRAME}`;

/** The same raster, with no agent passed over. */
class DrawsEveryAgent extends Culler {
  drawCrowd(counts) {
    const inView = this.footprints.nearToFar(this.reachAt);
    for (let i = 0; i < inView.length; i++)
      this.kernel.run.drawMesh(this.project(inView[i]).opaque.at, inView[i], false);
    return counts ? inView.filter((id) => counts[id] === 0) : inView;
  }
}

/** Both culls of one frame, from the inputs of a shot's cull job. `cull` is for every layer. */
async function compare(spec, cull) {
  const jobs = await planSpec(spec, { folder });
  const until = jobs[jobs.findIndex(({ name }) => name === JOB) - 1].name;
  const { outputs } = await runStages(spec, { folder, until });
  const { params, inputs: names } = jobs.find(({ name }) => name === JOB);
  const inputs = Object.fromEntries(Object.entries(names).map(([role, job]) => [role, outputs.get(job)]));
  const { layers, set, camera } = await loadCullChunk({ inputs, read: readBlob }, params);
  const culled = layers.map((layer) => ({ ...layer, cull }));

  const [ours, every] = [Culler, DrawsEveryAgent].map((Kind) => {
    const culler = new Kind(culled, set, camera);
    let sightings;
    const ms = leastCpuMs(() => {
      sightings = countSightings(culler, parseFrames(params.frames));
    }, 3);
    return { ms, kept: sightings.map(({ seen, near }) => seen.map((frames, row) => (frames || near[row] ? 1 : 0))) };
  });
  return {
    agents: layers.reduce((sum, { crowd }) => sum + crowd.count, 0),
    kept: ours.kept.reduce((sum, kept) => sum + kept.filter(Boolean).length, 0),
    ...{ ms: ours.ms, msDrawingEveryAgent: every.ms, keepsTheSame: isDeepStrictEqual(ours.kept, every.kept) },
  };
}

export async function measure() {
  const city = parseSpecText(readFileSync(path.join(folder, "shot.yaml"), "utf8"));
  const spec = { ...city, frames: FRAME, preview: { frames: false } };
  const { cull } = (await planSpec(spec, { folder })).find(({ name }) => name === JOB).params.layers[0];
  // `place` leaves out whole blocks that are hidden, unless an agent anywhere in them may be kept.
  const whole = await compare({ ...spec, optimize: { cull: { keepNear: 10_000 } } }, cull);
  const afterPlace = await compare(spec, cull);
  return [
    figure({
      ...{ name: "cull", ours: whole.ms, beside: whole.msDrawingEveryAgent, unit: "ms a frame", target: 10 },
      ...{ peer: "drawing every agent in view", holds: whole.keepsTheSame && afterPlace.keepsTheSame },
      details: { whole, afterPlace },
    }),
  ];
}
