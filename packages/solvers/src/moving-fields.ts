// Fields that the solvers of moving agents share.
import { z } from "zod";
import { type Choice, lookFields, nameSchema, positive, spreadOf } from "./fields.ts";

export const namesSchema = z
  .union([nameSchema.transform((name) => [name]), z.array(nameSchema).min(1)], {
    error: "must be a name, or a list of names",
  })
  .refine((names) => new Set(names).size === names.length, "names one twice");

export function named(field: string, names: string | string[] = []) {
  return [names].flat().map((name) => ({ field, name }));
}

/** The attribute for the metres behind an agent that its trailer takes. */
export const TOW = "tow";

/** Metres a second. */
export const speedSchema = spreadOf(z.number().min(0.01).max(1000));

export const preRollSchema = z.number().min(0).max(3600).describe("Seconds simulated before the first frame.");

/** Vehicles of a kind are all one size. */
export const vehicleLookFields = { ...lookFields, scale: spreadOf(positive).default(1) };

const metres = z.number().min(0).max(100_000);

/** Metres above the ground. */
export const altitudeSchema = z
  .tuple([metres, metres], { error: "must be two heights: [low, high]" })
  .refine(([low, high]) => low <= high, "must go from low to high");

export const clearanceSchema = z.number().min(0).max(1000);

/** Degrees a second. */
export const turnRateSchema = z.number().min(5).max(3600);

export function namedChoice(field: string, choice: Choice = []) {
  return choice.map(({ name }) => ({ field, name }));
}
