import type { ScreenSizes } from "@crowdfarm/optimize";
import { formatFrames } from "@crowdfarm/spec";
import type { Prepared } from "../prepare/plan.ts";
import { crowdInputs, role } from "../roles.ts";
import { crowdMemoryMb, type PlannedLayer, type ShotPlan } from "../shot-plan.ts";
import { CACHE_CHUNK } from "../simulate/plan.ts";

export const LOD_VERSION = "3";

/** Whatever the cull keeps, those this near the picture get the detail that they would have in it. */
const LEAST_MARGIN = 0.1;

export interface LodParams {
  frames: string;
  timeOffset: number;
  pixels: number[];
  margin: number;
}

/** The output `lod`. Each array has an entry for every agent. */
export type LodResult = { levels: Uint8Array } & Pick<ScreenSizes, "lives" | "inCamera" | "tallest">;

export function lodParams({ shot }: ShotPlan, { spec, optimize: { lodPixels, cull } }: PlannedLayer): LodParams {
  return {
    frames: formatFrames(shot.frames),
    timeOffset: spec.time.offset,
    pixels: lodPixels,
    margin: Math.max(LEAST_MARGIN, cull ? cull.margin : 0),
  };
}

export function planLod(plan: ShotPlan, layer: PlannedLayer, { camera }: Prepared): string {
  return plan.add<LodParams>(layer.spec.name, {
    stage: "lod",
    version: LOD_VERSION,
    params: lodParams(plan, layer),
    inputs: { ...crowdInputs(layer), [role.camera]: camera },
    memoryMb: crowdMemoryMb([layer], CACHE_CHUNK),
  });
}
