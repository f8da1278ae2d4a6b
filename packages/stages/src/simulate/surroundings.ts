// What a solver is given of the world around its layer.
import type { Warn } from "@crowdfarm/common";
import { Tracks } from "@crowdfarm/crowd";
import type { JobContext } from "@crowdfarm/farm/graph";
import { clamp, makeTransform } from "@crowdfarm/geometry";
import { type Placements, withSpawned } from "@crowdfarm/place";
import type { Building, OtherLayer } from "@crowdfarm/solvers";
import { readData } from "../data.ts";
import { loadModel, loadSet } from "../prepare/load.ts";
import { role } from "../roles.ts";
import { openCache } from "./cache.ts";
import { buildingRole, type SimulateParams } from "./plan.ts";

export async function loadOtherLayers(context: JobContext<SimulateParams>): Promise<Map<string, OtherLayer>> {
  const { layers = [], first, last } = context.params;
  const loaded = layers.map(async ({ name, shift, range }, index): Promise<[string, OtherLayer]> => {
    const cache = await openCache(context, role.crowd(index + 1));
    const { agents } = cache;
    const own = (frame: number) => clamp(frame + shift, ...range);
    const tracks = await Tracks.read(cache, [own(first - 1), own(last + 1)]);
    const models = agents.characters.map((_, character) => loadModel(context, role.character(index + 1, character)));
    return [
      name,
      {
        agents,
        models: await Promise.all(models),
        isAlive(agent, frame) {
          const known = clamp(frame + shift, tracks.first, tracks.last);
          return agents.born[agent] <= known && known <= agents.dies[agent];
        },
        frameAt: (frame) => tracks.at(frame + shift),
      },
    ];
  });
  return new Map(await Promise.all(loaded));
}

export async function loadBuildings(context: JobContext<SimulateParams>, warn: Warn): Promise<Map<string, Building[]>> {
  const loaded = (context.params.buildings ?? []).map(
    async ({ name, shapes, spawns }, index): Promise<[string, Building[]]> => {
      const input = buildingRole.placements(index);
      const { list } = context.inputs[input]
        ? await readData<Placements>(context, input, "placements")
        : { list: [{ id: 0, element: 0, transform: makeTransform() }] };
      const standing = withSpawned(list, spawns, warn);
      const buildings = shapes.map(async (uses, shape) => ({
        pieces: await loadSet(context, uses, buildingRole.piece(index, shape)),
        placements: standing.filter(({ element }) => element === shape).map(({ id, transform }) => ({ id, transform })),
      }));
      return [
        name,
        (await Promise.all(buildings)).filter(({ pieces, placements }) => pieces.length * placements.length > 0),
      ];
    },
  );
  return new Map(await Promise.all(loaded));
}
