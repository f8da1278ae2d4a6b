import { bodyOf } from "../body.ts";
import type { Look } from "../fields.ts";
import { drawFrom } from "../random.ts";
import type { SolverInput } from "../solver.ts";

/** Limbs interlock, so agents stand this share of their length or width apart, and of their height over one another. */
const INTERLOCKED = 0.7;

/** In metres, for the layer's largest character at its middling scale. */
export function sizeOf({ params, cast }: SolverInput<Look>): { spacing: number; height: number } {
  const bodies = cast.map(bodyOf);
  const scale = INTERLOCKED * drawFrom(params.scale, 0.5);
  return {
    spacing: scale * Math.max(...bodies.map(({ length, halfWidth }) => Math.max(length, 2 * halfWidth))),
    height: scale * Math.max(...bodies.map(({ height }) => height)),
  };
}
