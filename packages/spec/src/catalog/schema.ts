import { nameSchema, positive } from "@crowdfarm/solvers/plan";
import { z } from "zod";
import { characterSchema } from "../character.ts";
import { clipsSchema } from "../clips.ts";
import { CATALOG_STAGES, farmSchemaOf } from "../farm.ts";

const sheetsSchema = z.strictObject({
  tileHeight: z.int().min(32).max(256).default(96),
  frames: z.int().min(1).max(48).default(12),
});

/** In metres. More than this is a fault. */
export const allowanceSchema = z.strictObject({
  footSlide: positive.default(0.02),
  penetration: positive.default(0.02),
});

/** Every one of some characters with every one of some clips. */
export const catalogSchema = z.strictObject({
  specVersion: z.literal(1).default(1),
  show: nameSchema,
  catalog: nameSchema,
  characters: z.record(nameSchema, characterSchema),
  clips: clipsSchema.unwrap(),
  allow: allowanceSchema.prefault({}),
  sheets: sheetsSchema.prefault({}),
  farm: farmSchemaOf(CATALOG_STAGES).prefault({}),
});

export type Allowance = z.infer<typeof allowanceSchema>;
export type SheetsSpec = z.infer<typeof sheetsSchema>;
