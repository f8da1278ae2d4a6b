import { LIMITS, theLimit } from "@crowdfarm/common";
import { fileFault } from "../faults.ts";
import type { GltfJson } from "./container.ts";
import { elementBytes } from "./decoded-size.ts";

/** Finds the faults that glTF-Transform would pass over in silence, or report as a TypeError. */
export function checkStructure(file: string, json: GltfJson): void {
  const fault = (cause: string) => fileFault(file, `${cause}. Export it again.`);
  for (const [owner, list, indices] of referencesOf(json)) {
    const missing = indices.find((index) => index !== undefined && index >= json[list].length);
    if (missing !== undefined) throw fault(`${owner} refers to ${list}[${missing}], which does not exist`);
  }

  json.bufferViews.forEach(({ buffer, byteOffset = 0, byteLength }, i) => {
    if (byteOffset + byteLength > json.buffers[buffer].byteLength) {
      throw fault(`bufferViews[${i}] runs past the end of its buffer`);
    }
  });
  json.accessors.forEach((accessor, i) => {
    const { bufferView, byteOffset = 0, count } = accessor;
    if (bufferView === undefined) return;
    const size = elementBytes(accessor);
    const { byteLength, byteStride = size } = json.bufferViews[bufferView];
    if (byteStride < size || byteOffset + (count - 1) * byteStride + size > byteLength) {
      throw fault(`accessors[${i}] does not fit in its buffer view`);
    }
  });
  json.animations.forEach(({ channels, samplers }, i) => {
    if (channels.some(({ sampler }) => sampler >= samplers.length)) {
      throw fault(`animations[${i}] refers to a sampler that does not exist`);
    }
  });
}

type ListName = { [Key in keyof GltfJson as GltfJson[Key] extends unknown[] ? Key : never]: unknown };
type References = [owner: string, list: keyof ListName, indices: (number | undefined)[]];

function* referencesOf(json: GltfJson): Generator<References> {
  yield ["scene", "scenes", [json.scene]];
  for (const [i, { nodes }] of json.scenes.entries()) yield [`scenes[${i}]`, "nodes", nodes];
  for (const [i, { buffer }] of json.bufferViews.entries()) yield [`bufferViews[${i}]`, "buffers", [buffer]];
  for (const [i, { bufferView }] of json.accessors.entries()) yield [`accessors[${i}]`, "bufferViews", [bufferView]];
  for (const [i, { bufferView }] of json.images.entries()) yield [`images[${i}]`, "bufferViews", [bufferView]];
  for (const [i, { source }] of json.textures.entries()) yield [`textures[${i}]`, "images", [source]];
  for (const [i, node] of json.nodes.entries()) {
    yield [`nodes[${i}]`, "nodes", node.children];
    yield [`nodes[${i}]`, "meshes", [node.mesh]];
    yield [`nodes[${i}]`, "skins", [node.skin]];
    yield [`nodes[${i}]`, "cameras", [node.camera]];
  }
  for (const [i, skin] of json.skins.entries()) {
    yield [`skins[${i}]`, "nodes", skin.joints];
    yield [`skins[${i}]`, "accessors", [skin.inverseBindMatrices]];
  }
  for (const [i, { primitives }] of json.meshes.entries()) {
    for (const { attributes, indices, material, targets = [] } of primitives) {
      yield [`meshes[${i}]`, "accessors", [indices, ...[attributes, ...targets].flatMap(Object.values)]];
      yield [`meshes[${i}]`, "materials", [material]];
    }
  }
  for (const [i, { samplers, channels }] of json.animations.entries()) {
    yield [`animations[${i}]`, "accessors", samplers.flatMap(({ input, output }) => [input, output])];
    yield [`animations[${i}]`, "nodes", channels.map(({ target }) => target.node)];
  }
}

/** The indices of the nodes, depth first, so that a parent comes before its children. */
export function hierarchyOrder(file: string, { nodes }: GltfJson): number[] {
  const hasParent = new Set<number>();
  for (const child of nodes.flatMap((node) => node.children)) {
    if (hasParent.has(child))
      throw fileFault(file, `nodes[${child}] has two parents, or is in a cycle. Export it again.`);
    hasParent.add(child);
  }
  const order = new Set<number>();
  const depths = nodes.map(() => 1);
  const pending = [...nodes.keys()].filter((node) => !hasParent.has(node)).reverse();
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    order.add(node);
    if (depths[node] > LIMITS.nodeDepth) {
      throw fileFault(file, `its nodes nest deeper than ${theLimit("nodeDepth", "levels")}. Flatten them.`);
    }
    for (const child of nodes[node].children.toReversed()) {
      depths[child] = depths[node] + 1;
      pending.push(child);
    }
  }
  const unreached = nodes.findIndex((_, node) => !order.has(node));
  if (unreached >= 0) throw fileFault(file, `the nodes above nodes[${unreached}] form a cycle. Export it again.`);
  return [...order];
}
