import { LIMITS, theLimit } from "@crowdfarm/common";
import { PLACE_COLUMNS, tableKind } from "@crowdfarm/importers/columns";
import { z } from "zod";
import {
  assetSchema,
  choiceOf,
  colorSchema,
  coordinate,
  lookFields,
  loopFields,
  nameSchema,
  positive,
  vec3,
} from "../fields.ts";
import type { SolverPlan } from "../solver-plan.ts";
import { bowlFault, seatCount } from "./tiers.ts";

export const { findColumns, headerFault } = tableKind(
  { ...PLACE_COLUMNS, heading: ["heading"], section: ["section"] },
  ["x", "y", "z"],
);

const length = z.number().min(0).max(10_000);
const share = z.number().min(0).max(1);
const arc = z.tuple([coordinate, coordinate], { error: "must be two angles: [from, to]" });

const tier = z.strictObject({
  rows: z.int().min(1).max(200),
  rise: length.default(0.4),
  depth: positive.max(100).default(0.85),
  setback: coordinate.default(0).describe("From the back of the tier before, or from the field."),
  lift: coordinate.default(0).describe("Above the top of the tier before, or the field."),
  arc: arc.optional(),
});

export const bowlSchema = z
  .strictObject({
    center: vec3.default([0, 0, 0]),
    field: z.tuple([length, length], { error: "must be two numbers: [width, depth]" }),
    corner: length.default(10),
    seat: z.number().min(0.1).max(100).default(0.55),
    aisle: z.strictObject({ every: z.int().min(1).default(24), width: length.default(1.2) }).prefault({}),
    tiers: z.array(tier).min(1).max(16),
  })
  .superRefine(
    (shape, context) => {
      const message = bowlFault(shape);
      if (message) context.addIssue({ code: "custom", message });
    },
    { when: ({ issues }) => issues.length === 0 },
  );

const section = z.strictObject({
  name: nameSchema,
  arc: arc.optional(),
  tiers: z.array(z.int().min(0)).min(1).optional(),
  characters: choiceOf(nameSchema).optional(),
  tint: z.array(colorSchema).min(1).optional(),
  tintShare: share.default(1),
  occupancy: share.optional(),
});

const fields = {
  bowl: bowlSchema.optional(),
  asset: assetSchema.optional(),
  target: vec3.optional().describe("What seats from a table face, where it has no headings."),
  occupancy: share.default(1),
  count: z
    .int()
    .min(0)
    .max(LIMITS.agents, `is over ${theLimit("agents", "agents")}`)
    .optional(),
  sections: z.array(section).max(1000).default([]),
  facingJitter: z.number().min(0).max(180).default(4),
  ...loopFields,
  ...lookFields,
};

export type StadiumParams = z.infer<z.ZodObject<typeof fields>>;
export type Bowl = z.infer<typeof bowlSchema>;
export type Section = z.infer<typeof section>;

export const stadiumPlan: SolverPlan<typeof fields> = {
  version: 1,
  fields,
  defaultClips: [/^sit$|sit.*idle/i],
  fault: ({ bowl, asset }) =>
    (bowl === undefined) === (asset === undefined) ? "needs either a bowl, or an asset with its seats" : undefined,
  needs: ({ asset, sections = [] }) => ({
    tables: asset === undefined ? [] : [{ field: "asset", asset, fault: headerFault }],
    characters: sections.flatMap(({ characters = [] }, i) =>
      characters.map(({ name }) => ({ field: `sections[${i}].characters`, name })),
    ),
  }),
  choosesLooks: ({ sections }) => sections.some(({ characters, tint }) => characters || tint),
  agentCount: ({ bowl, asset, count }, table) => {
    const seats = bowl ? seatCount(bowl) : table(asset as string).rows;
    return bowl && seats > LIMITS.agents ? seats : Math.min(seats, count ?? seats);
  },
};
