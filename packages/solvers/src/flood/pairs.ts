import { Neighbours } from "../neighbours.ts";
import { withRoom } from "./lattice.ts";

/** The pairs among some points that are near one another, and the pushes that part them. */
export class Pairs {
  /** By point: the sum of the pushes that it has not yet been moved by. */
  readonly pushes: Float64Array;
  #pairs = new Int32Array(0);
  #length = 0;
  readonly #points: Float64Array;

  constructor(points: Float64Array) {
    this.#points = points;
    this.pushes = new Float64Array(points.length);
  }

  /** Lists those within `reach`, among the first `count` points, leaving out any that is `absent`. */
  find(count: number, reach: number, absent?: Uint8Array): void {
    const near = new Neighbours(this.#points.subarray(0, 3 * count), reach);
    this.#length = 0;
    for (let point = 0; point < count; point++) {
      if (absent?.[point]) continue;
      const found = near.near(point, reach);
      this.#pairs = withRoom(this.#pairs, this.#length + 2 * found);
      for (let i = 0; i < found; i++) {
        if (near.found[i] < point || absent?.[near.found[i]]) continue;
        this.#pairs[this.#length++] = point;
        this.#pairs[this.#length++] = near.found[i];
      }
    }
  }

  /**
   * One pass of position-based dynamics: pairs within `least` are pushed apart to `wanted`, each in the light of the
   * pushes before it. Each takes a share by its `mobility`. Returns how many pairs it pushed.
   */
  part(least: number, wanted: number, mobility?: Uint8Array, stiffness = 1): number {
    const { pushes } = this;
    const points = this.#points;
    const pairs = this.#pairs;
    let pushed = 0;
    for (let i = 0; i < this.#length; i += 2) {
      const a = 3 * pairs[i];
      const b = 3 * pairs[i + 1];
      // Two in one place part along X.
      const x = points[a] + pushes[a] - points[b] - pushes[b] || 1e-9 * least;
      const y = points[a + 1] + pushes[a + 1] - points[b + 1] - pushes[b + 1];
      const z = points[a + 2] + pushes[a + 2] - points[b + 2] - pushes[b + 2];
      const squared = x * x + y * y + z * z;
      if (squared >= least * least) continue;
      const forA = mobility ? mobility[pairs[i]] : 1;
      const forB = mobility ? mobility[pairs[i + 1]] : 1;
      if (forA + forB === 0) continue;
      const share = (stiffness * (wanted / Math.sqrt(squared) - 1)) / (forA + forB);
      pushes[a] += forA * share * x;
      pushes[a + 1] += forA * share * y;
      pushes[a + 2] += forA * share * z;
      pushes[b] -= forB * share * x;
      pushes[b + 1] -= forB * share * y;
      pushes[b + 2] -= forB * share * z;
      pushed++;
    }
    return pushed;
  }

  /** Moves a point's pushes to `step`, and returns whether it had any. */
  takePush(point: number, step: Float64Array): boolean {
    const { pushes } = this;
    const at = 3 * point;
    if (pushes[at] === 0 && pushes[at + 1] === 0 && pushes[at + 2] === 0) return false;
    for (let axis = 0; axis < 3; axis++) {
      step[axis] = pushes[at + axis];
      pushes[at + axis] = 0;
    }
    return true;
  }
}
