import { formatFrames, type Optimize } from "@crowdfarm/spec";
import type { PieceUse, Prepared } from "../prepare/plan.ts";
import { numbered, role, sharedLayerInputs, wholeSet } from "../roles.ts";
import { chunkLabel, crowdMemoryMb, type SharedLayerPlan, type ShotPlan } from "../shot-plan.ts";

export const CULL_VERSION = "7";

export interface CullChunkParams {
  part: "chunk";
  chunk: number;
  frames: string;
  layers: { timeOffset: number; cull: Optimize["cull"] }[];
  set: PieceUse[];
}

/** Its inputs are the chunks, under `chunkRole`. Both have the output `sightings`, with an entry for each layer. */
export interface CullMergeParams {
  part: "merge";
  chunks: number;
}

export type CullParams = CullChunkParams | CullMergeParams;

export const chunkRole = (chunk: number) => `chunk${chunk}`;

const BYTES_PER_PIXEL = 8;

/** Returns the job that merges the chunks, unless no layer is culled. */
export function planCull(plan: ShotPlan, layers: SharedLayerPlan[], chunks: number[][], prepared: Prepared) {
  const margins = layers.flatMap(({ optimize: { cull } }) => (cull ? [cull.margin] : []));
  if (margins.length === 0) return undefined;
  const [width, height] = plan.shot.camera.resolution;
  const rasterMb = (width * height * (1 + 2 * Math.max(...margins)) ** 2 * BYTES_PER_PIXEL) / 2 ** 20;
  const occluders = wholeSet(prepared.set, layers).filter(({ use }) => use.opacity === 1);
  const stage = { stage: "cull", version: CULL_VERSION } as const;

  const counts = chunks.map((frames, chunk) =>
    plan.add<CullChunkParams>(chunkLabel(frames), {
      ...stage,
      params: {
        part: "chunk",
        chunk,
        frames: formatFrames(frames),
        layers: layers.map(({ spec, optimize }) => ({ timeOffset: spec.time.offset, cull: optimize.cull })),
        set: occluders.map(({ use }) => ({ placement: use.placement, placed: use.placed })),
      },
      inputs: {
        ...sharedLayerInputs(layers, chunk),
        ...numbered(
          occluders.map(({ job }) => job),
          role.setPiece,
        ),
        [role.camera]: prepared.camera,
      },
      memoryMb: crowdMemoryMb(layers, frames.length) + rasterMb,
    }),
  );
  return plan.add<CullMergeParams>("merge", {
    ...stage,
    params: { part: "merge", chunks: counts.length },
    inputs: numbered(counts, chunkRole),
    memoryMb: crowdMemoryMb(layers, 0),
  });
}
