import type { Clip, Gait, Model } from "@crowdfarm/character";
import type { Random, Warn } from "@crowdfarm/common";
import type { Agents, CrowdFrame, SetPiece } from "@crowdfarm/crowd";
import type { Table } from "@crowdfarm/importers";

export interface CastClip {
  /** Into the model's clips. */
  index: number;
  clip: Clip;
  /** As measured, unless the spec states the speed. */
  gait: Gait | undefined;
  /** How likely an agent is to draw it. */
  weight: number;
}

export interface CastMember {
  name: string;
  model: Model;
  clips: CastClip[];
  /** Those that the layer's motion names. */
  named: ReadonlyMap<string, CastClip>;
  weight: number;
  /** The cast that it was drawn for. */
  of?: string;
}

export interface Curve {
  points: [x: number, y: number, z: number][];
  closed: boolean;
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
  /** These three hold what the solver's plan says that it needs. */
  setPiece(name: string): SetPiece;
  curve(name: string): Curve;
  table(asset: string): Promise<Table>;
  warn: Warn;
}

export interface Simulation {
  agents: Agents;
  /** Called for each frame from `first - 1` to `last + 1` in turn. It may return the same object each time. */
  frameAt(frame: number): CrowdFrame;
}

export type Solver<Params> = (input: SolverInput<Params>) => Promise<Simulation>;
