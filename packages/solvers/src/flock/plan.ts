import { z } from "zod";
import { countSchema, lookFields, nameSchema, positive, vec3 } from "../fields.ts";
import {
  altitudeSchema,
  clearanceSchema,
  named,
  namesSchema,
  preRollSchema,
  speedSchema,
  turnRateSchema,
} from "../moving-fields.ts";
import { areaNeeds, areaSchema } from "../shapes.ts";
import type { SolverPlan } from "../solver-plan.ts";

const strength = z.number().min(0).max(10).default(1);

const keys = z
  .array(z.strictObject({ frame: z.int(), position: vec3 }))
  .min(1)
  .refine((keys) => keys.every(({ frame }, i) => i === 0 || frame > keys[i - 1].frame), "must be in order of frame");

const goal = z
  .strictObject({
    position: vec3.optional(),
    keys: keys.optional(),
    curve: nameSchema.optional(),
    weight: z.number().positive().max(1e9).default(1),
  })
  .refine(
    ({ position, keys, curve }) => [position, keys, curve].filter((given) => given !== undefined).length === 1,
    "needs one of position, keys or curve",
  );

const fields = {
  count: countSchema,
  area: areaSchema,
  altitude: altitudeSchema.optional(),
  goals: z.array(goal).max(1000).default([]),
  speed: speedSchema.optional(),
  spacing: positive.max(10_000).optional(),
  separation: strength,
  alignment: strength,
  cohesion: strength,
  turnRate: turnRateSchema.default(180),
  buildings: namesSchema.optional(),
  clearance: clearanceSchema.default(1),
  preRoll: preRollSchema.default(2),
  ...lookFields,
};

export type FlockParams = z.infer<z.ZodObject<typeof fields>>;

export const flockPlan: SolverPlan<typeof fields> = {
  version: 2,
  fields,
  defaultClips: [/idle|survey/i, /walk/i, /run|jog|gallop/i, /fly|flap/i],
  needs({ area, goals = [], buildings }) {
    const { setPieces, curves } = areaNeeds(area);
    return {
      setPieces,
      curves: [...curves, ...goals.flatMap(({ curve }, i) => named(`goals[${i}].curve`, curve))],
      buildings: named("buildings", buildings),
    };
  },
  agentCount: ({ count }) => count,
};
