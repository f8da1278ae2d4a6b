import type { Material, Texture } from "@crowdfarm/character";
import { InputError, LIMITS, messageOf, quote, theLimit } from "@crowdfarm/common";
import sharp from "sharp";
import { fileFault } from "./faults.ts";

const RASTER_FORMATS = new Set(["png", "jpeg", "webp", "heif", "tiff", "gif"]);

const open = (bytes: Uint8Array) => sharp(bytes, { failOn: "error", limitInputPixels: false });
const rgbaOf = (image: ReturnType<typeof open>) => image.toColourspace("srgb").ensureAlpha().raw().toBuffer();

/** Decodes the images of one file as its materials ask for them, each once. */
export class TextureShelf {
  readonly textures: Texture[] = [];
  readonly #file: string;
  readonly #indices = new Map<Uint8Array, number>();
  readonly #leastAlphas: number[] = [];
  readonly #packed = new Map<string, number>();
  #pixels = 0;

  constructor(file: string) {
    this.#file = file;
  }

  /** The image's index in `textures`. PNG and JPEG keep their bytes, and the rest become PNG. */
  async add(name: string, bytes: Uint8Array): Promise<number> {
    const known = this.#indices.get(bytes);
    if (known !== undefined) return known;
    try {
      const image = open(bytes);
      const { format, width, height } = await image.metadata();
      if (!RASTER_FORMATS.has(format)) throw new Error(`it is ${format}`);
      this.#count(name, width * height);
      // Decoding all of it also finds a truncated image now, rather than in a render.
      const pixels = await rgbaOf(image.clone());
      let leastAlpha = 255;
      for (let at = 3; at < pixels.length; at += 4) leastAlpha = Math.min(leastAlpha, pixels[at]);
      const kept = format === "png" || format === "jpeg" ? bytes : await image.png().toBuffer();
      this.#leastAlphas.push(leastAlpha / 255);
      this.textures.push({ format: format === "jpeg" ? "jpg" : "png", bytes: new Uint8Array(kept) });
    } catch (error) {
      if (error instanceof InputError) throw error;
      const cause = messageOf(error).split("\n")[0];
      throw fileFault(this.#file, `texture ${quote(name)} cannot be decoded (${cause}). Save it as PNG or JPEG.`);
    }
    this.#indices.set(bytes, this.textures.length - 1);
    return this.textures.length - 1;
  }

  /**
   * The index of an image whose red, green, blue and perhaps alpha are these channels of others, by their numbers from 0.
   * One that is undefined is white.
   */
  async packed(channels: ({ texture: number; channel: number } | undefined)[]): Promise<number> {
    const key = JSON.stringify(channels.map((source) => source && [source.texture, source.channel]));
    const first = channels.find((source) => source !== undefined)?.texture ?? 0;
    const isInPlace = channels.every((source, i) => source?.texture === first && source.channel === i);
    if (isInPlace) return first;
    const known = this.#packed.get(key);
    if (known !== undefined) return known;
    const { width, height } = await open(this.textures[first].bytes).metadata();
    const pixels = Buffer.alloc(width * height * channels.length, 255);
    for (const [i, source] of channels.entries()) {
      if (!source) continue;
      const from = await rgbaOf(open(this.textures[source.texture].bytes).resize(width, height, { fit: "fill" }));
      for (let pixel = 0; pixel < width * height; pixel++)
        pixels[pixel * channels.length + i] = from[4 * pixel + source.channel];
    }
    const raw = { width, height, channels: channels.length as 1 | 3 | 4 };
    const index = await this.add("packed", await sharp(pixels, { raw, limitInputPixels: false }).png().toBuffer());
    this.#packed.set(key, index);
    return index;
  }

  #count(name: string, pixels: number): void {
    this.#pixels += pixels;
    if (pixels > LIMITS.texturePixels) {
      throw fileFault(this.#file, `texture ${quote(name)} is over ${theLimit("texturePixels", "pixels")}. Shrink it.`);
    }
    if (this.#pixels > LIMITS.assetPixels) {
      throw fileFault(this.#file, `its textures are over ${theLimit("assetPixels", "pixels")} in all. Shrink them.`);
    }
  }

  /** Exporters often mark solid materials as see-through, and then they would hide nothing from the cull. */
  settleAlpha(material: Material): Material {
    const { alphaMode, alphaCutoff, opacity, maps } = material;
    const leastAlpha = opacity * (maps.color ? this.#leastAlphas[maps.color.texture] : 1);
    const isSolid = alphaMode === "opaque" || leastAlpha >= (alphaMode === "mask" ? alphaCutoff : 1);
    return isSolid ? { ...material, alphaMode: "opaque", opacity: 1 } : material;
  }
}
