import type { Agents } from "@crowdfarm/crowd";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import type { Camera } from "@crowdfarm/geometry";
import { addSizes, ScreenSizes, type Sizes, stepsBelow } from "@crowdfarm/optimize";
import { chunkFrames, parseFrames } from "@crowdfarm/spec";
import { readData, writeData } from "../data.ts";
import { loadCamera } from "../prepare/load.ts";
import { role } from "../roles.ts";
import { openCache } from "../simulate/cache.ts";
import { openLayer } from "../simulate/load.ts";
import { CACHE_CHUNK } from "../simulate/plan.ts";
import {
  type LodJobParams,
  type LodMergeParams,
  type LodParams,
  type LodPartParams,
  type LodResult,
  partRole,
} from "./plan.ts";

interface Measured {
  sizes: Sizes;
  /** By character, its last level of detail. */
  coarsest: number[];
}

export async function lod(context: JobContext<LodJobParams>): Promise<Outputs> {
  const { params } = context;
  if (params.part === "frames") {
    const { measured } = await measure(context, await loadCamera(context), params);
    return { sizes: await writeData(context, measured) };
  }
  const result = await (params.part
    ? merge(context, params)
    : measureLayer(context, await loadCamera(context), params));
  context.log(`${result.inCamera.filter(Boolean).length} of ${result.levels.length} agents enter the picture`);
  return { lod: await writeData(context, result) };
}

export async function measureLayer(context: JobContext, camera: Camera, params: LodParams): Promise<LodResult> {
  const { agents, measured } = await measure(context, camera, params);
  return chooseLevels(agents, measured, params);
}

async function measure(context: JobContext, camera: Camera, params: Omit<LodPartParams, "part">) {
  const { frames, timeOffset, margin, modifiers } = params;
  const { agents, models, load } = await openLayer(context, { modifiers });
  const screen = new ScreenSizes(agents, models, camera, margin);
  for (const chunk of chunkFrames(parseFrames(frames), CACHE_CHUNK)) {
    const crowd = await load(chunk, timeOffset);
    for (const frame of chunk) screen.measure(crowd, frame);
  }
  const measured: Measured = { sizes: screen.sizes, coarsest: models.map(({ lods }) => lods.length - 1) };
  return { agents, measured };
}

async function merge(context: JobContext, params: LodMergeParams): Promise<LodResult> {
  const read = (part: number) => readData<Measured>(context, partRole(part), "sizes");
  const total = await read(0);
  for (let part = 1; part < params.parts; part++) addSizes(total.sizes, (await read(part)).sizes);
  return chooseLevels((await openCache(context, role.crowd(0))).agents, total, params);
}

/** An agent is one level coarser for each of the `pixels` that it stays below. */
function chooseLevels(agents: Agents, { sizes, coarsest }: Measured, params: LodParams): LodResult {
  const { pixels, modifiers, farBodies } = params;
  const { lives, inCamera, tallest } = sizes;
  const levels = stepsBelow(sizes, agents, pixels).map((steps, row) =>
    Math.min(steps, coarsest[agents.character[row]]),
  );
  const far = farBodies && { bodies: farBodies.bodies, distances: stepsBelow(sizes, agents, farBodies.pixels) };
  return { levels, lives, inCamera, tallest, modifiers, far };
}
