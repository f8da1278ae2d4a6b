import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import { sharePoses } from "@crowdfarm/optimize";
import { parseFrames } from "@crowdfarm/spec";
import { readData, writeData } from "../data.ts";
import type { LodResult } from "../lod/plan.ts";
import { loadCamera } from "../prepare/load.ts";
import { role } from "../roles.ts";
import { openLayer } from "../simulate/load.ts";
import type { PoseReuseParams } from "./plan.ts";

export async function poseReuse(context: JobContext<PoseReuseParams>): Promise<Outputs> {
  const { timeOffset, poseErrorPx } = context.params;
  const frames = parseFrames(context.params.frames);
  const lod = await readData<LodResult>(context, role.lod(0), "lod");
  const crowd = await (await openLayer(context, lod)).load(frames, timeOffset);
  const sharing = sharePoses(crowd, lod.levels, await loadCamera(context), frames, poseErrorPx);
  const leading = sharing.leaders.map(([, leaders]) => leaders.filter((leader, agent) => leader === agent).length);
  context.log(`${crowd.count} agents take at most ${leading.reduce((a, b) => Math.max(a, b))} poses a frame`);
  return { poses: await writeData(context, sharing) };
}
