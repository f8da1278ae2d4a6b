import { formatFrames } from "@crowdfarm/spec";
import type { Prepared } from "../prepare/plan.ts";
import { crowdInputs, role } from "../roles.ts";
import { crowdMemoryMb, type PlannedLayer, type ShotPlan } from "../shot-plan.ts";
import { CACHE_CHUNK } from "../simulate/plan.ts";

export const LOD_VERSION = "1";

/** Whatever the cull keeps, those this near the picture get the detail that they would have in it. */
const LEAST_MARGIN = 0.1;

export interface LodParams {
  frames: string;
  timeOffset: number;
  pixels: number[];
  margin: number;
}

/** The output `lod`. Each array has an entry for every agent. */
export interface LodResult {
  levels: Uint8Array;
  /** 1 for those that live on some frame of the shot, and for those that enter the picture. */
  lives: Uint8Array;
  inCamera: Uint8Array;
}

export function planLod(plan: ShotPlan, layer: PlannedLayer, { camera }: Prepared): string {
  const { lodPixels, cull } = layer.optimize;
  return plan.add<LodParams>(layer.spec.name, {
    stage: "lod",
    version: LOD_VERSION,
    params: {
      frames: formatFrames(plan.shot.frames),
      timeOffset: layer.spec.time.offset,
      pixels: lodPixels,
      margin: Math.max(LEAST_MARGIN, cull ? cull.margin : 0),
    },
    inputs: { ...crowdInputs(layer), [role.camera]: camera },
    memoryMb: crowdMemoryMb([layer], CACHE_CHUNK),
  });
}
