import type { GraphJob } from "@crowdfarm/farm/graph";
import { type CheckedShot, chunkFrames } from "@crowdfarm/spec";
import { planCollide } from "./collide/plan.ts";
import { planCull } from "./cull/plan.ts";
import { planEdits } from "./edit/plan.ts";
import type { Salts } from "./graph-plan.ts";
import { planLod } from "./lod/plan.ts";
import { planMovie } from "./movie/plan.ts";
import { planLayer } from "./plan-layer.ts";
import { planPoseReuse } from "./pose-reuse/plan.ts";
import { planPrepare } from "./prepare/plan.ts";
import { planPreviews } from "./preview/plan.ts";
import { planRenders } from "./render/plan.ts";
import { planManifest } from "./render-manifest/plan.ts";
import { ShotPlan } from "./shot-plan.ts";
import { Simulations } from "./simulate/plan.ts";
import { planUnroll } from "./unroll/plan.ts";

/** A shot's whole graph: a pure function of its spec and of its assets' summaries. */
export function planShot(checked: CheckedShot, salts: Salts = {}): GraphJob[] {
  const plan = new ShotPlan(checked, salts);
  const chunks = chunkFrames(plan.shot.frames, plan.shot.chunkSize);
  const prepared = planPrepare(plan);
  const simulations = new Simulations(plan, prepared);
  const layers = plan.shot.layers.map((spec) => {
    const layer = planCollide(plan, planLayer(plan, spec, simulations, prepared), prepared);
    const lod = planLod(plan, layer, prepared);
    const poses = chunks.map((frames) => planPoseReuse(plan, layer, lod, frames, prepared));
    return { ...layer, lod, poses, edits: planEdits(plan, layer, chunks, prepared) };
  });
  // A run's jobs are taken in this order, and somebody may be waiting for the pictures.
  const previews = planPreviews(plan, layers, chunks, prepared);
  const cull = planCull(plan, layers, chunks, prepared);
  const unrolled = planUnroll(plan, layers, cull, chunks, prepared);
  const renders = planRenders(plan, unrolled);
  const movie = planMovie(plan, renders);
  planManifest(plan, layers, unrolled, [...previews, ...renders], movie, prepared);
  return plan.jobs;
}
