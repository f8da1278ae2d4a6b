import type { Guide } from "../guide/guide.ts";
import { improveNearest, makeNearest } from "../guide/nearest.ts";
import { Carry } from "./carry.ts";
import type { Flow } from "./flow.ts";
import type { Solid } from "./solid.ts";

/** Floats to a node: how far the guide takes it by the next frame, and then the flow. */
const CURRENT = 6;
export const FLOW = 3;

/** What moves the agents in a solid from its frame to the next. */
export class Currents {
  /** What `sample` found. */
  readonly found = new Float64Array(CURRENT);
  readonly #solid: Solid;
  readonly #values: Float32Array;
  readonly #within = new Float64Array(3);

  /** `home` is the pose of the guide that the flow was drawn on, and `next` the one that it moves to. */
  constructor({ triangles }: Guide, solid: Solid, flow: Flow, home: Float32Array, next: Float32Array) {
    const { lattice, points } = solid;
    const [toHome, toNext] = [home, next].map((pose) => new Carry(triangles, points, pose));
    const [point, moved, way] = [0, 1, 2].map(() => new Float64Array(3));
    const nearest = makeNearest();
    this.#solid = solid;
    this.#values = new Float32Array(CURRENT * lattice.count);
    for (const node of solid.nodes) {
      for (let axis = 0; axis < 3; axis++) point[axis] = lattice.coordinateOf(node, axis);
      nearest.squared = Number.POSITIVE_INFINITY;
      improveNearest(points, triangles, solid.triangles[node], point[0], point[1], point[2], nearest);
      toHome.point(point, nearest, moved);
      flow(moved, way);
      toHome.direction(nearest.triangle, way, -1);
      toNext.point(point, nearest, moved);
      for (let axis = 0; axis < 3; axis++) {
        this.#values[CURRENT * node + axis] = moved[axis] - point[axis];
        this.#values[CURRENT * node + FLOW + axis] = way[axis];
      }
    }
  }

  sample(points: Float64Array, at: number): void {
    const { lattice } = this.#solid;
    const within = this.#within;
    const found = this.found.fill(0);
    const node = lattice.locate(points, at, within);
    for (let corner = 0; node >= 0 && corner < 8; corner++) {
      const weight =
        (corner & 1 ? within[0] : 1 - within[0]) *
        (corner & 2 ? within[1] : 1 - within[1]) *
        (corner & 4 ? within[2] : 1 - within[2]);
      const from = CURRENT * lattice.corner(node, corner);
      for (let i = 0; i < CURRENT; i++) found[i] += weight * this.#values[from + i];
    }
  }
}
