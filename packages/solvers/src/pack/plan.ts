import { z } from "zod";
import { colorSchema, countSchema, labelSchema, lookFields, loopFields, nameSchema, positive } from "../fields.ts";
import { named, namesSchema } from "../moving-fields.ts";
import type { SolverPlan } from "../solver-plan.ts";

const fields = {
  guide: nameSchema,
  count: countSchema,
  fill: z.enum(["shell", "volume"]).default("shell"),
  thickness: positive.optional().describe("Of the shell. By default, what the count needs."),
  radius: positive.optional().describe("Of an agent's sphere at a scale of 1. By default a fifth of its longest side."),
  grow: z.boolean().default(false).describe("Whether agents that leave room to spare are scaled up to fill it."),
  flow: z
    .strictObject({
      curves: namesSchema.optional(),
      noise: z.number().min(0).max(100).optional().describe("Against 1 for the curves. With curves it is 0.3."),
      size: positive.optional().describe("Of the noise's eddies. By default an eighth of the guide's longest side."),
      drift: z.number().min(0).max(1000).default(0.3).describe("Metres a second, beside what a clip itself travels."),
    })
    .prefault({}),
  lie: z.boolean().default(true).describe("Whether upright clips are laid along the flow."),
  facingJitter: z.number().min(0).max(180).default(20).describe("Degrees either way from the flow."),
  roll: z.number().min(0).max(180).default(30),
  timings: z.int().min(1).max(1e9).default(64).describe("How many pairs of phase and speed are drawn from."),
  materialTints: z.record(labelSchema, z.array(colorSchema).min(1)).optional().describe("By the guide's materials."),
  ...loopFields,
  ...lookFields,
};

export type PackParams = z.infer<z.ZodObject<typeof fields>>;

export const packPlan: SolverPlan<typeof fields> = {
  version: 2,
  fields,
  defaultClips: [/crawl/i, /climb/i, /walk/i],
  fault: ({ fill, thickness }) =>
    fill === "volume" && thickness !== undefined
      ? "a volume has no thickness. Remove it, or use fill: shell"
      : undefined,
  needs: ({ guide, flow }) => ({ guides: named("guide", guide), curves: named("flow.curves", flow?.curves) }),
  choosesLooks: ({ materialTints }) => materialTints !== undefined,
  agentCount: ({ count }) => count,
};
