import type { Material, Model, TextureMap, Wrap } from "@crowdfarm/character";
import { type Document, type GLTF, type Material as GltfMaterial, TextureInfo } from "@gltf-transform/core";

const WRAP_MODES: Record<Wrap, GLTF.TextureWrapMode> = {
  repeat: TextureInfo.WrapMode.REPEAT,
  clamp: TextureInfo.WrapMode.CLAMP_TO_EDGE,
  mirror: TextureInfo.WrapMode.MIRRORED_REPEAT,
};

const SLOTS = {
  color: "BaseColor",
  normal: "Normal",
  metallicRoughness: "MetallicRoughness",
  emissive: "Emissive",
  occlusion: "Occlusion",
} as const satisfies Record<keyof Material["maps"], string>;

export function addMaterials(document: Document, model: Model): GltfMaterial[] {
  const textures = model.textures.map(({ format, bytes }) =>
    document
      .createTexture()
      .setMimeType(format === "png" ? "image/png" : "image/jpeg")
      .setImage(Uint8Array.from(bytes)),
  );
  // glTF allows no factor above 1.
  const unit = <Factors extends number[]>(factors: Factors) => factors.map((factor) => Math.min(1, factor)) as Factors;
  return model.materials.map((own) => {
    const material = document
      .createMaterial(own.name)
      .setBaseColorFactor(unit([...own.color, own.opacity]))
      .setAlphaMode(own.alphaMode.toUpperCase() as GLTF.MaterialAlphaMode)
      .setAlphaCutoff(own.alphaCutoff)
      .setRoughnessFactor(own.roughness)
      .setMetallicFactor(own.metallic)
      .setEmissiveFactor(unit([...own.emissive]))
      .setDoubleSided(own.doubleSided);
    for (const [use, map] of Object.entries(own.maps) as [keyof typeof SLOTS, TextureMap | undefined][]) {
      if (!map) continue;
      material[`set${SLOTS[use]}Texture`](textures[map.texture]);
      material[`get${SLOTS[use]}TextureInfo`]()?.setWrapS(WRAP_MODES[map.wrapS]).setWrapT(WRAP_MODES[map.wrapT]);
    }
    return material;
  });
}
