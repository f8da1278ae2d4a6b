import { nameSchema } from "@crowdfarm/solvers/plan";
import { z } from "zod";

const pathText = z
  .string()
  .min(1)
  .max(500)
  .refine((text) => !/[\p{Cc}\p{Cs}\ufffe\uffff]/u.test(text), "must not hold control characters");

const rule = pathText.regex(/^[^=]+=.+$/, "must be FROM=TO, such as /Volumes/shows=/mnt/shows");

export const handOffQuerySchema = z.strictObject({
  folder: pathText.describe("Where the run's files have been written."),
  map: z
    .preprocess((given) => (typeof given === "string" ? [given] : given), z.array(rule))
    .default([])
    .describe("Any number of `FROM=TO`. The longest `FROM` that begins `folder` is replaced."),
  renderer: z.enum(["usdrecord", "husk"]).default("usdrecord"),
});

export const openCueQuerySchema = handOffQuerySchema.extend({
  user: nameSchema.optional().describe("Who owns the job in OpenCue. By default, the token's user."),
});

export const particlesQuerySchema = z.strictObject({ layer: nameSchema });

export type HandOff = z.output<typeof handOffQuerySchema>;

/** What a run exports as, with what each needs to know. */
export type ExportRequest =
  | ({ format: "openjd" | "opencue"; user?: string } & Pick<HandOff, "folder"> & Partial<HandOff>)
  | { format: "particles"; layer: string };
