import type { Model, TextureMap, Wrap } from "@crowdfarm/character";
import { LIMITS } from "@crowdfarm/common";
import { clamp, srgbToLinear } from "@crowdfarm/geometry";
import sharp from "sharp";

const LARGEST_SIDE = 1024;
const LINEAR = Float32Array.from({ length: 256 }, (_, byte) => srgbToLinear(byte / 255));

/** Multiplies linear RGBA by the texel at a texture coordinate. */
export type ColorMap = (u: number, v: number, color: Float32Array) => void;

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
  return (u, v, color) => {
    const at = 4 * (texel(1 - v, wrapT, info.height) * info.width + texel(u, wrapS, info.width));
    for (let channel = 0; channel < 3; channel++) color[channel] *= LINEAR[data[at + channel]];
    color[3] *= data[at + 3] / 255;
  };
}

function texel(coordinate: number, wrap: Wrap, size: number): number {
  let unit = coordinate;
  if (wrap === "repeat") unit -= Math.floor(unit);
  if (wrap === "mirror") unit = Math.abs(unit - 2 * Math.round(unit / 2));
  return clamp(Math.floor(unit * size), 0, size - 1);
}
