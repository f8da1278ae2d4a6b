import { quote, suggest } from "@crowdfarm/common";
import { z } from "zod";
import { choiceOf, coordinate, labelSchema, nameSchema, spreadOf, vec3 } from "../fields.ts";
import { shapeSchema } from "../shapes.ts";

/** The state in which an agent plays what its solver gives it. Every tree has it. */
export const OWN = "own";

const seconds = z.number().min(0).max(1e6);
const blend = z.number().min(0.01).max(60);
const rate = coordinate.refine((speed) => Math.abs(speed) >= 0.001, "must not be 0");

const state = z
  .strictObject({
    clips: choiceOf(labelSchema),
    speed: spreadOf(z.number().min(0.05).max(20)).default([0.9, 1.1]),
    hold: spreadOf(z.number().min(0.1).max(1e6)).optional().describe("Seconds until it goes on to `next`."),
    next: nameSchema.optional(),
  })
  .refine(({ hold, next }) => (hold === undefined) === (next === undefined), "takes hold and next together");

const transition = z.strictObject({
  from: nameSchema,
  to: nameSchema,
  clip: labelSchema.optional().describe("Played once on the way."),
  blend: blend.optional(),
  leave: z
    .union([z.enum(["any", "matching"]), z.array(seconds).min(1)], {
      error: 'must be "any", "matching" or a list of seconds',
    })
    .default("any"),
  enter: z
    .union([z.enum(["matching", "random"]), seconds], { error: 'must be "matching", "random" or seconds' })
    .optional()
    .describe("By default `matching` after a clip, and else `random`."),
});

const wave = z.union(
  [
    z.strictObject({ from: vec3, speed: z.number().min(0.001).max(1e6).describe("Metres a second.") }),
    z.strictObject({ around: vec3, start: coordinate.default(0), speed: rate.describe("Degrees a second.") }),
  ],
  { error: "must be { from, speed } or { around, start, speed }" },
);

const cue = z
  .strictObject({
    to: nameSchema,
    frame: z
      .number()
      .min(-(2 ** 31))
      .max(2 ** 31)
      .optional()
      .describe("Simulated. Without it, agents are cued as they enter the region."),
    region: shapeSchema.optional(),
    wave: wave.optional(),
    delay: spreadOf(z.number().min(0).max(1e6)).default(0).describe("Frames."),
    share: z.number().min(0).max(1).default(1),
    where: z
      .record(z.string(), z.array(z.union([z.string(), z.number()])).or(z.union([z.string(), z.number()])))
      .optional(),
  })
  .refine(
    ({ frame, region, wave }) => frame !== undefined || (region && !wave),
    "needs a frame, or else a region and no wave",
  );

export const motionSchema = z
  .strictObject({
    states: z.record(nameSchema, state),
    start: z
      .union([choiceOf(nameSchema), nameSchema.transform((name) => [{ name, weight: 1 }])], {
        error: "must be a state, a list of states, or weights of which one is above 0",
      })
      .default([{ name: OWN, weight: 1 }]),
    transitions: z.array(transition).max(1000).default([]),
    cues: z.array(cue).max(1000).default([]),
    blend: blend.default(0.4).describe("Seconds."),
    chunk: z.number().min(0.5).max(600).default(4).describe("Seconds."),
    similar: z
      .number()
      .min(0)
      .max(1)
      .default(0.75)
      .describe("How often the next chunk is drawn from those of the same pose."),
  })
  .superRefine(({ states, start, transitions, cues }, context) => {
    const known = [OWN, ...Object.keys(states)];
    const check = (name: string | undefined, ...path: PropertyKey[]) => {
      if (name === undefined || known.includes(name)) return;
      context.addIssue({ code: "custom", path, message: `there is no state ${quote(name)}. ${suggest(name, known)}` });
    };
    if (Object.hasOwn(states, OWN))
      context.addIssue({ code: "custom", path: ["states", OWN], message: "is the state of the solver's own clips" });
    for (const { name } of start) check(name, "start");
    for (const [name, { next }] of Object.entries(states)) check(next, "states", name, "next");
    for (const [i, edge] of transitions.entries())
      for (const end of ["from", "to"] as const) check(edge[end], "transitions", i, end);
    for (const [i, { to }] of cues.entries()) check(to, "cues", i, "to");
  });

/** A motion tree, and the cues that move agents through it. */
export type Motion = z.infer<typeof motionSchema>;
export type Transition = Motion["transitions"][number];
export type Cue = Motion["cues"][number];

export function clipsOfMotion({ states, transitions }: Motion): { path: PropertyKey[]; name: string }[] {
  return [
    ...Object.entries(states).flatMap(([state, { clips }]) =>
      clips.map(({ name }) => ({ path: ["states", state, "clips"], name })),
    ),
    ...transitions.flatMap(({ clip }, i) =>
      clip === undefined ? [] : { path: ["transitions", i, "clip"], name: clip },
    ),
  ];
}
