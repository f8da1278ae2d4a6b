import type { ModelSummary } from "@crowdfarm/importers/summary";
import {
  assetSchema,
  bowlSchema,
  colorSchema,
  labelSchema,
  nameSchema,
  positive,
  sizeSchema,
  vec3,
} from "@crowdfarm/solvers/plan";
import { z } from "zod";
import { frameSchema, keysOf } from "./time.ts";

const scale = z.union([positive, sizeSchema], { error: "must be a number, or [x, y, z]" });

const key = z.strictObject({
  frame: frameSchema,
  position: vec3.optional(),
  rotation: vec3.optional(),
  scale: scale.optional(),
});

export const setPieceSchema = z
  .strictObject({
    name: nameSchema,
    asset: assetSchema.optional(),
    box: sizeSchema.optional(),
    bowl: bowlSchema.optional(),
    position: vec3.default([0, 0, 0]),
    rotation: vec3.default([0, 0, 0]),
    scale: scale.default(1),
    keys: keysOf(key).optional(),
    color: colorSchema.optional(),
    opacity: z.number().min(0).max(1).default(1),
    animation: z.union([labelSchema, z.literal(false)], { error: "must be an animation's name, or false" }).optional(),
    startFrame: frameSchema.optional(),
    speed: z.number().min(0.001).max(1000).default(1).describe("Of its animation."),
    loop: z.boolean().default(false),
    visible: z.boolean().default(true).describe("Without this it is a guide, known only to the layers that name it."),
  })
  .refine(
    ({ asset, box, bowl }) => [asset, box, bowl].filter((shape) => shape !== undefined).length === 1,
    "needs either an asset, a box or a bowl",
  );

export type SetPieceSpec = z.infer<typeof setPieceSchema>;

/** The animations of a piece's file that play. None do where they would move only its camera, or a built-in names none. */
export function playingClips(file: ModelSummary | undefined, animation: SetPieceSpec["animation"]) {
  if (file?.format === "builtin" && !animation) return [];
  const chosen = file?.clips.filter(({ name }) => name === (animation ?? name)) ?? [];
  // An OBJ sequence is summed up as it would play in place, where travel alone moves nothing.
  return file?.format === "obj" || chosen.some(({ movesMeshes }) => movesMeshes) ? chosen : [];
}
