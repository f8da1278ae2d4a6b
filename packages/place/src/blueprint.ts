// What a placed layer is made of. Characters are indices into the whole layer's cast.
import type { SetPiece } from "@crowdfarm/crowd";
import type { CastClip } from "@crowdfarm/solvers";
import type { Look } from "@crowdfarm/solvers/plan";
import type { SpawnSpec, SwaySpec } from "./plan.ts";
import type { Recording } from "./recording.ts";

export interface Element {
  name: string;
  frames: [first: number, last: number];
  set: SetPiece[];
  parts: Part[];
  spawns: Spawn[];
}

/** One simulated layer. */
export interface Part extends Pick<Look, "tint"> {
  name: string;
  recording: Recording;
  /** In the order of its own cache. */
  cast: { character: number; weight: number }[];
  /** Whether its solver chose who stands where, so that a placement may not draw them again. */
  keepsLooks: boolean;
  spawns: Spawn[];
  sway?: SwaySpec;
}

export interface Spawn extends Omit<SpawnSpec, "name" | "element" | "characters" | "clips" | "from" | "with"> {
  /** Tells it from the others of its element and its layers, in ids and random numbers. */
  key: string;
  element?: Element;
  /** For a spawn of one agent. */
  cast?: { character: number; weight: number; clips: CastClip[] }[];
  /** For a spawn on agents: the characters that take it, and the indices of the clips that they must be playing. */
  carriers?: ReadonlyMap<number, number[] | undefined>;
}
