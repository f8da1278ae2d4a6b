import { assetSchema, labelSchema, positive, vec3 } from "@crowdfarm/solvers/plan";
import { z } from "zod";
import { clipsSchema } from "./clips.ts";

export const characterSchema = z.strictObject({
  asset: assetSchema,
  height: positive.optional(),
  rotation: vec3.optional(),
  hide: z.array(labelSchema).optional(),
  tintMaterials: z.array(labelSchema).optional(),
  lods: z.array(assetSchema).max(7).optional(),
  clips: clipsSchema,
});

export type CharacterSpec = z.infer<typeof characterSchema>;
