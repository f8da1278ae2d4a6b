import { InputError } from "@crowdfarm/common";
import { z } from "zod";
import { parseFrames } from "./frames.ts";

export { frameSchema } from "@crowdfarm/solvers/plan";

export const frameRangeSchema = z
  .union([z.string(), z.number()], {
    error: "must be a frame range, such as 1001-1048",
  })
  .transform((range, context) => {
    try {
      return parseFrames(range);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      context.addIssue({ code: "custom", message: error.message });
      return z.NEVER;
    }
  });

export const unbrokenRange = frameRangeSchema.refine(
  (frames) => frames[frames.length - 1] - frames[0] === frames.length - 1,
  "must be one range with no gaps, such as 1-3200",
);

const FPS_FORM = 'must be a number, or a ratio such as "24000/1001"';

const ratio = z
  .string()
  .regex(/^\d+(\.\d+)?(\/\d+)?$/, FPS_FORM)
  .transform((text) => {
    const [frames, seconds = 1] = text.split("/").map(Number);
    return frames / seconds;
  });

export const fpsSchema = z.union([z.number(), ratio], { error: FPS_FORM }).pipe(z.number().min(1).max(1000));

/** Animation keys, in any order, sorted by frame. */
export function keysOf<Key extends { frame: number }>(key: z.ZodType<Key>) {
  return z
    .array(key)
    .min(1)
    .superRefine((keys, context) => {
      const taken = new Set<number>();
      keys.forEach(({ frame }, i) => {
        if (taken.has(frame))
          context.addIssue({ code: "custom", path: [i, "frame"], message: `${frame} has two keys` });
        taken.add(frame);
      });
    })
    .transform((keys) => keys.toSorted((a, b) => a.frame - b.frame));
}
