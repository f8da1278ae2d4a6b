import type { JobContext } from "@crowdfarm/farm/graph";
import { type Element, type Part, Recording, type Spawn } from "@crowdfarm/place";
import { loadSet } from "../prepare/load.ts";
import type { PreparedModel } from "../prepare/stored-model.ts";
import { openCache } from "../simulate/cache.ts";
import { castClip } from "../simulate/cast.ts";
import { type PlaceParams, type PlannedPart, type PlannedSpawn, placeRole } from "./plan.ts";

/** Seconds of a layer's own past that are read, for what follows its agents. */
const LOOK_BACK = 20;

/** Joins what a job's parameters say to its inputs. `shown` are the simulated frames of the shot's two ends. */
export async function loadBlueprint(
  context: JobContext<PlaceParams>,
  models: PreparedModel[],
  shown: [number, number],
) {
  const { params } = context;
  const elements = params.elements.map(
    ({ name, frames }): Element => ({ name, frames, set: [], parts: [], spawns: [] }),
  );

  function spawnOf({ element, cast, carriers, ...spawn }: PlannedSpawn): Spawn {
    const indices = (character: number, clips: string[] | null) =>
      clips?.map((name) => models[character].clips.findIndex((clip) => clip.name === name));
    return {
      ...spawn,
      element: element === undefined ? undefined : elements[element],
      cast: cast?.map((member) => ({
        ...member,
        clips: member.clips.map((clip) => castClip(models[member.character], clip)),
      })),
      carriers: carriers && new Map(carriers.map(([character, clips]) => [character, indices(character, clips)])),
    };
  }

  async function partOf({ input, frames, spawns, ...part }: PlannedPart, [first, last] = frames): Promise<Part> {
    const recording = await Recording.read(await openCache(context, input), [Math.max(first, frames[0]) - 1, last + 1]);
    return { ...part, recording, spawns: spawns.map(spawnOf) };
  }

  for (const [index, planned] of params.elements.entries()) {
    elements[index].set = await loadSet(context, planned.set, placeRole.piece(index));
    elements[index].spawns = planned.spawns.map(spawnOf);
    for (const part of planned.parts) elements[index].parts.push(await partOf(part));
  }
  const own = params.own && (await partOf(params.own, [shown[0] - Math.ceil(LOOK_BACK * params.fps), shown[1]]));
  return { elements, own };
}
