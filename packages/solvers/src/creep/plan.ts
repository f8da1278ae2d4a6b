import { quote, suggest } from "@crowdfarm/common";
import { z } from "zod";
import { TURN_CLIPS } from "../carrots/plan.ts";
import {
  choiceOf,
  countSchema,
  frameSchema,
  labelSchema,
  lookFields,
  nameSchema,
  positive,
  sizeSchema,
  spreadOf,
  vec3,
} from "../fields.ts";
import { named, namedChoice, namesSchema, preRollSchema, speedSchema, turnRateSchema } from "../moving-fields.ts";
import type { SolverPlan } from "../solver-plan.ts";

export const regionFields = {
  guide: nameSchema.optional(),
  center: vec3.optional(),
  radius: positive.optional(),
  size: sizeSchema.optional(),
};

/** What a ball or a box holds of a guide. With neither it is the whole guide, and with no guide it is of them all. */
export type Region = z.infer<z.ZodObject<typeof regionFields>>;

export const isOneShape = ({ center, radius, size }: Region) => (center ? !radius !== !size : !radius && !size);
export const ONE_SHAPE = "takes a center with one of radius and size";

const task = z.strictObject({
  position: vec3,
  guide: nameSchema.optional(),
  radius: positive,
  clips: choiceOf(labelSchema),
  capacity: countSchema.optional(),
  hold: spreadOf(z.number().min(0.1).max(1e6)).optional().describe("Seconds. Without it, agents stay for good."),
  blend: z.number().min(0.01).max(60).default(0.4).describe("Seconds."),
});

const fields = {
  count: countSchema,
  guide: namesSchema,
  tieFrame: frameSchema.optional().describe("The frame on whose shape regions, curves and tasks are drawn."),
  start: z.array(z.strictObject(regionFields).refine(isOneShape, ONE_SHAPE)).min(1).max(1000).default([{}]),
  born: z
    .tuple([frameSchema, frameSchema], { error: "must be two frames: [first, last]" })
    .refine(([first, last]) => first <= last, "must go from low to high")
    .optional(),
  curves: namesSchema.optional(),
  reach: positive.optional().describe("Metres over the surface."),
  pull: z.number().min(0).max(10).default(0.25),
  wander: z.number().min(0).max(180).default(25).describe("Degrees."),
  tasks: z.array(task).max(1000).default([]),
  speed: speedSchema.optional(),
  turnRate: turnRateSchema.default(180),
  spacing: positive.min(0.001).max(10_000).optional(),
  shells: z.int().min(1).max(100).default(1),
  shellGap: positive.max(10_000).optional(),
  preRoll: preRollSchema.default(1),
  ...lookFields,
};

export type CreepParams = z.infer<z.ZodObject<typeof fields>>;

export const creepPlan: SolverPlan<typeof fields> = {
  version: 2,
  fields,
  defaultClips: [/idle|survey/i, /walk/i, /run|jog|gallop/i, ...TURN_CLIPS],
  fault({ guide: guides = [], start = [], tasks = [] }) {
    const stranger = [
      ...start.flatMap(({ guide }, i) => named(`start[${i}].guide`, guide)),
      ...tasks.flatMap(({ guide }, i) => named(`tasks[${i}].guide`, guide)),
    ].find(({ name }) => !guides.includes(name));
    return (
      stranger &&
      `${stranger.field}: ${quote(stranger.name)} is not among the layer's guides. ${suggest(stranger.name, guides)}`
    );
  },
  needs: ({ guide, curves, tasks = [] }) => ({
    guides: named("guide", guide),
    curves: named("curves", curves),
    clips: tasks.flatMap(({ clips }, i) => namedChoice(`tasks[${i}].clips`, clips)),
  }),
  agentCount: ({ count }) => count,
};
