import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import { addPointsToBounds, emptyBounds } from "@crowdfarm/geometry";
import { type Sightings, type SlotFrame, Slots } from "@crowdfarm/optimize";
import { type Manifest, parseFrames } from "@crowdfarm/spec";
import { type Timeline, writeInstancer } from "@crowdfarm/usd";
import { readData, writeData, writeFiles } from "../data.ts";
import { loadLod, loadPoses } from "../pose-reuse/load.ts";
import { loadCamera } from "../prepare/load.ts";
import { openLayer } from "../simulate/load.ts";
import { type LayerPart, unrollRole } from "./plan.ts";

/** The output `layout`: what every clip of a layer agrees on. */
export interface Layout {
  delivered: Uint32Array;
  /** For each slot, a character with its skeleton. */
  slotCharacters: number[];
  /** For each character, around all its poses. */
  bounds: Float64Array[];
}

/** The output `slotsOutput(chunk)`. */
export type ChunkSlots = (SlotFrame & { frame: number })[];

export const slotsOutput = (chunk: number) => `slots/${chunk}`;

/** The output `stats`. */
export type LayerStats = Pick<Manifest["layers"][number], "stats" | "lods">;

export function timelineOf({ frames, fps }: { frames: string; fps: number }): Timeline {
  const all = parseFrames(frames);
  return { fps, first: all[0], last: all[all.length - 1] };
}

export async function unrollLayer(context: JobContext, params: LayerPart): Promise<Outputs> {
  const { agents, models } = await openLayer(context);
  const { levels, lives, inCamera } = await loadLod(context, 0);
  const delivered = await deliveredAgents(context, params, lives);

  const outputs: Outputs = {};
  const slots = new Slots(agents, models, levels, delivered);
  const bounds = models.map(emptyBounds);
  const clipStarts: number[] = [];
  let maxPoseErrorPx = 0;
  for (let chunk = 0; chunk < params.chunks; chunk++) {
    const sharing = await loadPoses(context, 0, chunk);
    const assigned: ChunkSlots = sharing.leaders.map(([frame, leaders]) => ({ frame, ...slots.assign(leaders) }));
    outputs[slotsOutput(chunk)] = await writeData(context, assigned);
    clipStarts.push(assigned[0].frame);
    maxPoseErrorPx = Math.max(maxPoseErrorPx, sharing.maxErrorPx);
    sharing.bounds.forEach((posed, character) => {
      if (Number.isFinite(posed[0])) addPointsToBounds(posed, bounds[character]);
    });
  }

  const layout: Layout = { delivered, slotCharacters: slots.characters, bounds };
  const { prototypes } = slots;
  const { shutter } = await loadCamera(context);
  const timeline = timelineOf(params);
  const files = writeInstancer({
    ...layout,
    name: params.name,
    timeline,
    shutter,
    clipStarts,
    agents,
    models,
    prototypes,
  });

  const lods = Array.from({ length: Math.max(...models.map((model) => model.lods.length)) }, () => 0);
  for (const agent of delivered) lods[levels[agent]]++;
  const stats = {
    simulated: lives.filter(Boolean).length,
    inCamera: inCamera.filter(Boolean).length,
    delivered: delivered.length,
    prototypes: prototypes.length,
    maxPoseErrorPx: Math.ceil(maxPoseErrorPx * 1000) / 1000,
  };
  context.log(`${stats.delivered} agents on ${stats.prototypes} prototypes; by level of detail ${lods.join(", ")}`);
  return {
    ...outputs,
    ...(await writeFiles(context, files)),
    layout: await writeData(context, layout),
    stats: await writeData(context, { stats, lods } satisfies LayerStats),
  };
}

/** Drops the agents that were seen on no frame, unless they are near one that was. */
async function deliveredAgents(context: JobContext, { cullIndex }: LayerPart, lives: Uint8Array): Promise<Uint32Array> {
  const living = Uint32Array.from(lives.keys()).filter((agent) => lives[agent]);
  if (cullIndex === undefined) return living;
  const { seen, near } = (await readData<Sightings[]>(context, unrollRole.cull, "sightings"))[cullIndex];
  return living.filter((agent) => seen[agent] > 0 || near[agent] > 0);
}
