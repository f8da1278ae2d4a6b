import type { Mesh, Model } from "@crowdfarm/character";
import { addPointsToBounds, emptyBounds } from "@crowdfarm/geometry";
import { withBlendShapes } from "./blend-shapes.ts";
import type { Attribute, Prim } from "./layer.ts";
import { materialNames, usesVertexColors } from "./materials.ts";
import { extentAttribute } from "./skel.ts";

/**
 * Named after its material, which the caller binds. It is skinned where there is a SkelRoot for it to stand in. Storm
 * culls each mesh by its own extent, so whoever poses it must give it that of the poses.
 */
export function meshPrim(model: Model, mesh: Mesh, rootPath?: string): Prim {
  const material = model.materials[mesh.material];
  const bounds = emptyBounds();
  addPointsToBounds(mesh.positions, bounds);
  const attributes: Attribute[] = [
    { name: "subdivisionScheme", type: "token", uniform: true, value: "none" },
    { name: "doubleSided", type: "bool", uniform: true, value: material.doubleSided },
    extentAttribute(bounds),
    { name: "points", type: "point3f[]", bulk: mesh.positions },
    { name: "normals", type: "normal3f[]", bulk: mesh.normals, interpolation: "vertex" },
    { name: "faceVertexCounts", type: "int[]", bulk: new Int32Array(mesh.indices.length / 3).fill(3) },
    { name: "faceVertexIndices", type: "int[]", bulk: mesh.indices },
  ];
  const uvs = model.origin?.materials.find(({ name }) => name === material.name)?.uvs ?? "st";
  if (mesh.uvs)
    attributes.push({ name: `primvars:${uvs}`, type: "texCoord2f[]", bulk: mesh.uvs, interpolation: "vertex" });
  attributes.push(...colorPrimvar(model, mesh));
  const prim: Prim = { name: materialNames(model)[mesh.material], type: "Mesh", attributes };
  if (rootPath === undefined) return prim;

  const influence = { interpolation: "vertex", elementSize: mesh.influences } as const;
  attributes.push(
    { name: "primvars:skel:jointIndices", type: "int[]", bulk: mesh.joints, ...influence },
    { name: "primvars:skel:jointWeights", type: "float[]", bulk: mesh.weights, ...influence },
  );
  const skinned = {
    ...prim,
    apiSchemas: ["SkelBindingAPI"],
    relationships: { "skel:skeleton": `${rootPath}/Skeleton` },
  };
  return withBlendShapes(skinned, `${rootPath}/${prim.name}`, model.skeleton, mesh);
}

/** None for a mesh that has no vertex colours. */
export function colorPrimvar(model: Model, { colors, material }: Mesh): Attribute[] {
  const factor = usesVertexColors(model, material) ? model.materials[material].color : [1, 1, 1];
  const bulk = colors?.map((value, i) => value * factor[i % 3]);
  return bulk ? [{ name: "primvars:color", type: "color3f[]", bulk, interpolation: "vertex" }] : [];
}

/** Binds a mesh to the material of its own name. */
export function withMaterial(mesh: Prim, looksPath: string): Prim {
  return {
    ...mesh,
    apiSchemas: [...(mesh.apiSchemas ?? []), "MaterialBindingAPI"],
    relationships: { ...mesh.relationships, "material:binding": `${looksPath}/${mesh.name}` },
  };
}
