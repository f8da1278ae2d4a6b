import { z } from "zod";
import { nameSchema, prioritySchema } from "../index.ts";
import { changedSince, faultSchema, meta, metaFilter, pageQuerySchema, time } from "./common.ts";

export const runState = z.enum(["queued", "running", "paused", "succeeded", "failed", "cancelled", "superseded"]);

const runKind = z.enum(["shot", "catalog"]);

export const runSchema = z
  .object({
    id: z.string(),
    kind: runKind,
    show: z.string(),
    sequence: z.string().nullable(),
    shot: z.string().describe("The name of its shot, or of its catalog."),
    revision: z.int(),
    meta,
    user: z.string().nullable().describe("Who submitted it."),
    rig: z.object({ name: z.string(), version: z.int() }).nullable(),
    batch: z.string().nullable().describe("The id of the batch that it is part of."),
    wedge: meta
      .nullable()
      .describe(
        "Set for a run that stands beside its shot's latest revision: the values that a wedge tries, or none for a rerun of an earlier spec.",
      ),
    state: runState,
    approved: z.boolean().describe("It is its shot's `approvedRun`."),
    priority: z.int(),
    progress: z.object({ done: z.int(), total: z.int(), fraction: z.number() }),
    etaSeconds: z.int().nullable().describe("The time left, from measured stage times. Null when there is no telling."),
    waitingFor: z.string().nullable().describe("Why none of its jobs is running."),
    failure: z.object({ job: z.string(), error: z.string() }).nullable(),
    warnings: z.array(faultSchema),
    createdAt: time,
    updatedAt: time,
    startedAt: time.nullable(),
    finishedAt: time.nullable(),
    collectedAt: time.nullable().describe("When `crowdfarm gc` removed its jobs and files."),
  })
  .meta({ id: "Run" });

export const runsQuerySchema = pageQuerySchema.extend({
  id: z
    .preprocess((given) => (typeof given === "string" ? [given] : given), z.array(z.string()))
    .optional()
    .describe("Only these runs. Give it once for each."),
  kind: runKind.optional(),
  show: nameSchema.optional(),
  sequence: nameSchema.optional(),
  shot: nameSchema.optional(),
  catalog: nameSchema.optional(),
  state: runState.optional(),
  user: nameSchema.optional(),
  batch: z.string().optional(),
  changedSince,
  meta: metaFilter,
});

const priority = prioritySchema.describe("The higher goes first.");

export const priorityRequestSchema = z.strictObject({ priority });

export const rerunRequestSchema = z.strictObject({
  stages: z.array(z.string()).min(1).describe("These run again, and so does all that follows from them."),
});

export const submitQuerySchema = z.strictObject({
  dryRun: z.enum(["true", "false"]).optional().describe("Answer with the plan, and write nothing."),
  priority: z
    .preprocess((text) => (typeof text === "string" && /^-?\d+$/.test(text) ? Number(text) : text), priority)
    .optional()
    .describe("From 0 to 100, in place of the spec's `farm.priority`."),
  force: z
    .string()
    .transform((text) => text.split(",").map((stage) => stage.trim()))
    .optional()
    .describe("Stages to run again although their results are cached, with commas between."),
  supersede: z
    .stringbool()
    .optional()
    .describe("End each shot's older unfinished runs. Only a redistribution does by default."),
});

export const eventsQuerySchema = z.strictObject({
  show: nameSchema.optional(),
  run: z.string().optional().describe("Only this run, and its jobs too."),
  batch: z.string().optional().describe("Only this batch's runs, and its summary too."),
  changedSince,
});

export type Run = z.input<typeof runSchema>;
export type EventsQuery = z.input<typeof eventsQuerySchema>;
export type RunsQuery = Partial<Omit<z.output<typeof runsQuerySchema>, "meta" | "changedSince">> & {
  changedSince?: string;
};
