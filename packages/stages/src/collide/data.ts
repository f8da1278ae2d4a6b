// What the collide jobs hand to one another. Frames are the simulated ones, and chunks are the cache's own.
import type { Agents, CrowdFrame } from "@crowdfarm/crowd";
import { joinPushes, type Pushes, type Stretch, type TileTurn } from "@crowdfarm/solvers/moshpit";
import type { Source } from "../data.ts";
import { readData } from "../data.ts";
import type { AddedOffsets } from "../simulate/cache.ts";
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

/** A shard's output of `AddedOffsets`. */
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
  const all: Pushes[] = [];
  for (const tile of tiles)
    all.push(new Map(await readData<AddedOffsets>(source, shardOf(tiling, tile), pushesOutput(tile, chunk.number))));
  return joinPushes(all);
}
