import type { SetPiece } from "@crowdfarm/crowd";
import {
  type Camera,
  growRect,
  NOTHING,
  PointGrid,
  pictureRect,
  productOf,
  Raster,
  type Rect,
  ScreenMesh,
  type View,
  viewAt,
} from "@crowdfarm/geometry";
import { AgentIndex } from "./agent-index.ts";
import { Footprints } from "./footprints.ts";
import { Frustum } from "./frustum.ts";
import { drawOccluder } from "./occluders.ts";
import { PosedLayer, type SharedLayer } from "./posed-layer.ts";
import { TileMask } from "./tile-mask.ts";

export interface CullLayer extends SharedLayer {
  /** A layer that is not culled still hides others. */
  cull: { margin: number; keepNear: number } | false;
}

/** For each agent of a layer. */
export interface Sightings {
  /** On how many frames it is seen. One that shows only in motion blur counts once. */
  seen: Uint32Array;
  /** 1 if it is never seen, but on some frame within `keepNear` of an agent that is seen. */
  near: Uint8Array;
  /** On how many frames it shows in the picture itself, without the margin and the motion blur. */
  shown: Uint32Array;
}

type Shift = [x: number, y: number];

/** In pixels, for the shutter's two ends on even and on odd frames: each pair and the centre sample every third. */
const SHIFTS: Shift[] = [
  [1 / 3, 1 / 3],
  [-1 / 3, -1 / 3],
  [1 / 3, -1 / 3],
  [-1 / 3, 1 / 3],
];

/**
 * Draws the set and the crowd into depth and ids, and counts the frames on which each agent is seen. One that holds
 * no pixel still counts as seen unless its silhouette, grown by a pixel, is outside the view or behind nearer depth.
 */
export function countSightings(layers: CullLayer[], set: SetPiece[], camera: Camera, frames: number[]): Sightings[] {
  const index = new AgentIndex(layers);
  const culler = new Culler(layers, index, set, camera);
  const sightings = frames.map((frame) => culler.look(frame, 0, [0, 0]));
  const counts = new Uint32Array(index.count);
  for (const ids of sightings) for (const id of ids) counts[id]++;
  // An agent that no frame's own moment shows may still show in motion blur, or through a gap between pixel centres.
  frames.forEach((frame, i) => {
    for (const [end, offset] of camera.shutter.entries()) {
      const glimpsed = culler.look(frame, offset, SHIFTS[(frame & 1) * 2 + end], (id) => counts[id] === 0);
      for (const id of glimpsed) counts[id]++;
      sightings[i] = Uint32Array.from([...sightings[i], ...glimpsed]);
    }
  });

  const result = layers.map(({ crowd }, layer) => {
    const own = (column: Uint32Array) => column.slice(index.starts[layer], index.starts[layer] + crowd.count);
    return { seen: own(counts), near: new Uint8Array(crowd.count), shown: own(culler.shown) };
  });
  for (const [i, frame] of frames.entries()) markNear(layers, index, frame, sightings[i], result);
  return result;
}

function markNear(layers: CullLayer[], index: AgentIndex, frame: number, seenIds: Uint32Array, result: Sightings[]) {
  const reach = Math.max(...layers.map(({ cull }) => (cull ? cull.keepNear : 0)));
  if (reach === 0) return;
  const positions = layers.map(({ crowd }) => crowd.frame(frame).positions);
  const seenPlaces = new PointGrid(reach);
  for (const id of seenIds) {
    const p = positions[index.layer[id]];
    const at = 3 * index.agent[id];
    seenPlaces.add(p[at], p[at + 1], p[at + 2]);
  }
  layers.forEach(({ crowd, cull }, layer) => {
    const { seen, near } = result[layer];
    const p = positions[layer];
    for (let agent = 0, at = 0; cull && agent < crowd.count; agent++, at += 3) {
      if (seen[agent] || near[agent] || !crowd.isAlive(agent, frame)) continue;
      if (seenPlaces.hasNearerThan(cull.keepNear, p[at], p[at + 1], p[at + 2])) near[agent] = 1;
    }
  });
}

/** Where an agent holds a pixel. */
const IN_VIEW = 1;
const IN_PICTURE = 2;

class Culler {
  /** Counted by each look that doubts every agent. */
  readonly shown: Uint32Array;
  readonly #layers: PosedLayer[];
  readonly #set: SetPiece[];
  readonly #camera: Camera;
  readonly #index: AgentIndex;
  /** Each layer's view, with its margin. */
  readonly #rects: Rect[];
  readonly #raster: Raster;
  readonly #screenMesh = new ScreenMesh();
  readonly #footprints: Footprints;

  constructor(layers: CullLayer[], index: AgentIndex, set: SetPiece[], camera: Camera) {
    const margins = layers.map(({ cull }) => (cull ? cull.margin : 0));
    this.#layers = layers.map((layer) => new PosedLayer(layer));
    this.#set = set;
    this.#camera = camera;
    this.#index = index;
    this.#rects = margins.map((margin) => pictureRect(camera, margin));
    this.#raster = new Raster(pictureRect(camera, Math.max(...margins)));
    this.shown = new Uint32Array(index.count);
    this.#footprints = new Footprints(index.count);
  }

  /** Which of the agents that are `inDoubt` are seen at a moment. */
  look(frame: number, offset: number, [x, y]: Shift, inDoubt?: (id: number) => boolean): Uint32Array {
    const view = viewAt(this.#camera, frame + offset);
    view.toScreen = productOf([1, 0, 0, 0, 1, 0, x, y, 1, 0, 0, 0], view.toScreen);
    for (const layer of this.#layers) layer.moveTo(frame, offset);
    const inView = this.#nearToFar(frame, view);
    const doubted = inDoubt ? inView.filter(inDoubt) : inView;
    if (doubted.length === 0) return doubted;

    this.#raster.clear(view.far);
    for (const piece of this.#set) drawOccluder(this.#raster, piece, frame, offset, view);
    // Only the agents that overlap one in doubt, which the set does not hide already, can decide anything.
    const tiles = new TileMask(this.#raster.rect);
    for (const id of doubted) {
      if (this.#boxCouldShow(id, view, this.#raster.rect)) tiles.mark(growRect(this.#footprints.of(id), 2));
    }
    for (const id of inView) if (tiles.touches(this.#footprints.of(id))) this.#drawAgent(id, view);
    const drawn = this.#drawn();
    const seen = doubted.filter((id) => drawn[id] || this.#couldShow(id, view, this.#rects[this.#index.layer[id]]));
    const picture = pictureRect(this.#camera);
    for (const id of inDoubt ? [] : seen) {
      if (drawn[id] ? drawn[id] === IN_PICTURE : this.#couldShow(id, view, picture)) this.shown[id]++;
    }
    return seen;
  }

  #place(id: number, view: View) {
    return this.#layers[this.#index.layer[id]].place(this.#index.agent[id], view);
  }

  #nearToFar(frame: number, view: View): Uint32Array {
    const { layer, agent } = this.#index;
    const footprints = this.#footprints;
    const rect = growRect(this.#raster.rect, 1);
    const frustum = new Frustum(view, rect);
    footprints.clear();
    for (let id = 0; id < this.#index.count; id++) {
      const own = this.#layers[layer[id]];
      if (!own.crowd.isAlive(agent[id], frame) || !own.mayBeIn(agent[id], frustum)) continue;
      const onScreen = this.#place(id, view);
      if (onScreen.isIn(view, rect)) footprints.add(id, onScreen.footprint);
    }
    return footprints.nearToFar();
  }

  /** A body's back faces are half the work and hide next to nothing more, so they are left out. */
  #drawAgent(id: number, view: View): void {
    if (!this.#boxCouldShow(id, view, this.#raster.rect)) return;
    const layer = this.#layers[this.#index.layer[id]];
    const agent = this.#index.agent[id];
    const { materials } = layer.crowd.modelOf(agent);
    const { toScreen } = layer.place(agent, view);
    for (const { mesh, positions } of layer.meshes(agent)) {
      if (materials[mesh.material].alphaMode !== "opaque") continue;
      this.#raster.draw(this.#screenMesh.project(toScreen, 0, positions, mesh.indices, view.near), id, false);
    }
  }

  /** For each agent, whether it holds a pixel of the picture, or else of its layer's view. */
  #drawn(): Uint8Array {
    const { ids, rect, width } = this.#raster;
    const [pictureWidth, pictureHeight] = this.#camera.resolution;
    const drawn = new Uint8Array(this.#index.count);
    for (let pixel = 0; pixel < ids.length; pixel++) {
      const id = ids[pixel];
      if (id === NOTHING || drawn[id] === IN_PICTURE) continue;
      const { left, top, right, bottom } = this.#rects[this.#index.layer[id]];
      const x = rect.left + (pixel % width);
      const y = rect.top + Math.floor(pixel / width);
      if (x >= 0 && x < pictureWidth && y >= 0 && y < pictureHeight) drawn[id] = IN_PICTURE;
      else if (x >= left && x < right && y >= top && y < bottom) drawn[id] = IN_VIEW;
    }
    return drawn;
  }

  #boxCouldShow(id: number, view: View, within: Rect): boolean {
    const { left, top, right, bottom, nearest } = this.#footprints.of(id);
    return this.#raster.couldShow(left, top, right, bottom, 1 / Math.max(nearest, view.near), within);
  }

  #couldShow(id: number, view: View, rect: Rect): boolean {
    if (!this.#boxCouldShow(id, view, rect)) return false;
    const { toScreen } = this.#place(id, view);
    return this.#layers[this.#index.layer[id]]
      .meshes(this.#index.agent[id])
      .some(({ mesh, positions }) =>
        this.#raster.couldShowMesh(this.#screenMesh.project(toScreen, 0, positions, mesh.indices, view.near), rect),
      );
  }
}
