import { z } from "zod";
import { coordinate, countSchema, lookFields, loopFields, vec3 } from "../fields.ts";
import { areaNeeds, areaSchema } from "../shapes.ts";
import type { SolverPlan } from "../solver-plan.ts";

const fields = {
  count: countSchema,
  area: areaSchema,
  spacing: z.number().min(0).max(10_000).optional(),
  facing: z
    .union([coordinate, z.literal("random"), z.strictObject({ target: vec3 })], {
      error: 'must be an angle, "random", or { target: [x, y, z] }',
    })
    .default(0),
  facingJitter: z.number().min(0).max(180).default(25),
  ...loopFields,
  ...lookFields,
};

export type StandParams = z.infer<z.ZodObject<typeof fields>>;

export const standPlan: SolverPlan<typeof fields> = {
  version: 1,
  fields,
  defaultClips: [/idle/i],
  needs: ({ area }) => areaNeeds(area),
  agentCount: ({ count }) => count,
};
