import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import { mergePushes, type Pushes } from "@crowdfarm/solvers/moshpit";
import { gatherWarnings, namingLayer, readData, writeData } from "../data.ts";
import { role } from "../roles.ts";
import { type AddedOffsets, type CacheHeader, offsetsOutput, PHYSICS } from "../simulate/cache.ts";
import { readPushes, type Tiling } from "./data.ts";
import { type CollideParams, collideRole } from "./plan.ts";
import { solveShard } from "./solve.ts";
import { makeTiles } from "./tiles.ts";

export function collide(context: JobContext<CollideParams>): Promise<Outputs> {
  const { params } = context;
  if (params.part === "solve") return namingLayer(params, () => solveShard(context, params));
  return params.part === "tiles" ? makeTiles(context, params) : merge(context);
}

/** The chunks stay as they are, and the offsets lie beside them, so a new solve stores no second copy of the crowd. */
async function merge(context: JobContext): Promise<Outputs> {
  const { warn, write } = gatherWarnings(context);
  const tiling = await readData<Tiling>(context, collideRole.tiles, "tiling");
  const header = await readData<CacheHeader>(context, role.crowd(0), "header");
  const outputs = { ...context.inputs[role.crowd(0)] };
  for (const chunk of tiling.chunks) {
    const all: Pushes[] = [];
    for (const tile of tiling.tiles.keys()) all.push(await readPushes(context, tiling, tile, chunk));
    outputs[offsetsOutput(chunk.number)] = await writeData(context, [...mergePushes(all)] satisfies AddedOffsets);
  }
  if (tiling.tiles.length === 0) warn("Moshpit selects no agent. Check its region, and that the camera sees the layer");

  const { agents } = header;
  const values = new Float64Array(agents.ids.length);
  for (const { rows } of tiling.tiles) for (const row of rows) values[row] = 1;
  const attributes = [...agents.attributes.filter(({ name }) => name !== PHYSICS), { name: PHYSICS, values }];
  outputs.header = await writeData(context, { ...header, agents: { ...agents, attributes } } satisfies CacheHeader);
  return { ...outputs, warnings: await write() };
}
