import type { Material, Mesh } from "@crowdfarm/character";
import { remembering } from "@crowdfarm/common";
import { type Footprint, linearToSrgb, normalize, type Vec3, type View } from "@crowdfarm/geometry";
import { NOTHING, OptimiserKernel, Raster, Scratch, type Skinning, VECTOR } from "@crowdfarm/optimize";
import { type ColorMap, LINEAR } from "./textures.ts";

/** A mesh, ready to paint. */
export interface Surface {
  mesh: Mesh;
  /** To the world's axes, at the camera. */
  skinning: Skinning;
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

/** Where the fields of the kernel's `Paint` are, in words, and its numbers for their values. */
const [OPACITY, LIGHTS, OWNER, ALPHA_CUTOFF, ALPHA_MODE, TEXTURE, LINEAR_AT, WORDS] = [3, 4, 20, 21, 22, 23, 28, 32];
const ALPHA_MODES = { opaque: 0, mask: 1, blend: 2 };
const WRAPS = { clamp: 0, repeat: 1, mirror: 2 };

/** From black to white. A step is at most a fifth of an sRGB byte's. */
const LINEAR_STEPS = 2 ** 14;

/** A shaded picture and its ids. See-through surfaces must be painted last, from far to near. */
export class Canvas {
  readonly kernel = new OptimiserKernel();
  readonly raster: Raster;
  readonly #samples: number;
  readonly #samplesAt: number;
  readonly #paint = this.kernel.make(Float32Array, WORDS);
  readonly #paintWords = new Uint32Array(this.#paint.buffer, this.#paint.byteOffset, WORDS);
  readonly #normals = new Scratch(this.kernel);
  readonly #textureOf = remembering(({ texels, width, height, wrapS, wrapT }: ColorMap) => [
    this.kernel.copy(texels).byteOffset,
    ...[width, height, WRAPS[wrapS], WRAPS[wrapT]],
  ]);
  #painted = 0;

  /** `samples` is how many there are along each side of a pixel. */
  constructor([width, height]: [number, number], samples: number, view: View) {
    const { kernel } = this;
    const rect = { left: 0, top: 0, right: width * samples, bottom: height * samples };
    this.raster = new Raster(kernel, rect, { triangles: true });
    this.raster.clear({ ...view, toScreen: view.toScreen.map((value, i) => (i % 3 === 2 ? value : value * samples)) });
    this.#samples = samples;
    this.#samplesAt = kernel.reserve(VECTOR * rect.right * rect.bottom);
    const skyAt = kernel.copy(Float32Array.of(...SKY_TOP, NOTHING, ...SKY_BOTTOM, NOTHING)).byteOffset;
    kernel.run.paintSky(skyAt, skyAt + VECTOR, this.#samplesAt);
    // From above, and over the camera's left shoulder wherever it looks.
    const [forwardX, forwardZ] = [view.toScreen[2], view.toScreen[8]];
    const towardsSun = normalize([0.6 * forwardZ - 0.7 * forwardX, 0.9, -0.6 * forwardX - 0.7 * forwardZ]);
    this.#paint.set([...towardsSun, 0, ...SUN, 0, ...SKYLIGHT, 0, ...BOUNCE], LIGHTS);
    this.#paintWords[LINEAR_AT] = kernel.copy(LINEAR).byteOffset;
  }

  /** False when all of a footprint, in the picture's pixels, is behind what has been painted. */
  couldShow({ left, top, right, bottom, nearest }: Footprint): boolean {
    const n = this.#samples;
    return this.raster.couldShow({ left: n * left, top: n * top, right: n * right, bottom: n * bottom, nearest });
  }

  paint({ mesh, skinning, material, colorMap, color, owner }: Surface): void {
    const { run } = this.kernel;
    const { at, vertices } = this.kernel.mesh(mesh);
    const normalsAt = this.#normals.holding(VECTOR * vertices).byteOffset;
    const id = this.#painted++;
    const paint = this.#paint;
    for (let channel = 0; channel < 3; channel++) paint[channel] = color[channel];
    paint[OPACITY] = material.opacity;
    paint[OWNER] = owner;
    paint[ALPHA_CUTOFF] = material.alphaCutoff;
    this.#paintWords[ALPHA_MODE] = ALPHA_MODES[material.alphaMode];
    if (colorMap) this.#paintWords.set(this.#textureOf(colorMap), TEXTURE);
    else this.#paintWords[TEXTURE] = 0;
    this.raster.draw(mesh, skinning, id, true);
    run.skinMesh(at, skinning.at, skinning.joints, true, normalsAt);
    run.shadeMesh(at, id, normalsAt, paint.byteOffset, this.#samplesAt);
  }

  /** For each pixel, three bytes of sRGB, and an owner. */
  finish(): { picture: Uint8Array; owners: Int32Array } {
    const { kernel, raster } = this;
    const pixels = (raster.pixels.width * raster.pixels.height) / this.#samples ** 2;
    const [picture, owners] = [kernel.make(Uint8Array, 3 * pixels), kernel.make(Int32Array, pixels)];
    const bytes = Uint8Array.from({ length: LINEAR_STEPS + 1 }, (_, i) => 255 * linearToSrgb(i / LINEAR_STEPS) + 0.5);
    const tableAt = kernel.copy(bytes).byteOffset;
    kernel.run.resolveSamples(
      this.#samplesAt,
      this.#samples,
      tableAt,
      LINEAR_STEPS,
      picture.byteOffset,
      owners.byteOffset,
    );
    return { picture: picture.slice(), owners };
  }
}
