// UsdPreviewSurface cannot multiply a texture by a primvar. So a character whose colours come from textures or vertices
// is tinted by a copy of its materials, with the tint built in.
import type { Material, Model } from "@crowdfarm/character";
import type { Agents } from "@crowdfarm/crowd";
import type { Vec3 } from "@crowdfarm/geometry";
import type { Attribute, Prim } from "./layer.ts";
import { materialNames, tintedMaterials, usesVertexColors } from "./materials.ts";
import { colorPrimvar, withMaterial } from "./mesh.ts";
import { identifier } from "./names.ts";
import { characterFile, looksPath } from "./paths.ts";
import { studioExtents } from "./studio-character.ts";
import { relativeAsset } from "./write-layer.ts";

/** Those that should show a tint, and cannot read an agent's. */
export function paintedMaterials(model: Model): Material[] {
  const plain = tintedMaterials(model);
  return model.materials.filter((material) => material.tinted && !plain.includes(material));
}

export function withTint(model: Model, materials: Material[], [red, green, blue]: Vec3): Model {
  const tinted = ({ color }: Material): Vec3 => [color[0] * red, color[1] * green, color[2] * blue];
  return {
    ...model,
    materials: model.materials.map((own) => (materials.includes(own) ? { ...own, color: tinted(own) } : own)),
  };
}

/** A layer's characters. Their models have their paints built in. */
export interface Cast {
  name: string;
  agents: Agents;
  models: Model[];
}

/** The name of a character's scope of prototypes, and of materials. */
export function lookName({ name, agents }: Omit<Cast, "models">, character: number): string {
  const paint = agents.paints?.[character];
  return paint ? `${agents.characters[character]} in ${name} ${paint}` : agents.characters[character];
}

/** What goes under a body that references its character: the meshes' bindings, and the `extent` of its poses. */
export function boundMeshes(cast: Cast, character: number, lod: number, extent: Attribute): Prim[] {
  const model = cast.models[character];
  if (lod === 0 && model.origin?.body) return [studioExtents(model.origin, model.origin.body, extent)];
  const names = materialNames(model);
  return model.lods[lod].map((mesh) => {
    const isPainted = cast.agents.paints?.[character] && usesVertexColors(model, mesh.material);
    const attributes = [extent, ...(isPainted ? colorPrimvar(model, mesh) : [])];
    return withMaterial(
      { name: names[mesh.material], specifier: "over", attributes },
      looksPath(lookName(cast, character)),
    );
  });
}

/** The materials of the painted characters, to go beside the others under /Crowd. */
export function paintedLooks(cast: Cast, file: string): Prim[] {
  const looks = cast.models.flatMap((model, character): Prim[] => {
    if (!cast.agents.paints?.[character]) return [];
    const names = materialNames(model);
    const children = model.materials.flatMap(({ maps, color, opacity, tinted }, i): Prim[] => {
      const attributes = [{ name: "inputs:scale", type: "float4", value: [...color, opacity] }];
      const texture: Prim = { name: "Color", specifier: "over", attributes };
      return tinted && maps.color && !model.isReferenced
        ? [{ name: names[i], specifier: "over", children: [texture] }]
        : [];
    });
    const asset = relativeAsset(file, characterFile(cast.agents.characters[character]));
    return [{ name: identifier(lookName(cast, character)), reference: { asset, primPath: "/Looks" }, children }];
  });
  return looks.length === 0 ? [] : [{ name: "Looks", specifier: "over", children: looks }];
}
