import type { Model } from "@crowdfarm/character";
import { type Agents, Crowd, type CrowdChunk, type CrowdFrame, unpackFrame } from "@crowdfarm/crowd";
import type { JobContext } from "@crowdfarm/farm/graph";
import { withNeighbours } from "@crowdfarm/geometry";
import { readData } from "../data.ts";
import { loadModel } from "../prepare/load.ts";
import { role } from "../roles.ts";

export interface CacheHeader {
  agents: Agents;
  /** The simulated frame on which chunk 0 starts. */
  firstFrame: number;
  chunkSize: number;
}

export function chunkOutput(chunk: number): string {
  return `frames/${chunk}`;
}

export interface OpenLayer {
  agents: Agents;
  models: Model[];
  /** Reads only the chunks that hold these ascending frames of the shot. */
  load(frames: number[], timeOffset: number): Promise<Crowd>;
}

/** Reads the inputs that `crowdInputs` names. */
export async function openLayer(context: JobContext, layer = 0): Promise<OpenLayer> {
  const { agents, firstFrame, chunkSize } = await readData<CacheHeader>(context, role.crowd(layer), "header");
  const models = await Promise.all(agents.characters.map((_, i) => loadModel(context, role.character(layer, i))));
  return {
    agents,
    models,
    async load(frames, timeOffset) {
      const states = new Map<number, CrowdFrame>();
      let held: { number: number; chunk: CrowdChunk } | undefined;
      for (const frame of withNeighbours(frames)) {
        const index = frame + timeOffset - firstFrame;
        const number = Math.floor(index / chunkSize);
        if (held?.number !== number)
          held = { number, chunk: await readData(context, role.crowd(layer), chunkOutput(number)) };
        states.set(frame, unpackFrame(agents, held.chunk, index % chunkSize));
      }
      return new Crowd(agents, models, states, timeOffset);
    },
  };
}
