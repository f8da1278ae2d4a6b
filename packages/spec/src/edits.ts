import { canonicalJson } from "@crowdfarm/common";
import { colorSchema, coordinate, labelSchema, nameSchema, vec3 } from "@crowdfarm/solvers/plan";
import { z } from "zod";
import { frameSchema } from "./time.ts";

const agents = {
  layer: nameSchema,
  ids: z
    .array(z.int())
    .min(1)
    .refine((ids) => new Set(ids).size === ids.length, "names an agent twice"),
  note: z.string().max(500).optional(),
  was: z
    .array(z.tuple([frameSchema, coordinate, coordinate, coordinate], { error: "must be [frame, x, y, z]" }).nullable())
    .optional()
    .describe("For each id, a simulated frame and where the agent stood on it when it was edited. Null if nowhere."),
};

const pivot = frameSchema.optional().describe("The simulated frame that stays as it is. By default, the shot's first.");

const operations = [
  z.strictObject({ op: z.literal("deactivate"), ...agents }),
  z.strictObject({ op: z.literal("promote"), ...agents }),
  z.strictObject({ op: z.literal("move"), ...agents, by: vec3.describe("Metres.") }),
  z.strictObject({ op: z.literal("turn"), ...agents, by: coordinate.describe("Degrees about Y."), pivot }),
  z.strictObject({ op: z.literal("scale"), ...agents, by: z.number().min(0.01).max(100) }),
  z
    .strictObject({
      op: z.literal("retime"),
      ...agents,
      offset: z.number().min(-100_000).max(100_000).optional().describe("Frames later."),
      speed: z.number().min(0).max(10).optional(),
      pivot,
    })
    .refine(({ offset, speed }) => (offset ?? speed) !== undefined, "needs an offset or a speed"),
  z.strictObject({ op: z.literal("clip"), ...agents, clip: labelSchema }),
  z.strictObject({ op: z.literal("character"), ...agents, character: nameSchema }),
  z.strictObject({ op: z.literal("tint"), ...agents, color: colorSchema }),
] as const;

const EDIT_OPS = operations.map(({ shape }) => shape.op.value);

export const editSchema = z
  .discriminatedUnion("op", operations, {
    error: ({ code }) => (code === "invalid_union" ? `must be one of ${EDIT_OPS.join(", ")}` : undefined),
  })
  .refine(({ ids, was }) => was === undefined || was.length === ids.length, {
    path: ["was"],
    message: "must have an entry for each id. Remove it if you have changed the ids",
  });

/** A fix to some agents of one layer. A shot's edits apply in order. */
export type Edit = z.infer<typeof editSchema>;

/** Equal for edits that do the same, wherever their agents stood. */
export function editKey({ was: _was, ...edit }: Edit): string {
  return canonicalJson(edit);
}
