// Prototypes that a renderer need not skin. Their poses are bulky, so they are dealt into groups, each with value clips
// of its own: no file, and no job, has to hold a whole chunk of them.
import type { Mesh, RigidSplit } from "@crowdfarm/character";
import { ROTATION, SCALE } from "@crowdfarm/geometry";
import { slotName } from "./instancer-clip.ts";
import { type Attribute, type Files, type Layer, type Prim, type Sample, withoutRepeats } from "./layer.ts";
import { materialNames } from "./materials.ts";
import { meshPrim, withMaterial } from "./mesh.ts";
import { identifier } from "./names.ts";
import { type Cast, lookName } from "./paint.ts";
import { looksPath, posesFile } from "./paths.ts";
import { BETWEEN_SAMPLES, extentAttribute, transformPart } from "./skel.ts";
import { writeUsdc } from "./usdc.ts";

export interface Prototype {
  character: number;
  lod: number;
  slot: number;
}

export interface Unskinned {
  /** Indices of prototypes. */
  groups: number[][];
  /** Present for rigid bodies, and absent for baked ones. */
  splitOf?(character: number, lod: number): RigidSplit;
}

/** A rigid body's segments' transforms, or the vertices of each of a baked body's meshes. */
export type Poses =
  { segments: Sample<Float32Array>[] } | { meshes: Record<"points" | "normals", Sample<Float32Array>[]>[] };

/** Below the finest level a body is small on screen, and a thousandth of a radian cannot be seen. */
export function hasHalfOrientations(lod: number): boolean {
  return lod > 0;
}

function boundMesh(cast: Cast, character: number, mesh: Mesh): Prim {
  return withMaterial(meshPrim(cast.models[character], mesh), looksPath(lookName(cast, character)));
}

/** Meshes with all but their points and normals. */
export function bakedBody(cast: Cast, character: number, lod: number, bounds: ArrayLike<number>): Prim {
  const children = cast.models[character].lods[lod].map((mesh): Prim => {
    const prim = boundMesh(cast, character, mesh);
    const attributes = prim.attributes?.map((attribute): Attribute => {
      if (attribute.name === "extent") return extentAttribute(bounds, BETWEEN_SAMPLES);
      return ["points", "normals"].includes(attribute.name) ? { ...attribute, bulk: undefined } : attribute;
    });
    return { ...prim, attributes };
  });
  return { name: "Body", specifier: "class", type: "Xform", children };
}

/** An instancer of segments with all but their transforms, and the pieces, which every pose of it shares. */
export function rigidBody(cast: Cast, character: number, path: string, split: RigidSplit, bounds: ArrayLike<number>) {
  const pieces = split.pieces.map((meshes, i): Prim => {
    const children = meshes.map((mesh) => boundMesh(cast, character, mesh));
    return { name: `segment${i}`, type: "Xform", children };
  });
  const body: Prim = {
    name: "Body",
    specifier: "class",
    type: "PointInstancer",
    attributes: [
      extentAttribute(bounds, BETWEEN_SAMPLES),
      { name: "protoIndices", type: "int[]", bulk: Int32Array.from(split.segments, ({ piece }) => piece) },
    ],
    relationships: { prototypes: pieces.map(({ name }) => `${path}/Segments/${name}`) },
  };
  return [body, { name: "Segments", type: "Scope", children: pieces }];
}

export function writePoses(cast: Cast, group: number, frame: number | "manifest", posed: [Prototype, Poses][]): Files {
  return new Map([[posesFile(cast.name, group, frame), writeUsdc(posesLayer(cast, posed))]]);
}

function posesLayer(cast: Cast, posed: [Prototype, Poses][]): Layer {
  const childOf = ({ children = [] }: Prim, name: string) =>
    children.find((child) => child.name === name) ?? children[children.push({ name, children: [] }) - 1];
  const scope: Prim = { name: "Prototypes", children: [] };
  for (const [prototype, poses] of posed) {
    const body = childOf(childOf(scope, identifier(lookName(cast, prototype.character))), `lod${prototype.lod}`);
    body.children?.push(posePrim(cast, prototype, poses));
  }
  return { prims: [{ name: "Layer", children: [scope] }] };
}

function posePrim({ models }: Cast, { character, lod, slot }: Prototype, poses: Poses): Prim {
  if ("segments" in poses) {
    const [name, type] = hasHalfOrientations(lod) ? ["orientations", "quath[]"] : ["orientationsf", "quatf[]"];
    const attributes = [
      transformPart("positions", "point3f[]", poses.segments, 0, 3),
      transformPart(name, type, poses.segments, ROTATION, 4),
      transformPart("scales", "float3[]", poses.segments, SCALE, 3),
    ];
    return { name: slotName(slot), attributes };
  }
  const names = materialNames(models[character]);
  const children = poses.meshes.map(({ points, normals }, i) => ({
    name: names[models[character].lods[lod][i].material],
    attributes: [
      { name: "points", type: "point3f[]", bulkSamples: withoutRepeats(points) },
      { name: "normals", type: "normal3f[]", bulkSamples: withoutRepeats(normals) },
    ],
  }));
  return { name: slotName(slot), children };
}
