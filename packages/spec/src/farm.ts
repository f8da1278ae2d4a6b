import { nameSchema } from "@crowdfarm/solvers/plan";
import { z } from "zod";

export const STAGES = [
  "prepare",
  "simulate",
  "lod",
  "pose-reuse",
  "edit",
  "cull",
  "unroll",
  "preview",
  "render",
  "movie",
  "render-manifest",
] as const;

export type Stage = (typeof STAGES)[number];

export const prioritySchema = z.int().min(0).max(100);

const needsSchema = z.strictObject({
  tag: nameSchema.optional(),
  memoryMb: z
    .int()
    .min(100)
    .max(2 ** 24)
    .optional(),
  timeoutSeconds: z
    .int()
    .min(1)
    .max(14 * 24 * 3600)
    .optional(),
});

const stagesSchema = z.strictObject(
  Object.fromEntries(STAGES.map((stage) => [stage, needsSchema.optional()])) as Record<
    Stage,
    z.ZodOptional<typeof needsSchema>
  >,
);

/** Where and when the jobs run. None of it changes a result, so none of it is in a job's key. */
export const farmSchema = z.strictObject({ priority: prioritySchema.optional(), stages: stagesSchema.prefault({}) });
