import { nameSchema } from "@crowdfarm/solvers/plan";
import { z } from "zod";
import { cameraSchema } from "./camera.ts";
import { type CharacterSpec, characterSchema } from "./character.ts";
import { curveSchema } from "./curve.ts";
import { editSchema } from "./edits.ts";
import { elementSchema } from "./element.ts";
import { farmSchema } from "./farm.ts";
import { layerSchema } from "./layer.ts";
import { optimizeSchema } from "./optimize.ts";
import { outputSchema } from "./output.ts";
import { renderSchema } from "./render.ts";
import { rigUseSchema } from "./rig/schema.ts";
import { setPieceSchema } from "./set-piece.ts";
import { fpsSchema, frameRangeSchema } from "./time.ts";

const previewFrames = z.union([frameRangeSchema, z.literal(false)], { error: "must be a frame range, or false" });

export const shotSchema = z.strictObject({
  specVersion: z.literal(1).default(1),
  show: nameSchema,
  sequence: nameSchema.optional(),
  shot: nameSchema,
  meta: z.record(z.string(), z.unknown()).optional(),
  rig: rigUseSchema.optional(),
  frames: frameRangeSchema,
  chunkSize: z.int().min(1).default(12),
  fps: fpsSchema.default(24),
  seed: z.int().default(0),
  camera: cameraSchema,
  set: z.array(setPieceSchema).default([]),
  curves: z.array(curveSchema).default([]),
  characters: z.record(nameSchema, characterSchema),
  elements: z.array(elementSchema).default([]),
  layers: z.array(layerSchema).min(1),
  optimize: optimizeSchema.prefault({}),
  edits: z.array(editSchema).default([]),
  preview: z.strictObject({ frames: previewFrames.optional() }).prefault({}),
  output: outputSchema.prefault({}),
  render: renderSchema.optional(),
  farm: farmSchema.prefault({}),
});

/** A spec with its defaults filled in, and its frame ranges and casts spelled out. */
export type Shot = Omit<z.infer<typeof shotSchema>, "characters"> & { characters: Record<string, CharacterSpec> };
