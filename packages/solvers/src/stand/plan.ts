import { LIMITS, theLimit } from "@crowdfarm/common";
import { z } from "zod";
import { coordinate, lookFields, nameSchema, positive, spreadOf, vec3 } from "../fields.ts";
import type { SolverPlan } from "../solver-plan.ts";

const groundPoint = z.union([z.tuple([coordinate, coordinate]), vec3], { error: "must be [x, z] or [x, y, z]" });

const shapeFields = {
  center: groundPoint.optional(),
  size: z.tuple([positive, positive], { error: "must be two numbers: [width, depth]" }).optional(),
  radius: positive.optional(),
  polygon: z.array(groundPoint).min(3).optional(),
};

export type Shape = z.infer<z.ZodObject<typeof shapeFields>>;

function outlines(shape: Shape): number {
  return [shape.size, shape.radius, shape.polygon].filter((outline) => outline !== undefined).length;
}

const centerIsUsed = ({ center, size, radius }: Shape) => !center || size !== undefined || radius !== undefined;
const UNUSED_CENTER = { path: ["center"], message: "goes only with a size or a radius" };

const excluded = z
  .strictObject(shapeFields)
  .refine((shape) => outlines(shape) === 1, "needs one of size, radius or polygon")
  .refine(centerIsUsed, UNUSED_CENTER);

const area = z
  .strictObject({
    ...shapeFields,
    exclude: z.array(excluded).default([]),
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
  phase: spreadOf(z.number().min(0).max(1)).default([0, 1]),
  speed: spreadOf(z.number().min(0).max(100)).default([0.9, 1.1]),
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
