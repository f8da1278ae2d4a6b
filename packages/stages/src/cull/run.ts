import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import { Culler, countSightings, type Sightings } from "@crowdfarm/optimize";
import { parseFrames } from "@crowdfarm/spec";
import { readData, writeData } from "../data.ts";
import { loadSharedLayer } from "../edit/load.ts";
import { loadCamera, loadSet } from "../prepare/load.ts";
import { type CullChunkParams, type CullMergeParams, type CullParams, chunkRole } from "./plan.ts";

export async function cull(context: JobContext<CullParams>): Promise<Outputs> {
  const { params } = context;
  const sightings = await (params.part === "chunk" ? count(context, params) : merge(context, params));
  context.log(
    `agents seen, by layer: ${sightings.map(({ seen }) => `${seen.filter(Boolean).length} of ${seen.length}`).join(", ")}`,
  );
  return { sightings: await writeData(context, sightings) };
}

export async function loadCullChunk(context: JobContext, params: CullChunkParams) {
  const frames = parseFrames(params.frames);
  const layers = params.layers.map(async ({ timeOffset, cull }, layer) => ({
    // After the spread, it would give each object a shape of its own, and V8 would compile the cull anew for every job.
    cull,
    ...(await loadSharedLayer(context, layer, { chunk: params.chunk, frames, timeOffset })),
  }));
  return {
    layers: await Promise.all(layers),
    set: await loadSet(context, params.set),
    camera: await loadCamera(context),
  };
}

async function count(context: JobContext, params: CullChunkParams): Promise<Sightings[]> {
  const { layers, set, camera } = await loadCullChunk(context, params);
  return countSightings(new Culler(layers, set, camera), parseFrames(params.frames));
}

async function merge(context: JobContext, { chunks }: CullMergeParams): Promise<Sightings[]> {
  const read = (chunk: number) => readData<Sightings[]>(context, chunkRole(chunk), "sightings");
  const total = await read(0);
  for (let chunk = 1; chunk < chunks; chunk++) {
    for (const [layer, { seen, near, shown }] of (await read(chunk)).entries()) {
      for (let agent = 0; agent < seen.length; agent++) {
        total[layer].seen[agent] += seen[agent];
        total[layer].shown[agent] += shown[agent];
        total[layer].near[agent] |= near[agent];
      }
    }
  }
  return total;
}
