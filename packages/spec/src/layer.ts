import { isRecord, quote, suggest } from "@crowdfarm/common";
import { modifierSchema } from "@crowdfarm/modifiers/plan";
import { choiceOf, labelSchema, motionSchema, nameSchema, type SolverName, solverPlans } from "@crowdfarm/solvers/plan";
import { z } from "zod";
import { optimizeSchema } from "./optimize.ts";
import { frameRangeSchema, frameSchema } from "./time.ts";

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
  motion: motionSchema.optional(),
  modifiers: z.array(modifierSchema).max(32).default([]),
  blend: z.enum(["local", "object"]).default("local"),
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
  .transform(
    ({ name, solver, characters, clips, seed, time, motion, modifiers, blend, optimize, ...params }): LayerSpec => {
      return { name, solver, characters, clips, seed, time, motion, modifiers, blend, optimize, params };
    },
  );

/** The first and last frame that a layer simulates. Its frames are the shot's, plus its offset. */
export function simulatedRange({ range, offset }: LayerSpec["time"], frames: number[]): [first: number, last: number] {
  return range ? [range[0], range[range.length - 1]] : [frames[0] + offset, frames[frames.length - 1] + offset];
}
