import type { TextureMap, Wrap } from "@crowdfarm/character";
import { quote } from "@crowdfarm/common";
import { DEGREES } from "@crowdfarm/geometry";
import type { Prim } from "./prim.ts";
import { inputTuple, inputWord, type Source, shaderOf, sourceOf } from "./shading.ts";
import { isReadableImage } from "./texture-files.ts";

/** Which primvar a texture is looked up by, and how that is moved first. */
export interface UvLayout {
  primvar: string;
  scale: number[];
  /** Degrees, counter-clockwise. */
  rotation: number;
  translation: number[];
}

/** A UsdUVTexture, as one input of a surface uses it. */
export interface TextureInput extends TextureMap {
  /** 0 to 3, for an input of one number. */
  channel: number;
  /** For each of red, green, blue and alpha. */
  scale: number[];
  layout: UvLayout;
}

const WRAPS = new Map<string | undefined, Wrap>([
  ["clamp", "clamp"],
  ["black", "clamp"],
  ["mirror", "mirror"],
]);

/** Undefined, with a warning, where its image cannot be had. `load` gives an image's number, if the asset holds it. */
export async function readTextureInput(
  { prim, attribute }: Source,
  load: (reference: string) => Promise<number | undefined>,
): Promise<TextureInput | undefined> {
  const file = inputWord(prim, "file") ?? "";
  const texture = isReadableImage(file) ? await load(file) : undefined;
  if (texture === undefined) {
    const cause = isReadableImage(file)
      ? "is missing. Upload the two together"
      : "is not read. Use one PNG or JPEG file";
    prim.warn(`Its texture ${quote(file)} ${cause}.`);
    return undefined;
  }
  return {
    texture,
    wrapS: WRAPS.get(inputWord(prim, "wrapS")) ?? "repeat",
    wrapT: WRAPS.get(inputWord(prim, "wrapT")) ?? "repeat",
    channel: Math.max(0, ["outputs:r", "outputs:g", "outputs:b", "outputs:a"].indexOf(attribute)),
    scale: inputTuple(prim, "scale", 4) ?? [1, 1, 1, 1],
    layout: layoutOf(prim),
  };
}

function layoutOf(texture: Prim): UvLayout {
  const first = sourceOf(texture, "inputs:st");
  const mover = shaderOf(first) === "UsdTransform2d" ? first.prim : undefined;
  const reader = mover ? sourceOf(mover, "inputs:in") : first;
  const kind = shaderOf(reader);
  if (kind && !kind.startsWith("UsdPrimvarReader")) texture.warn(`The ${quote(kind)} that moves its uvs is not read.`);
  return {
    primvar: (kind && inputWord(reader.prim, "varname")) || "st",
    scale: (mover && inputTuple(mover, "scale", 2)) ?? [1, 1],
    rotation: (mover && inputTuple(mover, "rotation", 1))?.[0] ?? 0,
    translation: (mover && inputTuple(mover, "translation", 2)) ?? [0, 0],
  };
}

/** In place. */
export function moveUvs(uvs: Float32Array, { scale, rotation, translation }: UvLayout): void {
  const [cosine, sine] = [Math.cos(rotation * DEGREES), Math.sin(rotation * DEGREES)];
  for (let at = 0; at < uvs.length; at += 2) {
    const [u, v] = [uvs[at] * scale[0], uvs[at + 1] * scale[1]];
    uvs[at] = translation[0] + cosine * u - sine * v;
    uvs[at + 1] = translation[1] + sine * u + cosine * v;
  }
}
