import {
  cross,
  dot,
  multiplyQuatsAt,
  normalize,
  quatFromAxes,
  rotateVector,
  subtract,
  vec3At,
} from "@crowdfarm/geometry";
import type { Nearest } from "../guide/nearest.ts";

/** Takes what lies near a guide from one of its poses to another, rigidly with the nearest triangle. */
export class Carry {
  readonly #triangles: Uint32Array;
  readonly #from: Float32Array;
  readonly #to: Float32Array;
  /** A quaternion for each triangle, NaN until it is needed. */
  readonly #turns: Float32Array;

  constructor(triangles: Uint32Array, from: Float32Array, to: Float32Array) {
    this.#triangles = triangles;
    this.#from = from;
    this.#to = to;
    this.#turns = new Float32Array((4 * triangles.length) / 3).fill(Number.NaN);
  }

  /** Where a point goes, whose nearest place on the first pose is known. */
  point(point: Float64Array, { triangle, u, v, x, y, z }: Nearest, out: Float64Array): void {
    const to = this.#to;
    out[0] = point[0] - x;
    out[1] = point[1] - y;
    out[2] = point[2] - z;
    this.direction(triangle, out, 1);
    const a = 3 * this.#triangles[3 * triangle];
    const b = 3 * this.#triangles[3 * triangle + 1];
    const c = 3 * this.#triangles[3 * triangle + 2];
    for (let axis = 0; axis < 3; axis++) out[axis] += (1 - u - v) * to[a + axis] + u * to[b + axis] + v * to[c + axis];
  }

  /** In place. A `power` of -1 goes from the second pose to the first. */
  direction(triangle: number, vector: Float64Array, power: 1 | -1): void {
    if (Number.isNaN(this.#turns[4 * triangle])) {
      const [from, to] = [this.#from, this.#to].map((points) => this.#frameOf(triangle, points));
      const turn = [0, 0, 0, 1];
      if (from && to) multiplyQuatsAt(to, 0, [-from[0], -from[1], -from[2], from[3]], 0, turn, 0);
      this.#turns.set(turn, 4 * triangle);
    }
    rotateVector(this.#turns, 4 * triangle, vector, 0, vector, 0, power);
  }

  /** A triangle with next to no area has none. */
  #frameOf(triangle: number, points: Float32Array) {
    const [a, b, c] = [0, 1, 2].map((corner) => vec3At(points, 3 * this.#triangles[3 * triangle + corner]));
    const [ab, ac] = [subtract(b, a), subtract(c, a)];
    const normal = cross(ab, ac);
    if (dot(normal, normal) <= 1e-8 * (dot(ab, ab) + dot(ac, ac)) ** 2) return undefined;
    const [x, z] = [normalize(ab), normalize(normal)];
    return quatFromAxes(x, cross(z, x), z);
  }
}
