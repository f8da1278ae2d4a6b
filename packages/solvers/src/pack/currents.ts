import type { Guide } from "../guide/guide.ts";
import { improveNearest, makeNearest } from "../guide/nearest.ts";
import { Carry } from "./carry.ts";
import type { Flow } from "./flow.ts";
import { MOST_NODES } from "./lattice.ts";
import type { Solid } from "./solid.ts";
import type { Spheres } from "./spheres.ts";

/** Where each vector begins: how far the guide takes a place by the next frame, the flow, and an agent's up. */
const [CARRIED, FLOW, UP] = [0, 4, 8];
/** Floats to a node, which has the first two, and to an agent. */
const [A_NODE, AN_AGENT] = [8, 12];

/** What moves the agents in a solid from its frame to the next. It is worked out only at the nodes around them. */
export class Currents {
  readonly #spheres: Spheres;
  readonly #guide: Guide;
  readonly #flow: Flow;
  readonly #home: Float32Array;
  readonly #slots: Int32Array;
  /** By slot, less 1. */
  readonly #nodes: Int32Array;
  readonly #values: Float32Array;
  readonly #found: Float32Array;
  #known: { solid: Solid; nodes: number } | undefined;

  /** `home` is the pose of the guide that the flow was drawn on. */
  constructor(spheres: Spheres, guide: Guide, flow: Flow, home: Float32Array) {
    const { kernel } = spheres;
    this.#spheres = spheres;
    this.#guide = guide;
    this.#flow = flow;
    this.#home = home;
    this.#slots = kernel.make(Int32Array, MOST_NODES);
    this.#nodes = kernel.make(Int32Array, MOST_NODES);
    this.#values = kernel.make(Float32Array, A_NODE * (MOST_NODES + 1));
    this.#found = kernel.make(Float32Array, AN_AGENT * (spheres.centres.length / 3 + 3));
  }

  /** For each agent. `solid` is the one that the spheres last settled in, and `next` the pose that the guide moves to. */
  sample(solid: Solid, next: Float32Array): Float32Array {
    const { kernel, centres } = this.#spheres;
    const count = centres.length / 3;
    const [slots, nodes, found] = [this.#slots, this.#nodes, this.#found];
    // A guide that stands still keeps its solid, and so its currents.
    const known = this.#known?.solid === solid ? this.#known.nodes : 0;
    if (known === 0) slots.fill(0, 0, solid.lattice.count);
    const claimed = kernel.run.claimNodes(count, centres.byteOffset, slots.byteOffset, nodes.byteOffset, known);
    this.#workOut(solid, next, known, claimed);
    this.#known = { solid, nodes: claimed };
    kernel.run.sample(count, centres.byteOffset, slots.byteOffset, this.#values.byteOffset, found.byteOffset);
    for (let agent = 0; solid.isSlab && agent < count; agent++) {
      solid.depthAt(centres, 3 * agent);
      found.set(solid.up, AN_AGENT * agent + UP);
    }
    return found;
  }

  #workOut(solid: Solid, next: Float32Array, from: number, to: number): void {
    const { lattice, points } = solid;
    const { triangles } = this.#guide;
    const [toHome, toNext] = [this.#home, next].map((pose) => new Carry(triangles, points, pose));
    const [point, moved, way] = [0, 1, 2].map(() => new Float64Array(3));
    const nearest = makeNearest();
    const values = this.#values.fill(0, A_NODE * (from + 1), A_NODE * (to + 1));
    for (let slot = from + 1; slot <= to; slot++) {
      const node = this.#nodes[slot - 1];
      if (solid.triangles[node] < 0) continue;
      for (let axis = 0; axis < 3; axis++) point[axis] = lattice.coordinateOf(node, axis);
      nearest.squared = Number.POSITIVE_INFINITY;
      improveNearest(points, triangles, solid.triangles[node], point[0], point[1], point[2], nearest);
      toHome.point(point, nearest, moved);
      this.#flow(moved, way);
      toHome.direction(nearest.triangle, way, -1);
      toNext.point(point, nearest, moved);
      for (let axis = 0; axis < 3; axis++) {
        values[A_NODE * slot + CARRIED + axis] = moved[axis] - point[axis];
        values[A_NODE * slot + FLOW + axis] = way[axis];
      }
    }
  }
}
