import { clamp } from "@crowdfarm/geometry";
import type { NavMesh } from "./nav-mesh.ts";

/**
 * A* over a mesh's triangles. Detour's crosses each edge at its middle, which bends routes across open ground. This one
 * crosses where the line to the target does.
 */
export class Search {
  /** Metres along the last way that was found. */
  length = 0;
  readonly #mesh: NavMesh;
  /** By triangle: the search that last came to it, by which edge, where, and after how many metres. */
  readonly #visit: Int32Array;
  readonly #entry: Int32Array;
  readonly #x: Float64Array;
  readonly #z: Float64Array;
  readonly #cost: Float64Array;
  readonly #open = new Queue();
  #searches = 0;

  constructor(mesh: NavMesh) {
    const count = mesh.islands.length;
    this.#mesh = mesh;
    [this.#visit, this.#entry] = [0, 1].map(() => new Int32Array(count));
    [this.#x, this.#z, this.#cost] = [0, 1, 2].map(() => new Float64Array(count));
  }

  /** Fills `way` with the edges to cross, the last first. Both triangles are on one island. */
  find(from: number, fromX: number, fromZ: number, to: number, toX: number, toZ: number, way: number[]): void {
    const { x, z, dx, dz, neighbours } = this.#mesh;
    const visit = this.#visit;
    const search = ++this.#searches;
    this.#open.clear();
    this.#enter(from, -1, fromX, fromZ, 0);
    for (let triangle = from; triangle !== to && triangle >= 0; triangle = this.#open.pop()) {
      if (visit[triangle] === -search) continue;
      visit[triangle] = -search;
      const atX = this.#x[triangle];
      const atZ = this.#z[triangle];
      for (let edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
        const beyond = neighbours[edge];
        if (beyond < 0 || visit[beyond] === -search) continue;
        // The shortest way that touches a line divides it as the two ends' distances from it.
        const near = Math.abs((atX - x[edge]) * dz[edge] - (atZ - z[edge]) * dx[edge]);
        const far = Math.abs((toX - x[edge]) * dz[edge] - (toZ - z[edge]) * dx[edge]);
        const share = near / (near + far) || 0;
        const along =
          (atX + share * (toX - atX) - x[edge]) * dx[edge] + (atZ + share * (toZ - atZ) - z[edge]) * dz[edge];
        const crossing = clamp(along / (dx[edge] ** 2 + dz[edge] ** 2) || 0, 0, 1);
        const crossX = x[edge] + crossing * dx[edge];
        const crossZ = z[edge] + crossing * dz[edge];
        const cost = this.#cost[triangle] + norm(crossX - atX, crossZ - atZ);
        const estimate = cost + norm(toX - crossX, toZ - crossZ);
        const known = this.#cost[beyond] + norm(toX - this.#x[beyond], toZ - this.#z[beyond]);
        if (visit[beyond] === search && known <= estimate) continue;
        this.#enter(beyond, edge, crossX, crossZ, cost);
        this.#open.push(beyond, estimate);
      }
    }
    way.length = 0;
    if (visit[to] !== search) throw new Error("a walker's target is on another island");
    for (let edge = this.#entry[to]; edge >= 0; edge = this.#entry[Math.floor(edge / 3)]) way.push(edge);
    this.length = this.#cost[to] + norm(toX - this.#x[to], toZ - this.#z[to]);
  }

  #enter(triangle: number, edge: number, x: number, z: number, cost: number): void {
    this.#visit[triangle] = this.#searches;
    this.#entry[triangle] = edge;
    this.#x[triangle] = x;
    this.#z[triangle] = z;
    this.#cost[triangle] = cost;
  }
}

/** Many times faster than `Math.hypot`. */
export function norm(x: number, z: number): number {
  return Math.sqrt(x * x + z * z);
}

/** A binary heap, with the least key on top. */
class Queue {
  readonly #items: number[] = [];
  readonly #keys: number[] = [];
  #size = 0;

  clear(): void {
    this.#size = 0;
  }

  push(item: number, key: number): void {
    let at = this.#size++;
    for (; at > 0 && this.#keys[(at - 1) >> 1] > key; at = (at - 1) >> 1) this.#move((at - 1) >> 1, at);
    this.#items[at] = item;
    this.#keys[at] = key;
  }

  /** -1 when it is empty. */
  pop(): number {
    if (this.#size === 0) return -1;
    const keys = this.#keys;
    const top = this.#items[0];
    const last = --this.#size;
    let at = 0;
    for (let child = 1; child < last; child = 2 * at + 1) {
      if (child + 1 < last && keys[child + 1] < keys[child]) child++;
      if (keys[child] >= keys[last]) break;
      this.#move(child, at);
      at = child;
    }
    this.#move(last, at);
    return top;
  }

  #move(from: number, to: number): void {
    this.#items[to] = this.#items[from];
    this.#keys[to] = this.#keys[from];
  }
}
