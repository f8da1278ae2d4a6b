import { z } from "zod";
import { assetSummarySchema } from "../index.ts";
import { time } from "./common.ts";

export const assetSchema = z
  .object({
    id: z.string().describe("`sha256:…`, as a spec names it."),
    show: z.string().nullable().describe("Null for an asset of the studio, which every show may use."),
    summary: assetSummarySchema,
    createdAt: time,
  })
  .meta({ id: "Asset" });

export type Asset = z.input<typeof assetSchema>;
