import type { Vec3 } from "@crowdfarm/geometry";
import type { Surface } from "../creep/surface.ts";
import type { Span } from "./anchors.ts";
import type { Obstacles } from "./obstacles.ts";
import { type Physics, Wire } from "./wire.ts";

/** A new wire settles for this many of its fall times, in so many rounds, of which the first pay out its slack. */
const SETTLING = 8;
const ROUNDS = 120;
const PAYING_OUT = 40;
/** A fall time. */
const SETTLING_DAMPING = 4;

export const endsOf = (surface: Surface, { ends }: Span): [Vec3, Vec3] => [
  surface.placeOf(ends[0]),
  surface.placeOf(ends[1]),
];

/** A wire at rest between a span's anchors, as they and the obstacles now stand. */
export function hang(span: Span, surface: Surface, obstacles: Obstacles, physics: Physics, detail: number): Wire {
  const ends = endsOf(surface, span);
  const wire = new Wire(...ends, span.length, detail);
  const fallTime = wire.fallTime(physics);
  const seconds = (SETTLING * fallTime) / ROUNDS;
  const damped = { ...physics, damping: SETTLING_DAMPING / fallTime };
  for (let round = 0; round < ROUNDS; round++) {
    const contacts = obstacles.watch(wire, seconds, round === 0)();
    wire.advance(seconds, ends, damped, contacts, Math.min(1, (round + 1) / PAYING_OUT));
  }
  wire.velocities.fill(0);
  return wire;
}
