import { quote } from "@crowdfarm/common";
import { chunkFrames, formatFrames } from "@crowdfarm/spec";
import { cameraPath } from "@crowdfarm/usd/paths";
import { numbered } from "../roles.ts";
import { chunkLabel, type ShotPlan } from "../shot-plan.ts";
import { usdrecordEnv } from "../unroll/hydra.ts";
import type { Unrolled } from "../unroll/plan.ts";
import { referencesOf } from "./references.ts";

const RENDER_VERSION = 1;

/** What the scheduler sets aside for a renderer, unless the spec says. */
const RENDERER_MEMORY_MB = 2048;

export interface RenderParams {
  renderer: string;
  frames: string;
  resolution: [number, number];
  pixelAspect: number;
  /** Its prim, unless that is under the default root. */
  camera?: string;
  /** The studio's files that the scene refers to. */
  references?: string[];
  /** For a profile whose command names usdrecord. */
  usdrecordEnv?: Record<string, string>;
}

/** The farm gives a job only to a worker that has its version, and so its renderer. */
export function withRenderer(version: number, renderer: string): string {
  return `${version} with the renderer ${quote(renderer)}`;
}

export function renderVersion(renderer: string): string {
  return withRenderer(RENDER_VERSION, renderer);
}

export function planRenders(plan: ShotPlan, unrolled: Unrolled): string[] {
  const { render, frames, chunkSize, camera, layers } = plan.shot;
  if (!render) return [];
  const { renderer } = render;
  const references = referencesOf(plan.shot);
  const inputs = numbered(unrolled.jobs, (job) => `files${job}`);
  return chunkFrames(render.frames ?? frames, render.chunkSize ?? chunkSize).map((chunk) =>
    plan.add<RenderParams>(chunkLabel(chunk), {
      stage: "render",
      version: renderVersion(renderer),
      params: {
        renderer,
        frames: formatFrames(chunk),
        resolution: camera.resolution,
        pixelAspect: camera.pixelAspect,
        camera: plan.rootPrim && cameraPath(plan.rootPrim),
        references: references.length > 0 ? references : undefined,
        usdrecordEnv: usdrecordEnv(layers.map(({ unroll }) => unroll)),
      },
      inputs,
      memoryMb: RENDERER_MEMORY_MB,
    }),
  );
}
