import { addScaled, normalize, subtract, type Vec3, vec3At } from "@crowdfarm/geometry";
import { Walls } from "../flood/walls.ts";
import type { Guide } from "../guide/guide.ts";
import type { Hit } from "../guide/triangle.ts";
import type { SolverInput } from "../solver.ts";
import { trianglesOf } from "../walk/terrain/triangles.ts";

const FAR = Number.POSITIVE_INFINITY;

/** A place on the set, with the unit normal on the side from which it was found. */
export interface Spot {
  place: Vec3;
  normal: Vec3;
  /** On a piece that moves: where on it, and 1 on its front or -1 on its back. */
  tie?: { guide: Guide; triangle: number; u: number; v: number; side: number };
}

/** The set pieces that tips are planted on, on one frame at a time. */
export class Surfaces {
  /** The still ones as one, and each that moves. */
  readonly #parts: { walls: Walls; guide?: Guide }[];
  #frame = 0;

  constructor(
    { setPiece, guide: guideOf, first }: Pick<SolverInput<unknown>, "setPiece" | "guide" | "first">,
    names: string[],
  ) {
    const still = trianglesOf(
      names.map(setPiece).filter(({ isStill }) => isStill),
      { low: [-FAR, -FAR], high: [FAR, FAR] },
    );
    const moving = names.filter((name) => !setPiece(name).isStill).map((name) => guideOf(name));
    this.#parts = [
      { walls: Walls.of(still) },
      ...moving.map((guide) => ({ guide, walls: new Walls(guide.pointsAt(first), guide.triangles) })),
    ];
  }

  moveTo(frame: number): void {
    this.#frame = frame;
    for (const { walls, guide } of this.#parts) if (guide) walls.moveTo(guide.pointsAt(frame));
  }

  isNear([x, y, z]: Vec3, reach: number): boolean {
    return this.#parts.some(({ walls }) => walls.isNear(x, y, z, reach));
  }

  /** The first on the way from one point to another. */
  cast(from: Vec3, to: Vec3): Spot | undefined {
    let spot: Spot | undefined;
    for (const { walls, guide } of this.#parts) {
      const way = subtract(spot?.place ?? to, from);
      const share = walls.cast(from[0], from[1], from[2], way[0], way[1], way[2]);
      if (share === 1) continue;
      const normal = vec3At(walls.struck.normal, 0);
      spot = { place: addScaled(from, way, share), normal, tie: tieOf(guide, walls.struck) };
    }
    return spot;
  }

  /** The nearest to a point within `reach`, or what hides that from `eye`. */
  nearest(point: Vec3, reach: number, eye: Vec3): Spot | undefined {
    let [place, least]: [Vec3 | undefined, number] = [undefined, reach];
    for (const { walls } of this.#parts) {
      if (!walls.isNear(point[0], point[1], point[2], least)) continue;
      const { x, y, z, squared } = walls.nearest;
      [place, least] = [[x, y, z], Math.sqrt(squared)];
    }
    return place && this.cast(eye, addScaled(place, normalize(subtract(place, eye)), 1e-3 * reach));
  }

  /** Where a spot from an earlier frame is now. */
  follow(spot: Spot): Spot {
    if (!spot.tie) return spot;
    const { guide, triangle, u, v, side } = spot.tie;
    const normal = addScaled([0, 0, 0], guide.normalOf(triangle, this.#frame), side);
    return { place: guide.placeOf({ triangle, u, v, height: 0 }, this.#frame), normal, tie: spot.tie };
  }
}

function tieOf(guide: Guide | undefined, { triangle, u, v, isBack }: Hit): Spot["tie"] {
  return guide && { guide, triangle, u, v, side: isBack ? -1 : 1 };
}
