import type { SlotFrame } from "@crowdfarm/optimize";

/** The output `layout`: what every clip of a layer agrees on. */
export interface Layout {
  delivered: Uint32Array;
  /** For each slot, a character with its skeleton. */
  slotCharacters: number[];
  /** For each character, around all its poses. */
  bounds: Float64Array[];
  /** The first frame of each chunk. */
  clipStarts: number[];
}

/** The output `slotsOutput(chunk)`. */
export type ChunkSlots = (SlotFrame & { frame: number })[];

export const slotsOutput = (chunk: number) => `slots/${chunk}`;
