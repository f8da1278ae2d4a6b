import { quote } from "@crowdfarm/common";
import { type Accessor, type Document, GLB_BUFFER, type GLTF, Logger, NodeIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS, KHRDracoMeshCompression, KHRTextureBasisu } from "@gltf-transform/extensions";
import draco from "draco3dgltf";
import { MeshoptDecoder } from "meshoptimizer/decoder";
import type { AssetFiles } from "../asset-files.ts";
import { fileFault } from "../faults.ts";
import { mainBytes } from "../formats.ts";
import { findSideFile } from "../side-files.ts";
import { checkStructure, hierarchyOrder } from "./check.ts";
import { type GltfJson, isDataUri, parseContainer } from "./container.ts";
import { checkDecodedSize } from "./decoded-size.ts";

/** A file being read. The document's lists are in the order of the JSON's, and it has no animations. */
export interface Gltf {
  file: string;
  json: GltfJson;
  document: Document;
  /** The indices of the nodes, parents first. */
  order: number[];
  warnings: Set<string>;
  isReferenced?: boolean;
}

/** KTX2 cannot be decoded here. Without its extension, a file's fallback images are read in its place. */
const EXTENSIONS = ALL_EXTENSIONS.filter((extension) => extension !== KHRTextureBasisu);
const ANIMATION_POINTER = "KHR_animation_pointer";

/** Extensions whose meaning reaches the model. */
const CARRIED_OVER = new RegExp(
  `_(${[
    "(draco_mesh|meshopt)_compression",
    "mesh_(quantization|gpu_instancing)",
    "ngon_encoding",
    "texture_(transform|webp|avif)",
    "materials_(transmission|emissive_strength|pbrSpecularGlossiness)",
    "node_visibility",
    "animation_pointer",
  ].join("|")})$`,
);

/** `prune` takes away what need not be decoded. */
export async function openGltf(files: AssetFiles, prune = (json: GltfJson) => json): Promise<Gltf> {
  const file = files.main;
  const { json: whole, binary } = parseContainer(file, mainBytes(files));
  checkStructure(file, whole);
  const json = prune(whole);
  const order = hierarchyOrder(file, json);

  const extensionsRequired = json.extensionsRequired.filter((name) => name !== ANIMATION_POINTER);
  const unknown = extensionsRequired.find((name) => !EXTENSIONS.some((known) => known.EXTENSION_NAME === name));
  if (unknown) throw fileFault(file, `it needs the extension ${quote(unknown)}. Export it without that.`);

  const resources = resourcesOf(files, json, binary);
  checkDecodedSize(file, json, resources);

  const io = new NodeIO().setLogger(new Logger(Logger.Verbosity.SILENT)).registerExtensions(EXTENSIONS);
  await MeshoptDecoder.ready;
  io.registerDependencies({ "meshopt.decoder": MeshoptDecoder });
  if (json.extensionsUsed.includes(KHRDracoMeshCompression.EXTENSION_NAME)) {
    io.registerDependencies({ "draco3d.decoder": await draco.createDecoderModule() });
  }
  const document = await io.readJSON({
    // A library's ten thousand channels take a second to become objects, so they are read from the JSON.
    json: { ...json, asset: { version: "2.0" }, extensionsRequired, animations: [] } as GLTF.IGLTF,
    resources,
  });

  const ignored = json.extensionsUsed.filter((name) => !CARRIED_OVER.test(name));
  const warnings = new Set(ignored.map((name) => `The extension ${quote(name)} is not read.`));
  return { file, json, document, order, warnings };
}

function resourcesOf(files: AssetFiles, json: GltfJson, binary?: Uint8Array): Record<string, Uint8Array<ArrayBuffer>> {
  const bytesAt = (uri: string) =>
    isDataUri(uri)
      ? Buffer.from(uri.slice(uri.indexOf(",") + 1), "base64")
      : findSideFile(files, files.main, uri).bytes;
  // Copies, because the decoders need aligned views.
  const resources = new Map(binary ? [[GLB_BUFFER, new Uint8Array(binary)]] : []);
  for (const { uri } of [...json.buffers, ...json.images]) {
    if (uri && !resources.has(uri)) resources.set(uri, new Uint8Array(bytesAt(uri)));
  }

  json.buffers.forEach(({ uri, byteLength, extensions }, i) => {
    // A buffer that only stands for data compressed by meshopt has no bytes of its own.
    if (!uri && extensions) return;
    const length = resources.get(uri || GLB_BUFFER)?.length ?? 0;
    if (length >= byteLength) return;
    const name = uri && !isDataUri(uri) ? quote(uri) : `buffers[${i}]`;
    throw fileFault(files.main, `${name} is truncated: it has ${length} bytes and needs ${byteLength}. Copy it again.`);
  });
  return Object.fromEntries(resources);
}

const FULL_SCALE = new Map([
  [5120, 127],
  [5121, 255],
  [5122, 32767],
  [5123, 65535],
]);

/** An accessor's values, with normalised integers made into fractions. `what` names it in a fault. */
export function floatsOf({ file }: Gltf, accessor: Accessor, width: number, what: string): Float32Array {
  if (accessor.getElementSize() !== width) throw fileFault(file, `${what} has the wrong type. Export it again.`);
  const values = new Float32Array(accessor.getArray() ?? []);
  if (!values.every(Number.isFinite)) {
    throw fileFault(file, `${what} holds a value that is not a number (NaN or infinity). Mend it and export it again.`);
  }
  const fullScale = accessor.getNormalized() && FULL_SCALE.get(accessor.getComponentType());
  return fullScale ? values.map((value) => Math.max(value / fullScale, -1)) : values;
}
