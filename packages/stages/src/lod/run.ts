import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import type { Camera } from "@crowdfarm/geometry";
import { ScreenSizes } from "@crowdfarm/optimize";
import { chunkFrames, parseFrames } from "@crowdfarm/spec";
import { writeData } from "../data.ts";
import { loadCamera } from "../prepare/load.ts";
import { type OpenLayer, openLayer } from "../simulate/load.ts";
import { CACHE_CHUNK } from "../simulate/plan.ts";
import type { LodParams, LodResult } from "./plan.ts";

export async function lod(context: JobContext<LodParams>): Promise<Outputs> {
  const result = await measureLayer(
    await openLayer(context, context.params),
    await loadCamera(context),
    context.params,
  );
  context.log(`${result.inCamera.filter(Boolean).length} of ${result.levels.length} agents enter the picture`);
  return { lod: await writeData(context, result) };
}

export async function measureLayer(layer: OpenLayer, camera: Camera, params: LodParams): Promise<LodResult> {
  const { frames, timeOffset, pixels, margin } = params;
  const sizes = new ScreenSizes(layer.agents, layer.models, camera, margin);
  for (const chunk of chunkFrames(parseFrames(frames), CACHE_CHUNK)) {
    const crowd = await layer.load(chunk, timeOffset);
    for (const frame of chunk) sizes.measure(crowd, frame);
  }
  const { lives, inCamera, tallest } = sizes;
  return { levels: sizes.levels(pixels), lives, inCamera, tallest, modifiers: params.modifiers };
}
