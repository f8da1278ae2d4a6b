import type { ModifierStack } from "@crowdfarm/modifiers";
import type { MoshpitSpec } from "@crowdfarm/spec";
import { modifierStack } from "../lod/plan.ts";
import type { PieceUse, Prepared } from "../prepare/plan.ts";
import { offsetPlacement } from "../prepare/timing.ts";
import { crowdInputs, type Inputs, numbered, role, wholeSet } from "../roles.ts";
import { crowdMemoryMb, type PlannedLayer, ragdollMemoryMb, type ShotPlan } from "../shot-plan.ts";
import { CACHE_CHUNK } from "../simulate/plan.ts";

export const COLLIDE_VERSION = "4";

/** Colours, which is what tiles in a grid in space need. */
export const PHASES = 8;

/** Picks the agents, and writes each tile with its surroundings, so that no shard reads the whole layer. */
export interface TilesPart extends Pick<MoshpitSpec, "nearest" | "region" | "tileSize" | "shards"> {
  part: "tiles";
  /** Of the shot. */
  frames: [first: number, last: number];
  timeOffset: number;
}

/** Its inputs are the tiles, and the shards of the phases before. */
export interface SolvePart extends Pick<MoshpitSpec, "drive" | "limit" | "substeps" | "preRoll"> {
  part: "solve";
  layer: string;
  phase: number;
  shard: number;
  fps: number;
  modifiers?: ModifierStack;
  /** On the layer's own frames. */
  set: PieceUse[];
}

/** Its outputs are the layer's cache again, with the ragdolls' offsets. */
interface MergePart {
  part: "merge";
}

export type CollideParams = TilesPart | SolvePart | MergePart;

export const collideRole = { tiles: "tiles", shard: (phase: number, shard: number) => `phase${phase}/shard${shard}` };

/** Jolt's heap and code. */
const JOLT_MB = 150;
/** People at their densest. Those that pass through a region are not counted, and have the cap's room. */
const MOST_A_CUBIC_METRE = 5;

/** Returns the layer with the job that merges the ragdolls as its crowd. */
export function planCollide(plan: ShotPlan, layer: PlannedLayer, prepared: Prepared): PlannedLayer {
  const { name, moshpit, time } = layer.spec;
  if (!moshpit) return layer;
  const { nearest, region, tileSize, shards, drive, limit, substeps, preRoll } = moshpit;
  const { frames, fps } = plan.shot;
  const add = (label: string, params: CollideParams, inputs: Inputs, memoryMb: number) =>
    plan.add(label, { stage: "collide", version: COLLIDE_VERSION, params, inputs, memoryMb });
  const inRegion = region?.size.reduce((count, side) => count * Math.max(1, side), MOST_A_CUBIC_METRE);
  const ragdolls = Math.min(layer.agentCount, nearest ?? layer.agentCount, inRegion ?? layer.agentCount);
  const ownInputs = crowdInputs({ ...layer, farBodies: [] });

  const tiles = add(
    `tiles/${name}`,
    {
      part: "tiles",
      nearest,
      region,
      tileSize,
      shards,
      frames: [frames[0], frames[frames.length - 1]],
      timeOffset: time.offset,
    },
    { ...ownInputs, ...(nearest !== undefined && { [role.camera]: prepared.camera }) },
    // A chunk is there twice while it is decoded, and the one before may not yet have gone.
    crowdMemoryMb([layer], 1.5 * CACHE_CHUNK),
  );

  const set = Array.isArray(moshpit.set)
    ? (prepared.pieces.get(undefined) ?? []).filter((piece) => (moshpit.set as string[]).includes(piece.name))
    : moshpit.set
      ? wholeSet(prepared.set, [layer])
      : [];
  const physics = {
    ...{ layer: name, drive, limit, substeps, preRoll, fps },
    modifiers: modifierStack(plan, layer.spec, layer.cast),
    set: set.map(({ use }) => ({ placement: offsetPlacement(use.placement, time.offset), placed: use.placed })),
  };
  const common = {
    ...ownInputs,
    ...numbered(
      set.map(({ job }) => job),
      role.setPiece,
    ),
    [collideRole.tiles]: tiles,
  };
  const solved: Inputs = {};
  // A tile has about 20 times its own agents around it.
  const around = {
    ...layer,
    agentCount: Math.min(layer.agentCount, 20 * tileSize),
    ragdolls: Math.min(ragdolls, PHASES * tileSize),
  };
  const solveMb = crowdMemoryMb([around], CACHE_CHUNK) + ragdollMemoryMb(Math.min(ragdolls, tileSize), CACHE_CHUNK);
  for (let phase = 0; phase < PHASES; phase++) {
    const inputs = { ...common, ...solved };
    for (let shard = 0; shard < shards; shard++) {
      const params: SolvePart = { part: "solve", phase, shard, ...physics };
      solved[collideRole.shard(phase, shard)] = add(`${name}/${phase}.${shard}`, params, inputs, JOLT_MB + solveMb);
    }
  }
  const crowd = add(
    `merge/${name}`,
    { part: "merge" },
    { [role.crowd(0)]: layer.crowd, [collideRole.tiles]: tiles, ...solved },
    crowdMemoryMb([{ ...layer, ragdolls }], 0) + ragdollMemoryMb(ragdolls, CACHE_CHUNK),
  );
  return { ...layer, crowd, ragdolls, warners: [...layer.warners, crowd] };
}
