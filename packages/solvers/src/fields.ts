import { compareText, LIMITS, theLimit } from "@crowdfarm/common";
import { z } from "zod";

// The kinds of value that specs are made of. Solvers and the shot schema share them.

const LONGEST_NAME = 200;
/** Metres. Beyond this, single precision cannot tell one agent from the next. */
export const FARTHEST = 1e7;

export const nameSchema = z
  .union([z.string(), z.int()], { error: "must be a name" })
  .transform(String)
  .pipe(
    z
      .string()
      .max(LONGEST_NAME)
      .refine((name) => name.trim() !== "", "must not be empty")
      .refine((name) => !/[\p{Cc}\p{Cs}]/u.test(name), "must not hold control characters")
      // URLs resolve the first two away, and JavaScript objects cannot hold the last.
      .refine((name) => ![".", "..", "__proto__"].includes(name), "is a reserved name"),
  );

/** A name inside a user's file, which may be any text. */
export const labelSchema = z.union([z.string().min(1), z.int().transform(String)], { error: "must be a name" });

export const assetSchema = z.string().min(1).describe("sha256:…, builtin:… or, for the CLI, a path");

export const coordinate = z.number().min(-FARTHEST).max(FARTHEST);
export const positive = z.number().positive().max(FARTHEST);
export const vec3 = z.tuple([coordinate, coordinate, coordinate], { error: "must be three numbers: [x, y, z]" });
export const sizeSchema = z.tuple([positive, positive, positive], { error: "must be three sizes: [x, y, z]" });

export const frameSchema = z.int32();

export const countSchema = z
  .int()
  .min(0)
  .max(LIMITS.agents, `is over ${theLimit("agents", "agents")}`);

/** One value for all agents, or the two ends of a range that each draws from. */
export function spreadOf(value: z.ZodNumber) {
  const range = z.tuple([value, value]).refine(([low, high]) => low <= high, "must go from low to high");
  return z.union([value, range], { error: "must be a number, or [low, high]" });
}

export type Spread = number | [number, number];

/** A list of names that are equally likely, or names with weights. A mapping has no order, so it is sorted. */
export function choiceOf(name: z.ZodType<string>) {
  const list = z
    .array(name)
    .min(1)
    .refine(
      (names) => new Set(names).size === names.length,
      "names one twice. To favour it, use weights: { a: 2, b: 1 }",
    )
    .transform((names) => names.map((name) => ({ name, weight: 1 })));
  const weights = z
    .record(name, z.number().min(0).max(1e9))
    .refine((weights) => Object.values(weights).some((weight) => weight > 0), "needs a weight above 0")
    .transform((weights) =>
      Object.entries(weights)
        .map(([name, weight]) => ({ name, weight }))
        .sort((a, b) => compareText(a.name, b.name)),
    );
  return z.union([list, weights], {
    error: "must be a list of names, or names with weights",
  });
}

export type Choice = { name: string; weight: number }[];

const channel = z.number().min(0).max(100);
export const hexColorSchema = z.string().regex(/^#[0-9a-f]{6}$/i, 'must be like "#ff8800"');
export const colorSchema = z.union([hexColorSchema, z.tuple([channel, channel, channel])], {
  error: 'must be a colour: "#ff8800" in quotes, or linear [r, g, b]',
});

export type Color = z.infer<typeof colorSchema>;

/** The fields that vary agents' looks, which every solver takes. */
export const lookFields = {
  scale: spreadOf(positive).default([0.95, 1.05]),
  tint: z
    .union([z.number().min(0).max(1), z.array(colorSchema).min(1)], {
      error: "must be an amount, or a list of colours",
    })
    .optional(),
};

export type Look = z.infer<z.ZodObject<typeof lookFields>>;

/** The fields of a solver whose agents each loop one clip. */
export const loopFields = {
  phase: spreadOf(z.number().min(0).max(1)).default([0, 1]),
  speed: spreadOf(z.number().min(0).max(100)).default([0.9, 1.1]),
};

export type Loops = z.infer<z.ZodObject<typeof loopFields>>;

/** Attributes that any layer can have: metres a second over the ground, degrees a second to the left, and metres gone. */
export const TRAVEL = ["speed", "turn", "distance"];
