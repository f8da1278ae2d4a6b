import { z } from "zod";

const UNIT_MS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export const gcRequestSchema = z.strictObject({
  olderThan: z
    .string()
    .regex(/^\d{1,5}[smhd]$/, "must be an age such as 30d, 12h, 15m or 0s")
    .default("30d")
    .describe("How long ago a run must have ended, such as `30d`, `12h`, `15m` or `0s`."),
  dryRun: z.boolean().default(false).describe("Report what would go, and delete nothing."),
});

export function ageInMs(age: string): number {
  return Number.parseInt(age, 10) * UNIT_MS[age.slice(-1) as keyof typeof UNIT_MS];
}

const files = z.object({ count: z.int(), bytes: z.int() });

export const gcReportSchema = z.object({
  dryRun: z.boolean(),
  before: z.iso.datetime().describe("Only runs that had ended by then are collected."),
  runs: z.array(z.object({ id: z.string(), show: z.string(), shot: z.string(), revision: z.int() })),
  jobs: z.int(),
  workers: z.int(),
  blobs: files,
  partialFiles: files.describe("Left by writers that were killed."),
  sparedBlobs: files.describe("Nothing names them, but running work may be about to. A later gc takes them."),
});

export type GcRequest = z.input<typeof gcRequestSchema>;
export type GcReport = z.infer<typeof gcReportSchema>;
