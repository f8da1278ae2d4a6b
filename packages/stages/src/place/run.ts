import { makeRandom } from "@crowdfarm/common";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import { compileModifiers } from "@crowdfarm/modifiers";
import { Animator, expandLayer, type Placements } from "@crowdfarm/place";
import { parseFrames } from "@crowdfarm/spec";
import { readData, writeData } from "../data.ts";
import { gatherWarnings, namingLayer } from "../messages.ts";
import { loadCamera, loadModel, loadSet } from "../prepare/load.ts";
import { role } from "../roles.ts";
import { writeChunks } from "../simulate/write.ts";
import { loadBlueprint } from "./blueprint.ts";
import { type PlaceParams, placeRole } from "./plan.ts";

export function place(context: JobContext<PlaceParams>): Promise<Outputs> {
  return namingLayer({ layer: context.params.layer }, () => placeLayer(context));
}

async function placeLayer(context: JobContext<PlaceParams>): Promise<Outputs> {
  const { params } = context;
  const { characters, timeOffset, fps } = params;
  const warnings = gatherWarnings(context);
  const frames = parseFrames(params.frames).map((frame) => frame + timeOffset);
  const shown: [number, number] = [frames[0], frames[frames.length - 1]];
  const models = await Promise.all(characters.map((_, character) => loadModel(context, role.character(0, character))));
  const { elements, own } = await loadBlueprint(context, models, shown);
  const placements = own ? undefined : await readData<Placements>(context, placeRole.placements, "placements");
  const { population, sets } = expandLayer({
    ...params,
    ...{ elements, own, placements, models, frames },
    camera: await loadCamera(context),
    set: await loadSet(context, params.set),
    random: makeRandom(params.seed, params.layer),
    warn: warnings.warn,
  });

  const parts = [...(own ? [own] : []), ...elements.flatMap((element) => element.parts)];
  const agents = population.agents(characters, parts, placements);
  const modifiers = params.modifiers && compileModifiers(params.modifiers, agents, models);
  const animator = new Animator(population, agents, models, fps, modifiers);
  const outputs = await writeChunks(context, agents, shown, async (first, last) => {
    const states = await animator.frames(first, last);
    return (frame) => states[frame - first];
  });

  const spawned = population.groups.filter(({ instance }) => instance.generation > 0);
  const added = spawned.reduce((sum, group) => sum + (group.part ? group.agents.length : 1), 0);
  if (placements) context.log(`${population.expanded} of ${placements.list.length} placements are expanded`);
  context.log(
    `${agents.ids.length} agents, of which ${added} are spawned; ${population.unexpanded} more are out of sight`,
  );
  return { ...outputs, sets: await writeData(context, sets), warnings: await warnings.write() };
}
