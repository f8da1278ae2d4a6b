// What the collide jobs hand to one another. Frames are the simulated ones, and chunks are the cache's own.
import type { Agents, CrowdFrame, JointOffsets } from "@crowdfarm/crowd";
import type { Pushes, Stretch, TileTurn } from "@crowdfarm/solvers/moshpit";
import type { Source } from "../data.ts";
import { readData } from "../data.ts";
import { collideRole } from "./plan.ts";

/** The output `tiling`. */
export interface Tiling {
  tiles: (TileTurn & { rows: Uint32Array })[];
  chunks: { number: number; frames: number[] }[];
}

/** The output `stretchOutput`. */
export interface StoredStretch extends Omit<Stretch, "crowd" | "frames"> {
  agents: Agents;
  states: CrowdFrame[];
}

export const stretchOutput = (tile: number, chunk: number) => `tile/${tile}/${chunk}`;

/** A shard's output: an entry for each of the chunk's frames. */
export type StoredPushes = (JointOffsets | undefined)[];

export const pushesOutput = (tile: number, chunk: number) => `pushes/${tile}/${chunk}`;

export async function readPushes(
  source: Source,
  { tiles }: Tiling,
  tile: number,
  chunk: Tiling["chunks"][number],
): Promise<Pushes> {
  const shard = collideRole.shard(tiles[tile].phase, tiles[tile].shard);
  const stored = await readData<StoredPushes>(source, shard, pushesOutput(tile, chunk.number));
  return new Map(chunk.frames.map((frame, i) => [frame, stored[i]]));
}
