import type { Gait, Material, Mesh, Origin, Texture } from "@crowdfarm/character";
import type { Line } from "./lines.ts";
import type { SequenceOptions } from "./obj/sequence.ts";
import type { Track } from "./track.ts";

/** A model file as it was read, whatever its format: in its own units, with every node still in it. */
export interface Scene {
  file: string;
  /** A parent comes before its children. */
  nodes: SceneNode[];
  parts: Part[];
  lines: Line[];
  /** How many `readNodePlacements` gives. */
  placementCount?: number;
  animations: Animation[];
  /** The names of the blend shapes, which the meshes count within. */
  shapes?: string[];
  cameras: SceneCamera[];
  materials: Material[];
  textures: Texture[];
  /** What the file holds that is not carried over. */
  warnings: string[];
  usd?: UsdPrims;
}

/** The prims that a scene was read from. The last of each part's names is its prim's path. */
export interface UsdPrims {
  defaultPrim?: string;
  materials: Origin["materials"];
  skeletons: {
    path: string;
    /** The SkelRoots above it and its meshes. */
    roots: string[];
    joints: { token: string; node: number; inverseBind?: Float64Array }[];
    shapeCount: number;
  }[];
}

export interface ReadOptions {
  sequence?: SequenceOptions;
  /** Whether the output takes its materials from a reference. Meshes then keep their uvs as they are, whether or not a map uses or moves them. */
  isReferenced?: boolean;
}

export interface SceneNode {
  name: string;
  /** -1 for a root. */
  parent: number;
  transform: number[];
  /** Whether a skin lists it. */
  isJoint: boolean;
}

/** What `hide` can take away: one mesh of the file, in one place. */
export interface Part {
  names: string[];
  /** Their `joints` count within `binds`. */
  meshes: Mesh[];
  /** A rigid part has one, to its own node. */
  binds: Bind[];
  skinned: boolean;
}

export interface Bind {
  /** -1 for the world. */
  node: number;
  /** From the mesh's space to the node's. */
  matrix: Float64Array;
}

export interface Animation {
  /** Unique within the file. */
  name: string;
  /** The times of the first and last key, in seconds. */
  start: number;
  end: number;
  channels: Channel[];
  gait?: Gait;
}

/** The `node` of a channel that drives a blend shape, whose number is its `offset`. */
export const SHAPE = -1;

export interface Channel {
  node: number;
  /** Where in the node's transform the track's values go. */
  offset: number;
  track: Track;
}

export interface SceneCamera {
  /** Unique within the file. */
  name: string;
  node: number;
  /** Absent from an orthographic camera. Angles are in radians. */
  lens?: { verticalFov: number; fovTrack?: Track; aspectRatio?: number; near: number; far?: number };
}

/** Numbers the repeats among some names: `walk`, `walk_2`. */
export function uniqueNames(names: readonly string[]): string[] {
  const taken = new Set(names);
  const counts = new Map<string, number>();
  return names.map((name) => {
    let count = (counts.get(name) ?? 0) + 1;
    while (count > 1 && taken.has(`${name}_${count}`)) count++;
    counts.set(name, count);
    return count > 1 ? `${name}_${count}` : name;
  });
}

/** A node and those above it, nearest first. */
export function lineageOf(nodes: readonly SceneNode[], node: number): number[] {
  const lineage: number[] = [];
  for (let at = node; at >= 0; at = nodes[at].parent) lineage.push(at);
  return lineage;
}

/** The channels of animations that play at once. Where two drive the same thing, the first wins. */
export function channelsTogether(animations: readonly Animation[]): Channel[] {
  const channels = new Map<string, Channel>();
  for (const channel of animations.flatMap((animation) => animation.channels)) {
    const target = `${channel.node} ${channel.offset}`;
    if (!channels.has(target)) channels.set(target, channel);
  }
  return [...channels.values()];
}
