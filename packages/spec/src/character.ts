import type { Recipe } from "@crowdfarm/character/recipe";
import { assetSchema, colorSchema, labelSchema, positive, vec3 } from "@crowdfarm/solvers/plan";
import { z } from "zod";
import { byLabel, castSchema, shapeWeightSchema } from "./cast/schema.ts";
import { clipsSchema, jointMapSchema } from "./clips.ts";
import { characterReferenceSchema } from "./output.ts";
import { recipeSchema } from "./recipe.ts";
import { fpsSchema } from "./time.ts";

export const characterSchema = z.strictObject({
  asset: assetSchema,
  reference: characterReferenceSchema.optional(),
  height: positive.optional(),
  rotation: vec3.optional(),
  hide: z.array(labelSchema).optional(),
  tintMaterials: z.array(labelSchema).optional(),
  sockets: z.array(labelSchema).optional(),
  tints: byLabel(colorSchema).optional(),
  shapes: byLabel(shapeWeightSchema).optional(),
  recipe: recipeSchema.optional(),
  cast: castSchema.optional(),
  lods: z.array(assetSchema).max(7).optional(),
  mirror: z.boolean().optional(),
  sequence: z.strictObject({ fps: fpsSchema.optional(), tolerance: z.number().min(0).max(1).optional() }).optional(),
  map: jointMapSchema.optional(),
  clips: clipsSchema,
});

/** One character or a whole cast, as a spec gives it. */
export type WrittenCharacter = z.infer<typeof characterSchema>;

/** One character of a checked shot. */
export interface CharacterSpec extends Omit<WrittenCharacter, "recipe" | "cast"> {
  /** Every built-in human has one. */
  recipe?: Recipe;
  /** The cast that it was drawn from. */
  of?: string;
}
