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
import { pieceReferenceSchema } from "./output.ts";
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
    reference: pieceReferenceSchema.optional(),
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
  .superRefine((piece, context) => {
    const fault = (path: string[], message: string) => context.addIssue({ code: "custom", path, message });
    const shapes = [piece.asset, piece.box, piece.bowl].filter((shape) => shape !== undefined).length;
    if (shapes > 1 || (shapes === 0 && !piece.reference)) fault([], "needs either an asset, a box or a bowl");
    if (!piece.reference) return;
    if (!piece.visible) fault(["reference"], "does not go with `visible: false`, since a guide is not in the output");
    if (piece.loop) fault(["loop"], "does not go with `reference`, since USD plays a referenced file only once");
  });

export type SetPieceSpec = z.infer<typeof setPieceSchema>;

/** A piece that has only a `reference` is in the output, and unknown to the stages before it. */
export function hasShape({ asset, box, bowl }: Partial<Record<"asset" | "box" | "bowl", unknown>>): boolean {
  return (asset ?? box ?? bowl) !== undefined;
}

/** The animations of a piece's file that play. None do where they would move only its camera, or a built-in names none. */
export function playingClips(file: ModelSummary | undefined, animation: SetPieceSpec["animation"]) {
  if (file?.format === "builtin" && !animation) return [];
  const chosen = file?.clips.filter(({ name }) => name === (animation ?? name)) ?? [];
  // An OBJ sequence is summed up as it would play in place, where travel alone moves nothing.
  return file?.format === "obj" || chosen.some(({ movesMeshes }) => movesMeshes) ? chosen : [];
}
