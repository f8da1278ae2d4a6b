import type { Clip, Gait, Model } from "@crowdfarm/character";
import type { Random, Warn } from "@crowdfarm/common";
import type { Agents, CrowdFrame, SetPiece } from "@crowdfarm/crowd";
import type { Table } from "@crowdfarm/importers";
import type { Guide } from "./guide/guide.ts";
import type { Spool } from "./reel.ts";

export interface CastClip {
  /** Into the model's clips. */
  index: number;
  clip: Clip;
  /** What the spec calls it, if that is not its own name. */
  alias?: string;
  /** As measured, unless the spec states the speed. */
  gait: Gait | undefined;
  /** How likely an agent is to draw it. */
  weight: number;
}

export interface CastMember {
  name: string;
  model: Model;
  clips: CastClip[];
  /** Those that the layer's motion or its solver names. */
  named: ReadonlyMap<string, CastClip>;
  weight: number;
  /** The cast that it was drawn for. */
  of?: string;
}

export interface Curve {
  /** For messages: its own name in a file, or else the spec's. */
  name?: string;
  points: [x: number, y: number, z: number][];
  closed: boolean;
}

/** A layer that was simulated before this one, and does not react to it. Frames are this layer's. */
export interface OtherLayer {
  agents: Agents;
  /** In the order of `agents.characters`. */
  models: Model[];
  isAlive(agent: number, frame: number): boolean;
  /** Beyond its own simulation, it stays as it began or ended. */
  frameAt(frame: number): Pick<CrowdFrame, "positions" | "orientations">;
}

/** A unique shape, and everywhere that it stands. */
export interface Building {
  pieces: SetPiece[];
  /** From the pieces' space to the layer's. The scale is even. */
  placements: { id: number; transform: number[] }[];
}

/** All that a solver sees: never the camera. */
export interface SolverInput<Params> {
  params: Params;
  cast: CastMember[];
  /** The simulated frames. */
  first: number;
  last: number;
  fps: number;
  random: Random;
  /** These hold what the solver's plan says that it needs. */
  set: SetPiece[];
  setPiece(name: string): SetPiece;
  guide(name: string): Guide;
  /** A file's lines go by one name. */
  curves(name: string): Curve[];
  layer(name: string): OtherLayer;
  buildings(name: string): Building[];
  /** Given a frame rate, the points of a USD file have a row for each of their samples. */
  table(asset: string, fps?: number): Promise<Table>;
  /** For what must be kept of every frame. Without it, that stays in memory. */
  spool?: Spool;
  warn: Warn;
}

export interface Simulation {
  agents: Agents;
  /** Called for each frame from `first - 1` to `last + 1` in turn. It may return the same object each time. */
  frameAt(frame: number): CrowdFrame;
  /** The height of the surface that is nearest to `y` at a place, or NaN. With it, planted feet are locked to it. */
  groundAt?(x: number, y: number, z: number): number;
}

export type Solver<Params> = (input: SolverInput<Params>) => Promise<Simulation>;
