import type { JobContext } from "@crowdfarm/farm/graph";
import type { PoseSharing, SharedLayer } from "@crowdfarm/optimize";
import { readData } from "../data.ts";
import type { LodResult } from "../lod/plan.ts";
import { role } from "../roles.ts";
import { openLayer } from "../simulate/load.ts";

export function loadLod(context: JobContext, layer: number): Promise<LodResult> {
  return readData(context, role.lod(layer), "lod");
}

export function loadPoses(context: JobContext, layer: number, chunk = 0): Promise<PoseSharing> {
  return readData(context, role.poses(layer, chunk), "poses");
}

/** Reads the inputs that `sharedLayerInputs` names. */
export async function loadSharedLayer(context: JobContext, layer: number, frames: number[], timeOffset: number) {
  const shared: SharedLayer = {
    crowd: await (await openLayer(context, layer)).load(frames, timeOffset),
    lods: (await loadLod(context, layer)).levels,
    leaders: new Map((await loadPoses(context, layer)).leaders),
  };
  return shared;
}
