// The agents of the end bands, which are held to the surfaces.
import { GOLDEN_ANGLE, subtract, type Vec3 } from "@crowdfarm/geometry";
import { slide } from "../creep/slide.ts";
import type { Spot, Surface } from "../creep/surface.ts";
import type { SolverInput } from "../solver.ts";
import { angleBetween, tangentTo, turned } from "../turning.ts";
import type { Span } from "./anchors.ts";
import type { StrandParams } from "./plan.ts";

/** The second agent of an end stands this many spacings from the first, and the rest as a sunflower's seeds do. */
const HUDDLE = 0.7;

export interface Holder {
  spot: Spot;
  /** Radians to the left of its face's first edge. */
  heading: number;
}

/** Strand by strand. One stands on each anchor, and the others face it. */
export function holdersOf(
  input: SolverInput<StrandParams>,
  surface: Surface,
  spans: Span[],
  spacing: number,
): Holder[] {
  const turnOf = input.random("huddle");
  const anchors = spans.flatMap(({ ends }) => ends);
  return anchors.flatMap((anchor, end) =>
    Array.from({ length: input.params.ends.count }, (_, i) => {
      const heading = 2 * Math.PI * turnOf(end) + i * GOLDEN_ANGLE;
      const spot = { ...anchor };
      if (i === 0) return { spot, heading };
      const [normal, outwards] = bearingOf(surface, { spot, heading });
      slide(surface, spot, outwards, normal, HUDDLE * spacing * Math.sqrt(i));
      const [up, edge] = bearingOf(surface, { spot, heading: 0 });
      return { spot, heading: angleBetween(edge, subtract(surface.placeOf(anchor), surface.placeOf(spot)), up) };
    }),
  );
}

export function bearingOf(surface: Surface, { spot, heading }: Holder): [up: Vec3, forward: Vec3] {
  const up = surface.flatNormalOf(spot);
  return [up, turned(tangentTo(up, surface.edgeAt(3 * spot.face)), up, heading)];
}
