import { castOf, elementsOf, isPlaced, type LayerSpec, resolveOptimize } from "@crowdfarm/spec";
import { planPlace } from "./place/plan.ts";
import { castJobs, type Prepared } from "./prepare/plan.ts";
import type { PlannedLayer, ShotPlan } from "./shot-plan.ts";
import type { Simulations } from "./simulate/plan.ts";

/** The jobs that make a layer's crowd: its simulation, or those of its elements, and then its placing. */
export function planLayer(plan: ShotPlan, spec: LayerSpec, simulations: Simulations, prepared: Prepared): PlannedLayer {
  const { shot } = plan;
  const cast = castOf(shot, spec);
  const simulated = spec.solver === "place" || isPlaced(spec) ? undefined : simulations.of(spec);
  const { job, agentCount, warners } = simulated
    ? { ...simulated, warners: [simulated.job] }
    : planPlace(plan, spec, simulations, prepared);
  return {
    spec,
    cast,
    optimize: resolveOptimize(shot.optimize, spec.optimize),
    agentCount,
    joints: Math.max(...cast.map((name) => plan.summary(shot.characters[name].asset, "model").joints.length)),
    ...castJobs(plan, spec, cast, prepared),
    crowd: job,
    warners,
    elementSets: elementsOf(shot, spec).map(({ name }) => ({ name, pieces: prepared.elementSets.get(name) ?? [] })),
  };
}
