import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import { addPointsToBounds, emptyBounds } from "@crowdfarm/geometry";
import { type Sightings, Slots } from "@crowdfarm/optimize";
import { type Manifest, parseFrames } from "@crowdfarm/spec";
import { describeSlots, prototypePaths, type Timeline, writeInstancer } from "@crowdfarm/usd";
import { readData, writeData, writeFiles } from "../data.ts";
import { openEditedLayer } from "../edit/load.ts";
import type { Roster } from "../edit/roster.ts";
import { gatherWarnings } from "../messages.ts";
import { loadCamera } from "../prepare/load.ts";
import { role } from "../roles.ts";
import { bodiesOf } from "./bodies.ts";
import { stillPlaces } from "./instances.ts";
import { type ChunkSlots, type Layout, slotsOutput } from "./layout.ts";
import { type LayerPart, unrollRole } from "./parts.ts";
import { unseenWarnings } from "./unseen.ts";
import { planUnskinned } from "./unskinned.ts";

/** The output `stats`. */
export type LayerStats = Pick<Manifest["layers"][number], "stats" | "lods" | "edited" | "unroll">;

export function timelineOf({ frames, fps }: { frames: string; fps: number }): Timeline {
  const all = parseFrames(frames);
  return { fps, first: all[0], last: all[all.length - 1] };
}

export async function unrollLayer(context: JobContext, params: LayerPart): Promise<Outputs> {
  const layer = await openEditedLayer(context);
  const { agents, models, levels, lives, inCamera, simulated, simulatedCount, removed } = layer;
  const delivered = await instancedAgents(context, params, layer);
  const promotedRows = [...(agents.promoted?.keys() ?? [])].filter((agent) => lives[agent] && agents.promoted?.[agent]);
  const promoted = promotedRows.length;

  const outputs: Outputs = {};
  const slots = new Slots(agents, models, levels, delivered);
  const bounds = models.map(emptyBounds);
  const clipStarts: number[] = [];
  let maxPoseErrorPx = 0;
  let longestChunk = 0;
  for (let chunk = 0; chunk < params.chunks; chunk++) {
    const sharing = await layer.poses(chunk, chunk);
    const assigned: ChunkSlots = sharing.leaders.map(([frame, leaders]) => ({ frame, ...slots.assign(leaders) }));
    outputs[slotsOutput(chunk)] = await writeData(context, assigned);
    clipStarts.push(assigned[0].frame);
    longestChunk = Math.max(longestChunk, assigned.length);
    maxPoseErrorPx = Math.max(maxPoseErrorPx, sharing.maxErrorPx);
    sharing.bounds.forEach((posed, character) => {
      if (Number.isFinite(posed[0])) addPointsToBounds(posed, bounds[character]);
    });
  }

  const { prototypes } = slots;
  const camera = await loadCamera(context);
  const { shutter } = camera;
  const unskinned = params.mode && planUnskinned(params.mode, models, prototypes, longestChunk, shutter);
  const still = await stillPlaces(layer, delivered, parseFrames(params.frames), params.timeOffset);
  const layout: Layout = {
    isStill: still !== undefined,
    delivered,
    slots: unskinned ? [] : describeSlots(models, slots.characters, prototypes),
    bounds,
    clipStarts,
    ...(unskinned && { prototypes, groups: unskinned.groups }),
  };
  const timeline = timelineOf(params);
  const instancer = { ...layout, ...params, timeline, shutter, agents, models, prototypes, unskinned, still };

  const lods = Array.from({ length: Math.max(...models.map((model) => model.lods.length)) }, () => 0);
  for (const agent of delivered) lods[levels[agent]]++;
  lods[0] += promoted;
  const stats = {
    simulated,
    inCamera: inCamera.filter(Boolean).length,
    delivered: delivered.length + promoted,
    prototypes: prototypes.length,
    maxPoseErrorPx: Math.ceil(maxPoseErrorPx * 1000) / 1000,
  };
  const changed = agents.ids.length - simulatedCount;
  const edited = context.inputs[role.edits(0)] && { deactivated: removed.length - changed, promoted, changed };
  context.log(`${stats.delivered} agents on ${stats.prototypes} prototypes; by level of detail ${lods.join(", ")}`);
  const { warn, write } = gatherWarnings(context);
  for (const warning of await unseenWarnings(context, params, layer, camera)) warn(warning);
  return {
    ...outputs,
    warnings: await write(),
    ...(await writeFiles(context, writeInstancer(instancer))),
    layout: await writeData(context, layout),
    bodies: await writeData(context, bodiesOf(agents, prototypes, layout.slots, promotedRows)),
    prototypes: await writeData(context, prototypePaths(instancer)),
    stats: await writeData(context, {
      stats,
      lods,
      edited,
      ...(params.mode && { unroll: params.mode }),
    } satisfies LayerStats),
  };
}

/** Drops the promoted, and those that were seen on no frame, unless they are near one that was. */
async function instancedAgents(context: JobContext, { cullIndex }: LayerPart, { lives, agents }: Roster) {
  const living = new Uint32Array(lives.length)
    .map((_, agent) => agent)
    .filter((agent) => lives[agent] && !agents.promoted?.[agent]);
  if (cullIndex === undefined) return living;
  const { seen, near } = (await readData<Sightings[]>(context, unrollRole.cull, "sightings"))[cullIndex];
  return living.filter((agent) => seen[agent] > 0 || near[agent] > 0);
}
