import type { Model } from "@crowdfarm/character";
import { type Agents, Crowd, type CrowdFrame, type OpenCache, withFarBodies } from "@crowdfarm/crowd";
import type { JobContext } from "@crowdfarm/farm/graph";
import { withNeighbours } from "@crowdfarm/geometry";
import { compileModifiers } from "@crowdfarm/modifiers";
import { paintedMaterials, withTint } from "@crowdfarm/usd";
import type { Finish } from "../lod/plan.ts";
import { loadModel } from "../prepare/load.ts";
import { role } from "../roles.ts";
import { openCache } from "./cache.ts";

export interface OpenLayer {
  agents: Agents;
  models: Model[];
  /** Reads only the chunks that hold these ascending frames of the shot. */
  load(frames: number[], timeOffset: number): Promise<Crowd>;
}

/** Reads the inputs that `crowdInputs` names. */
export async function openLayer(context: JobContext, finish: Finish): Promise<OpenLayer> {
  const cache = await openCache(context, role.crowd(0));
  return layerOf(context, 0, cache.agents, finish, (frames, timeOffset) => loadFrames(cache, frames, timeOffset));
}

export async function layerOf(
  context: JobContext,
  layer: number,
  simulated: Agents,
  { far, modifiers: stack }: Finish,
  statesOn: (frames: number[], timeOffset: number) => Promise<Map<number, CrowdFrame>>,
): Promise<OpenLayer> {
  const agents = far ? withFarBodies(simulated, far.bodies, far.distances) : simulated;
  const farModels = far?.bodies.names.map((_, body) => loadModel(context, role.farBody(layer, body))) ?? [];
  const models = (await Promise.all([loadCast(context, layer, simulated), ...farModels])).flat();
  const modifiers = stack && compileModifiers(stack, agents, models);
  return {
    agents,
    models,
    load: async (frames, offset) => new Crowd(agents, models, await statesOn(frames, offset), offset, modifiers),
  };
}

/** A painted character has the name, and the input, of the one that it is a copy of. */
export async function loadCast(context: JobContext, layer: number, { characters, paints }: Agents): Promise<Model[]> {
  const names = [...new Set(characters)];
  const models = await Promise.all(names.map((_, i) => loadModel(context, role.character(layer, i))));
  return characters.map((name, character) => {
    const [model, paint] = [models[names.indexOf(name)], paints?.[character]];
    return paint ? withTint(model, paintedMaterials(model), paint) : model;
  });
}

/** Some frames of the shot and their neighbours. */
export async function loadFrames({ read }: OpenCache, frames: number[], timeOffset: number) {
  const states = new Map<number, CrowdFrame>();
  for await (const [simulated, state] of read(withNeighbours(frames).map((frame) => frame + timeOffset))) {
    states.set(simulated - timeOffset, state);
  }
  return states;
}
