import { magnitude, subtract, type Vec3, vec3At } from "@crowdfarm/geometry";
import { nextCorner } from "./mesh.ts";
import type { Spot, Surface } from "./surface.ts";

/** The shortest way over edges to a fan: from the fan before, or else straight from the spot `source`. */
export interface Way {
  metres: number;
  before: number | undefined;
  source: number;
}

/** A surface's fans and the edges between them. It holds until the surface moves. */
export class Graph {
  /** By fan. */
  readonly neighbours: number[][];
  readonly #surface: Surface;
  readonly #corners: Uint32Array;

  constructor(surface: Surface) {
    const { fans, fanNormals, across } = surface;
    this.#surface = surface;
    this.#corners = new Uint32Array(fanNormals.length / 3);
    this.neighbours = Array.from(this.#corners, () => []);
    fans.forEach((fan, corner) => {
      this.#corners[fan] = corner;
      if (across[corner] > corner) return;
      this.neighbours[fan].push(fans[nextCorner(corner)]);
      this.neighbours[fans[nextCorner(corner)]].push(fan);
    });
  }

  pointOf(fan: number): Vec3 {
    return this.#surface.pointAt(this.#corners[fan]);
  }

  normalOf(fan: number): Vec3 {
    return vec3At(this.#surface.fanNormals, 3 * fan);
  }

  /** To each fan within `reach` metres of some spots, and to the first fans beyond. By Bellman, Ford and Moore's queue. */
  waysFrom(spots: Spot[], reach: number): Map<number, Way> {
    const ways = new Map<number, Way>();
    const open = new Set<number>();
    const offer = (fan: number, from: Vec3, { metres: gone, source }: Omit<Way, "before">, before?: number) => {
      const metres = gone + magnitude(subtract(this.pointOf(fan), from));
      if (!(metres < (ways.get(fan)?.metres ?? Number.POSITIVE_INFINITY))) return;
      ways.set(fan, { metres, before, source });
      if (metres <= reach) open.add(fan);
    };
    spots.forEach((spot, source) => {
      for (const fan of this.#surface.fans.subarray(3 * spot.face, 3 * spot.face + 3))
        offer(fan, this.#surface.placeOf(spot), { metres: 0, source });
    });
    for (const fan of open) {
      open.delete(fan);
      for (const next of this.neighbours[fan]) offer(next, this.pointOf(fan), ways.get(fan) as Way, fan);
    }
    return ways;
  }
}
