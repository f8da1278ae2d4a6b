import { z } from "zod";
import { manifestSchema } from "../manifest.ts";
import { type Allowance, allowanceSchema } from "./schema.ts";

export const INVENTORY_FILE = "inventory.json";

const metres = z.array(z.number().nullable());

/** Each list of a character has one entry for each clip. */
export const inventorySchema = z.object({
  inventoryVersion: z.literal(1),
  allow: allowanceSchema,
  sheet: z
    .object({ tileWidth: z.int(), tileHeight: z.int(), columns: z.int(), charactersPerPage: z.int() })
    .describe("Characters fill each page in their order, row by row."),
  clips: z.array(z.object({ name: z.string(), sheets: z.array(z.string()).describe("The path of each page.") })),
  reasons: z.array(z.string()).describe("Why there are gaps."),
  characters: z.array(
    z.object({
      name: z.string(),
      bytes: z.int().describe("Of the built character, in the farm's storage."),
      gap: z.array(z.int().nullable()).describe("An index into `reasons`, or null where it has the clip."),
      footSlide: metres.describe("In metres. Null for a gap, and where it cannot be measured."),
      penetration: metres.describe("Likewise."),
    }),
  ),
});

export type Inventory = z.infer<typeof inventorySchema>;

export const catalogManifestSchema = manifestSchema
  .pick({ manifestVersion: true, show: true, warnings: true, files: true })
  .extend({
    catalog: z.string(),
    stats: z.object({
      characters: z.int(),
      clips: z.int(),
      gaps: z.int(),
      footSlide: z.int().describe("How many pairs are over the allowance."),
      penetration: z.int().describe("Likewise."),
      characterBytes: z.int(),
    }),
  });

export type CatalogManifest = z.infer<typeof catalogManifestSchema>;

export type ClipFault = keyof Allowance;

/** What is measured of one clip on one character, in metres. */
export type ClipMeasures = Record<ClipFault, number | null>;

export const CLIP_FAULTS: ClipFault[] = ["footSlide", "penetration"];

export function faultsOver(allow: Allowance, measures: ClipMeasures): ClipFault[] {
  return CLIP_FAULTS.filter((fault) => (measures[fault] ?? 0) > allow[fault]);
}

/** One clip on one character, both by their places in an inventory. */
export function pairOf({ characters, reasons, allow }: Inventory, character: number, clip: number) {
  const own = characters[character];
  const measures = { footSlide: own.footSlide[clip], penetration: own.penetration[clip] };
  const reason = own.gap[clip];
  return { ...measures, gap: reason === null ? null : reasons[reason], faults: faultsOver(allow, measures) };
}
