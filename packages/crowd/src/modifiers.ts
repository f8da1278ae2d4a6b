import type { Pose } from "@crowdfarm/character";
import type { CrowdFrame } from "./cache.ts";

/** An agent on a simulated frame. */
export interface Moment {
  agent: number;
  scale: number;
  frame: number;
  state: CrowdFrame;
}

/** What a layer does to one character's poses beyond playing clips. */
export interface Modifiers {
  blend: "local" | "object";
  /** Seconds to add to the time of one of the character's clips. */
  timeShift(moment: Moment, clip: number): number;
  apply(moment: Moment, pose: Pose): void;
}
