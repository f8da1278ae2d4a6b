import { LIMITS, theLimit } from "@crowdfarm/common";
import type { AssetSummary, TableSummary } from "@crowdfarm/importers/summary";
import { solverPlans } from "@crowdfarm/solvers/plan";
import { SpecError } from "./faults.ts";
import { simulatedRange } from "./layer.ts";
import type { Shot } from "./shot.ts";

function refuse(message: string): never {
  throw new SpecError([{ field: "layers", message }]);
}

/** This comes before the schema, which spells out the frames of every layer. */
export function checkLayerCount({ layers }: Record<string, unknown>): void {
  if (!Array.isArray(layers) || layers.length <= LIMITS.layers) return;
  refuse(`there are ${layers.length}, over ${theLimit("layers", "layers")}. Merge some`);
}

export function checkCrowdSize({ layers, frames, fps }: Shot, summaries: ReadonlyMap<string, AssetSummary>): void {
  let agents = 0;
  let agentFrames = 0;
  for (const { solver, params, time } of layers) {
    const [first, last] = simulatedRange(time, frames);
    const table = (asset: string) => summaries.get(asset) as TableSummary;
    const count = solverPlans[solver].agentCount(params, table, (last - first + 1) / fps);
    agents += count;
    agentFrames += count * (last - first + 1);
  }
  if (agents > LIMITS.agents) refuse(`they hold ${agents} agents, over ${theLimit("agents", "agents")} in a shot`);
  if (agentFrames > LIMITS.agentFrames) {
    refuse(`they are over ${theLimit("agentFrames", "agents times simulated frames")}. Shorten their time ranges`);
  }
}
