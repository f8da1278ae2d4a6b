// A layer as every stage after pose reuse sees it: with its edits.
import { type Agents, joinFrames, joinRows } from "@crowdfarm/crowd";
import type { JobContext } from "@crowdfarm/farm/graph";
import { addPointsToBounds } from "@crowdfarm/geometry";
import { NO_LEADER, type PoseSharing, type SharedLayer } from "@crowdfarm/optimize";
import { readData } from "../data.ts";
import { role } from "../roles.ts";
import { openCache } from "../simulate/cache.ts";
import { layerOf, loadFrames, type OpenLayer } from "../simulate/load.ts";
import { loadRoster, type Roster } from "./roster.ts";

export const posesOutput = (chunk: number) => `poses/${chunk}`;

export interface EditedLayer extends OpenLayer, Roster {
  /** The shot's chunk of that number, which is the input `role.poses(layer, slot)`. */
  poses(chunk: number, slot: number): Promise<PoseSharing>;
}

/** Reads the inputs that `editedInputs` names. */
export async function openEditedLayer(context: JobContext, layer = 0): Promise<EditedLayer> {
  const roster = await loadRoster(context, layer);
  const simulation = await openCache(context, role.crowd(layer));
  const standIns = context.inputs[role.edits(layer)] && (await openCache(context, role.edits(layer)));
  async function statesOn(frames: number[], timeOffset: number) {
    const states = await loadFrames(simulation, frames, timeOffset);
    for (const [frame, more] of standIns ? await loadFrames(standIns, frames, timeOffset) : []) {
      states.set(frame, joinFrames(states.get(frame) as typeof more, more));
    }
    return states;
  }
  return {
    ...roster,
    ...(await layerOf(context, layer, roster.agents, roster, statesOn)),
    async poses(chunk, slot) {
      const sharing = await readData<PoseSharing>(context, role.poses(layer, slot), "poses");
      if (!standIns) return sharing;
      return joinSharing(
        roster,
        simulation.agents,
        sharing,
        await readData(context, role.edits(layer), posesOutput(chunk)),
      );
    },
  };
}

function joinSharing(
  { agents, simulatedCount, removed }: Roster,
  { characters }: Agents,
  sharing: PoseSharing,
  more: PoseSharing,
): PoseSharing {
  const leaders = sharing.leaders.map(([frame, own], i): [number, Int32Array] => {
    const shifted = more.leaders[i][1].map((leader) => (leader === NO_LEADER ? leader : leader + simulatedCount));
    const joined = joinRows(own, shifted);
    for (const row of removed) joined[row] = NO_LEADER;
    return [frame, joined];
  });
  const bounds = more.bounds.map((own) => own.slice());
  sharing.bounds.forEach((posed, character) => {
    // The characters that edits add stand between the simulation's and the far bodies.
    const added = character < characters.length ? 0 : agents.characters.length - characters.length;
    if (Number.isFinite(posed[0])) addPointsToBounds(posed, bounds[character + added]);
  });
  return { leaders, bounds, maxErrorPx: Math.max(sharing.maxErrorPx, more.maxErrorPx) };
}

/** Reads the inputs that `sharedLayerInputs` names. */
export async function loadSharedLayer(
  context: JobContext,
  layer: number,
  { chunk, frames, timeOffset }: { chunk: number; frames: number[]; timeOffset: number },
): Promise<SharedLayer> {
  const edited = await openEditedLayer(context, layer);
  const { leaders } = await edited.poses(chunk, 0);
  return { crowd: await edited.load(frames, timeOffset), lods: edited.levels, leaders: new Map(leaders) };
}
