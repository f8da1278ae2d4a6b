import { EXPRESSIONS, type PartialRecipe } from "@crowdfarm/character/recipe";
import { z } from "zod";
import { crawlerSummary } from "./crawler-summary.ts";
import { propSummaries } from "./prop-summaries.ts";

// What is known of an asset from its upload on. Shots are checked and planned from summaries alone, so this module
// loads no importer. Summaries are stored and served: keep what is there, and make a new field optional, since
// earlier uploads lack it.

const tableShape = {
  columns: z.array(z.string()),
  rows: z.number(),
  /** How many different values the column `id` has. */
  ids: z.number(),
};

/** A USD file's own. The rest of its summary is in metres with Y up. */
const usdUnits = z.object({ upAxis: z.enum(["Y", "Z"]), metersPerUnit: z.number() });

const modelSummary = z.object({
  kind: z.literal("model"),
  file: z.string(),
  format: z.enum(["gltf", "usd", "obj", "builtin"]),
  skinned: z.boolean(),
  joints: z.array(z.string()),
  /** The joint above each joint, or -1. */
  parents: z.array(z.number()).optional(),
  /** `start` is the time of the first key in the file, and `speed` the ground speed in its units a second. */
  clips: z.array(
    z.object({
      name: z.string(),
      start: z.number(),
      duration: z.number(),
      speed: z.number(),
      movesMeshes: z.boolean(),
    }),
  ),
  /** `names` holds every name by which `hide` can pick the mesh, its usual one first. */
  meshes: z.array(z.object({ names: z.array(z.string()), triangles: z.number() })),
  materials: z.array(z.string()),
  /**
   * How many nodes a glTF or USD file shows, but for cameras and lights. Each instance of a node counts as one. Absent from
   * a USD file with Points, whose placements are its `table`.
   */
  nodes: z.number().optional(),
  /** Those of one name are counted together. `length` is that of the shortest, in the file's units. */
  lines: z.array(z.object({ names: z.array(z.string()), count: z.number(), length: z.number() })).optional(),
  /** The names of its morph targets. */
  shapes: z.array(z.string()).optional(),
  /** `keyed` is the times of the first and last key that move the camera, in seconds. */
  cameras: z.array(z.object({ name: z.string(), keyed: z.tuple([z.number(), z.number()]).optional() })),
  /** A USD file's Points and point instancers. */
  table: z.object(tableShape).optional(),
  usd: usdUnits.optional(),
  /** A USD file's, as a path. */
  defaultPrim: z.string().optional(),
  /** Of the rest pose, in the file's units. */
  size: z.tuple([z.number(), z.number(), z.number()]),
  /** A guess from the size. */
  units: z.enum(["metres", "centimetres", "unknown"]),
  /** What the file holds that crowdfarm does not carry over. */
  warnings: z.array(z.string()),
});

const motionSummary = z.object({
  kind: z.literal("motion"),
  file: z.string(),
  joints: z.array(z.string()),
  parents: z.array(z.number()),
  /** One, named as the file is. */
  clips: z.array(z.object({ name: z.string(), duration: z.number() })),
  frames: z.number(),
  /** Worked out from the legs and the motion of a humanoid. `up` is an axis, such as `+Z`, or `unknown`. */
  units: z.enum(["metres", "centimetres", "millimetres", "inches", "cmu", "unknown"]),
  up: z.string(),
  warnings: z.array(z.string()),
});

const chanSummary = z.object({
  kind: z.literal("chan"),
  file: z.string(),
  frames: z.tuple([z.number(), z.number()]),
  hasFieldOfView: z.boolean(),
});

const tableSummary = z.object({ kind: z.literal("table"), file: z.string(), ...tableShape });

const recipeSummary = z.object({
  kind: z.literal("recipe"),
  file: z.string(),
  /** The fields that the file gives. */
  recipe: z.record(z.string(), z.unknown()) as z.ZodType<PartialRecipe, PartialRecipe>,
});

export const assetSummarySchema = z.discriminatedUnion("kind", [
  modelSummary,
  motionSummary,
  chanSummary,
  tableSummary,
  recipeSummary,
]);

export type AssetSummary = z.infer<typeof assetSummarySchema>;
export type ModelSummary = z.infer<typeof modelSummary>;
export type MotionSummary = z.infer<typeof motionSummary>;
export type TableSummary = z.infer<typeof tableSummary>;

/** An asset as the first of some kinds that it can be. A USD file with points is a table too. */
export function summaryAs<Kind extends AssetSummary["kind"]>(summary: AssetSummary, kinds: Kind[]) {
  const points = summary.kind === "model" && summary.table && { kind: "table", file: summary.file, ...summary.table };
  const found = [summary, points || summary].find(({ kind }) => kinds.some((wanted) => wanted === kind));
  return found as Extract<AssetSummary, { kind: Kind }> | undefined;
}

/** Of an asset that a checked spec names, and as the kind that it was checked to be. */
export function checkedSummary<Kind extends AssetSummary["kind"]>(
  summaries: ReadonlyMap<string, AssetSummary>,
  asset: string,
  kind?: Kind,
) {
  const whole = summaries.get(asset);
  const summary = whole && kind ? summaryAs(whole, [kind]) : whole;
  if (!summary) throw new Error(`the spec was not checked against ${asset}`);
  return summary as Extract<AssetSummary, { kind: Kind }>;
}

/** The table that an asset's placements are, unless they are its nodes. */
export function placementTable(summary: AssetSummary): TableSummary | undefined {
  return summary.kind === "model" && summary.nodes !== undefined ? undefined : summaryAs(summary, ["table"]);
}

export const HUMAN = "builtin:human";

const HUMAN_LIMB_JOINTS = ["Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Toes"];
/** Seconds, and metres a second. */
const HUMAN_CLIPS: Record<string, [duration: number, speed?: number]> = {
  idle: [6],
  walk: [1.05, 1.3],
  run: [0.7, 3.4],
  cheer: [2.4],
  sit: [4],
  stand_up: [1.2],
  sit_down: [1.2],
  clap: [1.6],
  wave: [1.8],
  talk: [4.8],
  crawl: [1.4, 0.32],
  climb: [1.6],
  sit_clap: [1.6],
  sit_talk: [4.8],
  sit_cheer: [2.4],
  sit_fidget: [32],
};
/** Of the default recipe, which has no coat and nothing in the accent colour. */
const HUMAN_TRIANGLES = {
  skin: 1258,
  hair: 480,
  shirt: 888,
  trousers: 704,
  shoes: 336,
  white: 148,
  coat: 0,
  accent: 0,
  dark: 36,
};

/** Written out so that planning builds no model. A test holds them to the models. */
export const builtinSummaries: ReadonlyMap<string, ModelSummary> = new Map<string, ModelSummary>([
  [
    HUMAN,
    {
      kind: "model",
      file: HUMAN,
      format: "builtin",
      skinned: true,
      joints: [
        ...["Hips", "Spine", "Chest", "Neck", "Head"],
        ...["Left", "Right"].flatMap((side) => HUMAN_LIMB_JOINTS.map((joint) => side + joint)),
        ...["Ponytail", "BackHair", "LeftCoatTail", "RightCoatTail"],
      ],
      clips: Object.entries(HUMAN_CLIPS).map(([name, [duration, speed = 0]]) => ({
        name,
        start: 0,
        duration,
        speed,
        movesMeshes: true,
      })),
      meshes: Object.entries(HUMAN_TRIANGLES).map(([name, triangles]) => ({ names: [name], triangles })),
      materials: Object.keys(HUMAN_TRIANGLES),
      shapes: [...EXPRESSIONS],
      cameras: [],
      size: [0.62, 1.75, 0.32],
      units: "metres",
      warnings: [],
    },
  ],
  ...[crawlerSummary, ...propSummaries].map((prop) => [prop.file, prop] as const),
]);
