import { z } from "zod";
import { carrotsSchema, TURN_CLIPS } from "../carrots/plan.ts";
import { countSchema, lookFields, positive, vec3 } from "../fields.ts";
import { named, namesSchema, preRollSchema } from "../moving-fields.ts";
import { areaNeeds, areaSchema } from "../shapes.ts";
import type { SolverPlan } from "../solver-plan.ts";

const speed = z.number().min(0.01).max(1000);
const metres = positive.max(10_000);
const rate = z.number().min(0).max(100);

const source = z.strictObject({
  position: vec3.describe("The middle of the gate's lower edge."),
  size: z.tuple([metres, metres], { error: "must be two numbers: [width, height]" }),
  direction: vec3.refine((direction) => Math.hypot(...direction) > 0, "must have a length"),
  speed: speed.optional(),
  frame: z.int().optional().describe("The simulated frame on which it opens."),
});

const fields = {
  count: countSchema,
  area: areaSchema.optional(),
  depth: metres.optional(),
  sources: z.array(source).max(1000).default([]),
  obstacles: namesSchema.optional().describe("Still pieces, which may be hidden. By default all the visible ones."),
  goal: vec3.optional(),
  curves: namesSchema.optional(),
  speed: speed.optional(),
  spacing: z.number().min(0.001).max(1000).optional(),
  pull: rate.default(1.5),
  friction: rate.default(0.8),
  surge: z.number().min(0).max(1).default(0.35),
  gravity: z.number().min(0).max(1000).default(9.81),
  flip: z.number().min(0).max(1).default(0.95),
  simulations: z.int().min(1).max(8).default(3),
  smoothing: z.number().min(0).max(2).default(0.15),
  preRoll: preRollSchema.default(2),
  carrots: carrotsSchema
    .refine((carrots) => carrots !== false, "cannot be off: a flood always follows its grains")
    .optional(),
  ...lookFields,
};

export type FloodParams = z.infer<z.ZodObject<typeof fields>>;

export const floodPlan: SolverPlan<typeof fields> = {
  version: 1,
  fields,
  defaultClips: [/idle/i, /walk/i, /run|jog|gallop/i, ...TURN_CLIPS],
  fault({ area, depth, sources = [] }) {
    if (!area && sources.length === 0) return "needs an area to start in, or sources to pour from";
    return !area && depth !== undefined ? "has a depth, which goes only with an area" : undefined;
  },
  needs({ area, curves, obstacles }) {
    const own = areaNeeds(area);
    return {
      wholeSet: obstacles === undefined,
      setPieces: [...own.setPieces, ...named("obstacles", obstacles)],
      curves: [...own.curves, ...named("curves", curves)],
    };
  },
  agentCount: ({ count }) => count,
};
