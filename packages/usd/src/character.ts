import type { Model } from "@crowdfarm/character";
import type { Files, Prim } from "./layer.ts";
import { looksPrim, textureFiles, tintedMaterials } from "./materials.ts";
import { meshPrim } from "./mesh.ts";
import { characterFile } from "./paths.ts";
import { animationOrder, skeletonPrim } from "./skel.ts";
import { type StudioFile, studioBody, studioLooks } from "./studio-character.ts";
import { writeLayer } from "./write-layer.ts";

/**
 * A character, once, in the parts that a crowd refers to: its materials at /Looks, a body for each level of detail at
 * /lod0 and so on, and at /Animation the joint order that every pose of it shares. `lods` names the only levels to write.
 */
export function writeCharacter(
  { name, reference }: { name: string; reference?: StudioFile },
  model: Model,
  lods?: ReadonlySet<number>,
): Files {
  const { origin } = model;
  const skeleton = skeletonPrim(model.skeleton);
  const bodies = [...model.lods.entries()]
    .filter(([lod]) => lods?.has(lod) ?? true)
    .map(
      ([lod, meshes]): Prim => ({
        name: `lod${lod}`,
        type: "SkelRoot",
        apiSchemas: ["SkelBindingAPI"],
        children:
          lod === 0 && reference && origin?.body
            ? [studioBody(model, origin, origin.body, reference)]
            : [skeleton, ...meshes.map((mesh) => meshPrim(model, mesh, `/lod${lod}`))],
      }),
    );
  const animation: Prim = { name: "Animation", type: "SkelAnimation", attributes: animationOrder(model.skeleton) };
  const path = characterFile(name);
  const looks = reference ? studioLooks(model, reference) : [looksPrim(model, "", tintedMaterials(model))];
  const layer = { defaultPrim: bodies.at(0)?.name, prims: [...looks, animation, ...bodies] };
  return new Map([...writeLayer(path, layer), ...(reference ? [] : textureFiles(model, path))]);
}
