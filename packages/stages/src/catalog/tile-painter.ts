import {
  type Clip,
  type Mesh,
  type Model,
  restSize,
  samplePose,
  skinningMatrices,
  triangleCount,
  vertexCount,
} from "@crowdfarm/character";
import { linearToSrgb, lookAtRotation, normalize, type Vec3, type View, viewAt } from "@crowdfarm/geometry";
import { NOTHING, OptimiserKernel, Raster } from "@crowdfarm/optimize";
import { applyColorMap, type ColorMap, loadColorMaps } from "../preview/textures.ts";
import { BACKDROP } from "./layout.ts";

/** Bodies of these heights, in metres, are all drawn to one scale. Any other is fitted to its tile. */
const USUAL_HEIGHTS = [0.9, 1.95];
/** A tile's height as a multiple of a body's, which leaves room for raised arms. */
const HEADROOM = 1.25;
/** From the front, turned enough to show a stride. */
const TOWARDS_CAMERA = normalize([0.6, 0.15, 0.8]);
const TOWARDS_LIGHT = normalize([0.1, 0.6, 0.8]);
const AMBIENT = 0.6;
/** The camera's distance, in tile heights. */
const DISTANCE = 5;
/** A finer mesh would not show. */
const PIXELS_PER_TRIANGLE = 3;

/**
 * Draws one character's clips as small pictures. A catalog has a million of them, so this lights each triangle flat,
 * where the preview's canvas shades each sample at many times the cost.
 */
export class TilePainter {
  readonly #model: Model;
  readonly #meshes: Mesh[];
  /** sRGB from 0 to 255, for each triangle of each mesh. */
  readonly #colors: Float32Array[];
  readonly #view: View;
  readonly #raster: Raster;

  static async open(model: Model, size: [width: number, height: number]): Promise<TilePainter> {
    return new TilePainter(model, size, await loadColorMaps(model));
  }

  private constructor(model: Model, [width, height]: [number, number], colorMaps: (ColorMap | undefined)[]) {
    const { lods } = model;
    this.#model = model;
    this.#meshes =
      lods.find((lod) => PIXELS_PER_TRIANGLE * triangleCount(lod) <= width * height) ?? lods[lods.length - 1];
    this.#colors = this.#meshes.map((mesh) => triangleColors(model, mesh, colorMaps[mesh.material]));
    this.#view = viewOf(model, width, height);
    this.#raster = new Raster(
      new OptimiserKernel(),
      { left: 0, top: 0, right: width, bottom: height },
      { triangles: true },
    );
  }

  /** Frames evenly through the clip, one below another, a pixel to three bytes. */
  paint(clip: Clip, frames: number): Uint8Array {
    const { skeleton } = this.#model;
    const frameBytes = 3 * this.#raster.pixels.width * this.#raster.pixels.height;
    const pixels = new Uint8Array(frames * frameBytes);
    const pose = new Float32Array(skeleton.restPose.length);
    for (let frame = 0; frame < frames; frame++) {
      samplePose(clip, (clip.duration * frame) / frames, pose);
      this.#draw(skinningMatrices(skeleton, pose), pixels.subarray(frame * frameBytes));
    }
    return pixels;
  }

  #draw(matrices: Float64Array, out: Uint8Array): void {
    const raster = this.#raster;
    const { ids, triangles = [] } = raster;
    const { width, height, stride } = raster.pixels;
    raster.clear(this.#view);
    const skinning = raster.skinningOf(matrices, this.#model.skeleton.joints.length);
    const posed = this.#meshes.map((mesh, id) => raster.draw(mesh, skinning, id, true).slice(0, 4 * vertexCount(mesh)));
    for (let y = 0, at = 0; y < height; y++) {
      for (let pixel = y * stride; pixel < y * stride + width; pixel++, at += 3) {
        const id = ids[pixel];
        if (id === NOTHING) {
          for (let channel = 0; channel < 3; channel++) out[at + channel] = BACKDROP[channel];
          continue;
        }
        const first = 3 * triangles[pixel];
        const light = lightOn(posed[id], this.#meshes[id].indices, first);
        for (let channel = 0; channel < 3; channel++) out[at + channel] = light * this.#colors[id][first + channel];
      }
    }
  }
}

function viewOf(model: Model, width: number, height: number): View {
  const [, tall, long] = restSize(model);
  const size = Math.max(tall, long) || 1;
  const [least, most] = USUAL_HEIGHTS;
  const span = HEADROOM * (size >= least && size <= most ? most : size);
  const target: Vec3 = [0, 0.44 * span, 0];
  const position = TOWARDS_CAMERA.map((part, axis) => target[axis] + DISTANCE * span * part) as Vec3;
  return viewAt(
    {
      resolution: [width, height],
      aperture: [width, height],
      apertureOffset: [0, 0],
      clippingRange: [span, 100 * span],
      shutter: [0, 0],
      frames: [0],
      transforms: Float64Array.of(...position, ...lookAtRotation(position, target, 0), 1, 1, 1),
      focalLengths: Float64Array.of(DISTANCE * height),
    },
    0,
  );
}

/** Each is taken at its triangle's middle. */
function triangleColors({ materials }: Model, mesh: Mesh, colorMap: ColorMap | undefined): Float32Array {
  const { indices, uvs, colors } = mesh;
  const out = new Float32Array(indices.length);
  const color = new Float32Array(3);
  for (let first = 0; first < indices.length; first += 3) {
    const corners = indices.subarray(first, first + 3);
    const mean = (values: Float32Array, width: number, part: number) =>
      corners.reduce((sum, vertex) => sum + values[width * vertex + part], 0) / 3;
    color.set(materials[mesh.material].color);
    if (colorMap && uvs) applyColorMap(colorMap, mean(uvs, 2, 0), mean(uvs, 2, 1), color);
    else if (colors) for (let channel = 0; channel < 3; channel++) color[channel] *= mean(colors, 3, channel);
    for (let channel = 0; channel < 3; channel++)
      out[first + channel] = 255 * linearToSrgb(Math.min(1, color[channel]));
  }
  return out;
}

/** From `AMBIENT` to 1, on either side of the triangle. */
function lightOn(points: Float32Array, indices: Uint32Array, first: number): number {
  const a = 4 * indices[first];
  const b = 4 * indices[first + 1];
  const c = 4 * indices[first + 2];
  let squared = 0;
  let lit = 0;
  for (let axis = 0; axis < 3; axis++) {
    const u = (axis + 1) % 3;
    const v = (axis + 2) % 3;
    const normal =
      (points[b + u] - points[a + u]) * (points[c + v] - points[a + v]) -
      (points[b + v] - points[a + v]) * (points[c + u] - points[a + u]);
    squared += normal * normal;
    lit += normal * TOWARDS_LIGHT[axis];
  }
  return AMBIENT + ((1 - AMBIENT) * Math.abs(lit)) / (Math.sqrt(squared) || 1);
}
