import type { Material } from "@crowdfarm/character";
import type { SetPiece } from "@crowdfarm/crowd";
import {
  type Camera,
  growRect,
  NOTHING,
  PointGrid,
  pictureRect,
  Raster,
  type Rect,
  ScreenMesh,
  shutterOffsets,
  type View,
  viewAt,
} from "@crowdfarm/geometry";
import { AgentIndex } from "./agent-index.ts";
import { PosedLayer, type SharedLayer } from "./posed-layer.ts";
import { TileMask } from "./tile-mask.ts";

export interface CullLayer extends SharedLayer {
  /** A layer that is not culled still hides others. */
  cull: { margin: number; keepNear: number } | false;
}

/** For each agent of a layer. */
export interface Sightings {
  /** On how many frames it is seen, at any moment of the exposure. */
  seen: Uint32Array;
  /** 1 if on some frame it is unseen, but within `keepNear` of an agent that is seen. */
  near: Uint8Array;
}

/**
 * Draws the set and the crowd into depth and ids, and counts the frames on which each agent is seen. One that holds
 * no pixel still counts as seen unless its silhouette, grown by a pixel, is outside the view or behind nearer depth.
 */
export function countSightings(layers: CullLayer[], set: SetPiece[], camera: Camera, frames: number[]): Sightings[] {
  const culler = new Culler(layers, set, camera);
  const sightings = layers.map(({ crowd }) => ({
    seen: new Uint32Array(crowd.count),
    near: new Uint8Array(crowd.count),
  }));
  for (const frame of frames) {
    const seen = culler.seenOn(frame);
    const reach = Math.max(...layers.map(({ cull }) => (cull ? cull.keepNear : 0)));
    const seenPlaces = new PointGrid(reach);
    layers.forEach(({ crowd }, layer) => {
      const { positions: p } = crowd.frame(frame);
      for (let agent = 0; agent < crowd.count; agent++) {
        if (!seen[layer][agent]) continue;
        sightings[layer].seen[agent]++;
        if (reach > 0) seenPlaces.add(p[3 * agent], p[3 * agent + 1], p[3 * agent + 2]);
      }
    });
    layers.forEach(({ crowd, cull }, layer) => {
      const { positions: p } = crowd.frame(frame);
      const { near } = sightings[layer];
      for (let agent = 0; cull && agent < crowd.count; agent++) {
        if (seen[layer][agent] || near[agent] || !crowd.isAlive(agent, frame)) continue;
        if (seenPlaces.hasNearerThan(cull.keepNear, p[3 * agent], p[3 * agent + 1], p[3 * agent + 2])) near[agent] = 1;
      }
    });
  }
  return sightings;
}

/** The id of the set in the raster. */
const SET = NOTHING - 1;

class Culler {
  readonly #layers: PosedLayer[];
  readonly #set: SetPiece[];
  readonly #camera: Camera;
  readonly #index: AgentIndex;
  /** Each layer's view, with its margin. */
  readonly #rects: Rect[];
  readonly #raster: Raster;
  readonly #screenMesh = new ScreenMesh();
  readonly #depths: Float64Array;

  constructor(layers: CullLayer[], set: SetPiece[], camera: Camera) {
    const margins = layers.map(({ cull }) => (cull ? cull.margin : 0));
    this.#layers = layers.map((layer) => new PosedLayer(layer));
    this.#set = set;
    this.#camera = camera;
    this.#index = new AgentIndex(layers);
    this.#rects = margins.map((margin) => pictureRect(camera, margin));
    this.#raster = new Raster(pictureRect(camera, Math.max(...margins)));
    this.#depths = new Float64Array(this.#index.count);
  }

  /** For each layer, 1 for each agent that is seen. */
  seenOn(frame: number): Uint8Array[] {
    const seen = new Uint8Array(this.#index.count);
    for (const offset of shutterOffsets(this.#camera.shutter)) {
      const view = viewAt(this.#camera, frame + offset);
      for (const layer of this.#layers) layer.moveTo(frame, offset);
      const inView = this.#nearToFar(frame, view);
      if (inView.every((id) => seen[id])) continue;
      this.#raster.clear(view.far);
      this.#drawSet(frame, offset, view);
      // After the frame's own moment few agents are in doubt, and only those that overlap them are drawn.
      const overlapsDoubt = this.#doubtMap(
        inView.filter((id) => !seen[id]),
        view,
      );
      for (const id of inView) if (overlapsDoubt(id)) this.#drawAgent(id, view);
      if (offset === 0) this.#markDrawn(seen);
      for (const id of inView) if (!seen[id] && this.#couldShow(id, view)) seen[id] = 1;
    }
    return this.#index.starts.map((start, layer) => seen.subarray(start, start + this.#layers[layer].crowd.count));
  }

  #place(id: number, view: View) {
    return this.#layers[this.#index.layer[id]].place(this.#index.agent[id], view);
  }

  #nearToFar(frame: number, view: View): Uint32Array {
    const { layer, agent } = this.#index;
    const depths = this.#depths;
    const rect = growRect(this.#raster.rect, 1);
    const inView = Uint32Array.from(depths.keys()).filter((id) => {
      if (!this.#layers[layer[id]].crowd.isAlive(agent[id], frame)) return false;
      const onScreen = this.#place(id, view);
      depths[id] = onScreen.footprint.nearest;
      return onScreen.isIn(view, rect);
    });
    return inView.sort((a, b) => depths[a] - depths[b] || a - b);
  }

  /** Whether an agent's footprint shares a tile with that of one in doubt which the set does not hide. */
  #doubtMap(inDoubt: Uint32Array, view: View): (id: number) => boolean {
    const tiles = new TileMask(this.#raster.rect);
    for (const id of inDoubt) {
      if (this.#boxCouldShow(id, view, this.#raster.rect)) tiles.mark(growRect(this.#place(id, view).footprint, 2));
    }
    return (id) => tiles.touches(this.#place(id, view).footprint);
  }

  #drawSet(frame: number, offset: number, view: View): void {
    for (const piece of this.#set) {
      for (const { mesh, positions } of piece.meshes(frame, offset)) {
        this.#drawMesh(view.toScreen, positions, mesh.indices, piece.model.materials[mesh.material], SET, view);
      }
    }
  }

  #drawAgent(id: number, view: View): void {
    if (!this.#boxCouldShow(id, view, this.#raster.rect)) return;
    const layer = this.#layers[this.#index.layer[id]];
    const agent = this.#index.agent[id];
    const { materials } = layer.crowd.modelOf(agent);
    const { toScreen } = layer.place(agent, view);
    for (const { mesh, positions } of layer.meshes(agent)) {
      this.#drawMesh(toScreen, positions, mesh.indices, materials[mesh.material], id, view);
    }
  }

  /** What is see-through hides nothing, and nor does a back face that a renderer may leave out. */
  #drawMesh(
    toScreen: Float64Array,
    positions: Float32Array,
    indices: Uint32Array,
    material: Material,
    id: number,
    view: View,
  ) {
    if (material.alphaMode !== "opaque") return;
    this.#raster.draw(this.#screenMesh.project(toScreen, 0, positions, indices, view.near), id, material.doubleSided);
  }

  #markDrawn(seen: Uint8Array): void {
    const { ids, rect, width } = this.#raster;
    for (let pixel = 0; pixel < ids.length; pixel++) {
      const id = ids[pixel];
      if (id < 0 || seen[id]) continue;
      const { left, top, right, bottom } = this.#rects[this.#index.layer[id]];
      const x = rect.left + (pixel % width);
      const y = rect.top + Math.floor(pixel / width);
      if (x >= left && x < right && y >= top && y < bottom) seen[id] = 1;
    }
  }

  #boxCouldShow(id: number, view: View, within: Rect): boolean {
    const { left, top, right, bottom, nearest } = this.#place(id, view).footprint;
    return this.#raster.couldShow(left, top, right, bottom, 1 / Math.max(nearest, view.near), within);
  }

  #couldShow(id: number, view: View): boolean {
    const rect = this.#rects[this.#index.layer[id]];
    if (!this.#boxCouldShow(id, view, rect)) return false;
    const { toScreen } = this.#place(id, view);
    return this.#layers[this.#index.layer[id]]
      .meshes(this.#index.agent[id])
      .some(({ mesh, positions }) =>
        this.#raster.couldShowMesh(this.#screenMesh.project(toScreen, 0, positions, mesh.indices, view.near), rect),
      );
  }
}
