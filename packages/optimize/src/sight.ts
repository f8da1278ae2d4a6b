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
  Raster,
  type Rect,
  SCALE,
  shutterOffsets,
  type View,
  viewAt,
} from "@crowdfarm/geometry";
import type { CullLayer } from "./cull.ts";
import { drawOccluder } from "./occluders.ts";

/** Still pieces that stand together, with their bounds before `transform`. */
export interface Block {
  pieces: SetPiece[];
  bounds: Floats;
  transform: Floats;
}

interface Glance {
  view: View;
  /** For each tile of the view, the farthest that can be seen in it. */
  depth?: Raster;
}

/** Pixels on a side. A long shot takes larger tiles, so that all its moments together have at most `MOST_TILES`. */
const LEAST_TILE = 8;
const MOST_TILES = 16_000_000;

/**
 * What a camera can see of the world through a whole shot, asked of boxes. It samples the moments that the cull does,
 * and errs towards seeing, so whatever it calls hidden the cull would drop too.
 */
export class Sight {
  readonly #cull: CullLayer["cull"];
  readonly #rect: Rect;
  readonly #tile: number;
  readonly #views: View[];
  readonly #glances: Glance[] = [];
  readonly #inWorld = identityAffine();
  readonly #box = identityAffine();
  readonly #footprint = makeFootprint();

  constructor(camera: Camera, frames: number[], cull: CullLayer["cull"], set: SetPiece[], blocks: Block[]) {
    const offsets = shutterOffsets(camera.shutter);
    const rect = growRect(pictureRect(camera, cull ? cull.margin : 0), 2);
    const pixels = (rect.right - rect.left) * (rect.bottom - rect.top) * frames.length * offsets.length;
    this.#cull = cull;
    this.#rect = rect;
    this.#tile = Math.max(LEAST_TILE, Math.ceil(Math.sqrt(pixels / MOST_TILES)));
    this.#views = frames.map((frame) => viewAt(camera, frame));
    if (!cull) return;

    const raster = set.length + blocks.length > 0 ? new Raster(rect) : undefined;
    const isStill = set.every((piece) => piece.isStill);
    for (const frame of frames) {
      for (const offset of offsets) {
        const view = viewAt(camera, frame + offset);
        const before = this.#glances.at(-1)?.view.toScreen;
        if (isStill && before?.every((value, i) => value === view.toScreen[i])) continue;
        raster?.clear(view.far);
        if (raster) for (const piece of set) drawOccluder(raster, piece, frame, offset, view);
        if (raster) this.#drawBlocks(raster, blocks, view);
        this.#glances.push({ view, depth: raster && this.#coarse(raster) });
      }
    }
  }

  /** Whether anything within some bounds, or within `keepNear` of them, could show. The transform's scale is even. */
  couldShow(bounds: Floats, transform: Floats): boolean {
    if (!this.#cull) return true;
    if (!Number.isFinite(bounds[0])) return false;
    this.#aim(bounds, transform, this.#cull.keepNear);
    const tile = this.#tile;
    return this.#glances.some(({ view, depth }) => {
      if (!this.#project(view)) return false;
      const { left, top, right, bottom, nearest } = this.#footprint;
      const nearness = 1 / Math.max(nearest, view.near);
      return depth?.couldShow(left / tile, top / tile, right / tile, bottom / tile, nearness, depth.rect) ?? true;
    });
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

  /** From near to far, so that most are hidden before they are drawn. */
  #drawBlocks(raster: Raster, blocks: Block[], view: View): void {
    const inView = blocks.flatMap(({ pieces, bounds, transform }) => {
      this.#aim(bounds, transform, 0);
      return this.#project(view) ? { pieces, ...this.#footprint } : [];
    });
    for (const { pieces, left, top, right, bottom, nearest } of inView.sort((a, b) => a.nearest - b.nearest)) {
      if (!raster.couldShow(left, top, right, bottom, 1 / Math.max(nearest, view.near), raster.rect)) continue;
      for (const piece of pieces) drawOccluder(raster, piece, 0, 0, view);
    }
  }

  #coarse({ rect, nearness, width, height }: Raster): Raster {
    const tile = this.#tile;
    const [left, top] = [Math.floor(rect.left / tile), Math.floor(rect.top / tile)];
    const coarse = new Raster({
      left,
      top,
      right: Math.ceil(rect.right / tile),
      bottom: Math.ceil(rect.bottom / tile),
    });
    const farthest = coarse.nearness.fill(Number.POSITIVE_INFINITY);
    const columns = Int32Array.from({ length: width }, (_, x) => Math.floor((rect.left + x) / tile) - left);
    for (let y = 0; y < height; y++) {
      const row = (Math.floor((rect.top + y) / tile) - top) * coarse.width;
      for (let x = 0, pixel = y * width; x < width; x++, pixel++) {
        if (nearness[pixel] < farthest[row + columns[x]]) farthest[row + columns[x]] = nearness[pixel];
      }
    }
    return coarse;
  }
}
