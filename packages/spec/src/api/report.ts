import { z } from "zod";
import { batchSchema, batchSummarySchema } from "./batches.ts";
import { runSchema } from "./runs.ts";

const sideSchema = z
  .object({
    run: z.string(),
    revision: z.int(),
    agents: z.int().describe("Delivered."),
    prototypes: z.int(),
    bytes: z.number().describe("Of the scene, without pictures."),
  })
  .meta({ id: "ReportSide" });

const rowSchema = z.object({
  ...runSchema.pick({ show: true, shot: true, revision: true, state: true, wedge: true }).shape,
  run: z.string(),
  before: sideSchema.nullable().describe("The shot's last succeeded run before this one, if its files are kept."),
  after: sideSchema.nullable(),
  frame: z.int().nullable().describe("The preview that is shown and compared."),
  pictureChange: z.number().nullable().describe("The share of its pixels that differ visibly, from 0 to 1."),
  staleEdits: z.int().describe("How many of the run's edits are known to be stale."),
  warnings: z.array(z.string()).describe("Those of the run's spec, then those that its jobs found."),
});

export const batchReportSchema = batchSummarySchema
  .extend({
    shots: z.array(rowSchema).describe("The most changed first."),
    ...batchSchema.pick({ failures: true, skipped: true }).shape,
  })
  .meta({ id: "BatchReport" });

export type BatchReport = z.input<typeof batchReportSchema>;
export type ReportRow = z.input<typeof rowSchema>;
