import type { SetPiece } from "@crowdfarm/crowd";
import { type Camera, growRect, pictureRect, productOf, viewAt } from "@crowdfarm/geometry";
import { AgentIndex } from "./agent-index.ts";
import { Footprints } from "./footprints.ts";
import { OptimiserKernel } from "./kernel/optimiser-kernel.ts";
import { Raster } from "./kernel/raster.ts";
import { Occluders } from "./occluders.ts";
import { PosedLayer, type SharedLayer } from "./posed-layer.ts";

export interface CullLayer extends SharedLayer {
  /** A layer that is not culled still hides others. */
  cull: { margin: number; keepNear: number } | false;
}

/** In pixels. */
export type Shift = [x: number, y: number];

/** Draws the set and the crowd into depth and ids, from near to far, at one moment after another. */
export class Culler {
  readonly layers: CullLayer[];
  readonly camera: Camera;
  readonly index: AgentIndex;
  /** By id. Counted by each look that doubts every agent. */
  readonly shown: Uint32Array;
  protected readonly kernel = new OptimiserKernel();
  protected readonly raster: Raster;
  readonly #posed: PosedLayer[];
  readonly #set: Occluders;
  protected readonly footprints: Footprints;
  protected readonly reachAt: number;
  /** The layers' views with their margins, from the widest to the picture itself. */
  readonly #viewsAt: number[];
  /** By layer: its own among those. */
  readonly #viewOf: number[];
  /** By id: 1 more than the narrowest view in which it holds a pixel, or 0. */
  readonly #holds: Uint8Array;
  readonly #wanted: Uint8Array;

  constructor(layers: CullLayer[], set: SetPiece[], camera: Camera) {
    const { kernel } = this;
    const margins = layers.map(({ cull }) => (cull ? cull.margin : 0));
    const widestFirst = [...new Set([...margins, 0])].sort((a, b) => b - a);
    this.layers = layers;
    this.camera = camera;
    this.index = new AgentIndex(layers);
    this.shown = new Uint32Array(this.index.count);
    this.raster = new Raster(kernel, pictureRect(camera, widestFirst[0]));
    this.#posed = layers.map((layer) => new PosedLayer(kernel, layer, layers.length));
    this.#set = new Occluders(set);
    this.footprints = new Footprints(kernel, this.#posed);
    this.reachAt = kernel.rect(growRect(this.raster.rect, 1));
    this.#viewsAt = widestFirst.map((margin) => kernel.rect(pictureRect(camera, margin)));
    this.#viewOf = margins.map((margin) => widestFirst.indexOf(margin));
    this.#holds = kernel.make(Uint8Array, 1 + this.index.count).subarray(1);
    this.#wanted = kernel.make(Uint8Array, this.raster.tiles.nearness.length);
  }

  /** Which agents are seen at a moment. With `counts`, only those that it has at 0 are in doubt, and can be listed. */
  look(frame: number, offset: number, [x, y]: Shift, counts?: Uint32Array): Uint32Array {
    const view = viewAt(this.camera, frame + offset);
    view.toScreen = productOf([1, 0, 0, 0, 1, 0, x, y, 1, 0, 0, 0], view.toScreen);
    for (const layer of this.#posed) layer.moveTo(frame, offset, view);
    this.raster.clear(view);
    this.#set.draw(this.raster, frame, offset, view);
    const doubted = this.drawCrowd(counts);
    if (doubted.length === 0) return new Uint32Array(0);
    const holds = this.#holds.fill(0);
    for (const [i, at] of this.#viewsAt.entries()) this.kernel.run.markOwners(at, holds.byteOffset, i + 1);

    const picture = this.#viewsAt.length - 1;
    return kept(doubted, (id) => {
      const own = this.#viewOf[this.index.layer[id]];
      if (holds[id] <= own && !this.#couldShow(id, own)) return false;
      if (counts) return true;
      if (holds[id] > own ? holds[id] > picture : own === picture || this.#couldShow(id, picture)) this.shown[id]++;
      return true;
    });
  }

  /**
   * Draws those agents that can decide anything: they are not hidden already, and they overlap one in doubt. Returns
   * those in doubt that the set does not hide.
   */
  protected drawCrowd(counts?: Uint32Array): Uint32Array {
    const { run } = this.kernel;
    const { footprints } = this;
    const inView = footprints.nearToFar(this.reachAt, true);
    const doubted = counts ? kept(inView, (id) => counts[id] === 0) : inView;
    const wantedAt = this.#wanted.fill(0).byteOffset;
    for (let i = 0; counts && i < doubted.length; i++) run.want(footprints.at(doubted[i]), wantedAt);
    for (let i = 0; i < inView.length; i++) {
      const at = footprints.at(inView[i]);
      if ((counts && !run.isWanted(at, wantedAt)) || !run.couldCover(at)) continue;
      const { opaque } = this.project(inView[i]);
      // A body's back faces are half the work and hide next to nothing more, so they are left out.
      if (run.couldCoverMesh()) run.drawMesh(opaque.at, inView[i], false);
    }
    return doubted;
  }

  protected project(id: number) {
    return this.#posed[this.index.layer[id]].project(this.index.agent[id], this.raster);
  }

  /** Whether its silhouette, grown by a pixel, reaches a pixel of a view that holds nothing nearer. */
  #couldShow(id: number, view: number): boolean {
    const { run } = this.kernel;
    const at = this.#viewsAt[view];
    return run.couldShow(this.footprints.at(id), at) && run.couldShowMesh(this.project(id).whole.at, at);
  }
}

/** As `filter`, which is many times slower on a typed array. */
function kept(ids: Uint32Array, keeps: (id: number) => boolean): Uint32Array {
  const out = new Uint32Array(ids.length);
  let count = 0;
  for (let i = 0; i < ids.length; i++) if (keeps(ids[i])) out[count++] = ids[i];
  return out.slice(0, count);
}
