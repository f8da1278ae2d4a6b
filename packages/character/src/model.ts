import type { Vec3 } from "@crowdfarm/geometry";
import type { Origin } from "./origin.ts";

/**
 * A character or a set piece, in metres with Y up. Characters face +Z. Everything that moves is skinned: a rigid part
 * has all its weight on one joint, and a still piece has one joint and no clip.
 *
 * Plain data and typed arrays only, because models are stored between stages.
 */
export interface Model {
  skeleton: Skeleton;
  clips: Clip[];
  /** Levels of detail, finest first. Each has at most one mesh per material. */
  lods: Mesh[][];
  materials: Material[];
  textures: Texture[];
  /** Linear RGB tints that agents draw from when their layer names none. */
  palette?: Vec3[];
  /** The body's volume, for collisions. */
  capsules?: Capsule[];
  /** Whether the output takes its looks from a studio's own file, and where they are in that, if its asset was USD. */
  isReferenced?: true;
  origin?: Origin;
}

/** The points within `radius` of a line, in the bind pose. It moves with one joint. */
export interface Capsule {
  joint: number;
  from: Vec3;
  to: Vec3;
  radius: number;
}

/**
 * Each joint's transform relative to its parent: `TRANSFORM` floats a joint. The weights of the blend shapes follow,
 * as the translations of further transforms, so that whatever mixes poses mixes them too. See `weightAt`.
 */
export type Pose = Float32Array;

export interface Skeleton {
  /** The file's own names, which may be any text and may repeat. */
  joints: string[];
  /** What a referenced USD file calls its first joints. With these, its shapes' names are that file's too. */
  paths?: string[];
  /** -1 for a root. A parent comes before its children. */
  parents: Int32Array;
  /** Unit scale is baked out, since USD keeps joint scales in half precision. */
  restPose: Pose;
  /** From the meshes' space to each joint's: `AFFINE` floats a joint. Every one can be inverted. */
  inverseBinds: Float32Array;
  /** The names of the blend shapes. */
  shapes?: string[];
  /** 1 for each joint that slides to and from its parent, so that a blend need not keep the distance between them. */
  stretchy?: Uint8Array;
  /** The joints that the user named for humanoid roles, such as `leftHand`. */
  roles?: Partial<Record<string, string>>;
}

export interface Clip {
  name: string;
  /** Seconds; 0 for a single pose. */
  duration: number;
  /** Seconds, ascending from 0 to `duration`. A time that stands twice is a step. */
  times: Float32Array;
  /** One pose for each time. Between them, `mixTransforms` gives the pose. */
  poses: Float32Array;
  /** Absent from a clip that stays on the spot. */
  gait?: Gait;
}

/** How a clip walks or runs. The clip itself always plays in place. */
export interface Gait {
  /** The speed along +Z, in metres a second, at which planted feet stand still. */
  speed: number;
  /** Seconds from one plant of a foot to its next: the duration, divided by the clip's whole number of strides. */
  period: number;
  /** A time at which the leftmost (+X) foot is in the middle of its plant. Clips blend in step by it. */
  plant: number;
}

/** Counter-clockwise triangles, in the bind pose. */
export interface Mesh {
  /** Index into the model's materials. */
  material: number;
  positions: Float32Array;
  /** Unit length. */
  normals: Float32Array;
  /** Two floats a vertex, with v upwards as in USD. Present when the material has a map, or is a studio's own. */
  uvs?: Float32Array;
  /** Linear RGB that multiplies the material's colour. */
  colors?: Float32Array;
  indices: Uint32Array;
  /** How many joints and weights each vertex has. */
  influences: number;
  joints: Uint16Array;
  /** Each vertex's sum to 1. */
  weights: Float32Array;
  /** Those of the skeleton's blend shapes that move it: three floats a vertex, added before skinning. */
  shapes?: { shape: number; offsets: Float32Array; normals?: Float32Array }[];
}

export interface Material {
  name: string;
  /** Linear RGB. Like the other factors, it multiplies its map. */
  color: Vec3;
  opacity: number;
  /** Only `opaque` hides what is behind it. The others take alpha from `opacity` and the colour map. */
  alphaMode: "opaque" | "mask" | "blend";
  alphaCutoff: number;
  roughness: number;
  metallic: number;
  emissive: Vec3;
  doubleSided: boolean;
  /** Whether an agent's tint multiplies the colour. */
  tinted: boolean;
  /** Channels as in glTF: roughness is green, metallic is blue, occlusion is red. */
  maps: Partial<Record<"color" | "normal" | "metallicRoughness" | "emissive" | "occlusion", TextureMap>>;
}

export interface TextureMap {
  /** Index into the model's textures. */
  texture: number;
  wrapS: Wrap;
  wrapT: Wrap;
}

export type Wrap = "repeat" | "clamp" | "mirror";

export interface Texture {
  format: "png" | "jpg";
  bytes: Uint8Array;
}

export function makeMaterial(name: string, overrides: Partial<Material> = {}): Material {
  return {
    name,
    color: [0.5, 0.5, 0.5],
    opacity: 1,
    alphaMode: "opaque",
    alphaCutoff: 0.5,
    roughness: 0.8,
    metallic: 0,
    emissive: [0, 0, 0],
    doubleSided: false,
    tinted: true,
    maps: {},
    ...overrides,
  };
}
