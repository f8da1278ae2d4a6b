import { assetSchema, labelSchema, nameSchema, vec3 } from "@crowdfarm/solvers/plan";
import { z } from "zod";

/** A guide for solvers, whose points are joined by straight lines. It is not drawn. One from a file may be many. */
export const curveSchema = z
  .strictObject({
    name: nameSchema,
    points: z.array(vec3).min(2).optional(),
    asset: assetSchema.optional(),
    lines: z.array(labelSchema).min(1).optional().describe("Patterns over the names of the asset's objects or nodes."),
    closed: z.boolean().default(false),
  })
  .refine(({ points, asset }) => (points === undefined) !== (asset === undefined), "needs either points or an asset")
  .refine(({ lines, asset }) => !lines || asset !== undefined, {
    path: ["lines"],
    error: "picks lines from an asset, so it needs one",
  });
