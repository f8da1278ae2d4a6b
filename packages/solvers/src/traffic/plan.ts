import { z } from "zod";
import { countSchema, nameSchema } from "../fields.ts";
import { named, namesSchema, preRollSchema, speedSchema, vehicleLookFields } from "../moving-fields.ts";
import type { SolverPlan } from "../solver-plan.ts";

const metres = z.number().min(0).max(10_000);
/** Metres a second squared. */
const rate = z.number().min(0.01).max(1000);

const fields = {
  lanes: namesSchema,
  count: countSchema,
  speed: speedSchema.default([11, 14]),
  headway: z.number().min(0.2).max(60).default(1.2),
  gap: metres.min(0.01).default(2),
  acceleration: rate.default(1),
  braking: rate.default(2),
  cornering: rate.default(2.5),
  rounding: metres.default(2),
  tow: z
    .union([metres, z.record(nameSchema, metres)], { error: "must be a length, or characters with lengths" })
    .default(0),
  preRoll: preRollSchema.default(30),
  ...vehicleLookFields,
};

export type TrafficParams = z.infer<z.ZodObject<typeof fields>>;

/** Lanes' lengths are not known yet, so the estimate has every vehicle replaced this often, in seconds. */
const SHORT_TRIP = 10;

export const trafficPlan: SolverPlan<typeof fields> = {
  version: 3,
  fields,
  defaultClips: [/idle/i, /drive/i],
  sways: true,
  needs: ({ lanes, tow }) => ({
    curves: named("lanes", lanes),
    characters: named("tow", typeof tow === "object" ? Object.keys(tow) : []),
  }),
  agentCount: ({ count }, _, seconds) => Math.ceil(count * (1 + seconds / SHORT_TRIP)),
};
