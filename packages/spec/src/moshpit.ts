import { countSchema, namesSchema, sizeSchema, vec3 } from "@crowdfarm/solvers/plan";
import { z } from "zod";

const settings = z.strictObject({
  nearest: countSchema.optional().describe("So many of those in view that come nearest to the camera."),
  region: z.strictObject({ center: vec3, size: sizeSchema }).optional().describe("Those that enter this box."),
  drive: z.enum(["limits", "motors"]).default("limits"),
  limit: z.number().min(1).max(120).default(30).describe("Degrees that a joint may be bent from its animation."),
  substeps: z.int().min(1).max(16).default(2),
  preRoll: z.int().min(0).max(240).default(6).describe("Frames in which the bodies settle."),
  set: z
    .union([z.boolean(), namesSchema], { error: "must be true, false or names of set pieces" })
    .default(true)
    .describe("What they collide with. True is every visible piece."),
  tileSize: z.int().min(1).max(500).default(250).describe("The most ragdolls that are solved together."),
  shards: z.int().min(1).max(64).default(2).describe("Jobs that run side by side."),
  showCapsules: z.boolean().default(false).describe("In the previews."),
});

export const moshpitSchema = z.preprocess(
  (value) => (value === true ? {} : value === false ? undefined : value),
  settings.optional(),
);

export type MoshpitSpec = z.infer<typeof settings>;
