// What the REST API takes and gives. Add to these freely, but keep what is there.
import { z } from "zod";
import { assetSummarySchema, nameSchema } from "./index.ts";

const time = z.codec(z.iso.datetime(), z.date(), {
  decode: (text) => new Date(text),
  encode: (date) => date.toISOString(),
});

const faultSchema = z.object({
  field: z.string().describe("Such as `layers[0].clips[1]`. Empty for the document as a whole."),
  message: z.string(),
});

export const problemSchema = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.number(),
    detail: z.string(),
    errors: z.array(faultSchema),
  })
  .meta({ id: "Problem", description: "An RFC 9457 problem document" });

export function pageOf<Item extends z.ZodType>(item: Item) {
  return z.object({
    items: z.array(item),
    next: z.string().nullable().describe("The `cursor` of the next page, or null on the last."),
  });
}

export const pageQuerySchema = z.strictObject({
  cursor: z.string().optional().describe("The `next` of the page before."),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});

export const assetSchema = z
  .object({
    id: z.string().describe("`sha256:…`, as a spec names it."),
    show: z.string().nullable().describe("Null for an asset of the studio, which every show may use."),
    summary: assetSummarySchema,
    createdAt: time,
  })
  .meta({ id: "Asset" });

const runState = z.enum(["queued", "running", "paused", "succeeded", "failed", "cancelled", "superseded"]);
const meta = z.record(z.string(), z.unknown());

export const runSchema = z
  .object({
    id: z.string(),
    show: z.string(),
    sequence: z.string().nullable(),
    shot: z.string(),
    revision: z.int(),
    meta,
    state: runState,
    priority: z.int(),
    progress: z.object({ done: z.int(), total: z.int(), fraction: z.number() }),
    failure: z.object({ job: z.string(), error: z.string() }).nullable(),
    warnings: z.array(faultSchema),
    createdAt: time,
    updatedAt: time,
    startedAt: time.nullable(),
    finishedAt: time.nullable(),
  })
  .meta({ id: "Run" });

/** Begins each query parameter that filters by a key of `meta`. The API gathers them under `meta`, prefix and all. */
export const META_PREFIX = "meta.";

export const shotsQuerySchema = pageQuerySchema.extend({
  sequence: nameSchema.optional(),
  meta: z
    .record(z.string(), z.string({ error: "must be given once" }), { error: "is written meta.KEY=VALUE" })
    .describe("Any number of `meta.KEY=VALUE`, such as `meta.trackerId=4711`.")
    .optional()
    .transform((given = {}) =>
      Object.fromEntries(Object.entries(given).map(([key, value]) => [key.slice(META_PREFIX.length), value])),
    ),
});

export const runsQuerySchema = shotsQuerySchema.extend({
  show: nameSchema.optional(),
  shot: nameSchema.optional(),
  state: runState.optional(),
});

export const shotStatusSchema = z
  .object({
    show: z.string(),
    sequence: z.string().nullable(),
    shot: z.string(),
    revision: z.int().describe("The latest."),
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
    run: runSchema,
    createdAt: time,
  })
  .meta({ id: "Revision" });

const plannedJob = z.object({
  id: z.string().describe("The job's key. Runs that need the same work share the job."),
  name: z.string(),
  stage: z.string(),
  cached: z.boolean().describe("Its result was there when the shot was submitted."),
});

export const planSchema = z
  .object({
    show: z.string(),
    shot: z.string(),
    revision: z.int().describe("The number that the revision would get."),
    jobs: z.array(plannedJob),
    warnings: z.array(faultSchema),
  })
  .meta({ id: "Plan", description: "What a submission would do" });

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
    ...effort,
  })
  .meta({ id: "Job", description: "The worker, times and usage are those of its latest attempt" });

export const jobsQuerySchema = pageQuerySchema.extend({ state: jobState.optional() });

export const attemptSchema = z
  .object({
    number: z.int(),
    state: z.enum(["running", "succeeded", "failed", "lost", "returned", "cancelled"]),
    error: z.string().nullable(),
    ...effort,
  })
  .meta({ id: "Attempt" });

export const logLineSchema = z
  .object({ attempt: z.int(), number: z.int(), time, text: z.string() })
  .meta({ id: "LogLine" });

// The types of the documents as they travel, with times as text.
export type Problem = z.input<typeof problemSchema>;
export type Asset = z.input<typeof assetSchema>;
export type Run = z.input<typeof runSchema>;
export type RunsQuery = Partial<Omit<z.output<typeof runsQuerySchema>, "meta">>;
export type Plan = z.input<typeof planSchema>;
export type Job = z.input<typeof jobSchema>;
export type LogLine = z.input<typeof logLineSchema>;

export interface Page<Item> {
  items: Item[];
  next: string | null;
}
