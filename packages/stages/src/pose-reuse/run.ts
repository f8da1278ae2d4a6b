import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import { sharePoses } from "@crowdfarm/optimize";
import { parseFrames } from "@crowdfarm/spec";
import { writeData } from "../data.ts";
import { loadCamera } from "../prepare/load.ts";
import { openLayer } from "../simulate/load.ts";
import { loadLod } from "./load.ts";
import type { PoseReuseParams } from "./plan.ts";

export async function poseReuse(context: JobContext<PoseReuseParams>): Promise<Outputs> {
  const { timeOffset, poseErrorPx } = context.params;
  const frames = parseFrames(context.params.frames);
  const crowd = await (await openLayer(context)).load(frames, timeOffset);
  const { levels } = await loadLod(context, 0);
  const sharing = sharePoses(crowd, levels, await loadCamera(context), frames, poseErrorPx);
  const leading = sharing.leaders.map(([, leaders]) => leaders.filter((leader, agent) => leader === agent).length);
  context.log(`${crowd.count} agents take at most ${leading.reduce((a, b) => Math.max(a, b))} poses a frame`);
  return { poses: await writeData(context, sharing) };
}
