import { decodeText, isRecord, messageOf } from "@crowdfarm/common";
import { z } from "zod";
import { fileFault } from "../faults.ts";

// Only what is needed to find side files and to check references. Real files break other rules of the format and are
// still usable, so nothing else is held against them.

const natural = z.int().nonnegative();
const index = natural.optional();
const list = <Shape extends z.ZodRawShape>(shape: Shape) => z.array(z.looseObject(shape)).default([]);
const numbers = (length: number) => z.array(z.number()).length(length).optional();
const name = z.string().optional();
const attributes = z.record(z.string(), natural);
const pointer = z.looseObject({ KHR_animation_pointer: z.looseObject({ pointer: z.string() }).optional() });

const gltfSchema = z.looseObject({
  extensionsUsed: z.array(z.string()).default([]),
  extensionsRequired: z.array(z.string()).default([]),
  buffers: list({ uri: z.string().optional(), byteLength: natural }),
  bufferViews: list({ buffer: natural, byteOffset: index, byteLength: natural, byteStride: index }),
  accessors: list({ bufferView: index, byteOffset: index, count: natural, componentType: natural, type: z.string() }),
  images: list({ name, uri: z.string().optional(), bufferView: index }),
  textures: list({ source: index }),
  materials: list({ name }),
  meshes: list({
    name,
    weights: z.array(z.number()).optional(),
    primitives: list({ attributes, indices: index, material: index, targets: z.array(attributes).optional() }),
  }),
  cameras: list({
    name,
    type: z.enum(["perspective", "orthographic"]),
    perspective: z
      .looseObject({
        yfov: z.number(),
        znear: z.number(),
        zfar: z.number().optional(),
        aspectRatio: z.number().optional(),
      })
      .optional(),
  }),
  skins: list({ joints: z.array(natural), inverseBindMatrices: index }),
  nodes: list({
    name,
    children: z.array(natural).default([]),
    mesh: index,
    skin: index,
    camera: index,
    translation: numbers(3),
    rotation: numbers(4),
    scale: numbers(3),
    matrix: numbers(16),
    weights: z.array(z.number()).optional(),
  }),
  scenes: list({ nodes: z.array(natural).default([]) }),
  scene: index,
  animations: list({
    name,
    samplers: list({
      input: natural,
      output: natural,
      interpolation: z.enum(["STEP", "LINEAR", "CUBICSPLINE"]).optional(),
    }),
    channels: list({
      sampler: natural,
      target: z.looseObject({ node: index, path: z.string(), extensions: pointer.optional() }),
    }),
  }),
});

export type GltfJson = z.infer<typeof gltfSchema>;

const GLB_MAGIC = 0x46546c67;
const BINARY_CHUNK = 0x004e4942;
const GLB_HEADER = 12;
const CHUNK_HEADER = 8;

/** The JSON of a .gltf or .glb file, and a GLB's binary chunk. The bytes tell which it is. */
export function parseContainer(file: string, bytes: Uint8Array): { json: GltfJson; binary?: Uint8Array } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (bytes.length < 4 || view.getUint32(0, true) !== GLB_MAGIC) return { json: parseJson(file, bytes) };

  const need = (length: number) => {
    if (length <= bytes.length) return;
    throw fileFault(file, `it is truncated: it has ${bytes.length} bytes and needs ${length}. Copy it again.`);
  };
  const chunkAt = (at: number) => {
    need(at + CHUNK_HEADER);
    const end = at + CHUNK_HEADER + view.getUint32(at, true);
    need(end);
    return { type: view.getUint32(at + 4, true), data: bytes.subarray(at + CHUNK_HEADER, end), end };
  };
  need(GLB_HEADER);
  if (view.getUint32(4, true) !== 2) throw fileFault(file, "it is not glTF 2.0. Export it again as that.");
  const length = view.getUint32(8, true);
  need(length);
  const first = chunkAt(GLB_HEADER);
  const second = first.end < length ? chunkAt(first.end) : undefined;
  return { json: parseJson(file, first.data), binary: second?.type === BINARY_CHUNK ? second.data : undefined };
}

function parseJson(file: string, bytes: Uint8Array): GltfJson {
  let json: unknown;
  try {
    json = JSON.parse(decodeText(bytes));
  } catch (error) {
    // The parser's message quotes the file, which may be binary.
    const cause = messageOf(error).replace(/[^ -~]/g, "?");
    throw fileFault(file, `it is not glTF, or is truncated: its JSON cannot be parsed (${cause}). Export it again.`);
  }
  if (!isRecord(json) || !isRecord(json.asset) || !String(json.asset.version).startsWith("2.")) {
    throw fileFault(file, "it is not glTF 2.0. Export it again as that.");
  }
  const parsed = gltfSchema.safeParse(json);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw fileFault(file, `${z.core.toDotPath(path)} is wrong (${message}). Export it again.`);
}

export function isDataUri(uri: string): boolean {
  return uri.startsWith("data:");
}

export function externalUris({ buffers, images }: GltfJson): string[] {
  return [...buffers, ...images].flatMap(({ uri }) => (uri && !isDataUri(uri) ? [uri] : []));
}
