import { type Material, makeMaterial, type TextureMap } from "@crowdfarm/character";
import { quote } from "@crowdfarm/common";
import { vec3At } from "@crowdfarm/geometry";
import type { TextureShelf } from "../textures.ts";
import type { Prim } from "./prim.ts";
import { inputTuple, inputWord, shaderOf, sourceOf } from "./shading.ts";
import { readTextureInput, type TextureInput, type UvLayout } from "./texture-input.ts";

export interface Surface {
  material: Material;
  /** Absent from a material without maps. */
  layout?: UvLayout;
  /** The primvar that gives its colour, where a mesh has it. */
  colors?: string;
}

/** The inputs that are read, with UsdPreviewSurface's own defaults. */
const INPUTS = {
  diffuseColor: [0.18, 0.18, 0.18],
  opacity: [1],
  normal: [0, 0, 1],
  roughness: [0.5],
  metallic: [0],
  emissiveColor: [0, 0, 0],
  occlusion: [1],
};
type Input = keyof typeof INPUTS;

/** Undefined for a material that has no UsdPreviewSurface. */
export async function readSurface(
  material: Prim,
  shelf: TextureShelf,
  load: (reference: string) => Promise<number | undefined>,
): Promise<Surface | undefined> {
  const sources = ["outputs:surface", "outputs:mtlx:surface"].map((output) => sourceOf(material, output));
  const shader = sources.find((source) => shaderOf(source) === "UsdPreviewSurface")?.prim;
  if (!shader) return undefined;

  const values = { ...INPUTS };
  const textures: Partial<Record<Input, TextureInput>> = {};
  let layout: UvLayout | undefined;
  let colors: string | undefined;
  for (const input of Object.keys(INPUTS) as Input[]) {
    const width = INPUTS[input].length;
    const source = sourceOf(shader, `inputs:${input}`);
    const kind = shaderOf(source);
    const own = kind === undefined ? source : { prim: shader, attribute: `inputs:${input}` };
    values[input] = own.prim.tuple(own.attribute, width) ?? INPUTS[input];
    if (own.prim.times([own.attribute]).length > 0) material.warn("An animated material is read at its first sample.");
    if (kind === "UsdUVTexture") {
      const texture = await readTextureInput(source, load);
      layout ??= texture?.layout;
      if (!texture) continue;
      if (JSON.stringify(texture.layout) !== JSON.stringify(layout)) {
        material.warn(`It loses its ${input} map, which has other uvs than its first map.`);
        continue;
      }
      if (input !== "normal" && inputTuple(source.prim, "bias", 4)?.some((bias) => bias !== 0))
        source.prim.warn("The bias of a texture is not read.");
      textures[input] = texture;
      values[input] = width === 1 ? [texture.scale[texture.channel]] : texture.scale;
    } else if (input === "diffuseColor" && kind?.startsWith("UsdPrimvarReader")) {
      colors = inputWord(source.prim, "varname");
      values[input] = inputTuple(source.prim, "fallback", 3) ?? values[input];
    } else if (kind !== undefined) material.warn(`Its ${input} comes from a ${quote(kind)}, which is not read.`);
  }

  const [threshold] = inputTuple(shader, "opacityThreshold", 1) ?? [0];
  const made = makeMaterial(material.name, {
    color: vec3At(values.diffuseColor, 0),
    opacity: values.opacity[0],
    alphaMode: threshold > 0 ? "mask" : textures.opacity || values.opacity[0] < 1 ? "blend" : "opaque",
    alphaCutoff: threshold || 0.5,
    roughness: values.roughness[0],
    metallic: values.metallic[0],
    emissive: vec3At(values.emissiveColor, 0),
  });
  return { material: shelf.settleAlpha({ ...made, maps: await mapsOf(textures, made, shelf) }), layout, colors };
}

/** A model's maps have their channels as glTF lays them out, where USD may take any channel of any image. */
async function mapsOf(textures: Partial<Record<Input, TextureInput>>, material: Material, shelf: TextureShelf) {
  const { diffuseColor, opacity, normal, roughness, metallic, emissiveColor, occlusion } = textures;
  const rgb = (input?: TextureInput) => [0, 1, 2].map((channel) => input && { ...input, channel });
  const finish = roughness ?? metallic;
  const [usesAlpha, isMetal] = [material.alphaMode !== "opaque", material.metallic > 0];
  const channels = {
    // An image's own alpha counts only where the surface asks for it.
    color: usesAlpha ? [...rgb(diffuseColor), opacity] : rgb(diffuseColor),
    normal: rgb(normal),
    metallicRoughness: [
      finish && { ...finish, channel: 0 },
      roughness,
      // Any channel will do where the factor is 0, and this one may spare a new image.
      metallic ?? (isMetal ? undefined : finish && { ...finish, channel: 2 }),
    ],
    emissive: rgb(emissiveColor),
    occlusion: [occlusion],
  };
  const maps: Record<string, TextureMap> = {};
  for (const [slot, inputs] of Object.entries(channels)) {
    const first = inputs.find((input) => input !== undefined);
    if (first) maps[slot] = { texture: await shelf.packed(inputs), wrapS: first.wrapS, wrapT: first.wrapT };
  }
  return maps;
}
