import {
  type Material,
  type Mesh,
  makeMaterial,
  normalizeNormals,
  rigidWeights,
  weld,
  withNormals,
} from "@crowdfarm/character";
import { decodeText, groupBy, quote } from "@crowdfarm/common";
import { identityAffine, srgbToLinear, vec3At } from "@crowdfarm/geometry";
import type { AssetFiles } from "../asset-files.ts";
import { fileFault } from "../faults.ts";
import { chainLines } from "../lines.ts";
import type { Part, ReadOptions, Scene } from "../scene.ts";
import { findSideFile } from "../side-files.ts";
import { mainText } from "../text-file.ts";
import { TextureShelf } from "../textures.ts";
import { type ObjGeometry, parseObj } from "./geometry.ts";
import { type MtlMap, type MtlMaterial, materialLibraries, parseMtl } from "./mtl.ts";
import { readSequence, type Sequence } from "./sequence.ts";

type Definition = MtlMaterial & { library: string };

const UNMOVED: Pick<MtlMap, "scale" | "offset"> = { scale: [1, 1], offset: [0, 0] };

export async function readObj(files: AssetFiles, options: ReadOptions = {}): Promise<Scene> {
  const file = files.main;
  const text = mainText(files);
  const obj = parseObj(file, text);
  if (obj.groups.length + obj.runs.length === 0)
    throw fileFault(
      file,
      "it has no faces or lines, or is not an OBJ file. Export it as polygons, or curves as meshes.",
    );
  const warnings = obj.hasUnread ? ["Points, and free-form curves and surfaces, are not read."] : [];

  const definitions = new Map<string | undefined, Definition>();
  for (const reference of materialLibraries(text)) {
    const { path, bytes } = findSideFile(files, file, reference);
    for (const mtl of parseMtl(path, decodeText(bytes))) definitions.set(mtl.material.name, { ...mtl, library: path });
  }

  const sequence = readSequence(files, obj, options.sequence);
  const colors = linearColors(obj.colors);
  const shelf = new TextureShelf(file);
  const used = [...new Set(obj.groups.map((group) => group.material))];
  const materials: Material[] = [];
  for (const name of used) {
    const definition = definitions.get(name);
    if (definition) {
      materials.push(await readMaterial(files, definition, shelf));
      for (const map of definition.unread)
        warnings.push(`The ${quote(map)} of material ${quote(name ?? "")} is not read.`);
    } else {
      materials.push(makeMaterial(name ?? "default", { doubleSided: true, ...(colors && { color: [1, 1, 1] }) }));
      if (name !== undefined) warnings.push(`Material ${quote(name)} is in no MTL file, and is left plain.`);
    }
  }

  const parts = new Map<string, Part>();
  for (const group of obj.groups) {
    const names = group.names.length > 0 ? group.names : ["mesh0"];
    const key = JSON.stringify(names);
    const part = parts.get(key) ?? {
      names,
      meshes: [],
      binds: [{ node: -1, matrix: identityAffine() }],
      skinned: false,
    };
    const [own] = Object.values(definitions.get(group.material)?.maps ?? {});
    const map = options.isReferenced && obj.uvs.length > 0 ? UNMOVED : own;
    part.meshes.push(meshOf(obj, colors, group.corners, used.indexOf(group.material), map, sequence));
    parts.set(key, part);
  }
  const { textures } = shelf;
  const moving = { animations: sequence?.animations ?? [], shapes: sequence?.shapes.map(({ name }) => name) };
  const lines = [...groupBy(obj.runs, ({ names }) => JSON.stringify(names)).values()].flatMap((runs) =>
    chainLines(
      runs[0].names.length > 0 ? runs[0].names : ["mesh0"],
      runs.map(({ vertices }) => vertices),
      (vertex) => vec3At(obj.positions, 3 * vertex),
    ),
  );
  return { file, nodes: [], parts: [...parts.values()], lines, ...moving, cameras: [], materials, textures, warnings };
}

async function readMaterial(files: AssetFiles, definition: Definition, shelf: TextureShelf): Promise<Material> {
  const maps: Material["maps"] = {};
  for (const slot of ["color", "emissive", "normal"] as const) {
    const map = definition.maps[slot];
    if (!map) continue;
    const { path, bytes } = findSideFile(files, definition.library, map.reference);
    const wrap = map.clamp ? "clamp" : "repeat";
    maps[slot] = { texture: await shelf.add(path, bytes), wrapS: wrap, wrapT: wrap };
  }
  const material = { ...definition.material, maps };
  // An alpha map is not read, but what it cuts out must not hide the crowd.
  return definition.unread.some((map) => map.toLowerCase() === "map_d") ? material : shelf.settleAlpha(material);
}

/** Vertex colours are sRGB, from 0 to 1 or to 255. */
function linearColors(written: number[]): number[] | undefined {
  if (written.every(Number.isNaN)) return undefined;
  const fullScale = written.some((value) => value > 2) ? 255 : 1;
  return written.map((value) => (Number.isNaN(value) ? 1 : srgbToLinear(value / fullScale)));
}

function meshOf(
  obj: ObjGeometry,
  colors: number[] | undefined,
  corners: number[],
  material: number,
  map?: Pick<MtlMap, "scale" | "offset">,
  sequence?: Sequence,
): Mesh {
  const count = corners.length / 3;
  const gather = (values: ArrayLike<number>, field: number, width: number) =>
    new Float32Array(count * width).map((_, i) => {
      const index = corners[Math.floor(i / width) * 3 + field];
      return index < 0 ? 0 : values[index * width + (i % width)];
    });
  const mesh = {
    material,
    positions: gather(obj.positions, 0, 3),
    ...(map && { uvs: gather(obj.uvs, 1, 2).map((value, i) => value * map.scale[i % 2] + map.offset[i % 2]) }),
    ...(colors && { colors: gather(colors, 0, 3) }),
    indices: new Uint32Array(count).map((_, corner) => corner),
    ...rigidWeights(count),
    ...(sequence && {
      shapes: sequence.shapes.map(({ offsets, normals }, shape) => ({
        shape,
        offsets: gather(offsets, 0, 3),
        normals: gather(normals, 0, 3),
      })),
    }),
  };
  const hasNormals = corners.every((index, i) => i % 3 !== 2 || index >= 0);
  return hasNormals ? weld({ ...mesh, normals: normalizeNormals(gather(obj.normals, 2, 3)) }) : withNormals(mesh);
}
