import { creepPlan } from "./creep/plan.ts";
import { flockPlan } from "./flock/plan.ts";
import { floodPlan } from "./flood/plan.ts";
import { flyersPlan } from "./flyers/plan.ts";
import { packPlan } from "./pack/plan.ts";
import { particlesPlan } from "./particles/plan.ts";
import type { SolverPlan } from "./solver-plan.ts";
import { stadiumPlan } from "./stadium/plan.ts";
import { standPlan } from "./stand/plan.ts";
import { strandPlan } from "./strand/plan.ts";
import { trafficPlan } from "./traffic/plan.ts";
import { walkPlan } from "./walk/plan.ts";

export { type Carrots, carrotsSchema, settledCarrots, TURN_CLIPS } from "./carrots/plan.ts";
export { type Contacts, contactsSchema } from "./contacts/plan.ts";
export * from "./fields.ts";
export { namesSchema } from "./moving-fields.ts";
export { clipsOfMotion, type Motion, motionSchema } from "./sequencer/plan.ts";
export type * from "./solver-plan.ts";
export { bowlSchema } from "./stadium/plan.ts";

const plans = {
  stand: standPlan,
  particles: particlesPlan,
  stadium: stadiumPlan,
  traffic: trafficPlan,
  flyers: flyersPlan,
  flock: flockPlan,
  walk: walkPlan,
  pack: packPlan,
  flood: floodPlan,
  creep: creepPlan,
  strand: strandPlan,
};

export type SolverName = keyof typeof plans;

export const solverPlans: Record<SolverName, SolverPlan> = plans;

export function isSolverName(name: unknown): name is SolverName {
  return typeof name === "string" && Object.hasOwn(plans, name);
}
