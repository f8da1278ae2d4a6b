import { EXPRESSIONS, PALETTE_NAMES } from "@crowdfarm/character/recipe";
import { builtinSummaries, HUMAN } from "@crowdfarm/importers/summary";
import { nameSchema } from "@crowdfarm/solvers/plan";
import { z } from "zod";
import { recipeSchema } from "../recipe.ts";

const CLIPS = builtinSummaries.get(HUMAN)?.clips.map(({ name }) => name) ?? [];
const side = z.int().min(16).max(1024);

export const portraitRequestSchema = z.strictObject({
  recipe: recipeSchema.default({}),
  clip: z.enum(CLIPS).default("idle"),
  phase: z.number().min(0).max(1).default(0).describe("How far through the clip."),
  lod: z.int().min(0).max(3).default(0).describe("0 is the finest."),
  expression: z.enum(EXPRESSIONS).optional(),
  turn: z.number().min(-360).max(360).default(20).describe("Degrees about Y."),
  framing: z.enum(["body", "face"]).default("body"),
  resolution: z.tuple([side, side]).default([480, 640]),
});

export const recipeGltfRequestSchema = z.strictObject({
  recipe: recipeSchema.default({}),
  name: nameSchema.default("character").describe("Of its root node."),
});

export const randomRecipeQuerySchema = z.strictObject({
  seed: z.coerce.number().pipe(z.int()).describe("The same seed gives the same recipe."),
  palette: z.enum(PALETTE_NAMES).optional(),
});

export type PortraitRequest = z.input<typeof portraitRequestSchema>;
export type Portrait = z.output<typeof portraitRequestSchema>;
export type RecipeGltfRequest = z.input<typeof recipeGltfRequestSchema>;
export type RecipeGltf = z.output<typeof recipeGltfRequestSchema>;
export type RandomRecipeQuery = z.output<typeof randomRecipeQuerySchema>;
