import { placementTable } from "@crowdfarm/importers/summary";
import { DEFAULT_BUDGET, type SpawnSpec } from "@crowdfarm/place/plan";
import { type ElementSpec, elementsOf, type LayerSpec, placedElements, spawnsOf } from "@crowdfarm/spec";
import type { ShotPlan } from "../shot-plan.ts";
import type { Simulations } from "../simulate/plan.ts";

/** A camera sees only part of a larger world. A shot that expands more must ask for its memory. */
const MOST_EXPECTED = 1_500_000;
/** A guess at what a pattern of joints matches. */
const JOINTS_PER_PATTERN = 20;

/** About how many agents a placed layer has with all its placements in view, for the memory that jobs ask for. */
export function placedCount(plan: ShotPlan, spec: LayerSpec, simulations: Simulations): number {
  const elements = elementsOf(plan.shot, spec);
  const budget = spec.budget ?? DEFAULT_BUDGET;
  const withSpawns = (agents: number, spawns: SpawnSpec[]) => {
    const each = spawns.map(({ element, joint, count = 1, share }) =>
      element === undefined ? share * count * (joint?.includes("*") ? JOINTS_PER_PATTERN : 1) : budget,
    );
    return Math.ceil(agents + Math.min(budget, Math.max(agents, 1) * each.reduce((a, b) => a + b, 0)));
  };
  if (spec.solver !== "place") return withSpawns(simulations.of(spec).agentCount, spec.spawn);

  const agentsOf = (element: ElementSpec) =>
    element.layers.reduce((sum, layer) => sum + simulations.of(layer, element).agentCount, 0);
  const sizes = new Map(placedElements(spec).map(({ name }, i) => [name, agentsOf(elements[i])]));
  const mean = [...sizes.values()].reduce((a, b) => a + b) / sizes.size;
  const file = spec.asset === undefined ? undefined : plan.summary(spec.asset);
  const filed =
    (file && placementTable(file)?.rows) ?? (file?.kind === "model" ? (file.nodes ?? file.meshes.length) : 0);
  const listed = (spec.placements ?? []).reduce((sum, { element = "" }) => sum + (sizes.get(element) ?? mean), 0);
  return Math.min(MOST_EXPECTED, withSpawns(listed + filed * mean, elements.flatMap(spawnsOf)));
}
