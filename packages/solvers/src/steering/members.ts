import type { Agents } from "@crowdfarm/crowd";
import { DEGREES } from "@crowdfarm/geometry";
import { bodyOf } from "../body.ts";
import type { SolverInput } from "../solver.ts";

/** An agent hurries up to this many times its cruising speed, and is pushed no faster than the second. */
export const HURRY = 1.2;
export const MOST_SPEED = 1.5;
/** Metres that bodies always keep clear, beside what single precision loses. */
export const SKIN = 0.02;
/** The pre-roll takes steps of a frame, but of no fewer seconds than this. */
const SHORTEST_PRE_ROLL_STEP = 1 / 24;
/** Clips are measured at a few poses only, and are blended. */
const BODY_MARGIN = 1.03;

/** Each agent's body, as a ball round its origin, and how it moves. */
export interface Members {
  positions: Float64Array;
  /** Against walls, and against each other. On the ground the second is a circle's. */
  radii: Float64Array;
  girths: Float64Array;
  /** Metres a second. */
  cruise: Float64Array;
  /** 1 for an agent that neither climbs nor dives of its own will. */
  isLevel: Uint8Array;
}

/** What a solver chooses for its swarm. Lengths are metres. */
export interface Habits {
  /** Between agents' origins, and from a body to a wall. */
  spacing: number;
  clearance: number;
  /** The least distance at which neighbours are heeded. */
  sight: number;
  separation: number;
  /** Degrees a second. */
  turnRate: number;
  isOnGround: boolean;
  altitude: [low: number, high: number];
  /** On the ground, it is NaN where agents cannot go. In the air, it is the highest that a body here could touch. */
  groundAt(x: number, z: number): number;
}

export interface Settings extends Habits {
  /** Radians a second. */
  fastestTurn: number;
  /** The seconds that agents look ahead, and the metres at which they see walls. */
  foresight: number;
  reach: number;
  preRollStep: number;
}

/** Everyone is at the origin. */
export function membersOf(
  { cast }: SolverInput<unknown>,
  agents: Agents,
  cruise: Float64Array,
  isOnGround: boolean,
): Members {
  const bodies = cast.map(bodyOf);
  const sizes = (size: "radius" | "girth") =>
    Float64Array.from(agents.scale, (scale, agent) => BODY_MARGIN * scale * bodies[agents.character[agent]][size]);
  return {
    positions: new Float64Array(3 * cruise.length),
    radii: sizes("radius"),
    girths: sizes(isOnGround ? "girth" : "radius"),
    cruise,
    isLevel: new Uint8Array(cruise.length).fill(Number(isOnGround)),
  };
}

export function largest(values: Float64Array): number {
  return values.reduce((most, value) => Math.max(most, value), 0);
}

/** Agents see all that they could touch in a step, and far enough to turn away from it. */
export function settingsOf(habits: Habits, { radii, girths, cruise }: Members, fps: number): Settings {
  const fastestTurn = habits.turnRate * DEGREES;
  const preRollStep = Math.max(1 / fps, SHORTEST_PRE_ROLL_STEP);
  const foresight = 0.5 + 1.3 / fastestTurn;
  const stride = MOST_SPEED * largest(cruise) * preRollStep + SKIN;
  return {
    ...habits,
    fastestTurn,
    foresight,
    preRollStep,
    sight: Math.max(habits.sight, 2.5 * (largest(girths) + stride)),
    reach: habits.clearance + 2 * largest(radii) + Math.max(stride, foresight * largest(cruise)),
  };
}
