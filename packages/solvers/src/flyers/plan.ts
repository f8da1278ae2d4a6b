import { z } from "zod";
import { choiceOf, coordinate, countSchema, nameSchema, positive } from "../fields.ts";
import {
  altitudeSchema,
  clearanceSchema,
  named,
  namesSchema,
  preRollSchema,
  speedSchema,
  turnRateSchema,
  vehicleLookFields,
} from "../moving-fields.ts";
import type { SolverPlan } from "../solver-plan.ts";

const fields = {
  buildings: namesSchema,
  count: countSchema,
  speed: speedSchema.default([8, 14]),
  clearance: clearanceSchema.default(3),
  range: positive.default(40),
  altitude: altitudeSchema.default([8, 100_000]),
  ground: z.union([coordinate, nameSchema], { error: "must be a height, or the name of a set piece" }).default(0),
  turnRate: turnRateSchema.default(90),
  followers: z
    .strictObject({
      share: z.number().min(0).max(1).default(0.1),
      characters: choiceOf(nameSchema).optional(),
      speed: speedSchema.default([4, 6]),
    })
    .prefault({}),
  preRoll: preRollSchema.default(4),
  ...vehicleLookFields,
};

export type FlyersParams = z.infer<z.ZodObject<typeof fields>>;

export const flyersPlan: SolverPlan<typeof fields> = {
  version: 1,
  fields,
  defaultClips: [/fly|hover/i],
  needs: ({ buildings, ground, followers }) => ({
    buildings: named("buildings", buildings),
    setPieces: named("ground", typeof ground === "string" ? ground : []),
    characters: named(
      "followers.characters",
      followers?.characters?.map(({ name }) => name),
    ),
  }),
  agentCount: ({ count }) => count,
};
