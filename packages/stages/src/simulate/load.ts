import type { Model } from "@crowdfarm/character";
import { type Agents, Crowd, type CrowdFrame, type FarBodies, type OpenCache, withFarBodies } from "@crowdfarm/crowd";
import type { JobContext } from "@crowdfarm/farm/graph";
import { withNeighbours } from "@crowdfarm/geometry";
import { compileModifiers } from "@crowdfarm/modifiers";
import { paintedMaterials, withTint } from "@crowdfarm/usd";
import type { Finish } from "../lod/plan.ts";
import { loadMaterials, loadModel } from "../prepare/load.ts";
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
  const models = await (far ? loadFarCast(context, layer, agents, far.bodies) : loadCast(context, layer, agents));
  const modifiers = stack && compileModifiers(stack, agents, models);
  return {
    agents,
    models,
    load: async (frames, offset) => new Crowd(agents, models, await statesOn(frames, offset), offset, modifiers),
  };
}

/** A painted character has the name, and the input, of the one that it is a copy of. */
export async function loadCast(
  context: JobContext,
  layer: number,
  { characters, paints }: Pick<Agents, "characters" | "paints">,
  load = (_name: string, input: string): Promise<Model> => loadModel(context, input),
): Promise<Model[]> {
  const names = [...new Set(characters)];
  const models = await Promise.all(names.map((name, i) => load(name, role.character(layer, i))));
  return characters.map((name, character) => {
    const [model, paint] = [models[names.indexOf(name)], paints?.[character]];
    return paint ? withTint(model, paintedMaterials(model), paint) : model;
  });
}

/**
 * The cast, then its far bodies. In a wide shot most of a cast is seen only as far bodies, which take nothing from it but
 * colours. Such a character is not read: it is its far body with its own materials, and no meshes.
 */
async function loadFarCast(context: JobContext, layer: number, agents: Agents, { names, of }: FarBodies) {
  const bodies = await Promise.all(names.map((_, body) => loadModel(context, role.farBody(layer, body))));
  const characters = agents.characters.slice(0, agents.characters.length - names.length);
  const embodied = new Set([...new Set(agents.character)].map((character) => characters[character]));
  const cast = await loadCast(context, layer, { ...agents, characters }, async (name, input) => {
    const far = of[characters.indexOf(name)];
    if (!far || embodied.has(name)) return loadModel(context, input);
    const body = bodies[far.bodies[0]];
    return { ...body, materials: await loadMaterials(context, input), lods: body.lods.map(() => []) };
  });
  return [...cast, ...bodies];
}

/** Some frames of the shot and their neighbours. */
export async function loadFrames({ read }: OpenCache, frames: number[], timeOffset: number) {
  const states = new Map<number, CrowdFrame>();
  for await (const [simulated, state] of read(withNeighbours(frames).map((frame) => frame + timeOffset))) {
    states.set(simulated - timeOffset, state);
  }
  return states;
}
