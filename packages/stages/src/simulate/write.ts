import { type Agents, type CrowdChunk, packChunk } from "@crowdfarm/crowd";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import type { Simulation } from "@crowdfarm/solvers";
import { largeDataWriter, writeData } from "../data.ts";
import { type CacheHeader, chunkOutput } from "./cache.ts";
import { CACHE_CHUNK } from "./plan.ts";

export function writeCache(context: JobContext, { agents, frameAt }: Simulation, first: number, last: number) {
  return writeChunks(context, agents, [first, last], async () => frameAt);
}

/** The frames from `first` to `last`, and one more at each end for the shutter. `load` is asked for each chunk in turn. */
export async function writeChunks(
  context: JobContext,
  agents: Agents,
  [first, last]: [number, number],
  load: (from: number, to: number) => Promise<Simulation["frameAt"]>,
) {
  const header: CacheHeader = { agents, firstFrame: first - 1, chunkSize: CACHE_CHUNK };
  const outputs: Outputs = { header: await writeData(context, header) };
  const writeChunk = largeDataWriter(context);
  let packed: CrowdChunk | undefined;
  for (let chunk = 0, from = header.firstFrame; from <= last + 1; chunk++, from += CACHE_CHUNK) {
    const to = Math.min(from + CACHE_CHUNK - 1, last + 1);
    packed = packChunk(agents, from, to, await load(from, to), packed);
    checkFinite(packed, from);
    outputs[chunkOutput(chunk)] = await writeChunk(packed, bytesIn(packed));
  }
  return outputs;
}

/** At least those of a chunk once it is encoded. */
function bytesIn({ rows, frames }: CrowdChunk): number {
  const columns = frames.flatMap(({ offsets, ...own }) => Object.values({ ...own, ...offsets }));
  return columns.reduce((sum, { byteLength }) => sum + byteLength + 64, rows.byteLength + 1024);
}

/** One such number would make a renderer drop the whole layer, far from its cause. */
function checkFinite({ frames }: CrowdChunk, first: number): void {
  frames.forEach(({ positions, orientations, times, weights, offsets }, index) => {
    for (const [name, column = new Float32Array(0)] of Object.entries({
      positions,
      orientations,
      times,
      weights,
      offsets: offsets?.values,
    })) {
      const at = firstNonFinite(column);
      if (at >= 0) throw new Error(`the ${name} of frame ${first + index} hold ${column[at]}`);
    }
  });
}

function firstNonFinite(column: Float32Array): number {
  for (let i = 0; i < column.length; i++) if (!Number.isFinite(column[i])) return i;
  return -1;
}
