import { countSchema, lookFields } from "../fields.ts";
import type { SolverPlan } from "../solver-plan.ts";

const fields = { count: countSchema, ...lookFields };

export const creepPlan: SolverPlan<typeof fields> = {
  version: 1,
  fields,
  defaultClips: [/idle/i],
  needs: () => ({}),
  agentCount: ({ count }) => count,
};
