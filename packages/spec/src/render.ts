import { z } from "zod";
import { frameRangeSchema } from "./time.ts";

export const rendererNameSchema = z
  .string()
  .regex(/^[a-z][\w.-]{0,63}$/i, "must be the name of a renderer's profile, such as usdrecord or karma-xpu");

/** A spec only names a renderer: its command is the worker's. */
export const renderSchema = z.strictObject({
  renderer: rendererNameSchema,
  frames: frameRangeSchema.optional(),
  chunkSize: z.int().min(1).optional(),
  movie: z.boolean().default(true),
});
