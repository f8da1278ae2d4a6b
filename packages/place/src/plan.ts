// The fields of placements and spawns. It loads nothing heavy, since the API checks specs with it.
import { LIMITS, theLimit } from "@crowdfarm/common";
import { COLUMN_NAMES, PLACE_COLUMNS, tableKind } from "@crowdfarm/importers/columns";
import { assetSchema, choiceOf, labelSchema, lookFields, nameSchema, positive, vec3 } from "@crowdfarm/solvers/plan";
import { z } from "zod";

const rootFields = {
  position: vec3.default([0, 0, 0]),
  rotation: vec3.default([0, 0, 0]),
  scale: positive.default(1),
};

const placementSchema = z.strictObject({
  element: nameSchema.optional(),
  id: z.int().optional(),
  ...rootFields,
  start: z.int32().optional().describe("The element's frame that plays on the layer's first."),
});

export type PlacementSpec = z.infer<typeof placementSchema>;

/** The own fields of a layer whose solver is `place`. */
export const placingFields = {
  elements: choiceOf(nameSchema).optional(),
  placements: z.array(placementSchema).min(1).optional(),
  asset: assetSchema.optional(),
};

export type Placing = z.infer<z.ZodObject<typeof placingFields>>;

export const { findColumns, headerFault } = tableKind(
  {
    ...PLACE_COLUMNS,
    element: ["element"],
    rx: COLUMN_NAMES.rx,
    ry: [...COLUMN_NAMES.ry, "heading"],
    rz: COLUMN_NAMES.rz,
    scale: ["scale", "pscale"],
    start: ["start"],
  },
  ["x", "z"],
);

const spawnFields = {
  name: nameSchema.optional().describe("Keeps the ids of what it makes when the list is reordered."),
  element: nameSchema.optional(),
  characters: choiceOf(nameSchema).optional(),
  clips: choiceOf(labelSchema).optional(),
  tint: lookFields.tint,
  ...rootFields,
  share: z.number().min(0).max(1).default(1),
  minPx: z.number().min(0).max(100_000).default(2),
  within: positive.optional().describe("Metres from the camera, at the closest."),
  depth: z
    .int()
    .min(1)
    .max(LIMITS.spawnDepth, `is over ${theLimit("spawnDepth", "generations")}`)
    .optional(),
};

const carriedFields = {
  from: z.array(nameSchema).min(1).optional().describe("Only agents of these characters."),
  with: z.array(labelSchema).min(1).optional().describe("Only while the agent plays these clips."),
  joint: labelSchema.optional(),
  upright: z.boolean().default(false),
  behind: positive.optional().describe("Metres along the way that the agent came."),
  count: z.int().min(1).max(1000).default(1),
};

function ofOneKind(spawn: z.infer<z.ZodObject<typeof spawnFields>>, context: z.RefinementCtx): void {
  if ((spawn.element === undefined) === (spawn.characters === undefined))
    context.addIssue({ code: "custom", message: "needs either an element or characters" });
  for (const field of ["clips", "tint"] as const) {
    if (spawn.element !== undefined && spawn[field] !== undefined)
      context.addIssue({ code: "custom", path: [field], message: "goes with characters. An element has its own" });
  }
}

/** At a transform in an element. */
export const rootSpawnSchema = z.strictObject(spawnFields).superRefine(ofOneKind);

/** On a layer's agents. */
export const agentSpawnSchema = z
  .strictObject({ ...spawnFields, ...carriedFields })
  .superRefine(ofOneKind)
  .refine(({ joint, behind }) => joint === undefined || behind === undefined, "takes only one of joint and behind")
  .refine(({ count, behind }) => count === 1 || behind !== undefined, { path: ["count"], message: "goes with behind" });

export type SpawnSpec = z.infer<typeof rootSpawnSchema> & Partial<z.infer<typeof agentSpawnSchema>>;

const sway = z.strictObject({
  lean: z.number().min(-10).max(10).default(0.9).describe("Degrees for each m/s² of acceleration."),
  bounce: z.number().min(0).max(10).default(0.012).describe("Metres."),
  within: positive.default(80).describe("Metres from the camera, at the closest."),
});

export type SwaySpec = z.infer<typeof sway>;

export const USUAL_SWAY = sway.parse({});

export const swaySchema = z.union([z.boolean(), sway], { error: "must be true, false or { lean, bounce, within }" });

export const DEFAULT_BUDGET = 250_000;

export const budgetSchema = z
  .int()
  .min(0)
  .max(LIMITS.agents, `is over ${theLimit("agents", "agents")}`);

/** What jobs, warnings and random numbers call a layer or a set piece, which may be an element's. */
export function qualifiedName(element: string | undefined, name: string): string {
  return element === undefined ? name : `${element}/${name}`;
}
