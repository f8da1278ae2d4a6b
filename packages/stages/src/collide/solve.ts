import type { Model } from "@crowdfarm/character";
import { Crowd } from "@crowdfarm/crowd";
import type { BlobRef, JobContext, Outputs } from "@crowdfarm/farm/graph";
import { compileModifiers } from "@crowdfarm/modifiers";
import { type Pushes, type Stretch, solveTile } from "@crowdfarm/solvers/moshpit";
import { readData, writeData } from "../data.ts";
import { loadSet } from "../prepare/load.ts";
import type { AddedOffsets } from "../simulate/cache.ts";
import { loadCast } from "../simulate/load.ts";
import { pushesOutput, readPushes, type StoredStretch, straysOutput, stretchOutput, type Tiling } from "./data.ts";
import { collideRole, type SolvePart } from "./plan.ts";

/** The tiles of one phase that were dealt to one shard, in order. */
export async function solveShard(context: JobContext, params: SolvePart): Promise<Outputs> {
  const tiling = await readData<Tiling>(context, collideRole.tiles, "tiling");
  const { tiles, chunks } = tiling;
  const own = [...tiles.entries()].filter(([, { phase, shard }]) => phase === params.phase && shard === params.shard);
  const outputs: Outputs = {};
  if (own.length === 0) return outputs;
  const source = {
    ...context,
    inputs: { ...context.inputs, [collideRole.shard(params.phase, params.shard)]: outputs },
  };
  const set = await loadSet(context, params.set);
  let models: Model[] | undefined;

  async function* stretchesOf(tile: number): AsyncGenerator<[Stretch, Pushes]> {
    for (const chunk of chunks) {
      const { number, frames } = chunk;
      const { agents, states, ...stretch } = await readData<StoredStretch>(
        context,
        collideRole.tiles,
        stretchOutput(tile, number),
      );
      models ??= await loadCast(context, 0, agents);
      const modifiers = params.modifiers && compileModifiers(params.modifiers, agents, models);
      const crowd = new Crowd(agents, models, new Map(frames.map((frame, i) => [frame, states[i]])), 0, modifiers);
      yield [{ ...stretch, crowd, frames }, await readPushes(source, tiling, tiles[tile].after, chunk)];
    }
  }

  const keep = (pushes: Pushes) => writeData(context, [...pushes] satisfies AddedOffsets);
  const recall = async (pushes: BlobRef): Promise<Pushes> =>
    new Map(await readData<AddedOffsets>({ ...context, inputs: { own: { pushes } } }, "own", "pushes"));

  for (const [tile, { rows }] of own) {
    const { pushes, strays, mostContacts, splits } = await solveTile(
      { rows, stretches: () => stretchesOf(tile), keep, recall },
      { ...params, set },
    );
    outputs[straysOutput(tile)] = await writeData(context, strays);
    for (const [i, { number }] of chunks.entries()) outputs[pushesOutput(tile, number)] = pushes[i];
    const halved = splits > 0 ? `. It was too much to hold, and was solved in ${splits + 1} parts` : "";
    context.log(`tile ${tile}: ${rows.length} ragdolls, with at most ${mostContacts} contacts at once${halved}`);
  }
  return outputs;
}
