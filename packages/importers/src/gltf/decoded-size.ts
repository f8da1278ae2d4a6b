// What a file would take once it is decoded, from its headers alone. Compression, sparse accessors and reuse all let
// a small file ask for any amount of memory.
import { isRecord, LIMITS, theLimit } from "@crowdfarm/common";
import { Accessor, GLB_BUFFER, type GLTF } from "@gltf-transform/core";
import { fileFault } from "../faults.ts";
import type { GltfJson } from "./container.ts";
import { dracoCounts } from "./draco-header.ts";

type Resources = Record<string, Uint8Array>;
type Primitive = GltfJson["meshes"][number]["primitives"][number];

const BYTES_PER_FACE = 12;
const BYTES_PER_INSTANCE = 96;

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const natural = (value: unknown) => Math.max(0, Number(value) || 0);

export function elementBytes({ type, componentType }: GltfJson["accessors"][number]): number {
  return (
    Accessor.getElementSize(type as GLTF.AccessorType) *
    Accessor.getComponentSize(componentType as GLTF.AccessorComponentType)
  );
}

export function checkDecodedSize(file: string, json: GltfJson, resources: Resources): void {
  const bytesOf = (index: number | undefined) =>
    index === undefined ? 0 : json.accessors[index].count * elementBytes(json.accessors[index]);
  const primitiveBytes = (primitive: Primitive) => {
    const accessors = [
      primitive.indices,
      ...[primitive.attributes, ...(primitive.targets ?? [])].flatMap(Object.values),
    ];
    return Math.max(sum(accessors.map(bytesOf)), dracoBytes(json, resources, primitive));
  };
  const meshes = json.meshes.map(({ primitives }) => sum(primitives.map(primitiveBytes)));
  const placed = json.nodes.map((node) =>
    node.mesh === undefined ? 0 : (meshes[node.mesh] + BYTES_PER_INSTANCE) * instanceCount(json, node),
  );
  const channels = json.animations.flatMap(({ channels, samplers }) =>
    channels.map(({ sampler }) => bytesOf(samplers[sampler].input) + bytesOf(samplers[sampler].output)),
  );
  const meshopt = json.bufferViews.flatMap((view) =>
    extensionsOf(view, /_meshopt_compression$/).map(({ count, byteStride }) => natural(count) * natural(byteStride)),
  );
  // Each step of the import makes its own copy of the same data, so the largest is the measure.
  const steps = [meshopt, json.accessors.map((_, i) => bytesOf(i)), meshes, [...placed, ...channels]];
  const bytes = Math.max(...steps.map(sum));
  if (bytes <= LIMITS.decodedBytes) return;
  const size = `${Math.ceil(bytes / 2 ** 20)} MiB`;
  throw fileFault(
    file,
    `it decodes to ${size}, over ${theLimit("decodedBytes")}. Split it, or use a lighter stand-in.`,
  );
}

function extensionsOf({ extensions }: Record<string, unknown>, name: RegExp): Record<string, unknown>[] {
  const entries = isRecord(extensions) ? Object.entries(extensions) : [];
  return entries.flatMap(([key, value]) => (name.test(key) && isRecord(value) ? [value] : []));
}

function instanceCount(json: GltfJson, node: GltfJson["nodes"][number]): number {
  const [instancing] = extensionsOf(node, /^EXT_mesh_gpu_instancing$/);
  const accessors = isRecord(instancing?.attributes) ? Object.values(instancing.attributes) : [];
  return accessors.reduce((most: number, index) => Math.max(most, json.accessors[natural(index)]?.count ?? 0), 1);
}

/** The decoder believes the stream's own counts, whatever the accessors say. */
function dracoBytes(json: GltfJson, resources: Resources, primitive: Primitive): number {
  const [draco] = extensionsOf(primitive, /^KHR_draco_mesh_compression$/);
  const view = draco && json.bufferViews[natural(draco.bufferView)];
  if (!view) return 0;
  const { buffer, byteOffset = 0, byteLength } = view;
  const stream = resources[json.buffers[buffer].uri || GLB_BUFFER]?.subarray(byteOffset, byteOffset + byteLength);
  const { faces, points } = dracoCounts(stream ?? new Uint8Array());
  const pointBytes = sum(Object.values(primitive.attributes).map((index) => elementBytes(json.accessors[index])));
  return faces * BYTES_PER_FACE + points * pointBytes;
}
