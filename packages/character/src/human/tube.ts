import type { Vec3 } from "@crowdfarm/geometry";
import { keptAt, type Level, type Ranked } from "./figure.ts";
import { profileOf, type Section, type Shape } from "./loft.ts";
import type { Surface } from "./materials.ts";

/** The trunk or a limb, bare and upright. */
export interface Tube extends Pick<Shape, "weightsAt"> {
  /** Where it needs a ring, from the bottom up. */
  heights: number[];
  /** `ease` is the distance from the skin. */
  ringAt(y: number, ease: number): Vec3[];
}

/** Skin or a garment, on a tube. It reaches the tube's ends unless it says otherwise. */
export interface Layer {
  surface: Surface;
  from?: number;
  to?: number;
  ease: number | ((y: number) => number);
  /** It leaves the first and last segment of each ring to the layer beneath. */
  hasOpenFront?: boolean;
}

/** A length of tube that shows the same layers throughout. */
interface Stretch {
  outer: Layer;
  front: Layer;
  heights: number[];
}

/** At each level, a ring gives way to a garment's edge that is within this many metres. */
const NEAR = [0.006, 0.015, 0.03, 0.05];

/** A smooth shape through sections, and the heights of those that a level keeps. */
export function outlineOf(level: Level, sections: Ranked<Section>[]) {
  return { heights: keptAt(level, sections).map(([y]) => y), sectionAt: profileOf(keptAt(0, sections)) };
}

export function easeOf({ ease }: Layer, y: number): number {
  return typeof ease === "number" ? ease : ease(y);
}

/** Those that are worn at a height, innermost first. */
export function layersAt(layers: Layer[], y: number): Layer[] {
  return layers.filter(({ from = -Infinity, to = Infinity }) => from <= y && y <= to);
}

/**
 * Dresses a tube in layers, given innermost first. Only the outermost has faces at any place, and neighbours share their
 * edges, so nothing is left beneath to show through in any pose. `below` is a ring that the lower end is joined to.
 */
export function dress(tube: Tube, layers: Layer[], level: Level, below?: Vec3[]): Shape[] {
  const { weightsAt } = tube;
  const stretches = stretchesOf(tube, layers, level);
  const ringOf = ({ outer, front }: Stretch, y: number) => {
    const ring = tube.ringAt(y, easeOf(outer, y));
    return front === outer ? ring : ring.with(0, tube.ringAt(y, easeOf(front, y))[0]);
  };
  const pieces = stretches.map((stretch) => stretch.heights.map((y) => ringOf(stretch, y)));
  if (below) pieces[0].unshift(below);

  // Where layers meet, the thicker one has a hem. At the coarse levels the thinner one swells to meet it instead.
  for (let upper = 1; upper < pieces.length; upper++) {
    const [under, over] = [pieces[upper - 1], pieces[upper]];
    const [y] = stretches[upper].heights;
    const isUpperThicker = easeOf(stretches[upper].outer, y) > easeOf(stretches[upper - 1].outer, y);
    const last = under.length - 1;
    if (level < 2 && isUpperThicker) over.unshift(under[last]);
    else if (level < 2) under.push(over[0]);
    else if (isUpperThicker) under[last] = over[0];
    else over[0] = under[last];
  }

  return stretches.flatMap(({ outer, front }, i): Shape[] => {
    const rings = pieces[i];
    if (front === outer) return [{ surface: outer.surface, rings, weightsAt }];
    const opening = rings.map((ring) => [ring[ring.length - 1], ring[0], ring[1]]);
    return [
      { surface: outer.surface, rings: rings.map((ring) => ring.slice(1)), isOpen: true, weightsAt },
      { surface: front.surface, rings: opening, isOpen: true, weightsAt },
    ];
  });
}

function stretchesOf({ heights }: Tube, layers: Layer[], level: Level): Stretch[] {
  const [bottom, top] = [heights[0], heights[heights.length - 1]];
  const shownAt = (y: number) => {
    const worn = layersAt(layers, y);
    return { outer: worn[worn.length - 1], front: worn.findLast((layer) => !layer.hasOpenFront) ?? worn[0] };
  };
  const inside = layers.flatMap(({ from = bottom, to = top }) => [from, to]).filter((y) => y > bottom && y < top);
  const edges = [bottom, ...new Set(inside.sort((a, b) => a - b)), top];

  const stretches: Stretch[] = [];
  for (let i = 1; i < edges.length; i++) {
    const shown = shownAt((edges[i - 1] + edges[i]) / 2);
    const last = stretches.at(-1);
    if (last?.outer === shown.outer && last.front === shown.front) last.heights[1] = edges[i];
    else stretches.push({ ...shown, heights: [edges[i - 1], edges[i]] });
  }
  return stretches.map(({ heights: [from, to], ...shown }) => {
    const between = heights.filter((y) => y > from + NEAR[level] && y < to - NEAR[level]);
    return { ...shown, heights: [from, ...between, to] };
  });
}
