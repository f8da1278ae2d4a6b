import type { SetPiece } from "@crowdfarm/crowd";
import {
  boxFromBounds,
  boxInView,
  type Camera,
  type Floats,
  growRect,
  identityAffine,
  makeFootprint,
  matrixOf,
  multiplyAffines,
  pictureRect,
  projectBox,
  type Rect,
  SCALE,
  shutterOffsets,
  type View,
  viewAt,
} from "@crowdfarm/geometry";
import { CoarseDepth } from "./coarse-depth.ts";
import type { CullLayer } from "./culler.ts";
import { OptimiserKernel } from "./kernel/optimiser-kernel.ts";
import { Raster, TILE } from "./kernel/raster.ts";
import { Occluders } from "./occluders.ts";

interface Glance {
  view: View;
  depth?: CoarseDepth;
}

/** A long shot takes larger tiles, so that all its moments together have at most this many. */
const MOST_TILES = 16_000_000;

/**
 * What a camera can see of the world through a whole shot, asked of boxes. It samples the moments that the cull does,
 * and errs towards seeing, so whatever it calls hidden the cull would drop too.
 */
export class Sight {
  readonly #cull: CullLayer["cull"];
  readonly #rect: Rect;
  readonly #views: View[];
  readonly #glances: Glance[] = [];
  readonly #inWorld = identityAffine();
  readonly #box = identityAffine();
  readonly #footprint = makeFootprint();

  constructor(camera: Camera, frames: number[], cull: CullLayer["cull"], set: SetPiece[]) {
    const offsets = shutterOffsets(camera.shutter);
    const rect = growRect(pictureRect(camera, cull ? cull.margin : 0), 2);
    const pixels = (rect.right - rect.left) * (rect.bottom - rect.top) * frames.length * offsets.length;
    this.#cull = cull;
    this.#rect = rect;
    const tilesASide = Math.ceil(Math.sqrt(pixels / MOST_TILES) / TILE);
    this.#views = frames.map((frame) => viewAt(camera, frame));
    if (!cull) return;

    const raster = set.length > 0 ? new Raster(new OptimiserKernel(), rect) : undefined;
    const occluders = new Occluders(set);
    const isStill = set.every((piece) => piece.isStill);
    for (const frame of frames) {
      for (const offset of offsets) {
        const view = viewAt(camera, frame + offset);
        const before = this.#glances.at(-1)?.view.toScreen;
        if (isStill && before?.every((value, i) => value === view.toScreen[i])) continue;
        raster?.clear(view);
        if (raster) occluders.draw(raster, frame, offset, view);
        this.#glances.push({ view, depth: raster && new CoarseDepth(raster, tilesASide) });
      }
    }
  }

  /** Whether anything within some bounds, or within `keepNear` of them, could show. The transform's scale is even. */
  couldShow(bounds: Floats, transform: Floats): boolean {
    if (!this.#cull) return true;
    if (!Number.isFinite(bounds[0])) return false;
    this.#aim(bounds, transform, this.#cull.keepNear);
    return this.#glances.some(
      ({ view, depth }) => this.#project(view) && (depth?.couldShow(this.#footprint, view.near) ?? true),
    );
  }

  /**
   * How near something comes to the camera, in view or not, and the most pixels that a metre of it covers. `placeOn`
   * gives its middle on each of the shot's frames, by their index, or nothing while it does not live.
   */
  closest(placeOn: (index: number) => Floats | undefined, radius: number): { metres: number; pixelsPerMetre: number } {
    let metres = Number.POSITIVE_INFINITY;
    let pixelsPerMetre = 0;
    this.#views.forEach(({ position, focalPixels, near }, index) => {
      const place = placeOn(index);
      if (!place) return;
      const [x, y, z] = [place[0] - position[0], place[1] - position[1], place[2] - position[2]];
      const away = Math.max(near, Math.sqrt(x * x + y * y + z * z) - radius);
      metres = Math.min(metres, away);
      pixelsPerMetre = Math.max(pixelsPerMetre, focalPixels / away);
    });
    return { metres, pixelsPerMetre };
  }

  #aim(bounds: Floats, transform: Floats, metresMore: number): void {
    boxFromBounds(bounds, this.#inWorld, 0);
    for (let axis = 0; axis < 3; axis++) this.#inWorld[4 * axis] += metresMore / transform[SCALE];
    multiplyAffines(matrixOf(transform), 0, this.#inWorld, 0, this.#inWorld, 0);
  }

  /** The box that it was last aimed at. False when that is outside the view. */
  #project(view: View): boolean {
    multiplyAffines(view.toScreen, 0, this.#inWorld, 0, this.#box, 0);
    if (!boxInView(this.#box, view, this.#rect)) return false;
    projectBox(this.#box, view, this.#footprint);
    return true;
  }
}
