import { coordinate, labelSchema, spreadOf, vec3 } from "@crowdfarm/solvers/plan";
import { z } from "zod";

const driven = z.strictObject({
  attribute: z.string().min(1),
  times: coordinate.default(1),
  plus: coordinate.default(0),
  limits: spreadOf(coordinate).options[1].optional(),
});

/** For each agent: a number, one drawn from a range, or one of its attributes. */
const value = z.union([...spreadOf(coordinate).options, driven], {
  error: "must be a number, [low, high], or { attribute, times, plus, limits }",
});

export type Value = z.infer<typeof value>;

const joints = z.array(labelSchema).min(1).max(256);
const angle = z.number().min(0).max(180);

const common = {
  weight: value.default(1),
  with: z.array(labelSchema).min(1).optional().describe("It acts only as far as the agent plays these clips."),
};

const target = z.union(
  [
    vec3.transform((position) => [{ frame: 0, position }]),
    z
      .array(z.strictObject({ frame: z.int32(), position: vec3 }))
      .min(1)
      .transform((keys) => keys.toSorted((a, b) => a.frame - b.frame)),
  ],
  { error: "must be [x, y, z], or a list of { frame, position }" },
);

const kinds = [
  z.strictObject({
    type: z.literal("lookAt"),
    ...common,
    target,
    lag: value.default(0).describe("Frames."),
    limits: z.strictObject({ yaw: angle.default(75), pitch: angle.default(45) }).prefault({}),
    spine: z.number().min(0).max(1).default(0.3).describe("The share of the turn that the spine takes."),
    joints: joints.optional().describe("From the lowest that turns to the head."),
  }),
  z.strictObject({
    type: z.literal("additive"),
    ...common,
    clip: labelSchema,
    reference: z
      .enum(["first", "rest"])
      .optional()
      .describe("By default its first pose, or for a single pose the rest pose."),
    speed: value.default(1),
    joints: joints.optional().describe("Only these, and those below them."),
  }),
  z.strictObject({
    type: z.literal("timeWarp"),
    ...common,
    seconds: value
      .default({ attribute: "distance", times: 0.5, plus: 0 })
      .describe("Added to the time of each loop that has no gait."),
  }),
  z.strictObject({
    type: z.literal("swing"),
    ...common,
    amount: value.default({ attribute: "speed", times: 0.25, plus: 0.7, limits: [0, 1.8] }),
    joints: joints.optional().describe("By default the upper arms."),
  }),
  z.strictObject({
    type: z.literal("bend"),
    ...common,
    degrees: value.default({ attribute: "turn", times: 0.15, plus: 0, limits: [-25, 25] }).describe("To the left."),
    axis: z.enum(["lean", "yaw"]).default("lean"),
    joints: joints.optional().describe("By default the spine."),
  }),
  z.strictObject({
    type: z.literal("expression"),
    ...common,
    shape: labelSchema,
    every: z.number().min(0.1).max(1000).optional().describe("Seconds. With this it comes and goes, as a blink does."),
    lasts: z.number().min(0.01).max(1000).default(0.2),
  }),
] as const;

const TYPES = kinds.map(({ shape }) => shape.type.value);

export const modifierSchema = z.discriminatedUnion("type", kinds, {
  error: ({ code }) => (code === "invalid_union" ? `must be one of ${TYPES.join(", ")}` : undefined),
});

export type Modifier = z.infer<typeof modifierSchema>;
export type ModifierOf<Type> = Extract<Modifier, { type: Type }>;

export function clipsOfModifiers(modifiers: Modifier[]): { path: PropertyKey[]; name: string }[] {
  return modifiers.flatMap((modifier, i) => [
    ...(modifier.with ?? []).map((name, j) => ({ path: [i, "with", j], name })),
    ...(modifier.type === "additive" ? [{ path: [i, "clip"], name: modifier.clip }] : []),
  ]);
}

export function attributesOf(modifiers: Modifier[]): string[] {
  const fields = modifiers.flatMap((modifier): unknown[] => Object.values(modifier));
  return fields.flatMap((field) => driven.safeParse(field).data?.attribute ?? []);
}
