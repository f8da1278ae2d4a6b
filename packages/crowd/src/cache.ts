// A crowd cache is particles, never meshes: what holds for each agent's whole life, and its state on each frame.
// Columns are indexed by the agent's place in `ids`.

import type { Vec3 } from "@crowdfarm/geometry";
import type { JointOffsets } from "./offsets.ts";

export interface Agents {
  /** The layer's characters, by their names in the shot. */
  characters: string[];
  /** Whole numbers of at most 53 bits. */
  ids: Float64Array;
  /** Index into `characters`. */
  character: Uint16Array;
  scale: Float32Array;
  /** Linear RGB. */
  tint: Float32Array;
  /** The first and the last simulated frame on which each agent lives. */
  born: Float64Array;
  dies: Float64Array;
  /** The user's own. */
  attributes: { name: string; values: Float64Array | string[] }[];
  /** The names of the user's attributes that change from frame to frame. */
  frameAttributes: string[];
  /** How many clips the solver has an agent play at once. A frame's stacks may be deeper: see `stackDepthOf`. */
  stackDepth: number;
  /**
   * From a solver with a pre-roll: the way that each agent came to its first state, for what follows it. Each has the
   * same number of places, the latest first, and NaN for those that are not known.
   */
  approaches?: Float32Array;
  /** 1 for each agent that has full detail, its own animation and a prim of its own. */
  promoted?: Uint8Array;
  /** By character: a tint that is built into its materials, since a texture cannot take an agent's own. */
  paints?: (Vec3 | null)[];
  /** In a layer that has far bodies: each agent's own character, whose colours it wears. */
  wears?: Uint16Array;
  /** In a placed layer: the row of the agent that each rides on or follows, which comes before it, or -1. */
  carriers?: Int32Array;
  /** In a placed layer: how many more agents live on the shot's frames where the camera cannot see them. */
  unexpanded?: number;
}

/** An agent has a state from the frame before its birth to the frame after its death, for the shutter to reach. */
export interface CrowdFrame {
  positions: Float32Array;
  orientations: Float32Array;
  /** The stacks, all of one depth: an index into its character's clips, seconds into it, and a weight. */
  clips: Uint16Array;
  /** Clips loop, so a time may lie past the end. */
  times: Float32Array;
  /** Relative to one another. With none above 0, the agent is in its rest pose. */
  weights: Float32Array;
  /** One number an agent for each of `frameAttributes`. */
  attributes: Float64Array;
  /** Never changed in place, so a frame may be kept. */
  offsets?: JointOffsets;
}

/** Everyone at the origin, in the rest pose. */
export function makeFrame({ ids, stackDepth, frameAttributes }: Agents): CrowdFrame {
  const count = ids.length;
  return {
    positions: new Float32Array(3 * count),
    orientations: new Float32Array(4 * count).map((_, i) => (i % 4 === 3 ? 1 : 0)),
    clips: new Uint16Array(stackDepth * count),
    times: new Float32Array(stackDepth * count),
    weights: new Float32Array(stackDepth * count),
    attributes: new Float64Array(frameAttributes.length * count),
  };
}
