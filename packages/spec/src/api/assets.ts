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

export const assetListingSchema = z
  .object({
    main: z.string().describe("The path of the file that refers to the others."),
    files: z.array(
      z.object({
        path: z.string().describe("As it was uploaded. It may begin with `../`, so check it before writing there."),
        sha256: z.string(),
      }),
    ),
  })
  .meta({ id: "AssetListing" });

export type AssetListing = z.input<typeof assetListingSchema>;
export type Asset = z.input<typeof assetSchema>;
