import type { FarBodies } from "@crowdfarm/crowd";
import {
  type CharacterSpec,
  type CheckedShot,
  type LayerSpec,
  type Optimize,
  resolveOptimize,
  type Shot,
} from "@crowdfarm/spec";
import { DEFAULT_ROOT } from "@crowdfarm/usd/paths";
import { GraphPlan, type Salts } from "./graph-plan.ts";
import { type FarCharacters, farCharacters } from "./prepare/far-bodies.ts";
import type { PreparedPiece } from "./prepare/plan.ts";

const tooLarge = (limit: string) => ({
  field: "chunkSize",
  message: `the shot is over ${limit}. Raise chunkSize, preview or render fewer frames, or merge set pieces`,
});

/** What each stage's plan is given. */
export class ShotPlan extends GraphPlan {
  readonly checked: CheckedShot;
  readonly shot: Shot;
  /** By the member that each stands for. */
  readonly #far: ReadonlyMap<string, FarCharacters>;
  readonly #characters: ReadonlyMap<string, CharacterSpec>;

  constructor(checked: CheckedShot, salts: Salts) {
    super({ summaries: checked.summaries, needs: checked.shot.farm.stages, salts, tooLarge });
    this.checked = checked;
    this.shot = checked.shot;
    this.#far = farCharacters(this.shot);
    const far = [...this.#far.values()]
      .flatMap(({ bodies }) => bodies)
      .map(({ name, character }) => [name, character] as const);
    this.#characters = new Map([...Object.entries(this.shot.characters), ...far]);
  }

  /** Absent when it is the default, which then is in no job's key. */
  get rootPrim(): string | undefined {
    const { rootPrim } = this.shot.output;
    return rootPrim === DEFAULT_ROOT ? undefined : rootPrim;
  }

  /** One of the shot's own, or a far body. */
  character(name: string): CharacterSpec {
    const character = this.#characters.get(name);
    if (!character) throw new Error(`the shot has no character ${name}`);
    return character;
  }

  /** Those of a longer cast begin with those of a shorter one. */
  farBodies(layer: LayerSpec, cast: string[]): FarBodies {
    const isOn = resolveOptimize(this.shot.optimize, layer.optimize).farBodyPx > 0;
    const members = cast.map((name) => (isOn ? this.#far.get(name) : undefined));
    const names = [...new Set(members.flatMap((far) => far?.bodies.map(({ name }) => name) ?? []))];
    const of = members.map((far) =>
      far ? { bodies: far.bodies.map(({ name }) => names.indexOf(name)), scale: far.scale } : null,
    );
    return { names, of };
  }
}

/** The `prepare` jobs of some characters, in their order, and of their far bodies. */
export interface CastJobs {
  characters: string[];
  farBodies: string[];
}

/** A layer, with the jobs that make it. */
export interface PlannedLayer extends CastJobs {
  spec: LayerSpec;
  optimize: Optimize;
  /** At most. */
  agentCount: number;
  /** About how many of them Moshpit gives ragdolls. */
  ragdolls?: number;
  /** Of its largest skeleton. */
  joints: number;
  /** Its characters' names. */
  cast: string[];
  /** The job that makes its cache, and all that led there and may have warnings. */
  crowd: string;
  warners: string[];
  /** Of every element that it places or spawns. */
  elementSets: { name: string; pieces: PreparedPiece[] }[];
}

export interface SharedLayerPlan extends PlannedLayer {
  lod: string;
  /** One for each chunk of frames. */
  poses: string[];
  edits?: PlannedEdits;
}

export interface PlannedEdits {
  apply: string;
  check: string;
  /** The layer's characters, then those that agents are swapped for. */
  cast: CastJobs;
  /** How many agents, at most. */
  promoted: number;
}

export function chunkLabel(frames: number[]): string {
  return frames.length === 1 ? `${frames[0]}` : `${frames[0]}-${frames[frames.length - 1]}`;
}

/** What a stage's process needs before it holds any crowd. */
export const BASE_MEMORY_MB = 400;

/** An agent's position, orientation and main clip on one frame. */
export const BYTES_PER_TRACK_FRAME = 30;

/** What a built-in human takes, with its clips. */
const MODEL_MB = 2;

/** The offsets of about 20 parts. */
const BYTES_PER_RAGDOLL_FRAME = 720;
/** Offsets are read a stored chunk at a time, and a job's frames may lie in two. */
const RAGDOLL_FRAMES = 32;

export function ragdollMemoryMb(ragdolls: number, frames: number): number {
  return (ragdolls * frames * BYTES_PER_RAGDOLL_FRAME) / 2 ** 20;
}

/** For a job that holds some layers on some frames. */
export function crowdMemoryMb(
  layers: ({ agentCount: number; ragdolls?: number } & Partial<CastJobs>)[],
  frames: number,
): number {
  const agents = layers.reduce((sum, { agentCount }) => sum + agentCount, 0);
  const models = layers.reduce((sum, { characters = [] }) => sum + characters.length, 0);
  const ragdolls = layers.reduce((sum, { ragdolls = 0 }) => sum + ragdolls, 0);
  return (
    BASE_MEMORY_MB +
    MODEL_MB * models +
    ragdollMemoryMb(ragdolls, RAGDOLL_FRAMES) +
    (agents * (200 + 60 * (frames + 2))) / 2 ** 20
  );
}

/** With any tolerance, a layer's leaders level off near this many. */
const MOST_LEADERS = 8000;

/** For a job that holds `bytesPerJoint` for every joint of every leader. */
export function leaderMemoryMb({ agentCount, joints, optimize }: PlannedLayer, bytesPerJoint: number): number {
  const leaders = optimize.poseErrorPx > 0 ? Math.min(agentCount, MOST_LEADERS) : agentCount;
  return (leaders * joints * bytesPerJoint) / 2 ** 20;
}
