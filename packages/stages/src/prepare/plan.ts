import { LIMITS } from "@crowdfarm/common";
import type { Placement } from "@crowdfarm/crowd";
import { placementTable } from "@crowdfarm/importers/summary";
import type { Placing } from "@crowdfarm/place/plan";
import type { Choice, Color } from "@crowdfarm/solvers/plan";
import {
  appliedEdits,
  type CameraSpec,
  type CharacterSpec,
  castOf,
  elementsOf,
  formatFrames,
  hasShape,
  type LayerSpec,
  type MadeClip,
  madeClips,
  type PlacingLayer,
  placedElements,
  type SetPieceSpec,
  swappedCharacters,
} from "@crowdfarm/spec";
import type { GraphPlan } from "../graph-plan.ts";
import { BASE_MEMORY_MB, type CastJobs, type ShotPlan } from "../shot-plan.ts";
import { cameraStart, placementOf } from "./timing.ts";

export const PREPARE_VERSION = "13";

export type CharacterParams = { kind: "character" } & Omit<CharacterSpec, "clips" | "of" | "reference"> & {
    clips?: MadeClip[];
    /** Which file that is concerns only `unroll`, so a new version of it simulates nothing. */
    isReferenced?: true;
  };
export type SetPieceParams = { kind: "set" } & Pick<SetPieceSpec, "asset" | "box" | "bowl" | "animation"> & {
    loop?: true;
  };
/** For a camera from a file, `startFrame` is settled. */
export type CameraParams = { kind: "camera"; camera: CameraSpec; frames: string; fps: number };
export type PlacementsParams = Pick<Placing, "placements" | "asset"> & {
  kind: "placements";
  layer: string;
  seed: number;
  elements: Choice;
  isTable: boolean;
};
export type PrepareParams = PlacementsParams | CharacterParams | SetPieceParams | CameraParams;

/** How a shot uses a prepared set piece. */
export interface PieceUse {
  placement: Placement;
  color?: Color;
  opacity?: number;
  /** For an element's piece: it stands wherever that element of that layer does. */
  placed?: { layer: number; element: number };
}

export interface PreparedPiece {
  name: string;
  job: string;
  use: PieceUse;
  visible: boolean;
}

export interface Prepared {
  camera: string;
  /** The visible pieces: the shot's, and by element, for those that some layer uses. */
  set: PreparedPiece[];
  elementSets: ReadonlyMap<string, PreparedPiece[]>;
  /** With the guides too. The shot's are under `undefined`. */
  pieces: ReadonlyMap<string | undefined, PreparedPiece[]>;
  /** The jobs that read them, by layer. */
  placements: ReadonlyMap<string, string>;
  /** The jobs of those that some layer or edit casts, and of their far bodies, by name. */
  characters: ReadonlyMap<string, string>;
}

const MEMORY_MB_PER_TRIANGLE = 0.002;
const MEMORY_MB_PER_CLIP_SECOND = 1.5;

function add(plan: GraphPlan, label: string, params: PrepareParams, asset: string | undefined, moreMb = 0): string {
  const summary = asset === undefined ? undefined : plan.summary(asset);
  const triangles = summary?.kind === "model" ? summary.meshes.reduce((sum, mesh) => sum + mesh.triangles, 0) : 0;
  const memoryMb = BASE_MEMORY_MB + MEMORY_MB_PER_TRIANGLE * triangles + moreMb;
  return plan.add(label, { stage: "prepare", version: PREPARE_VERSION, params, inputs: {}, memoryMb });
}

/** Shots and catalogs both come here, so one finds what the other has built. */
export function planCharacter(plan: GraphPlan, name: string, spec: CharacterSpec): string {
  const { clips: aliases, of: _cast, reference, ...rest } = spec;
  const own = reference ? { ...rest, isReferenced: true as const } : rest;
  const clips = madeClips(aliases, (asset = own.asset) => clipFile(plan, asset));
  const clipsMb = Math.max(0, ...clips.map((clip) => clipMemoryMb(plan, clip)));
  const character = clips.length > 0 ? { ...own, clips } : own;
  return add(plan, `character/${name}`, { kind: "character", ...character }, character.asset, clipsMb);
}

export function planPrepare(plan: ShotPlan): Prepared {
  const { shot } = plan;
  const cast = shot.layers.flatMap((layer) => {
    const names = editedCast(plan, layer);
    return [...names, ...plan.farBodies(layer, names).names];
  });
  const characters = [...new Set(cast)]
    .sort()
    .map((name) => [name, planCharacter(plan, name, plan.character(name))] as const);
  const elements = new Set(shot.layers.flatMap((layer) => elementsOf(shot, layer)));
  const camera = { ...shot.camera, startFrame: cameraStart(plan) };
  const cameraParams: CameraParams = { kind: "camera", camera, frames: formatFrames(shot.frames), fps: shot.fps };
  const cameraJob = add(plan, "camera", cameraParams, camera.asset);
  const set = planSet(plan, "set", shot.set);
  const elementSets = [...elements].map(({ name, set }) => [name, planSet(plan, `set/${name}`, set)] as const);
  const shown = (pieces: PreparedPiece[]) => pieces.filter(({ visible }) => visible);
  return {
    characters: new Map(characters),
    camera: cameraJob,
    set: shown(set),
    elementSets: new Map(elementSets.map(([name, pieces]) => [name, shown(pieces)])),
    pieces: new Map([[undefined, set], ...elementSets]),
    placements: new Map(
      shot.layers.flatMap((layer) => (layer.solver === "place" ? [[layer.name, planPlacements(plan, layer)]] : [])),
    ),
  };
}

function planSet(plan: ShotPlan, label: string, set: SetPieceSpec[]): PreparedPiece[] {
  return set.filter(hasShape).map((piece) => {
    const { name, asset, box, bowl, animation, color, opacity, visible } = piece;
    const params: SetPieceParams = { kind: "set", asset, box, bowl, animation, loop: piece.loop || undefined };
    const job = add(plan, `${label}/${name}`, params, asset);
    return { name, job, visible, use: { placement: placementOf(plan, piece), color, opacity } };
  });
}

function planPlacements(plan: ShotPlan, layer: PlacingLayer): string {
  const { name, seed = plan.shot.seed, placements, asset } = layer;
  const isTable = asset !== undefined && placementTable(plan.summary(asset)) !== undefined;
  const params = { layer: name, seed, elements: placedElements(layer), placements, asset, isTable };
  return add(plan, `placements/${name}`, { kind: "placements", ...params }, undefined);
}

/** A layer's own characters, then those that its edits swap agents for. */
export function editedCast(plan: ShotPlan, layer: LayerSpec): string[] {
  const edits = appliedEdits(plan.checked, layer.name).map(({ edit }) => edit);
  return [...new Set([...castOf(plan.shot, layer), ...swappedCharacters(edits)])];
}

export function castJobs(plan: ShotPlan, layer: LayerSpec, cast: string[], { characters }: Prepared): CastJobs {
  const jobsOf = (names: string[]) => names.flatMap((name) => characters.get(name) ?? []);
  return { characters: jobsOf(cast), farBodies: jobsOf(plan.farBodies(layer, cast).names) };
}

/** Clips are retargeted one at a time, each from the whole of its take. */
function clipMemoryMb(plan: GraphPlan, { asset, name }: MadeClip): number {
  const take = asset === undefined ? undefined : clipFile(plan, asset).clips.find((clip) => clip.name === name);
  return MEMORY_MB_PER_CLIP_SECOND * Math.min(take?.duration ?? 0, LIMITS.clipSeconds);
}

function clipFile(plan: GraphPlan, asset: string) {
  const file = plan.summary(asset);
  return file.kind === "motion" ? file : plan.summary(asset, "model");
}
