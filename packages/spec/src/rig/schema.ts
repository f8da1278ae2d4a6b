import { nameSchema } from "@crowdfarm/solvers/plan";
import { z } from "zod";
import { paramNameSchema, paramSchema } from "./params.ts";

/** Of a rig or a library asset. */
export const entryNameSchema = nameSchema.pipe(
  z.string().regex(/^[^@]*$/, 'must not hold "@", which comes before a version'),
);

export const versionSchema = z.int().min(1).max(1_000_000_000);

export const noteSchema = z
  .string()
  .max(2000)
  .refine((text) => !/[\0\p{Cs}]/u.test(text), "must not hold a NUL or a broken character");

/** The fields of a shot that a rig may supply. The camera, the frames and the names are always the shot's own. */
export const TEMPLATE_FIELDS = [
  "characters",
  "layers",
  "set",
  "curves",
  "elements",
  "optimize",
  "output",
  "render",
  "preview",
  "chunkSize",
  "seed",
  "fps",
  "farm",
];

const needed = z.union([z.array(nameSchema), z.record(nameSchema, noteSchema)], {
  error: "must be a list of names, or names with what each is for",
});

export const rigSchema = z.strictObject({
  name: entryNameSchema,
  version: versionSchema.optional().describe("By default, one more than the highest so far."),
  show: nameSchema.optional().describe("The only show that may use it. Without this, every show may."),
  description: noteSchema.optional(),
  params: z.record(paramNameSchema, paramSchema).default({}),
  needs: z
    .strictObject({ set: needed.optional(), curves: needed.optional() })
    .default({})
    .describe("What a shot must have."),
  template: z
    .strictObject(Object.fromEntries(TEMPLATE_FIELDS.map((field) => [field, z.unknown().optional()])))
    .describe("Fields of a shot spec, in which `{ $param: name }` may stand for any value."),
});

export type Rig = z.output<typeof rigSchema>;

/** A shot's `rig`. */
export const rigUseSchema = z.strictObject({
  name: entryNameSchema,
  version: versionSchema.optional().describe("Pins the shot. Without this, it follows the blessed version."),
  params: z.record(z.string(), z.unknown()).optional(),
});

const NOUNS = { set: "set piece", curves: "curve" } as const;

export function needsOf({ needs }: Pick<Rig, "needs">) {
  return (["set", "curves"] as const).flatMap((field) => {
    const given = needs[field] ?? [];
    const pairs = Array.isArray(given) ? given.map((name) => [name, ""]) : Object.entries(given);
    return pairs.map(([name, purpose]) => ({ field, noun: NOUNS[field], name, purpose }));
  });
}
