import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import type { Camera } from "@crowdfarm/geometry";
import { ScreenSizes } from "@crowdfarm/optimize";
import { chunkFrames, parseFrames } from "@crowdfarm/spec";
import { writeData } from "../data.ts";
import { loadCamera } from "../prepare/load.ts";
import { openLayer } from "../simulate/load.ts";
import { CACHE_CHUNK } from "../simulate/plan.ts";
import type { LodParams, LodResult } from "./plan.ts";

export async function lod(context: JobContext<LodParams>): Promise<Outputs> {
  const result = await measureLayer(context, await loadCamera(context), context.params);
  context.log(`${result.inCamera.filter(Boolean).length} of ${result.levels.length} agents enter the picture`);
  return { lod: await writeData(context, result) };
}

export async function measureLayer(context: JobContext, camera: Camera, params: LodParams): Promise<LodResult> {
  const { frames, timeOffset, pixels, margin, modifiers, farBodies } = params;
  const layer = await openLayer(context, { modifiers });
  const sizes = new ScreenSizes(layer.agents, layer.models, camera, margin);
  for (const chunk of chunkFrames(parseFrames(frames), CACHE_CHUNK)) {
    const crowd = await layer.load(chunk, timeOffset);
    for (const frame of chunk) sizes.measure(crowd, frame);
  }
  const { lives, inCamera, tallest } = sizes;
  const far = farBodies && { bodies: farBodies.bodies, distances: sizes.below(farBodies.pixels) };
  return { levels: sizes.levels(pixels), lives, inCamera, tallest, modifiers, far };
}
