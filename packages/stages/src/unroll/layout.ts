import type { Prototype, SlotFrame } from "@crowdfarm/optimize";
import type { Manifest } from "@crowdfarm/spec";
import type { Slot } from "@crowdfarm/usd";

/** The output `layout`: what every clip of a layer agrees on. */
export interface Layout {
  delivered: Uint32Array;
  slots: Slot[];
  /** For each character, around all its poses. */
  bounds: Float64Array[];
  /** Whether no agent moves, so that the clips need not place them. */
  isStill: boolean;
  /** The first frame of each chunk. */
  clipStarts: number[];
  /** Of a layer that is not skinned, which has no slots: its prototypes, and which of them share a file. */
  prototypes?: Prototype[];
  groups?: number[][];
}

/** The output `slotsOutput(chunk)`. */
export type ChunkSlots = (SlotFrame & { frame: number })[];

export const slotsOutput = (chunk: number) => `slots/${chunk}`;

export type SplitError = NonNullable<Manifest["layers"][number]["splitError"]>;

/** The output `split` of a rigid layer's clip. */
export type ChunkSplit = SplitError & { layer: string };
