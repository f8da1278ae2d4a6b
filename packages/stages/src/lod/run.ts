import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import { ScreenSizes } from "@crowdfarm/optimize";
import { chunkFrames, parseFrames } from "@crowdfarm/spec";
import { writeData } from "../data.ts";
import { loadCamera } from "../prepare/load.ts";
import { openLayer } from "../simulate/load.ts";
import { CACHE_CHUNK } from "../simulate/plan.ts";
import type { LodParams, LodResult } from "./plan.ts";

export async function lod(context: JobContext<LodParams>): Promise<Outputs> {
  const { frames, timeOffset, pixels, margin } = context.params;
  const layer = await openLayer(context);
  const sizes = new ScreenSizes(layer.agents, layer.models, await loadCamera(context), margin);
  for (const chunk of chunkFrames(parseFrames(frames), CACHE_CHUNK)) {
    const crowd = await layer.load(chunk, timeOffset);
    for (const frame of chunk) sizes.measure(crowd, frame);
  }
  const result: LodResult = { levels: sizes.levels(pixels), lives: sizes.lives, inCamera: sizes.inCamera };
  context.log(`${result.inCamera.filter(Boolean).length} of ${result.levels.length} agents enter the picture`);
  return { lod: await writeData(context, result) };
}
