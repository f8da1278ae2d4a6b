import {
  boxInView,
  type Camera,
  identityAffine,
  multiplyAffines,
  pictureRect,
  type Vec3,
  viewAt,
} from "@crowdfarm/geometry";
import type { Balls } from "./balls.ts";

export interface Selecting {
  nearest?: number;
  region?: { center: Vec3; size: Vec3 };
}

/** Of the picture's size, on each side. */
const MARGIN = 0.1;

/** Picks the agents that get ragdolls, from where they are on each frame. */
export class Selection {
  /** For each agent, its mean place. */
  readonly places: Float64Array;
  readonly #selecting: Selecting;
  readonly #camera: Camera | undefined;
  readonly #frames: Uint32Array;
  readonly #entered: Uint8Array;
  readonly #distances: Float64Array;
  /** Squared, as those are. Enough agents have been seen within it that none beyond can be among the nearest. */
  #furthest = Number.POSITIVE_INFINITY;

  /** `nearest` needs the camera. */
  constructor(count: number, selecting: Selecting, camera: Camera | undefined) {
    this.#selecting = selecting;
    this.#camera = camera;
    this.places = new Float64Array(3 * count);
    this.#frames = new Uint32Array(count);
    this.#entered = new Uint8Array(count);
    this.#distances = new Float64Array(count).fill(Number.POSITIVE_INFINITY);
  }

  /** With the balls on one of the shot's frames. */
  see(frame: number, { centres, radii }: Balls): void {
    const { nearest, region } = this.#selecting;
    const camera = this.#camera;
    const sight = camera && { view: viewAt(camera, frame), rect: pictureRect(camera, MARGIN) };
    const [box, onScreen] = [identityAffine(), identityAffine()];
    const eye = Float64Array.from(sight?.view.position ?? [0, 0, 0]);
    const candidates: number[] = [];
    for (let agent = 0; agent < radii.length; agent++) {
      if (radii[agent] === 0) continue;
      const frames = ++this.#frames[agent];
      let isWithin = true;
      let squared = 0;
      for (let axis = 0, at = 3 * agent; axis < 3; axis++, at++) {
        this.places[at] += (centres[at] - this.places[at]) / frames;
        if (region && Math.abs(centres[at] - region.center[axis]) > region.size[axis] / 2) isWithin = false;
        squared += (centres[at] - eye[axis]) ** 2;
      }
      if (isWithin) this.#entered[agent] = 1;
      if (!sight) continue;
      if (squared < this.#distances[agent] && squared <= this.#furthest) {
        for (let axis = 0; axis < 3; axis++) {
          box[4 * axis] = radii[agent] / 2;
          box[9 + axis] = centres[3 * agent + axis];
        }
        multiplyAffines(sight.view.toScreen, 0, box, 0, onScreen, 0);
        if (boxInView(onScreen, sight.view, sight.rect)) this.#distances[agent] = squared;
      }
      if (this.#entered[agent] && this.#distances[agent] <= this.#furthest) candidates.push(this.#distances[agent]);
    }
    if (nearest)
      this.#furthest =
        Float64Array.from(candidates)
          .sort()
          .at(nearest - 1) ?? this.#furthest;
  }

  /** Ascending. */
  rows(): Uint32Array {
    const { nearest } = this.#selecting;
    const distances = this.#distances;
    const entered: number[] = [];
    for (let agent = 0; agent < distances.length; agent++) if (this.#entered[agent]) entered.push(agent);
    if (nearest === undefined) return Uint32Array.from(entered);
    const seen = Uint32Array.from(
      entered.filter((agent) => Number.isFinite(distances[agent]) && distances[agent] <= this.#furthest),
    );
    return seen
      .sort((a, b) => distances[a] - distances[b] || a - b)
      .slice(0, nearest)
      .sort();
  }
}
