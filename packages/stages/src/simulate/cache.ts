import { type Agents, type CrowdChunk, type OpenCache, unpackFrame } from "@crowdfarm/crowd";
import { readData, type Source } from "../data.ts";

export interface CacheHeader {
  agents: Agents;
  /** The simulated frame on which chunk 0 starts. */
  firstFrame: number;
  chunkSize: number;
}

export function chunkOutput(chunk: number): string {
  return `frames/${chunk}`;
}

/** It holds one chunk at a time. */
export async function openCache(source: Source, input: string): Promise<OpenCache> {
  const { agents, firstFrame, chunkSize } = await readData<CacheHeader>(source, input, "header");
  return {
    agents,
    async *read(frames) {
      let held: { number: number; chunk: CrowdChunk } | undefined;
      for (const frame of frames) {
        const number = Math.floor((frame - firstFrame) / chunkSize);
        if (held?.number !== number) held = { number, chunk: await readData(source, input, chunkOutput(number)) };
        yield [frame, unpackFrame(agents, held.chunk, (frame - firstFrame) % chunkSize)];
      }
    },
  };
}
