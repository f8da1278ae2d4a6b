import { type Agents, joinAgents, joinRows } from "@crowdfarm/crowd";
import { readData, type Source } from "../data.ts";
import type { LodResult } from "../lod/plan.ts";
import { role } from "../roles.ts";
import { openCache } from "../simulate/cache.ts";

/**
 * A layer's agents once it has been edited: those of its simulation, then its stand-ins. One that is removed lives on
 * no frame, but keeps its row, since others may still take its pose.
 */
export interface Roster extends LodResult {
  agents: Agents;
  /** The row of the first stand-in. */
  simulatedCount: number;
  removed: Uint32Array;
  /** How many of the simulation's agents live on some frame of the shot. */
  simulated: number;
}

export async function loadRoster(source: Source, layer: number): Promise<Roster> {
  const { agents } = await openCache(source, role.crowd(layer));
  const lod = await readData<LodResult>(source, role.lod(layer), "lod");
  const counts = {
    simulatedCount: agents.ids.length,
    simulated: lod.lives.filter(Boolean).length + (agents.unexpanded ?? 0),
  };
  const edits = role.edits(layer);
  if (!source.inputs[edits]) return { agents, ...lod, ...counts, removed: new Uint32Array(0) };

  const more = await readData<LodResult>(source, edits, "lod");
  const roster: Roster = {
    ...counts,
    modifiers: more.modifiers,
    far: more.far && {
      bodies: more.far.bodies,
      distances: joinRows(lod.far?.distances ?? new Uint8Array(agents.ids.length), more.far.distances),
    },
    removed: await readData(source, edits, "removed"),
    agents: joinAgents(agents, (await openCache(source, edits)).agents),
    levels: joinRows(lod.levels, more.levels),
    lives: joinRows(lod.lives, more.lives),
    inCamera: joinRows(lod.inCamera, more.inCamera),
    tallest: joinRows(lod.tallest, more.tallest),
  };
  for (const row of roster.removed) {
    roster.agents.born[row] = Number.POSITIVE_INFINITY;
    roster.lives[row] = 0;
    roster.inCamera[row] = 0;
  }
  return roster;
}
