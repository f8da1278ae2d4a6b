import {
  type Agents,
  type CrowdChunk,
  type JointOffsets,
  mergeOffsets,
  type OpenCache,
  unpackFrame,
} from "@crowdfarm/crowd";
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

/** Beside a chunk, from Moshpit: more offsets for some of its frames. */
export type AddedOffsets = [frame: number, offsets: JointOffsets | undefined][];

export function offsetsOutput(chunk: number): string {
  return `offsets/${chunk}`;
}

/** The attribute that is 1 for an agent with a ragdoll. */
export const PHYSICS = "physics";

/** It holds one chunk at a time. */
export async function openCache(
  source: Source,
  input: string,
): Promise<OpenCache & { chunkOf(frame: number): number }> {
  const { agents, firstFrame, chunkSize } = await readData<CacheHeader>(source, input, "header");
  const chunkOf = (frame: number) => Math.floor((frame - firstFrame) / chunkSize);
  async function load(number: number) {
    const name = offsetsOutput(number);
    const added = source.inputs[input][name] ? await readData<AddedOffsets>(source, input, name) : [];
    return { number, chunk: await readData<CrowdChunk>(source, input, chunkOutput(number)), added: new Map(added) };
  }
  return {
    agents,
    chunkOf,
    async *read(frames) {
      let held: Awaited<ReturnType<typeof load>> | undefined;
      for (const frame of frames) {
        if (held?.number !== chunkOf(frame)) held = await load(chunkOf(frame));
        const state = unpackFrame(agents, held.chunk, (frame - firstFrame) % chunkSize);
        yield [frame, { ...state, offsets: mergeOffsets([state.offsets, held.added.get(frame)]) }];
      }
    },
  };
}
