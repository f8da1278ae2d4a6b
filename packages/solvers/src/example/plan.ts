// The solver of docs/solvers.md, to copy. No spec can name it, since it is in neither table of solvers.
import { z } from "zod";
import { countSchema, lookFields, positive, vec3 } from "../fields.ts";
import type { SolverPlan } from "../solver-plan.ts";

const fields = {
  count: countSchema,
  center: vec3.default([0, 0, 0]),
  radius: positive.describe("In metres."),
  speed: z.number().min(0).max(100).default(1.3).describe("In metres a second."),
  ...lookFields,
};

export type RingParams = z.infer<z.ZodObject<typeof fields>>;

export const ringPlan: SolverPlan<typeof fields> = {
  version: 1,
  fields,
  defaultClips: [/walk/i],
  needs: () => ({}),
  agentCount: ({ count }) => count,
};
