import { z } from "zod";
import { turnRateSchema } from "../moving-fields.ts";

const settings = z.strictObject({
  frequency: z.number().min(0.01).max(100).default(1.5).describe("The controller's natural frequency, in hertz."),
  damping: z.number().min(0).max(100).default(1).describe("The damping ratio: 1 is critical."),
  speed: z.number().positive().max(1e4).optional(),
  acceleration: z.number().positive().max(1e6).optional(),
  turnRate: turnRateSchema.default(360),
  tilt: z.boolean().optional(),
});

export const carrotsSchema = z.union([z.boolean(), settings], { error: "must be true, or the controller's settings" });

export type Carrots = z.infer<typeof settings>;

export function settledCarrots(carrots: true | Carrots): Carrots {
  return carrots === true ? settings.parse({}) : carrots;
}

/** The names of the clips that turn to the left, and to the right. */
export const TURN_CLIPS = [/turn.*left|left.*turn/i, /turn.*right|right.*turn/i];
