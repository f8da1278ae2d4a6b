import { ROTATION, SCALE, type Vec3 } from "@crowdfarm/geometry";
import { compose, turned } from "../doubles.ts";
import { placeBall } from "./capsules.ts";
import { PLACE } from "./places.ts";
import type { Ragdoll, Stance } from "./ragdoll.ts";

const point = new Float64Array(3);

/** An agent on a frame, as it is animated. */
export class Player {
  readonly row: number;
  /** Any other is a kinematic collider: as it was solved if its tile is finished, and else as it is animated. */
  readonly isOwn: boolean;
  readonly ragdoll: Ragdoll;
  readonly stance: Stance;
  readonly transform: Float64Array;
  /** Around its capsules: a centre and a radius. */
  readonly ball: Float64Array;
  /** Where its first part is. */
  readonly root: Vec3;
  #places: Float64Array | undefined;

  constructor(row: number, isOwn: boolean, ragdoll: Ragdoll, stance: Stance, transform: Float64Array) {
    this.row = row;
    this.isOwn = isOwn;
    this.ragdoll = ragdoll;
    this.stance = stance;
    this.transform = transform;
    this.ball = placeBall(stance.ball, transform);
    this.#locate(0, point);
    this.root = [point[0], point[1], point[2]];
  }

  /** Of its parts. Most players never come near enough to be asked. */
  get places(): Float64Array {
    if (this.#places) return this.#places;
    const own = this.stance.places;
    const places = new Float64Array(own.length);
    for (let at = 0; at < own.length; at += PLACE) {
      this.#locate(at, places);
      compose(this.transform, ROTATION, own, at + ROTATION, places, at + ROTATION);
    }
    this.#places = places;
    return places;
  }

  #locate(at: number, out: Float64Array): void {
    const { transform } = this;
    turned(transform, ROTATION, this.stance.places, at, out, at);
    for (let axis = 0; axis < 3; axis++) out[at + axis] = transform[axis] + transform[SCALE] * out[at + axis];
  }
}
