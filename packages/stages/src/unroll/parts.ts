// The kinds of job that the stage has, each with its parameters.
import type { Placement } from "@crowdfarm/crowd";
import type { CharacterReference, LayerSpec } from "@crowdfarm/spec";
import type { ReferencedPiece, Units } from "@crowdfarm/usd";
import type { PieceUse } from "../prepare/plan.ts";

export type UnskinnedMode = Exclude<LayerSpec["unroll"], "skinned">;

interface Timed {
  frames: string;
  fps: number;
}

export interface CharacterPart {
  part: "character";
  name: string;
  reference?: CharacterReference;
}

/** Some far bodies, or characters that have them. Only the bodies that the layers use are written. */
export interface CastPart {
  part: "cast";
  members: Omit<CharacterPart, "part">[];
}

export interface SetPiecePart {
  part: "set";
  name: string;
  /** The one that it belongs to. */
  element?: string;
  use: PieceUse;
  /** For a piece that plays a clip. */
  timed?: Timed;
}

/** A set piece that the output takes from the studio's own file. */
export interface ReferencePart extends Omit<ReferencedPiece, "timeline"> {
  part: "reference";
  timed: Timed;
}

/** The sets of the elements that a layer places or spawns. */
export interface ElementsPart {
  part: "elements";
  name: string;
  elements: { name: string; pieces: { name: string; keys: Placement["keys"] }[] }[];
}

/** Settles who is delivered and deals out the slots, which its clips then fill. */
export interface LayerPart extends Timed {
  part: "layer";
  name: string;
  chunks: number;
  timeOffset: number;
  /** Where the layer stands among the cull's. Absent when it is not culled. */
  cullIndex?: number;
  hasPromoted: boolean;
  mode?: UnskinnedMode;
  /** The shot's opaque pieces, which its agents should not be under. */
  ground: PieceUse[];
}

export interface PromotedPart extends Timed {
  part: "promoted";
  name: string;
  timeOffset: number;
}

export interface ClipPart {
  part: "clip";
  name: string;
  chunk: number;
  timeOffset: number;
  mode?: UnskinnedMode;
  /** For `rigid`. */
  tolerancePx?: number;
}

export interface ScenePart extends Timed {
  part: "scene";
  pixelAspect: number;
  set: { name: string; keys: Placement["keys"] }[];
  layers: string[];
  /** Those of them whose elements have sets. */
  furnished?: string[];
  /** Those that have promoted agents, where the units are not the default. */
  promoting?: string[];
  rootPrim?: string;
  units?: Units;
  characters: string[];
  /** Those of them that are left out unless a layer uses them. */
  optional?: string[];
}

export type UnrollParams =
  | CharacterPart
  | CastPart
  | SetPiecePart
  | ReferencePart
  | ElementsPart
  | LayerPart
  | PromotedPart
  | ClipPart
  | ScenePart;

export const unrollRole = {
  character: "character",
  cull: "cull",
  layer: "layer",
  member: (index: number) => `member${index}`,
  anyLayer: (index: number) => `layer${index}`,
};
