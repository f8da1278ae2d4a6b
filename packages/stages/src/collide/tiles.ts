import { groupBy } from "@crowdfarm/common";
import { type CrowdFrame, selectAgents, selectFrame } from "@crowdfarm/crowd";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import { Balls, mountOf, Selection, Surroundings, scheduleTiles, splitIntoTiles } from "@crowdfarm/solvers/moshpit";
import { writeData } from "../data.ts";
import { loadCamera } from "../prepare/load.ts";
import { role } from "../roles.ts";
import { openCache } from "../simulate/cache.ts";
import { loadCast } from "../simulate/load.ts";
import { type StoredStretch, stretchOutput, type Tiling } from "./data.ts";
import { PHASES, type TilesPart } from "./plan.ts";

export async function makeTiles(context: JobContext, params: TilesPart): Promise<Outputs> {
  const { agents, read, chunkOf } = await openCache(context, role.crowd(0));
  const [first, last] = params.frames.map((frame) => frame + params.timeOffset);
  const frames = Array.from({ length: last - first + 3 }, (_, i) => first - 1 + i);
  const balls = new Balls(agents, await loadCast(context, 0, agents));
  const camera = params.nearest === undefined ? undefined : await loadCamera(context);
  const selection = new Selection(agents.ids.length, params, camera);
  for await (const [frame, state] of read(frames.slice(1, -1))) {
    balls.moveTo(frame, state);
    selection.see(frame - params.timeOffset, balls);
  }
  const selected = selection.rows();
  const tiles = splitIntoTiles(selected, selection.places, params.tileSize);

  const outputs: Outputs = {};
  const surroundings = new Surroundings(agents, tiles);
  const chunks = [...groupBy(frames, chunkOf)].map(([number, own]) => ({ number, frames: own }));
  const { carriers } = agents;
  for (const chunk of tiles.length > 0 ? chunks : []) {
    const states: CrowdFrame[] = [];
    for await (const [frame, state] of read(chunk.frames)) {
      balls.moveTo(frame, state);
      surroundings.see(balls);
      states.push(state);
    }
    for (const [tile, rows] of surroundings.take().entries()) {
      const stretch: StoredStretch = {
        rows,
        mounts: Int32Array.from(rows, (row) => (carriers && carriers[row] >= 0 ? mountOf(carriers, row) : -1)),
        agents: { ...selectAgents(agents, [...rows]), approaches: undefined },
        states: states.map((state) => selectFrame(state, rows)),
      };
      outputs[stretchOutput(tile, chunk.number)] = await writeData(context, stretch);
    }
  }
  const turns = scheduleTiles(surroundings.meets, PHASES, params.shards);
  context.log(`${selected.length} of ${agents.ids.length} agents get ragdolls, in ${tiles.length} tiles`);
  const tiling: Tiling = { tiles: turns.map((turn, tile) => ({ ...turn, rows: tiles[tile] })), chunks };
  return { ...outputs, tiling: await writeData(context, tiling) };
}
