// What the collide jobs hand to one another. Frames are the simulated ones, and chunks are the cache's own.
import { type Agents, type CrowdFrame, type JointOffsets, mergeOffsets } from "@crowdfarm/crowd";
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

/** A shard's output of `Stray`s. */
export const straysOutput = (tile: number) => `strays/${tile}`;

export const shardOf = ({ tiles }: Tiling, tile: number) => collideRole.shard(tiles[tile].phase, tiles[tile].shard);

/** Those of some tiles, together. */
export async function readPushes(
  source: Source,
  tiling: Tiling,
  tiles: number[],
  chunk: Tiling["chunks"][number],
): Promise<Pushes> {
  const all: StoredPushes[] = [];
  for (const tile of tiles) all.push(await readData(source, shardOf(tiling, tile), pushesOutput(tile, chunk.number)));
  return new Map(chunk.frames.map((frame, i) => [frame, mergeOffsets(all.map((stored) => stored[i]))]));
}
