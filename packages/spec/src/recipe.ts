import {
  BODY_TYPES,
  COLOR_SLOTS,
  HEIGHT_RANGE,
  MATCHABLE,
  type PartialRecipe,
  SLIDERS,
  tableOf,
  WARDROBE,
  WARDROBE_PARTS,
} from "@crowdfarm/character/recipe";
import { hexColorSchema } from "@crowdfarm/solvers/plan";
import { z } from "zod";
import { parseWithFaults, SpecError } from "./faults.ts";

export const sliderSchema = z.number().min(-1).max(1);
const heightSchema = z.number().min(HEIGHT_RANGE[0]).max(HEIGHT_RANGE[1]);

/** A mapping that may hold any of some keys, and suggests the nearest for any other. */
export function someOf<Key extends string, Value extends z.ZodType>(keys: readonly Key[], value: Value) {
  return z.strictObject(tableOf(keys, () => value.optional()));
}

/** What it leaves out comes from the default recipe. */
export const recipeSchema = z
  .strictObject({
    height: heightSchema,
    body: someOf(BODY_TYPES, z.number().min(0).max(1)),
    ...tableOf(SLIDERS, () => sliderSchema),
    skeleton: z.enum(["own", "standard"]),
    ...tableOf(WARDROBE_PARTS, (part) => z.enum(WARDROBE[part])),
    colors: someOf(COLOR_SLOTS, hexColorSchema),
    matchShirt: z.array(z.enum(MATCHABLE)).max(MATCHABLE.length),
  })
  .partial() as z.ZodType<PartialRecipe, PartialRecipe>;

/** Throws a `SpecError` that lists every fault. */
export function parseRecipe(value: unknown): PartialRecipe {
  const { data, faults } = parseWithFaults(recipeSchema, value);
  if (!data) throw new SpecError(faults);
  return data;
}
