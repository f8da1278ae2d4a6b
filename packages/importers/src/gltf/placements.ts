import { isRecord, quote } from "@crowdfarm/common";
import { productOf } from "@crowdfarm/geometry";
import type { AssetFiles } from "../asset-files.ts";
import type { NodePlacement } from "../node-placement.ts";
import type { GltfJson } from "./container.ts";
import { type Gltf, openGltf } from "./document.ts";
import { type Hierarchy, readHierarchy } from "./nodes.ts";
import { instancesOf } from "./parts.ts";

/** The nodes that the default scene shows, parents first, but for cameras and lights. No geometry or image is decoded. */
export async function gltfPlacements(files: AssetFiles): Promise<NodePlacement[]> {
  const gltf = await openGltf(files, onlyNodes);
  return placementsOf(gltf, readHierarchy(gltf));
}

export function placementsOf(gltf: Gltf, { nodes, indexOf, shown }: Hierarchy): NodePlacement[] {
  return [...shown].flatMap(([node, matrix]) => {
    if (node.getCamera() || node.getExtension("KHR_lights_punctual")) return [];
    const index = indexOf.get(node) ?? 0;
    const { name } = nodes[index];
    const { mesh, children } = gltf.json.nodes[gltf.order[index]];
    const own = {
      name,
      ...(mesh !== undefined && { mesh: gltf.json.meshes[mesh].name || `mesh${mesh}` }),
      hasChildren: children.length > 0,
    };
    const instances = instancesOf(gltf, node, `node ${quote(name)}`);
    return (
      instances?.map((local, instance) => ({ ...own, instance, matrix: productOf(matrix, local) })) ?? {
        ...own,
        matrix,
      }
    );
  });
}

/** Empties all that nodes do not need. What they refer to keeps its index. */
function onlyNodes(json: GltfJson): GltfJson {
  const field = (holder: unknown, key: string) => (isRecord(holder) ? holder[key] : undefined);
  const accessors = new Set(
    json.nodes.flatMap(({ extensions }) =>
      Object.values(field(field(extensions, "EXT_mesh_gpu_instancing"), "attributes") ?? {}),
    ),
  );
  const views = new Set(
    json.accessors.flatMap(({ bufferView, sparse }, i) =>
      accessors.has(i)
        ? [bufferView, ...["indices", "values"].map((part) => field(field(sparse, part), "bufferView"))]
        : [],
    ),
  );
  const isKept = (extension: string) => /instancing|meshopt|visibility|lights_punctual/.test(extension);
  return {
    ...json,
    ...{ materials: [], textures: [], images: [], animations: [] },
    extensionsUsed: json.extensionsUsed.filter(isKept),
    extensionsRequired: json.extensionsRequired.filter(isKept),
    meshes: json.meshes.map(({ name }) => ({ name, primitives: [] })),
    accessors: json.accessors.map((own, i) =>
      accessors.has(i) ? own : { count: 0, componentType: 5126, type: "SCALAR" },
    ),
    bufferViews: json.bufferViews.map((own, i) => (views.has(i) ? own : { buffer: 0, byteLength: 0 })),
  };
}
