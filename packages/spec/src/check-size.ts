import { LIMITS, theLimit } from "@crowdfarm/common";
import { type AssetSummary, checkedSummary } from "@crowdfarm/importers/summary";
import { solverPlans } from "@crowdfarm/solvers/plan";
import { entries } from "./checker.ts";
import { SpecError } from "./faults.ts";
import { type SimulatedLayer, simulatedRange } from "./layer.ts";
import type { Shot } from "./shot.ts";

function refuse(message: string, field = "layers"): never {
  throw new SpecError([{ field, message }]);
}

/** This comes before the schema, which spells out the frames of every layer and element. */
export function checkLayerCount(spec: Record<string, unknown>): void {
  const elements = entries(spec.elements);
  if (elements.length > LIMITS.elements)
    refuse(`there are ${elements.length}, over ${theLimit("elements", "elements")}`, "elements");
  const layers = [spec, ...elements].reduce((sum, scene) => sum + entries(scene.layers).length, 0);
  if (layers > LIMITS.layers) refuse(`there are ${layers}, over ${theLimit("layers", "layers")}. Merge some`);
}

/** At most how many agents a layer simulates on some frames. */
export function agentCount(
  { solver, params }: SimulatedLayer,
  [first, last]: [number, number],
  { shot, summaries }: { shot: Shot; summaries: ReadonlyMap<string, AssetSummary> },
): number {
  const table = (asset: string) => checkedSummary(summaries, asset, "table");
  return solverPlans[solver].agentCount(params, table, (last - first + 1) / shot.fps);
}

/** An element counts once. What its placements come to is known only when they are expanded. */
export function checkCrowdSize(shot: Shot, summaries: ReadonlyMap<string, AssetSummary>): void {
  const simulations = [
    ...shot.layers.flatMap((layer) =>
      layer.solver === "place" ? [] : { layer, range: simulatedRange(layer.time, shot.frames) },
    ),
    ...shot.elements.flatMap(({ layers, frames }) => layers.map((layer) => ({ layer, range: frames }))),
  ];
  let agents = 0;
  let agentFrames = 0;
  for (const { layer, range } of simulations) {
    const count = agentCount(layer, range, { shot, summaries });
    agents += count;
    agentFrames += count * (range[1] - range[0] + 1);
  }
  if (agents > LIMITS.agents) refuse(`they hold ${agents} agents, over ${theLimit("agents", "agents")} in a shot`);
  if (agentFrames > LIMITS.agentFrames) {
    refuse(`they are over ${theLimit("agentFrames", "agents times simulated frames")}. Shorten their time ranges`);
  }
}
