import { compareText, isRecord, quote, suggest } from "@crowdfarm/common";
import { labelSchema, nameSchema, type SolverName, solverPlans } from "@crowdfarm/solvers/plan";
import { z } from "zod";
import { optimizeSchema } from "./optimize.ts";
import { frameRangeSchema, frameSchema } from "./time.ts";

/** A list of names that are equally likely, or names with weights. A mapping has no order, so it is sorted. */
function choiceOf(name: z.ZodType<string>) {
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
    error: (issue) => (issue.input === undefined ? undefined : "must be a list of names, or names with weights"),
  });
}

const unbrokenRange = frameRangeSchema.refine(
  (frames) => frames[frames.length - 1] - frames[0] === frames.length - 1,
  "must be one range with no gaps, such as 1-3200",
);

export const layerFields = {
  name: nameSchema,
  characters: choiceOf(nameSchema),
  clips: choiceOf(labelSchema).optional(),
  seed: z.int().optional(),
  time: z.strictObject({ range: unbrokenRange.optional(), offset: frameSchema.default(0) }).prefault({}),
  optimize: optimizeSchema.prefault({}),
};

export type LayerSpec = z.infer<z.ZodObject<typeof layerFields>> & {
  solver: SolverName;
  /** The solver's own fields. */
  params: Record<string, unknown>;
};

const [firstKind, ...otherKinds] = Object.entries(solverPlans).map(([solver, { fields }]) =>
  z.strictObject({ ...layerFields, solver: z.literal(solver as SolverName), ...fields }),
);

export const layerSchema = z
  .discriminatedUnion("solver", [firstKind, ...otherKinds], {
    error: ({ input }) => {
      if (!isRecord(input)) return undefined;
      const name = typeof input.solver === "string" ? input.solver : "";
      const cause = name ? `there is no solver ${quote(name)}.` : "must name a solver.";
      return `${cause} ${suggest(name, Object.keys(solverPlans))}`;
    },
  })
  .transform(({ name, solver, characters, clips, seed, time, optimize, ...params }): LayerSpec => {
    return { name, solver, characters, clips, seed, time, optimize, params };
  });

/** The first and last frame that a layer simulates. Its frames are the shot's, plus its offset. */
export function simulatedRange({ range, offset }: LayerSpec["time"], frames: number[]): [first: number, last: number] {
  return range ? [range[0], range[range.length - 1]] : [frames[0] + offset, frames[frames.length - 1] + offset];
}
