import { z } from "zod";
import { time } from "./common.ts";

export const workerSchema = z
  .object({
    name: z.string(),
    state: z.enum(["active", "drained", "set-aside", "offline"]),
    reason: z.string().nullable().describe("Why it was drained or set aside. Null for a token limited to shows."),
    slots: z.int(),
    memoryMb: z.int(),
    tags: z.array(z.string()),
    release: z.string(),
    seenAt: time,
    processes: z.int().describe("How many of that name are alive."),
    jobs: z.array(z.object({ id: z.string(), show: z.string(), stage: z.string(), attempt: z.int(), startedAt: time })),
  })
  .meta({ id: "Worker" });

export const drainRequestSchema = z.strictObject({
  reason: z
    .string()
    .max(1000)
    .refine((text) => !/[\p{Cc}\p{Cs}]/u.test(text), "must not hold control characters")
    .optional(),
});

export type Worker = z.input<typeof workerSchema>;
