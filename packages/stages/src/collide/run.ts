import type { Warn } from "@crowdfarm/common";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import type { Stray } from "@crowdfarm/solvers/moshpit";
import { readData, writeData } from "../data.ts";
import { gatherWarnings, namingLayer } from "../messages.ts";
import { role } from "../roles.ts";
import { type AddedOffsets, type CacheHeader, offsetsOutput, PHYSICS } from "../simulate/cache.ts";
import { readPushes, shardOf, straysOutput, type Tiling } from "./data.ts";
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
  const tiles = [...tiling.tiles.keys()];
  const outputs = { ...context.inputs[role.crowd(0)] };
  for (const chunk of tiling.chunks) {
    const pushes = await readPushes(context, tiling, tiles, chunk);
    outputs[offsetsOutput(chunk.number)] = await writeData(context, [...pushes] satisfies AddedOffsets);
  }
  const strays = await Promise.all(
    tiles.map((tile) => readData<Stray[]>(context, shardOf(tiling, tile), straysOutput(tile))),
  );
  warnOfStrays(strays.flat(), warn);
  if (tiling.tiles.length === 0) warn("Moshpit selects no agent. Check its region, and that the camera sees the layer");

  const { agents } = header;
  const values = new Float64Array(agents.ids.length);
  for (const { rows } of tiling.tiles) for (const row of rows) values[row] = 1;
  const attributes = [...agents.attributes.filter(({ name }) => name !== PHYSICS), { name: PHYSICS, values }];
  outputs.header = await writeData(context, { ...header, agents: { ...agents, attributes } } satisfies CacheHeader);
  return { ...outputs, warnings: await write() };
}

function warnOfStrays(strays: Stray[], warn: Warn): void {
  if (strays.length === 0) return;
  const { id, frame, metres } = strays.reduce((a, b) => (b.metres > a.metres ? b : a));
  const others = strays.length > 1 ? `, as are ${strays.length - 1} more` : "";
  warn(
    `from simulated frame ${frame}, agent ${id} is held up to ${metres.toFixed(1)} m from its animation${others}. So far off, it can pass through agents of other tiles. Clear its way, or leave what stops it out of moshpit.set`,
  );
}
