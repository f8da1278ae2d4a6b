import type { Material, Mesh } from "@crowdfarm/character";
import {
  type Floats,
  type Footprint,
  lerp,
  linearToSrgb,
  NOTHING,
  normalize,
  Raster,
  ScreenMesh,
  type Vec3,
  type View,
} from "@crowdfarm/geometry";
import type { ColorMap } from "./textures.ts";

/** A mesh, ready to paint. */
export interface Surface {
  mesh: Mesh;
  /** Both in the world. */
  positions: Float32Array;
  normals: Float32Array;
  material: Material;
  colorMap: ColorMap | undefined;
  /** In place of the material's. */
  color: Vec3;
  /** What the id image shows for it; `NOTHING` for the set. */
  owner: number;
}

const SKY_TOP: Vec3 = [0.2, 0.32, 0.55];
const SKY_BOTTOM: Vec3 = [0.62, 0.68, 0.75];
const SUN: Vec3 = [0.78, 0.74, 0.66];
const SKYLIGHT: Vec3 = [0.34, 0.37, 0.43];
const BOUNCE: Vec3 = [0.16, 0.15, 0.13];

/** A shaded picture and its ids. See-through surfaces must be painted last, from far to near. */
export class Canvas {
  readonly #raster: Raster;
  readonly #view: View;
  readonly #samples: number;
  readonly #toScreen: Float64Array;
  readonly #sun: Vec3;
  /** Linear RGB and an owner, for each sample. */
  readonly #colors: Float32Array;
  readonly #owners: Int32Array;
  readonly #screenMesh = new ScreenMesh();
  readonly #corners = new Float64Array(9);
  readonly #weights = new Float64Array(3);
  readonly #color = new Float32Array(4);
  #painted = 0;

  /** `samples` is how many there are along each side of a pixel. */
  constructor([width, height]: [number, number], samples: number, view: View) {
    this.#raster = new Raster(
      { left: 0, top: 0, right: width * samples, bottom: height * samples },
      { triangles: true },
    );
    this.#raster.clear(view.far);
    this.#view = view;
    this.#samples = samples;
    this.#toScreen = view.toScreen.map((value, i) => (i % 3 === 2 ? value : value * samples));
    // From above, and over the camera's left shoulder wherever it looks.
    const [forwardX, forwardZ] = [view.toScreen[2], view.toScreen[8]];
    this.#sun = normalize([0.6 * forwardZ - 0.7 * forwardX, 0.9, -0.6 * forwardX - 0.7 * forwardZ]);
    this.#owners = new Int32Array(this.#raster.ids.length).fill(NOTHING);
    const rowLength = 3 * this.#raster.width;
    this.#colors = new Float32Array(3 * this.#owners.length).map((_, i) =>
      lerp(SKY_TOP[i % 3], SKY_BOTTOM[i % 3], Math.floor(i / rowLength) / this.#raster.height),
    );
  }

  /** False when all of a footprint, in the picture's pixels, is behind what has been painted. */
  couldShow({ left, top, right, bottom, nearest }: Footprint): boolean {
    const samples = this.#samples;
    const nearness = 1 / Math.max(nearest, this.#view.near);
    const { rect } = this.#raster;
    return this.#raster.couldShow(left * samples, top * samples, right * samples, bottom * samples, nearness, rect);
  }

  paint(surface: Surface): void {
    const { ids, triangles = [], width, height } = this.#raster;
    const screenMesh = this.#screenMesh.project(
      this.#toScreen,
      0,
      surface.positions,
      surface.mesh.indices,
      this.#view.near,
    );
    const id = this.#painted++;
    this.#raster.draw(screenMesh, id, true);
    const { left, top, right, bottom } = screenMesh.extent();
    for (let y = Math.max(0, Math.floor(top)); y < Math.min(height, bottom); y++) {
      for (let x = Math.max(0, Math.floor(left)); x < Math.min(width, right); x++) {
        if (ids[y * width + x] === id) this.#shade(surface, 3 * triangles[y * width + x], x, y);
      }
    }
  }

  /** 8-bit sRGB, a pixel to three bytes. */
  picture(): Uint8Array {
    const { width, height } = this.#raster;
    const samples = this.#samples;
    const out = new Uint8ClampedArray((3 * width * height) / samples ** 2);
    for (let y = 0, at = 0; y < height; y += samples) {
      for (let x = 0; x < width; x += samples) {
        for (let channel = 0; channel < 3; channel++) {
          let sum = 0;
          for (let i = 0; i < samples ** 2; i++) {
            sum += this.#colors[3 * ((y + Math.floor(i / samples)) * width + x + (i % samples)) + channel];
          }
          out[at++] = 255 * linearToSrgb(sum / samples ** 2);
        }
      }
    }
    return new Uint8Array(out.buffer);
  }

  /** One for each pixel. */
  owners(): Int32Array {
    const samples = this.#samples;
    const width = this.#raster.width / samples;
    return new Int32Array(this.#owners.length / samples ** 2).map(
      (_, i) => this.#owners[samples * (Math.floor(i / width) * this.#raster.width + (i % width))],
    );
  }

  #shade(
    { mesh, positions, normals, material, colorMap, color: base, owner }: Surface,
    first: number,
    x: number,
    y: number,
  ) {
    const facing = this.#weigh(positions, mesh.indices, first, x + 0.5, y + 0.5);
    const color = this.#color;
    for (let channel = 0; channel < 3; channel++) {
      const own = mesh.colors && !colorMap ? this.#mix(mesh.colors, 3, channel, mesh.indices, first) : 1;
      color[channel] = base[channel] * own;
    }
    color[3] = material.opacity;
    if (mesh.uvs)
      colorMap?.(this.#mix(mesh.uvs, 2, 0, mesh.indices, first), this.#mix(mesh.uvs, 2, 1, mesh.indices, first), color);
    let alpha = material.alphaMode === "blend" ? color[3] : 1;
    if (material.alphaMode === "mask" && color[3] < material.alphaCutoff) alpha = 0;

    const normalX = this.#mix(normals, 3, 0, mesh.indices, first);
    const normalY = this.#mix(normals, 3, 1, mesh.indices, first);
    const normalZ = this.#mix(normals, 3, 2, mesh.indices, first);
    const scale = facing / (Math.sqrt(normalX * normalX + normalY * normalY + normalZ * normalZ) || 1);
    const sunlight = Math.max(0, scale * (normalX * this.#sun[0] + normalY * this.#sun[1] + normalZ * this.#sun[2]));
    const upwards = 0.5 + 0.5 * scale * normalY;

    const sample = y * this.#raster.width + x;
    for (let channel = 0; channel < 3; channel++) {
      const light = SUN[channel] * sunlight + lerp(BOUNCE[channel], SKYLIGHT[channel], upwards);
      this.#colors[3 * sample + channel] = lerp(this.#colors[3 * sample + channel], color[channel] * light, alpha);
    }
    if (alpha >= 0.5) this.#owners[sample] = owner;
  }

  /** Finds the weights of a triangle's corners where a sample's ray meets it. Returns 1 for its front, -1 for its back. */
  #weigh(positions: Float32Array, indices: Uint32Array, first: number, x: number, y: number): number {
    const m = this.#toScreen;
    const c = this.#corners;
    for (let i = 0; i < 9; i++) {
      const at = 3 * indices[first + Math.floor(i / 3)];
      const axis = i % 3;
      c[i] = m[axis] * positions[at] + m[3 + axis] * positions[at + 1] + m[6 + axis] * positions[at + 2] + m[9 + axis];
    }
    let total = 0;
    for (let corner = 0; corner < 3; corner++) {
      // The volume that the ray spans with the opposite edge.
      const a = 3 * ((corner + 1) % 3);
      const b = 3 * ((corner + 2) % 3);
      this.#weights[corner] =
        (c[a] - x * c[a + 2]) * (c[b + 1] - y * c[b + 2]) - (c[a + 1] - y * c[a + 2]) * (c[b] - x * c[b + 2]);
      total += this.#weights[corner];
    }
    for (let corner = 0; corner < 3; corner++) this.#weights[corner] /= total || 1;
    return total < 0 ? 1 : -1;
  }

  #mix(values: Floats, width: number, component: number, indices: Uint32Array, first: number): number {
    let sum = 0;
    for (let corner = 0; corner < 3; corner++)
      sum += this.#weights[corner] * values[width * indices[first + corner] + component];
    return sum;
  }
}
