import { z } from "zod";

const pixels = z
  .array(z.number().positive())
  .min(1)
  .refine((sizes) => sizes.every((size, i) => i === 0 || size < sizes[i - 1]), "must go from large to small");

const cull = z.strictObject({
  margin: z.number().min(0).max(1).optional(),
  keepNear: z.number().min(0).max(10_000).optional(),
});

/** No field has a default here, so that a layer overrides only what it names. */
export const optimizeSchema = z.strictObject({
  lod: z.union([z.boolean(), z.strictObject({ pixels })], { error: "must be true, false or { pixels }" }).optional(),
  farBodyPx: z.number().min(0).max(100_000).optional(),
  poseErrorPx: z.number().min(0).max(1000).optional(),
  cull: z.union([z.boolean(), cull], { error: "must be true, false or { margin, keepNear }" }).optional(),
});

type OptimizeSpec = z.infer<typeof optimizeSchema>;

export interface Optimize {
  /** The sizes on screen below which each coarser level is used. Empty for full detail. */
  lodPixels: number[];
  /** The size on screen below which a member of a large cast is drawn as a far body. */
  farBodyPx: number;
  poseErrorPx: number;
  cull: { margin: number; keepNear: number } | false;
}

const DEFAULT_LOD_PIXELS = [200, 80, 30];
const DEFAULT_FAR_BODY_PX = 80;
const DEFAULT_CULL = { margin: 0.1, keepNear: 2 };

/** A layer's settings over the shot's, over the defaults. */
export function resolveOptimize(shot: OptimizeSpec, layer: OptimizeSpec): Optimize {
  const settings = <T>(value: T | boolean | undefined) => (typeof value === "boolean" ? undefined : value);
  const lodPixels = (settings(layer.lod) ?? settings(shot.lod))?.pixels ?? DEFAULT_LOD_PIXELS;
  const cull = { ...DEFAULT_CULL, ...settings(shot.cull), ...settings(layer.cull) };
  const hasLods = (layer.lod ?? shot.lod) !== false;
  return {
    lodPixels: hasLods ? lodPixels : [],
    farBodyPx: layer.farBodyPx ?? shot.farBodyPx ?? (hasLods ? DEFAULT_FAR_BODY_PX : 0),
    poseErrorPx: layer.poseErrorPx ?? shot.poseErrorPx ?? 1,
    cull: (layer.cull ?? shot.cull) === false ? false : cull,
  };
}
