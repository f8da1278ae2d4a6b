import { type Mesh, vertexCount } from "@crowdfarm/character";
import { listed, quote } from "@crowdfarm/common";
import { withTextures } from "./assemble.ts";
import { liftBind } from "./binding.ts";
import { fileFault } from "./faults.ts";
import { type Part, type Scene, uniqueNames } from "./scene.ts";

const MOST_NAMED = 8;

/**
 * Restates the parts of an artist's coarser file against the nodes of the main one, matched by name. A material that
 * has a namesake in `scene` becomes that one; the others are added to `scene`.
 */
export function adoptLod(scene: Scene, lod: Scene): Part[] {
  const [mainNames, names] = [scene, lod].map(({ nodes }) => uniqueNames(nodes.map((node) => node.name)));
  const nodeNamed = new Map(mainNames.map((name, node) => [name, node]));
  const strangers = names.filter((name, node) => lod.nodes[node].isJoint && !nodeNamed.has(name));
  if (strangers.length > 0) {
    const missing = listed(strangers.map(quote), MOST_NAMED);
    throw fileFault(lod.file, `it has joints that ${quote(scene.file)} lacks: ${missing}. Bind both to one skeleton.`);
  }
  if (scene.parts.some((part) => part.skinned) && !lod.nodes.some((node) => node.isJoint)) {
    throw fileFault(lod.file, `it has no skin, but ${quote(scene.file)} has. Bind both to one skeleton.`);
  }

  const firstTexture = scene.textures.length;
  scene.textures.push(...lod.textures);
  const materialNames = uniqueNames(scene.materials.map(({ name }) => name));
  const materials = uniqueNames(lod.materials.map(({ name }) => name)).map((name, i) => {
    const namesake = materialNames.indexOf(name);
    if (namesake >= 0) return namesake;
    return scene.materials.push(withTextures(lod.materials[i], (texture) => firstTexture + texture)) - 1;
  });
  const adoptMesh = ({ uvs, shapes: own, ...rest }: Mesh): Mesh => {
    const shapes = own?.map((one) => ({ ...one, shape: scene.shapes?.indexOf(lod.shapes?.[one.shape] ?? "") ?? -1 }));
    const mesh = { ...rest, ...(shapes && { shapes: shapes.filter(({ shape }) => shape >= 0) }) };
    const material = materials[mesh.material];
    const { name, maps } = scene.materials[material];
    if (Object.keys(maps).length === 0) return { ...mesh, material };
    if (uvs?.length === vertexCount(mesh) * 2) return { ...mesh, material, uvs };
    throw fileFault(
      lod.file,
      `material ${quote(name)} has no textures here, but has in ${quote(scene.file)}. Export it with them.`,
    );
  };

  // A rigid part keeps its own place under the joint that carries it, or under the main file's animated node.
  const animated = new Set(scene.animations.flatMap(({ channels }) => channels.map(({ node }) => mainNames[node])));
  const carries = (node: number) => lod.nodes[node].isJoint || animated.has(names[node]);
  return lod.parts.map((part) => ({
    ...part,
    meshes: part.meshes.map(adoptMesh),
    binds: part.binds.map((bind) => {
      const { node, matrix } = liftBind(lod.nodes, bind, carries);
      return { node: nodeNamed.get(names[node]) ?? -1, matrix };
    }),
  }));
}
