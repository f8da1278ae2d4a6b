import type { Model, TextureMap, Wrap } from "@crowdfarm/character";
import { LIMITS } from "@crowdfarm/common";
import { clamp, srgbToLinear } from "@crowdfarm/geometry";
import sharp from "sharp";

const LARGEST_SIDE = 1024;
/** The linear value of each sRGB byte. */
export const LINEAR = Float32Array.from({ length: 256 }, (_, byte) => srgbToLinear(byte / 255));

export interface ColorMap extends Pick<TextureMap, "wrapS" | "wrapT"> {
  width: number;
  height: number;
  /** sRGB and alpha, from the top row down. */
  texels: Uint8Array;
}

/** One for each material that has a colour map. */
export function loadColorMaps(model: Model): Promise<(ColorMap | undefined)[]> {
  return Promise.all(model.materials.map(({ maps }) => maps.color && loadColorMap(model, maps.color)));
}

async function loadColorMap({ textures }: Model, { texture, wrapS, wrapT }: TextureMap): Promise<ColorMap> {
  const { data, info } = await sharp(textures[texture].bytes, {
    ignoreIcc: true,
    limitInputPixels: LIMITS.texturePixels,
  })
    .resize(LARGEST_SIDE, LARGEST_SIDE, { fit: "inside", withoutEnlargement: true })
    .toColourspace("srgb")
    .ensureAlpha()
    .raw({ depth: "uchar" })
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, wrapS, wrapT, texels: new Uint8Array(data) };
}

/** Multiplies linear RGB by the texel at a texture coordinate. */
export function applyColorMap(
  { width, height, wrapS, wrapT, texels }: ColorMap,
  u: number,
  v: number,
  color: Float32Array,
) {
  const at = 4 * (texel(1 - v, wrapT, height) * width + texel(u, wrapS, width));
  for (let channel = 0; channel < 3; channel++) color[channel] *= LINEAR[texels[at + channel]];
}

function texel(coordinate: number, wrap: Wrap, size: number): number {
  let unit = coordinate;
  if (wrap === "repeat") unit -= Math.floor(unit);
  if (wrap === "mirror") unit = Math.abs(unit - 2 * Math.round(unit / 2));
  return clamp(Math.floor(unit * size), 0, size - 1);
}
