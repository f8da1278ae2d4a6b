import { formatFrames } from "@crowdfarm/spec";
import type { Prepared } from "../prepare/plan.ts";
import { crowdInputs, role } from "../roles.ts";
import { chunkLabel, crowdMemoryMb, type PlannedLayer, type ShotPlan } from "../shot-plan.ts";

export const POSE_REUSE_VERSION = "6";

export interface PoseReuseParams {
  frames: string;
  timeOffset: number;
  poseErrorPx: number;
}

export function planPoseReuse(
  plan: ShotPlan,
  layer: PlannedLayer,
  lod: string,
  frames: number[],
  { camera }: Prepared,
) {
  return plan.add<PoseReuseParams>(`${layer.spec.name}/${chunkLabel(frames)}`, {
    stage: "pose-reuse",
    version: POSE_REUSE_VERSION,
    params: {
      frames: formatFrames(frames),
      timeOffset: layer.spec.time.offset,
      poseErrorPx: layer.optimize.poseErrorPx,
    },
    inputs: { ...crowdInputs(layer), [role.lod(0)]: lod, [role.camera]: camera },
    memoryMb: crowdMemoryMb([layer], frames.length),
  });
}
