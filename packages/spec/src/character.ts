import { assetSchema, labelSchema, positive, vec3 } from "@crowdfarm/solvers/plan";
import { z } from "zod";
import { clipsSchema } from "./clips.ts";
import { fpsSchema } from "./time.ts";

export const characterSchema = z.strictObject({
  asset: assetSchema,
  height: positive.optional(),
  rotation: vec3.optional(),
  hide: z.array(labelSchema).optional(),
  tintMaterials: z.array(labelSchema).optional(),
  lods: z.array(assetSchema).max(7).optional(),
  mirror: z.boolean().optional(),
  sequence: z.strictObject({ fps: fpsSchema.optional(), tolerance: z.number().min(0).max(1).optional() }).optional(),
  clips: clipsSchema,
});

export type CharacterSpec = z.infer<typeof characterSchema>;
