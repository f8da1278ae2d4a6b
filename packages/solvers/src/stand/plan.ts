import { LIMITS, theLimit } from "@crowdfarm/common";
import { z } from "zod";
import { coordinate, lookFields, loopFields, nameSchema, positive, vec3 } from "../fields.ts";
import { centerIsUsed, outlines, shapeFields, shapeSchema, UNUSED_CENTER } from "../shapes.ts";
import type { SolverPlan } from "../solver-plan.ts";

const area = z
  .strictObject({
    ...shapeFields,
    exclude: z.array(shapeSchema).default([]),
    ground: nameSchema.optional(),
    along: nameSchema.optional(),
    width: positive.optional(),
  })
  .refine((shape) => outlines(shape) <= 1, "takes only one of size, radius and polygon")
  .refine(
    (shape) => outlines(shape) > 0 || (shape.ground ?? shape.along) !== undefined,
    "needs a size, radius, polygon, ground or curve to lie along",
  )
  .refine(({ along, width }) => (along === undefined) === (width === undefined), "takes along and width together")
  .refine(centerIsUsed, UNUSED_CENTER);

const fields = {
  count: z
    .int()
    .min(0)
    .max(LIMITS.agents, `is over ${theLimit("agents", "agents")}`),
  area,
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
  needs: ({ area }) => ({
    setPieces: area?.ground === undefined ? [] : [{ field: "area.ground", name: area.ground }],
    curves: area?.along === undefined ? [] : [{ field: "area.along", name: area.along }],
  }),
  agentCount: ({ count }) => count,
};
