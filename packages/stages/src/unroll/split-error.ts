import { type RigidSplit, SAME_POINT, type Segment, skinPositions } from "@crowdfarm/character";
import type { Crowd } from "@crowdfarm/crowd";
import {
  AFFINE,
  affineFromTransform,
  boxFromBounds,
  boxInView,
  type Camera,
  multiplyAffines,
  pictureRect,
  type Rect,
  TRANSFORM,
  transformPoints,
  type View,
  viewAt,
} from "@crowdfarm/geometry";
import type { Exposed } from "./exposures.ts";
import type { SplitError } from "./layout.ts";

/** Errors are reported in these steps, rounded up. */
const STEPS = { metres: 1e4, pixels: 100 };

/** One agent at one moment. */
export interface Sight {
  scale: number;
  /** At most, for a metre of its model. One outside the picture is taken as if the camera turned to it. */
  pixelsPerMetre: number;
  /** From its model to the space of `View.toScreen`. Absent when it is outside the picture. */
  toScreen?: Float64Array;
}

/**
 * The furthest that any vertex of a segment stands from where skinning puts it. Bounds only decide which vertices could
 * beat the record; those are then measured.
 */
export class SplitErrorMeter {
  readonly #crowd: Crowd;
  readonly #camera: Camera;
  readonly #picture: Rect;
  readonly #views = new Map<number, View>();
  readonly #written = new Float64Array(AFFINE);
  readonly #scratch = new Float64Array(AFFINE);
  #metres = 0.5 / STEPS.metres;
  #pixels = 0.5 / STEPS.pixels;

  constructor(crowd: Crowd, camera: Camera) {
    this.#crowd = crowd;
    this.#camera = camera;
    this.#picture = pictureRect(camera);
  }

  get error(): SplitError {
    const up = (value: number, steps: number) => Math.ceil(value * steps) / steps;
    return { metres: up(this.#metres, STEPS.metres), pixels: up(this.#pixels, STEPS.pixels) };
  }

  /** `bounds` are around the body's poses. */
  sightsOf({ frame, offset, followers }: Exposed, bounds: Float64Array): Sight[] {
    const view = this.#views.get(frame + offset) ?? viewAt(this.#camera, frame + offset);
    this.#views.set(frame + offset, view);
    const { right, bottom } = this.#picture;
    // Perspective stretches the picture's corners by the square of the secant of their angle.
    const stretch = 1 + (right ** 2 + bottom ** 2) / (2 * view.focalPixels) ** 2;
    const radius = Math.hypot(bounds[3] - bounds[0], bounds[4] - bounds[1], bounds[5] - bounds[2]) / 2;
    const box = this.#scratch;
    return followers.map((agent) => {
      const scale = this.#crowd.agents.scale[agent];
      const matrix = this.#written;
      this.#crowd.matrix(agent, frame, offset, matrix, 0);
      boxFromBounds(bounds, box, 0);
      multiplyAffines(matrix, 0, box, 0, box, 0);
      const [x, y, z] = view.position;
      const distance = Math.sqrt((box[9] - x) ** 2 + (box[10] - y) ** 2 + (box[11] - z) ** 2) - scale * radius;
      const pixelsPerMetre = (scale * stretch * view.focalPixels) / Math.max(distance, view.near);
      multiplyAffines(view.toScreen, 0, box, 0, box, 0);
      if (!boxInView(box, view, this.#picture)) return { scale, pixelsPerMetre };
      multiplyAffines(view.toScreen, 0, matrix, 0, matrix, 0);
      return { scale, pixelsPerMetre, toScreen: matrix.slice() };
    });
  }

  /** `transforms` are the segments', as a renderer will find them but for a turn of `doubt` radians. */
  measure(split: RigidSplit, skinning: Float64Array, transforms: Float32Array, sights: Sight[], doubt: number): void {
    let least = this.#leastTelling(sights);
    split.segments.forEach((segment, i) => {
      affineFromTransform(transforms, i * TRANSFORM, this.#written, 0);
      const slack = doubt * segment.radius;
      if (segment.isRigid && this.#rigidBound(segment, skinning) + slack <= least) return;
      segment.skinned.forEach((mesh, part) => {
        const wanted = skinPositions(mesh, skinning);
        const got = new Float32Array(wanted.length);
        transformPoints(this.#written, 0, split.pieces[segment.piece][part].positions, got);
        for (let at = 0; at < got.length; at += 3) {
          const [x, y, z] = [got[at] - wanted[at], got[at + 1] - wanted[at + 1], got[at + 2] - wanted[at + 2]];
          const distance = Math.sqrt(x * x + y * y + z * z) + slack;
          if (distance <= least) continue;
          for (const { scale, pixelsPerMetre, toScreen } of sights) {
            this.#metres = Math.max(this.#metres, scale * distance);
            if (!toScreen || distance * pixelsPerMetre <= this.#pixels) continue;
            const apart = this.#pixelsApart(toScreen, wanted, got, at);
            if (apart >= 0) this.#pixels = Math.max(this.#pixels, apart + slack * pixelsPerMetre);
          }
          least = this.#leastTelling(sights);
        }
      });
    });
  }

  /** The distance in the model below which no record can fall. */
  #leastTelling(sights: Sight[]): number {
    let least = Number.POSITIVE_INFINITY;
    for (const { scale, pixelsPerMetre, toScreen } of sights) {
      least = Math.min(least, this.#metres / scale, toScreen ? this.#pixels / pixelsPerMetre : least);
    }
    return least;
  }

  #rigidBound({ joint, bind, radius }: Segment, skinning: Float64Array): number {
    const [wanted, got] = [this.#scratch, this.#written];
    multiplyAffines(skinning, joint * AFFINE, bind, 0, wanted, 0);
    let [turn, shift] = [0, 0];
    for (let i = 0; i < 9; i++) turn += (wanted[i] - got[i]) ** 2;
    for (let i = 9; i < AFFINE; i++) shift += (wanted[i] - got[i]) ** 2;
    return Math.sqrt(shift) + radius * Math.sqrt(turn) + 2 * SAME_POINT;
  }

  /** -1 for a vertex that belongs outside the picture. */
  #pixelsApart(m: Float64Array, wanted: Float32Array, got: Float32Array, at: number): number {
    const near = this.#camera.clippingRange[0];
    const along = (p: Float32Array, row: number) =>
      m[row] * p[at] + m[3 + row] * p[at + 1] + m[6 + row] * p[at + 2] + m[9 + row];
    const [depth, gotDepth] = [along(wanted, 2), Math.max(along(got, 2), near)];
    const [x, y] = [along(wanted, 0) / depth, along(wanted, 1) / depth];
    if (depth < near || x < 0 || y < 0 || x > this.#picture.right || y > this.#picture.bottom) return -1;
    return Math.sqrt((along(got, 0) / gotDepth - x) ** 2 + (along(got, 1) / gotDepth - y) ** 2);
  }
}
