import { formatFrames } from "@crowdfarm/spec";
import type { Prepared } from "../prepare/plan.ts";
import { numbered } from "../roles.ts";
import { BASE_MEMORY_MB, type SharedLayerPlan, type ShotPlan } from "../shot-plan.ts";
import type { Unrolled } from "../unroll/plan.ts";

export const MANIFEST_VERSION = "3";

/** The last job of every graph. Its outputs are the run's files, by path. */
export const RESULT_JOB = "render-manifest";

export interface ManifestParams {
  show: string;
  sequence?: string;
  shot: string;
  frames: string;
  chunkSize: number;
  fps: number;
  resolution: [number, number];
  pixelAspect: number;
  rootPrim?: string;
  layers: string[];
  /** The names of the jobs that may have warnings. */
  warningsFrom: string[];
}

export const manifestRole = {
  files: (job: number) => `files${job}`,
  layer: (layer: number) => `layer${layer}`,
  warner: (job: number) => `warner${job}`,
};

export function planManifest(
  plan: ShotPlan,
  layers: SharedLayerPlan[],
  unrolled: Unrolled,
  pictures: string[],
  movie: string[],
  prepared: Prepared,
) {
  const { show, sequence, shot, frames, chunkSize, fps, camera } = plan.shot;
  const warningsFrom = [
    ...prepared.characters.values(),
    prepared.camera,
    ...[...prepared.pieces.values()].flat().map(({ job }) => job),
    ...new Set(layers.flatMap(({ warners, edits }) => [...warners, ...(edits ? [edits.apply, edits.check] : [])])),
    ...unrolled.layers,
    ...movie,
  ];
  const writers = [...unrolled.jobs, ...pictures, ...movie].filter((job) => !unrolled.layers.includes(job));
  plan.add<ManifestParams>(undefined, {
    stage: RESULT_JOB,
    version: MANIFEST_VERSION,
    params: {
      show,
      sequence,
      shot,
      frames: formatFrames(frames),
      chunkSize,
      fps,
      resolution: camera.resolution,
      pixelAspect: camera.pixelAspect,
      rootPrim: plan.rootPrim,
      layers: layers.map(({ spec }) => spec.name),
      warningsFrom,
    },
    inputs: {
      ...numbered(writers, manifestRole.files),
      ...numbered(unrolled.layers, manifestRole.layer),
      ...numbered(warningsFrom, manifestRole.warner),
    },
    memoryMb: BASE_MEMORY_MB,
  });
}
