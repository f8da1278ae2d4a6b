import { z } from "zod";
import { changedSince, pageOf, pageQuerySchema, time } from "./common.ts";

export const plannedJob = z.object({
  id: z.string().describe("The job's key. Runs that need the same work share the job."),
  name: z.string(),
  stage: z.string(),
  cached: z.boolean().describe("Its result was there when the shot was submitted."),
});

const jobState = z.enum(["waiting", "ready", "running", "succeeded", "failed", "cancelled"]);

const effort = {
  worker: z.string().nullable(),
  startedAt: time.nullable(),
  finishedAt: time.nullable(),
  cpuMs: z.number().nullable(),
  peakMemoryMb: z.number().nullable(),
};

export const jobSchema = plannedJob
  .extend({
    state: jobState,
    attempts: z.int(),
    error: z.string().nullable(),
    waitingFor: z.string().nullable(),
    updatedAt: time,
    ...effort,
  })
  .meta({ id: "Job", description: "The worker, times and usage are those of its latest attempt" });

export const jobsQuerySchema = pageQuerySchema.extend({ state: jobState.optional(), changedSince });

export const attemptSchema = z
  .object({
    number: z.int(),
    state: z.enum(["running", "succeeded", "failed", "lost", "returned", "cancelled"]),
    fault: z.enum(["input", "machine", "memory", "timeout"]).nullable().describe("Of a failed attempt."),
    error: z.string().nullable(),
    ...effort,
  })
  .meta({ id: "Attempt" });

export const runAttemptSchema = attemptSchema
  .extend({ job: plannedJob.pick({ id: true, name: true, stage: true }) })
  .meta({ id: "RunAttempt" });

export const graphNodeSchema = plannedJob
  .pick({ id: true, name: true })
  .extend({ inputs: z.array(z.string()).describe("The ids of the jobs that it needs.") })
  .meta({ id: "GraphNode" });

export const logLineSchema = z
  .object({ attempt: z.int(), number: z.int(), time, text: z.string() })
  .meta({ id: "LogLine" });

export const jobHistorySchema = jobSchema.extend({ history: z.array(attemptSchema) });

export const jobEventSchema = jobSchema.extend({ run: z.string() });

export const logQuerySchema = pageQuerySchema.extend({
  attempt: z.coerce.number().pipe(z.int32().min(1)).optional(),
  tail: z.coerce.number().int().min(1).max(1000).optional().describe("The last so many lines, in place of a page."),
});

export const logPageSchema = pageOf(logLineSchema).extend({
  follow: z.string().describe("The `cursor` for the lines after these, also for those that are not yet written."),
});

export type Job = z.input<typeof jobSchema>;
export type GraphNode = z.input<typeof graphNodeSchema>;
export type RunAttempt = z.input<typeof runAttemptSchema>;
export type JobHistory = z.input<typeof jobHistorySchema>;
export type LogLine = z.input<typeof logLineSchema>;
export type LogPage = z.input<typeof logPageSchema>;
