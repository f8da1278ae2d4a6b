import {
  BODY_TYPES,
  COLOR_SLOTS,
  PALETTE_NAMES,
  SLIDERS,
  tableOf,
  WARDROBE,
  WARDROBE_PARTS,
} from "@crowdfarm/character/recipe";
import { LIMITS, quote, suggest } from "@crowdfarm/common";
import { choiceOf, colorSchema, hexColorSchema, labelSchema, positive, spreadOf } from "@crowdfarm/solvers/plan";
import { z } from "zod";
import { sliderSchema, someOf } from "../recipe.ts";

/** The most meshes, groups, materials or shapes that a cast may vary, since each is drawn for every member. */
const MOST_VARIED = 64;

/** In a `oneOf` group, the choice of none of its meshes. */
export const NO_MESH = "none";

export const shapeWeightSchema = z.number().min(-10).max(10);

/** Something for each of some names in a file. */
export function byLabel<Value extends z.ZodType>(value: Value) {
  return z
    .record(labelSchema, value)
    .refine((record) => Object.keys(record).length <= MOST_VARIED, `must have at most ${MOST_VARIED} entries`);
}

function choiceFrom(options: readonly string[]) {
  const error = ({ input }: { input: unknown }) =>
    `there is no ${quote(String(input))}. ${suggest(String(input), options)}`;
  return choiceOf(z.string().refine((name) => options.includes(name), { error })).optional();
}

/** What varies recipes. */
export const recipeDistributions = {
  body: choiceFrom(["average", ...BODY_TYPES]),
  ...tableOf(SLIDERS, () => spreadOf(sliderSchema).optional()),
  ...tableOf(WARDROBE_PARTS, (part) => choiceFrom(WARDROBE[part])),
  palette: z.enum(PALETTE_NAMES).optional(),
  colors: someOf(COLOR_SLOTS, z.array(hexColorSchema).min(1)).optional(),
};

/** What varies a character from a file. */
export const fileDistributions = {
  meshes: byLabel(z.number().min(0).max(1)).optional(),
  oneOf: z
    .array(choiceOf(labelSchema).refine((group) => group.length <= MOST_VARIED, `must have at most ${MOST_VARIED}`))
    .max(MOST_VARIED)
    .optional(),
  tints: byLabel(z.array(colorSchema).min(1)).optional(),
  shapes: byLabel(spreadOf(shapeWeightSchema)).optional(),
};

export const castSchema = z.strictObject({
  count: z.int().min(1).max(LIMITS.characters),
  seed: z.int().default(0),
  height: spreadOf(positive).optional(),
  ...recipeDistributions,
  ...fileDistributions,
});

export type CastSpec = z.infer<typeof castSchema>;
