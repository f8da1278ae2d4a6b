import { z } from "zod";
import { isOneShape, ONE_SHAPE, regionFields } from "../creep/plan.ts";
import {
  choiceOf,
  countSchema,
  frameSchema,
  labelSchema,
  lookFields,
  nameSchema,
  positive,
  spreadOf,
  vec3,
} from "../fields.ts";
import { named, namedChoice, preRollSchema } from "../moving-fields.ts";
import type { SolverPlan } from "../solver-plan.ts";

const MOST_STRANDS = 10_000;

const share = z.number().min(0).max(1);
const metres = z.number().min(0).max(10_000);
const slack = spreadOf(z.number().min(0).max(10));

const end = z
  .strictObject({ ...regionFields, guide: nameSchema, position: vec3.optional() })
  .refine(isOneShape, ONE_SHAPE)
  .refine(({ position, center }) => !(position && center), "takes a position or a center, not both");

const strand = z
  .strictObject({
    from: end,
    to: end,
    count: z.int().min(0).max(MOST_STRANDS).default(1),
    slack: slack.optional(),
    length: spreadOf(positive.min(0.001).max(100_000)).optional(),
  })
  .refine(({ slack, length }) => slack === undefined || length === undefined, "takes slack or length, not both");

const band = z.strictObject({
  clips: choiceOf(labelSchema).optional(),
  span: z
    .tuple([share, share], { error: "must be two shares of the length: [from, to]" })
    .refine(([from, to]) => from <= to, "must go from low to high")
    .default([0, 1]),
  weight: z.number().min(0.001).max(1000).default(1),
  radius: metres.optional(),
  heading: spreadOf(z.number().min(-360).max(360)).default([-20, 20]).describe("Degrees to the left of the way along."),
  speed: spreadOf(z.number().min(0).max(1000)).optional().describe("Metres a second. By default its clip's."),
});

const fields = {
  count: countSchema,
  strands: z.array(strand).min(1).max(MOST_STRANDS),
  tieFrame: frameSchema.optional().describe("The frame on whose shape ends are drawn and lengths are taken."),
  bands: z.array(band).min(1).max(100).prefault([{}]),
  ends: z
    .strictObject({ count: z.int().min(0).max(1000).default(3), clips: choiceOf(labelSchema).optional() })
    .prefault({}),
  radius: metres.optional(),
  spacing: positive.min(0.001).max(10_000).optional(),
  slack: slack.default(0.05),
  stiffness: metres.default(1).describe("Metres of wire that can hold itself out."),
  damping: z.number().min(0).max(100).default(0.5).describe("A second."),
  gravity: z.number().min(0).max(1000).default(9.81),
  obstacles: z.array(nameSchema).max(1000).optional(),
  preRoll: preRollSchema.default(1),
  ...lookFields,
};

export type StrandParams = z.infer<z.ZodObject<typeof fields>>;

export const strandPlan: SolverPlan<typeof fields> = {
  version: 2,
  fields,
  defaultClips: [/link|crawl/i],
  fault({ count = 0, strands = [], ends }) {
    const total = strands.reduce((sum, { count }) => sum + count, 0);
    if (total > MOST_STRANDS) return `has ${total} strands, which is over ${MOST_STRANDS}. Share them among layers`;
    const holding = 2 * total * (ends?.count ?? 0);
    if (count === 0 || count >= holding) return undefined;
    return `the strands' ends take ${holding} agents, and count is ${count}. Raise it, or lower ends.count`;
  },
  needs: ({ strands = [], obstacles, bands = [], ends }) => ({
    clips: [
      ...bands.flatMap(({ clips }, i) => namedChoice(`bands[${i}].clips`, clips)),
      ...namedChoice("ends.clips", ends?.clips),
    ],
    guides: [
      ...strands.flatMap(({ from, to }, i) => [
        ...named(`strands[${i}].from.guide`, from.guide),
        ...named(`strands[${i}].to.guide`, to.guide),
      ]),
      ...named("obstacles", obstacles),
    ],
    wholeSet: obstacles === undefined,
  }),
  agentCount: ({ count }) => count,
};
