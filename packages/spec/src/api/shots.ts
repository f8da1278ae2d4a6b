import { z } from "zod";
import { nameSchema } from "../index.ts";
import { faultSchema, meta, metaFilter, pageQuerySchema, time } from "./common.ts";
import { plannedJob } from "./jobs.ts";
import { differenceSchema, sourcesSchema } from "./repository.ts";
import { runSchema, runState } from "./runs.ts";

export const showSchema = z
  .object({
    show: z.string(),
    shots: z.int(),
    approvedShots: z.int(),
    shotsByState: z.record(runState, z.int()).describe("By the state of each shot's latest run."),
    progress: runSchema.shape.progress.describe("In jobs, over each shot's latest run."),
    jobs: z.object({ waiting: z.int(), ready: z.int(), running: z.int() }).describe("Those that are still to finish."),
    etaSeconds: z.int().nullable().describe("Until the last of its queued and running runs ends."),
    updatedAt: time.describe("When a shot's latest run last changed."),
  })
  .meta({ id: "Show" });

export const shotsQuerySchema = pageQuerySchema.extend({
  sequence: nameSchema.optional(),
  state: runState.optional().describe("Of the latest run."),
  user: nameSchema.optional().describe("Who submitted the latest run."),
  meta: metaFilter,
});

export const shotStatusSchema = z
  .object({
    show: z.string(),
    sequence: z.string().nullable(),
    shot: z.string(),
    revision: z.int().describe("The latest that is no wedge."),
    meta,
    latestRun: runSchema,
    latestSucceededRun: runSchema.nullable(),
    approvedRun: runSchema.nullable(),
    createdAt: time,
  })
  .meta({ id: "Shot" });

export const revisionSchema = z
  .object({
    show: z.string(),
    shot: z.string(),
    revision: z.int(),
    spec: z.record(z.string(), z.unknown()).describe("As it was posted, before defaults."),
    resolved: z
      .record(z.string(), z.unknown())
      .describe("With its rig and `lib:` assets filled in. Post it to get the same run."),
    ...sourcesSchema.shape,
    forced: z.array(z.string()).describe("The stages that it forced to run again."),
    run: runSchema,
    createdAt: time,
  })
  .meta({ id: "Revision" });

export const planSchema = z
  .object({
    show: z.string(),
    shot: z.string(),
    revision: z.int().describe("The number that the revision would get."),
    ...sourcesSchema.shape,
    wedge: runSchema.shape.wedge,
    changes: z
      .array(differenceSchema)
      .describe("From the latest revision, between the resolved specs. None for a new shot."),
    jobs: z.array(
      plannedJob.extend({ why: z.string().nullable().describe("Why it would run. Null if it is cached.") }),
    ),
    warnings: z.array(faultSchema),
  })
  .meta({ id: "Plan", description: "What a submission would do" });

export type Show = z.input<typeof showSchema>;
export type ShotStatus = z.input<typeof shotStatusSchema>;
export type Revision = z.input<typeof revisionSchema>;
export type Plan = z.input<typeof planSchema>;
