import type { GraphJob } from "@crowdfarm/farm/graph";
import type { Shot, Stage } from "@crowdfarm/spec";

const HOUR = 3600;

/** These end a hang, so they are far above what a job takes. */
const TIMEOUT_SECONDS: Record<Stage, number> = {
  prepare: HOUR / 2,
  simulate: 4 * HOUR,
  place: 2 * HOUR,
  collide: 12 * HOUR,
  lod: HOUR,
  "pose-reuse": HOUR,
  edit: HOUR,
  cull: 2 * HOUR,
  unroll: HOUR,
  preview: HOUR / 2,
  render: 12 * HOUR,
  movie: HOUR,
  "render-manifest": HOUR / 6,
  survey: HOUR / 2,
  sheet: HOUR / 2,
  inventory: HOUR / 6,
};

/** What a spec asks for each stage. */
export type StageNeeds = Shot["farm"]["stages"];

type Needs = Pick<GraphJob, "tag" | "memoryMb" | "memoryCapMb" | "timeoutSeconds">;

/** What a job asks of the farm. An estimate may be off, so its cap leaves room; a figure from the spec is the cap. */
export function needsOf(asked: StageNeeds, stage: Stage, estimatedMb: number): Needs {
  const { tag, memoryMb, timeoutSeconds = TIMEOUT_SECONDS[stage] } = asked[stage] ?? {};
  if (!Number.isFinite(estimatedMb)) throw new Error(`a job of ${stage} has no estimate of its memory`);
  const estimate = Math.ceil(estimatedMb);
  // There is no telling what another maker's renderer needs.
  const usualCap = stage === "render" ? undefined : 2 * estimate + 1024;
  return { tag, timeoutSeconds, memoryMb: memoryMb ?? estimate, memoryCapMb: memoryMb ?? usualCap };
}
