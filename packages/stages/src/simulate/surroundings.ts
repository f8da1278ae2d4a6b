// What a solver is given of the world around its layer.
import type { Warn } from "@crowdfarm/common";
import type { JobContext } from "@crowdfarm/farm/graph";
import { clamp, makeTransform } from "@crowdfarm/geometry";
import { type Placements, withSpawned } from "@crowdfarm/place";
import { type Building, type OtherLayer, Reel, type Spool } from "@crowdfarm/solvers";
import { readData } from "../data.ts";
import { loadModel, loadSet } from "../prepare/load.ts";
import { role } from "../roles.ts";
import { openCache } from "./cache.ts";
import { buildingRole, type SimulateParams } from "./plan.ts";

export async function loadOtherLayers(
  context: JobContext<SimulateParams>,
  spool: Spool,
): Promise<Map<string, OtherLayer>> {
  const { layers = [], first, last } = context.params;
  const loaded = layers.map(async ({ name, shift, range }, index): Promise<[string, OtherLayer]> => {
    const cache = await openCache(context, role.crowd(index + 1));
    const { agents } = cache;
    const own = (frame: number) => clamp(frame + shift, ...range);
    const [from, to] = [own(first - 1), own(last + 1)];
    const known = (frame: number) => clamp(frame + shift, from, to);
    const [positions, orientations] = [new Reel(spool), new Reel(spool)];
    for await (const [, state] of cache.read(Array.from({ length: to - from + 1 }, (_, i) => from + i))) {
      positions.push(state.positions.slice());
      orientations.push(state.orientations.slice());
    }
    const models = agents.characters.map((_, character) => loadModel(context, role.character(index + 1, character)));
    return [
      name,
      {
        agents,
        models: await Promise.all(models),
        isAlive: (agent, frame) => agents.born[agent] <= known(frame) && known(frame) <= agents.dies[agent],
        frameAt: (frame) => ({
          positions: positions.at(known(frame) - from),
          orientations: orientations.at(known(frame) - from),
        }),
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
