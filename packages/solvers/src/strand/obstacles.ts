import { addScaled, dot, magnitude, normalize, scaled, subtract, type Vec3, vec3At } from "@crowdfarm/geometry";
import { type Spot, Surface } from "../creep/surface.ts";
import type { Guide } from "../guide/guide.ts";
import { makeNearest, TriangleTree } from "../guide/nearest.ts";
import { NO_NEIGHBOUR } from "../guide/topology.ts";
import type { Contact, Wire } from "./wire.ts";

/** Metres a second at which an obstacle may come at a wire that it does not yet touch. */
const FASTEST = 30;
/** Near an anchor, a wire keeps off obstacles by this share of its way from there. */
const TAPER = 0.5;

interface Obstacle {
  surface: Surface;
  tree: TriangleTree;
  isStill: boolean;
  /** A closed one has an inside. An open one is met from either side. */
  isClosed: boolean;
}

/** `gap` is below 0 inside. */
interface Touch {
  surface: Surface;
  spot: Spot;
  normal: Vec3;
  gap: number;
}

/** What wires rest on and are pushed by. */
export class Obstacles {
  readonly #obstacles: Obstacle[];
  /** Metres from a wire to the outside of its agents. */
  readonly #thickness: number;
  readonly #nearest = makeNearest();

  constructor(guides: Guide[], frame: number, thickness: number) {
    this.#thickness = thickness;
    this.#obstacles = guides.map((guide) => {
      const surface = new Surface([guide], frame, Number.POSITIVE_INFINITY);
      const tree = new TriangleTree(surface.points, surface.faces);
      return { surface, tree, isStill: guide.piece.isStill, isClosed: !surface.across.includes(NO_NEIGHBOUR) };
    });
  }

  moveTo(frame: number): void {
    for (const { surface, tree, isStill } of this.#obstacles) {
      surface.moveTo(frame);
      if (!isStill) tree.moveTo(surface.points);
    }
  }

  /** Whether a straight wire would touch nothing, but at its very ends. */
  isClear(from: Vec3, to: Vec3): boolean {
    const length = magnitude(subtract(to, from));
    const direction = normalize(subtract(to, from));
    const margin = Math.max(this.#thickness, length / 100);
    for (let gone = 2 * margin; gone < length - 2 * margin; ) {
      const point = addScaled(from, direction, gone);
      const gap = Math.min(length, ...this.#touches(point, length).map(({ gap }) => gap));
      if (gap < margin / 2) return false;
      gone += gap;
    }
    return true;
  }

  /**
   * What a wire's nodes may meet in the next `seconds`; or however far off it is, if they may be `buried`. Call the result
   * once the obstacles have moved on by that time.
   */
  watch(wire: Wire, seconds: number, buried = false): () => Contact[] {
    const found: (Touch & { node: number; clearance: number; from: number })[] = [];
    for (let node = 1; node < wire.links; node++) {
      const point = vec3At(wire.points, 3 * node);
      const fromEnd = (Math.min(node, wire.links - node) * wire.length) / wire.links;
      const clearance = Math.min(this.#thickness, TAPER * fromEnd);
      const reach = clearance + seconds * (FASTEST + 2 * magnitude(vec3At(wire.velocities, 3 * node)));
      for (const touch of this.#touches(point, buried ? wire.length : reach)) {
        if (touch.gap < reach) found.push({ ...touch, node, clearance, from: dot(point, touch.normal) - touch.gap });
      }
    }
    return () =>
      found.map(({ surface, spot, normal, node, clearance, from }) => {
        return { node, normal, from: from + clearance, to: dot(surface.placeOf(spot), normal) + clearance };
      });
  }

  #touches(point: Vec3, reach: number): Touch[] {
    const touches: Touch[] = [];
    for (const { surface, tree, isClosed } of this.#obstacles) {
      const { triangle: face, u, v, x, y, z, squared } = tree.nearest(...point, this.#nearest, reach);
      if (face < 0) continue;
      const spot = { face, u, v };
      const offset = subtract(point, [x, y, z]);
      const isWithinFace = u > 0 && v > 0 && u + v < 1 - 1e-9;
      const outwards = isWithinFace ? surface.flatNormalOf(spot) : surface.normalOf(spot);
      const gap = Math.sqrt(squared) * (isClosed && dot(offset, outwards) < 0 ? -1 : 1);
      touches.push({ surface, spot, gap, normal: squared > 1e-12 ? scaled(offset, 1 / gap) : outwards });
    }
    return touches;
  }
}
