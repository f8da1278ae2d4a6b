import { z } from "zod";
import { nameSchema, versionSchema } from "../index.ts";
import { faultSchema, pageQuerySchema, time } from "./common.ts";
import { runSchema, runState } from "./runs.ts";
import { planSchema } from "./shots.ts";

export const bulkRequestSchema = z.strictObject({
  shots: z.array(z.unknown()).min(1).describe("Shot specs. One that is refused does not stop the rest."),
  origins: z
    .array(z.strictObject({ source: z.string().max(4096), errors: z.array(faultSchema).optional() }))
    .optional()
    .describe("For each spec in turn: its file or row, and any faults that the sender has found, which refuse it."),
});

export const wedgeRequestSchema = z.strictObject({
  params: z
    .record(z.string(), z.array(z.unknown()).min(1))
    .refine((params) => Object.keys(params).length > 0, "must name a parameter")
    .describe("The values of each parameter. Every combination is run."),
  version: versionSchema.optional().describe("Of the rig. By default, the one that the shot pins or follows."),
});

const failureSchema = z
  .object({
    show: z.string().nullable(),
    shot: z.string().nullable(),
    index: z.int().nullable().describe("For a refused spec of a bulk submission, its place in `shots`."),
    source: z.string().optional().describe("Its file or row, if the sender gave one."),
    run: z.string().nullable().describe("Null for a shot that was refused."),
    job: z.string().nullable(),
    error: z.string(),
    errors: z.array(faultSchema).describe("A refused shot's faults, by field."),
  })
  .meta({ id: "BatchFailure" });

const skippedSchema = z.object({ show: z.string(), shot: z.string(), reason: z.string() }).meta({ id: "SkippedShot" });

export const batchSummarySchema = z
  .object({
    id: z.string(),
    kind: z.enum(["redistribute", "wedge", "bulk", "edits"]),
    title: z.string().describe("Such as `plaza@3`."),
    user: z.string(),
    state: runState.describe("Live while any run is. Then `failed` if any shot failed or was refused."),
    progress: runSchema.shape.progress.describe("In jobs, over its runs."),
    counts: z.record(z.enum([...runState.options, "refused", "skipped"]), z.int()).describe("Its shots, by state."),
    createdAt: time,
    finishedAt: time.nullable(),
  })
  .meta({ id: "BatchSummary" });

export const batchSchema = batchSummarySchema
  .extend({
    etaSeconds: z.int().nullable(),
    runs: z.array(runSchema),
    failures: z.array(failureSchema).describe("The shots that were refused, and those whose runs have failed."),
    skipped: z.array(skippedSchema),
  })
  .meta({ id: "Batch" });

export const batchesQuerySchema = pageQuerySchema.extend({ show: nameSchema.optional(), user: nameSchema.optional() });

export const batchPlanSchema = z
  .object({
    shots: z.array(planSchema),
    failures: z.array(failureSchema).describe("The shots that would be refused."),
    skipped: z.array(skippedSchema),
    jobs: z.object({ run: z.int(), cached: z.int() }).describe("A job that shots share counts once."),
  })
  .meta({ id: "BatchPlan", description: "What a batch would do" });

export type Batch = z.input<typeof batchSchema>;
export type BatchSummary = z.input<typeof batchSummarySchema>;
export type BulkRequest = z.output<typeof bulkRequestSchema>;
export type BatchPlan = z.input<typeof batchPlanSchema>;
export type BatchFailure = z.input<typeof failureSchema>;
export type SkippedShot = z.input<typeof skippedSchema>;
export type WedgeRequest = z.output<typeof wedgeRequestSchema>;
