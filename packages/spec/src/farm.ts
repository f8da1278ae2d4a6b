import { nameSchema } from "@crowdfarm/solvers/plan";
import { z } from "zod";

export const STAGES = [
  "prepare",
  "simulate",
  "place",
  "collide",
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

export const CATALOG_STAGES = ["prepare", "survey", "sheet", "inventory"] as const;

export type Stage = (typeof STAGES | typeof CATALOG_STAGES)[number];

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

/** Where and when the jobs run. None of it changes a result, so none of it is in a job's key. */
export function farmSchemaOf(stages: readonly Stage[]) {
  const needs = Object.fromEntries(stages.map((stage) => [stage, needsSchema.optional()]));
  const stagesSchema = z.strictObject(needs as Record<Stage, z.ZodOptional<typeof needsSchema>>);
  return z.strictObject({ priority: prioritySchema.optional(), stages: stagesSchema.prefault({}) });
}

export const farmSchema = farmSchemaOf(STAGES);
