import { type Material, makeMaterial, type Wrap } from "@crowdfarm/character";
import { quote } from "@crowdfarm/common";
import { vec3At } from "@crowdfarm/geometry";
import type { Material as GltfMaterial, Texture, TextureInfo } from "@gltf-transform/core";
import type { EmissiveStrength, PBRSpecularGlossiness, Transform, Transmission } from "@gltf-transform/extensions";
import type { TextureShelf } from "../textures.ts";
import type { Gltf } from "./document.ts";

/** Which of a primitive's uv sets a material's maps use, and how they are moved. */
export interface UvLayout {
  set: number;
  offset: number[];
  rotation: number;
  scale: number[];
}

export interface MaterialReading {
  material: Material;
  /** Absent from a material without maps. */
  layout?: UvLayout;
}

const WRAPS = new Map<number, Wrap>([
  [33071, "clamp"],
  [33648, "mirror"],
]);

/** Clear glass would otherwise vanish, since its reflections are not carried over. */
const GLASS_OPACITY = 0.15;

export async function readMaterial(
  gltf: Gltf,
  source: GltfMaterial,
  name: string,
  shelf: TextureShelf,
): Promise<MaterialReading> {
  const glossy = source.getExtension<PBRSpecularGlossiness>("KHR_materials_pbrSpecularGlossiness");
  const slots: [keyof Material["maps"], Texture | null, TextureInfo | null][] = [
    glossy
      ? ["color", glossy.getDiffuseTexture(), glossy.getDiffuseTextureInfo()]
      : ["color", source.getBaseColorTexture(), source.getBaseColorTextureInfo()],
    ["normal", source.getNormalTexture(), source.getNormalTextureInfo()],
    ["metallicRoughness", source.getMetallicRoughnessTexture(), source.getMetallicRoughnessTextureInfo()],
    ["emissive", source.getEmissiveTexture(), source.getEmissiveTextureInfo()],
    ["occlusion", source.getOcclusionTexture(), source.getOcclusionTextureInfo()],
  ];

  const maps: Material["maps"] = {};
  let layout: UvLayout | undefined;
  for (const [slot, texture, info] of slots) {
    if (!texture || !info) continue;
    layout ??= layoutOf(info);
    if (JSON.stringify(layoutOf(info)) !== JSON.stringify(layout)) {
      gltf.warnings.add(`Material ${quote(name)} loses its ${slot} map, which has other uvs than its first map.`);
      continue;
    }
    const index = gltf.document.getRoot().listTextures().indexOf(texture);
    const uri = texture.getURI();
    const label = (uri.startsWith("data:") ? "" : uri) || texture.getName() || `images[${index}]`;
    maps[slot] = {
      texture: await shelf.add(label, texture.getImage() ?? new Uint8Array()),
      wrapS: WRAPS.get(info.getWrapS()) ?? "repeat",
      wrapT: WRAPS.get(info.getWrapT()) ?? "repeat",
    };
  }

  const color = glossy?.getDiffuseFactor() ?? source.getBaseColorFactor();
  const glow = source.getExtension<EmissiveStrength>("KHR_materials_emissive_strength")?.getEmissiveStrength() ?? 1;
  const emissive = source.getEmissiveFactor().map((value) => value * glow);
  const alphaMode = source.getAlphaMode();
  const material = shelf.settleAlpha(
    makeMaterial(name, {
      color: vec3At(color, 0),
      opacity: color[3],
      alphaMode: alphaMode === "BLEND" ? "blend" : alphaMode === "MASK" ? "mask" : "opaque",
      alphaCutoff: source.getAlphaCutoff(),
      roughness: glossy ? 1 - glossy.getGlossinessFactor() : source.getRoughnessFactor(),
      metallic: glossy ? 0 : source.getMetallicFactor(),
      emissive: vec3At(emissive, 0),
      doubleSided: Boolean(source.getDoubleSided()),
      maps,
    }),
  );

  const transmission = source.getExtension<Transmission>("KHR_materials_transmission")?.getTransmissionFactor() ?? 0;
  if (transmission > 0) {
    material.alphaMode = "blend";
    material.opacity *= Math.max(1 - transmission, GLASS_OPACITY);
  }
  const { opacity, alphaCutoff, roughness, metallic } = material;
  const factors = [...material.color, ...material.emissive, opacity, alphaCutoff, roughness, metallic];
  if (layout) factors.push(layout.offset[0], layout.offset[1], layout.rotation, layout.scale[0], layout.scale[1]);
  if (!factors.every(Number.isFinite)) throw new Error(`material ${quote(name)} has a factor that is not a number`);
  return { material, layout };
}

export const UNMOVED: UvLayout = { set: 0, offset: [0, 0], rotation: 0, scale: [1, 1] };

function layoutOf(info: TextureInfo): UvLayout {
  const transform = info.getExtension<Transform>("KHR_texture_transform");
  return {
    set: transform?.getTexCoord() ?? info.getTexCoord(),
    offset: transform?.getOffset() ?? [0, 0],
    rotation: transform?.getRotation() ?? 0,
    scale: transform?.getScale() ?? [1, 1],
  };
}

/** In place: applies KHR_texture_transform, then turns v upwards. */
export function layOutUvs(uvs: Float32Array, { offset, rotation, scale }: UvLayout): Float32Array {
  const cosine = Math.cos(rotation);
  const sine = Math.sin(rotation);
  for (let at = 0; at < uvs.length; at += 2) {
    const u = uvs[at] * scale[0];
    const v = uvs[at + 1] * scale[1];
    uvs[at] = offset[0] + cosine * u + sine * v;
    uvs[at + 1] = 1 - (offset[1] - sine * u + cosine * v);
  }
  return uvs;
}
