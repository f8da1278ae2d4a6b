import { isRecord, quote, suggest } from "@crowdfarm/common";
import { modifierSchema } from "@crowdfarm/modifiers/plan";
import {
  agentSpawnSchema,
  budgetSchema,
  type Placing,
  placingFields,
  type SwaySpec,
  swaySchema,
  USUAL_SWAY,
} from "@crowdfarm/place/plan";
import {
  type Carrots,
  carrotsSchema,
  choiceOf,
  contactsSchema,
  labelSchema,
  motionSchema,
  nameSchema,
  type SolverName,
  settledCarrots,
  solverPlans,
} from "@crowdfarm/solvers/plan";
import { z } from "zod";
import { moshpitSchema } from "./moshpit.ts";
import { optimizeSchema } from "./optimize.ts";
import { frameSchema, unbrokenRange } from "./time.ts";

/** Of every layer that a solver simulates, in a shot or in an element. */
export const simulatedFields = {
  name: nameSchema,
  seed: z.int().optional(),
  characters: choiceOf(nameSchema),
  clips: choiceOf(labelSchema).optional(),
  motion: motionSchema.optional(),
  carrots: carrotsSchema.optional(),
  contacts: contactsSchema.optional(),
  spawn: z.array(agentSpawnSchema).max(64).default([]),
  sway: swaySchema.optional(),
};

/** Of every layer of a shot. An element's layers have those of the layer that places it. */
export const shotLayerFields = {
  name: nameSchema,
  seed: z.int().optional(),
  time: z.strictObject({ range: unbrokenRange.optional(), offset: frameSchema.default(0) }).prefault({}),
  modifiers: z.array(modifierSchema).max(32).default([]),
  blend: z.enum(["local", "object"]).default("local"),
  optimize: optimizeSchema.prefault({}),
  budget: budgetSchema.optional(),
  moshpit: moshpitSchema.optional(),
  unroll: z.enum(["skinned", "rigid", "baked"]).default("skinned"),
};

type Written<Fields extends z.ZodRawShape> = z.infer<z.ZodObject<Fields>>;

export type SimulatedLayer = Omit<Written<typeof simulatedFields>, "sway" | "carrots"> & {
  solver: SolverName;
  /** The solver's own fields. */
  params: Record<string, unknown>;
  sway?: SwaySpec;
  carrots?: Carrots;
};

export type PlacingLayer = Written<typeof shotLayerFields> & Placing & { solver: "place" };

export type LayerSpec = (SimulatedLayer & Written<typeof shotLayerFields>) | PlacingLayer;

function kindsWith<Fields extends z.ZodRawShape>(more: Fields) {
  const [first, ...others] = Object.entries(solverPlans).map(([solver, { fields }]) =>
    z.strictObject({ ...simulatedFields, ...more, solver: z.literal(solver as SolverName), ...fields }),
  );
  return [first, ...others] as const;
}

function unknownSolver(known: string[]) {
  return ({ input }: { input?: unknown }) => {
    if (!isRecord(input)) return undefined;
    if (input.solver === "place") return "an element cannot place others with a layer. Give it a `spawn` list";
    const name = typeof input.solver === "string" ? input.solver : "";
    const cause = name ? `there is no solver ${quote(name)}.` : "must name a solver.";
    return `${cause} ${suggest(name, known)}`;
  };
}

function simulated(layer: Written<typeof simulatedFields> & { solver: SolverName }): SimulatedLayer {
  const {
    name,
    solver,
    seed,
    characters,
    clips,
    motion,
    contacts,
    spawn,
    sway = solverPlans[solver].sways,
    ...rest
  } = layer;
  const { carrots, ...params } = rest;
  const settled = sway === true ? USUAL_SWAY : sway || undefined;
  const shared = { name, solver, seed, characters, clips, motion, spawn, sway: settled, ...(contacts && { contacts }) };
  // A solver that has the field follows its carrots itself.
  if ("carrots" in solverPlans[solver].fields) return { ...shared, params: rest };
  return { ...shared, params, ...(carrots && { carrots: settledCarrots(carrots) }) };
}

const placing = z
  .strictObject({ ...shotLayerFields, solver: z.literal("place"), ...placingFields })
  .refine(({ placements, asset }) => !placements !== !asset, "needs either placements or an asset")
  .refine(({ elements, placements }) => elements || placements?.every(({ element }) => element !== undefined), {
    path: ["elements"],
    message: "is required, unless the spec lists the placements and each names its element",
  });

const SOLVERS = Object.keys(solverPlans);

export const layerSchema = z
  .discriminatedUnion("solver", [...kindsWith(shotLayerFields), placing], {
    error: unknownSolver([...SOLVERS, "place"]),
  })
  .transform((layer): LayerSpec => {
    if (layer.solver === "place") return layer;
    const { time, modifiers, blend, optimize, budget, moshpit, unroll, ...own } = layer;
    return { ...simulated(own), time, modifiers, blend, optimize, budget, moshpit, unroll };
  });

export const elementLayerSchema = z
  .discriminatedUnion("solver", kindsWith({}), { error: unknownSolver(SOLVERS) })
  .transform(simulated);

/** The first and last frame that a layer simulates. Its frames are the shot's, plus its offset. */
export function simulatedRange({ range, offset }: LayerSpec["time"], frames: number[]): [first: number, last: number] {
  return range ? [range[0], range[range.length - 1]] : [frames[0] + offset, frames[frames.length - 1] + offset];
}
