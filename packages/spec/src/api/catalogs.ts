import { z } from "zod";
import { nameSchema } from "../index.ts";
import { pageQuerySchema } from "./common.ts";
import { runSchema } from "./runs.ts";
import { revisionSchema } from "./shots.ts";

export const catalogsQuerySchema = pageQuerySchema.extend({ show: nameSchema.optional() });

export const catalogStatusSchema = z
  .object({
    show: z.string(),
    catalog: z.string(),
    characters: z.int().describe("In its latest revision, with every member of every cast."),
    clips: z.int(),
    latestRun: runSchema,
    latestSucceededRun: runSchema.nullable(),
  })
  .meta({ id: "Catalog" });

export const catalogRevisionSchema = revisionSchema
  .pick({ show: true, revision: true, spec: true, resolved: true, run: true })
  .extend({ catalog: z.string() })
  .meta({ id: "CatalogRevision" });

export type CatalogStatus = z.input<typeof catalogStatusSchema>;
export type CatalogRevision = z.input<typeof catalogRevisionSchema>;
export type { CatalogManifest, Inventory } from "../catalog/inventory.ts";
