import { cross, normalize, type Quat, quatFromAxes, type Vec3, vec3At } from "@crowdfarm/geometry";

/** It looks down its -Z, with +Y up. */
export interface ImportedCamera {
  /** Outside the keys, the first or last holds. `verticalFov` is in degrees. */
  at(framesSinceFirstKey: number): { position: Vec3; orientation: Quat; verticalFov?: number };
  aspectRatio?: number;
  near?: number;
  far?: number;
  /** Millimetres. */
  filmBack?: { width: number; offset: [x: number, y: number] };
  /** Frames. */
  shutter?: [open: number, close: number];
}

/**
 * Scale, shear and mirroring above a camera move it and aim it, but do not distort its picture. Undefined for one that is
 * scaled to nothing.
 */
export function aimOf(world: Float64Array): { position: Vec3; orientation: Quat } | undefined {
  const back = normalize(vec3At(world, 6));
  const right = normalize(cross(vec3At(world, 3), back));
  if (!(Math.hypot(...right) > 0)) return undefined;
  return { position: vec3At(world, 9), orientation: quatFromAxes(right, cross(back, right), back) };
}
