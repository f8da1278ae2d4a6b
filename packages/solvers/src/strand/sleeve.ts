import {
  addScaled,
  clamp,
  cross,
  DEGREES,
  dot,
  lerpVec3,
  normalize,
  subtract,
  type Vec3,
  vec3At,
} from "@crowdfarm/geometry";
import { type Path, pointAt } from "../path.ts";
import { angleBetween, store, tangentTo, transported, turned } from "../turning.ts";
import type { Wire } from "./wire.ts";

/** Radians a second. A kink that turns over twists all that lies beyond it, and the twist is let out at this rate. */
const UNTWISTING = 90 * DEGREES;

/**
 * Takes cylindrical coordinates to the world, about a wire. Its frames have no twist along the wire (Bishop, 1975), and
 * so no flip where it is straight or bends back. They roll as little as they can from one time to the next.
 */
export class Sleeve {
  readonly #path: Path;
  /** Unit vectors, by node. */
  readonly #tangents: Float64Array;
  readonly #normals: Float64Array;
  /** The normals that would have no twist at all. */
  readonly #untwisted: Float64Array;

  constructor({ points, links }: Wire) {
    this.#path = { closed: false, length: 1, step: 1 / links, last: links, points };
    [this.#tangents, this.#normals, this.#untwisted] = [0, 1, 2].map(() => new Float64Array(points.length));
    store([0, 1, 0], this.#normals, 0);
    this.update(Number.POSITIVE_INFINITY);
  }

  /** Call it after the wire has moved for so many seconds. */
  update(seconds: number): void {
    const { points, last } = this.#path;
    const [tangents, normals] = [this.#tangents, this.#normals];
    let [tangent, normal] = [vec3At(tangents, 0), vec3At(normals, 0)];
    let [sine, cosine] = [0, 0];
    for (let node = 0; node <= last; node++) {
      const chord = subtract(vec3At(points, 3 * Math.min(last, node + 1)), vec3At(points, 3 * Math.max(0, node - 1)));
      const next = dot(chord, chord) > 0 ? normalize(chord) : tangentTo(normal, tangent);
      normal = tangentTo(next, transported(normal, tangent, next));
      tangent = next;
      const was = transported(vec3At(normals, 3 * node), vec3At(tangents, 3 * node), tangent);
      sine += dot(cross(normal, was), tangent);
      cosine += dot(normal, was);
      store(tangent, tangents, node);
      store(was, normals, node);
      store(normal, this.#untwisted, node);
    }
    const roll = Math.atan2(sine, cosine);
    const most = UNTWISTING * seconds;
    for (let node = 0; node <= last; node++) {
      const axis = vec3At(tangents, 3 * node);
      const aim = turned(vec3At(this.#untwisted, 3 * node), axis, roll);
      const twist = angleBetween(aim, vec3At(normals, 3 * node), axis);
      store(turned(aim, axis, twist - clamp(twist, -most, most)), normals, node);
    }
  }

  /** `along` is a share of the length, and `round` is radians about the tangent. */
  at(along: number, round: number, radius: number): { place: Vec3; tangent: Vec3; outwards: Vec3 } {
    const { last } = this.#path;
    const node = Math.min(last - 1, Math.floor(along * last));
    const mixed = (vectors: Float64Array) =>
      lerpVec3(vec3At(vectors, 3 * node), vec3At(vectors, 3 * node + 3), along * last - node);
    const middle: Vec3 = [0, 0, 0];
    pointAt(this.#path, along, middle, 0);
    const tangent = normalize(mixed(this.#tangents));
    const outwards = turned(tangentTo(tangent, mixed(this.#normals)), tangent, round);
    return { place: addScaled(middle, outwards, radius), tangent, outwards };
  }
}
