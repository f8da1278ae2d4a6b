import { packChunk } from "@crowdfarm/crowd";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import type { Simulation } from "@crowdfarm/solvers";
import { writeData } from "../data.ts";
import { type CacheHeader, chunkOutput } from "./cache.ts";
import { CACHE_CHUNK } from "./plan.ts";

/** The frames from `first` to `last`, and one more at each end for the shutter. */
export async function writeCache(context: JobContext, { agents, frameAt }: Simulation, first: number, last: number) {
  const header: CacheHeader = { agents, firstFrame: first - 1, chunkSize: CACHE_CHUNK };
  const outputs: Outputs = { header: await writeData(context, header) };
  for (let chunk = 0, from = header.firstFrame; from <= last + 1; chunk++, from += CACHE_CHUNK) {
    const to = Math.min(from + CACHE_CHUNK - 1, last + 1);
    outputs[chunkOutput(chunk)] = await writeData(context, packChunk(agents, from, to, frameAt));
  }
  return outputs;
}
