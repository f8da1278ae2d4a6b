import { z } from "zod";

const counts = {
  simulated: z.int().describe("Agents that live on some frame of the shot"),
  inCamera: z.int().describe("Of those, the ones that come into view"),
  delivered: z.int().describe("Agents in the scene"),
  prototypes: z.int().describe("Posed bodies that they share"),
  maxPoseErrorPx: z.number().describe("A bound on how far sharing moved any vertex on screen"),
};

export const manifestSchema = z.object({
  manifestVersion: z.literal(1),
  show: z.string(),
  sequence: z.string().optional(),
  shot: z.string(),
  frames: z.array(z.int()),
  fps: z.number(),
  resolution: z.tuple([z.int(), z.int()]),
  pixelAspect: z.number(),
  scene: z.string(),
  camera: z.string(),
  files: z.array(z.object({ path: z.string(), sha256: z.string(), bytes: z.int() })),
  stats: z.object(counts),
  layers: z.array(
    z.object({
      name: z.string(),
      prim: z.string(),
      stats: z.object(counts),
      lods: z.array(z.int()).describe("Delivered agents at each level of detail, finest first"),
      edited: z
        .object({ deactivated: z.int(), promoted: z.int(), changed: z.int().describe("The promoted included") })
        .optional()
        .describe("How many agents, for a layer that has edits"),
      unroll: z.enum(["rigid", "baked"]).optional().describe("For a layer that is not skinned"),
      splitError: z
        .object({ metres: z.number(), pixels: z.number() })
        .optional()
        .describe("For a rigid layer, the furthest that any vertex is from where skinning would put it"),
    }),
  ),
  render: z.object({
    chunks: z.array(z.object({ frames: z.string(), command: z.array(z.string()) })),
  }),
  warnings: z.array(z.string()),
});

export type Manifest = z.infer<typeof manifestSchema>;
