import type { CrowdFrame } from "@crowdfarm/crowd";
import { clamp, DEGREES, shortestTurn, smoothstep } from "@crowdfarm/geometry";
import { setAttitude } from "../attitude.ts";
import { HURRY, type Members, type Settings } from "./members.ts";

const STEEPEST = 35 * DEGREES;
const MOST_BANK = 45 * DEGREES;
const GRAVITY = 9.81;
/** Seconds in which an agent comes round to its wish, and in which a turn sets in. A quarter damps it critically. */
const TURNING_TIME = 0.4;
const EASING_TIME = TURNING_TIME / 4;
const SPEEDING_TIME = 0.7;
const SLOWING_TIME = 0.12;
const BANKING_TIME = 0.3;

/** A velocity, and the most speed that leaves time to turn or stop. In metres a second. */
export interface Wish {
  x: number;
  y: number;
  z: number;
  speed: number;
  safeSpeed: number;
}

/** Agents go where they face. This turns each towards its wish, no faster than it can. */
export class Helm {
  readonly forwards: Float64Array;
  readonly speeds: Float64Array;
  readonly #headings: Float64Array;
  readonly #pitches: Float64Array;
  readonly #banks: Float64Array;
  readonly #yawRates: Float64Array;
  readonly #pitchRates: Float64Array;
  readonly #members: Members;
  readonly #settings: Settings;
  #seconds = 0;
  /** The share of the way that each eased quantity goes in a step. */
  #shares = { easing: 0, speeding: 0, slowing: 0, banking: 0 };

  constructor(members: Members, settings: Settings) {
    const column = (width: number) => new Float64Array(width * members.radii.length);
    [this.forwards, this.speeds, this.#headings, this.#pitches] = [3, 1, 1, 1].map(column);
    [this.#banks, this.#yawRates, this.#pitchRates] = [1, 1, 1].map(column);
    this.#members = members;
    this.#settings = settings;
  }

  /** At once. */
  point(agent: number, { x, z, speed }: Wish): void {
    this.#headings[agent] = Math.atan2(x, z);
    this.speeds[agent] = Math.min(speed, this.#members.cruise[agent]);
    this.#aim(agent);
  }

  setStep(seconds: number): void {
    const share = (time: number) => 1 - Math.exp(-seconds / time);
    this.#seconds = seconds;
    this.#shares = {
      easing: share(EASING_TIME),
      speeding: share(SPEEDING_TIME),
      slowing: share(SLOWING_TIME),
      banking: share(BANKING_TIME),
    };
  }

  turn(agent: number, { x, y, z, speed, safeSpeed }: Wish): void {
    const { easing, speeding, slowing, banking } = this.#shares;
    const { fastestTurn, isOnGround } = this.#settings;
    const cruise = this.#members.cruise[agent];
    const perTurn = 1 / Math.max(TURNING_TIME, this.#seconds);
    const turn = speed > 0 ? shortestTurn(Math.atan2(x, z) - this.#headings[agent]) : 0;
    const climb = clamp(Math.atan2(y, Math.sqrt(x * x + z * z)), -STEEPEST, STEEPEST) - this.#pitches[agent];
    // On the ground, one that hardly wishes to move hardly turns, and one that must turn round slows to do it.
    const keenness = isOnGround ? Math.min(1, (4 * speed) / cruise) : 1;
    const pace = isOnGround ? Math.max(0.1, Math.cos(turn / 2) ** 2) : 1;

    const yawRate = keenness * clamp(turn * perTurn, -fastestTurn, fastestTurn);
    const pitchRate = clamp(climb * perTurn, -fastestTurn / 2, fastestTurn / 2);
    this.#yawRates[agent] += easing * (yawRate - this.#yawRates[agent]);
    this.#pitchRates[agent] += easing * (pitchRate - this.#pitchRates[agent]);
    this.#headings[agent] += this.#seconds * this.#yawRates[agent];
    this.#pitches[agent] += this.#seconds * this.#pitchRates[agent];
    const faster = clamp(safeSpeed, 0, pace * Math.min(speed, HURRY * cruise)) - this.speeds[agent];
    this.speeds[agent] += (faster > 0 ? speeding : slowing) * faster;
    // In a balanced turn, the tangent of the bank is the sideways acceleration over gravity.
    const bank = MOST_BANK * Math.tanh((this.speeds[agent] * this.#yawRates[agent]) / GRAVITY / MOST_BANK);
    this.#banks[agent] += banking * (bank - this.#banks[agent]);
    this.#aim(agent);
  }

  write(frame: CrowdFrame): void {
    const { isOnGround } = this.#settings;
    frame.positions.set(this.#members.positions);
    for (let agent = 0; agent < this.speeds.length; agent++) {
      if (isOnGround) setAttitude(frame, agent, this.#headings[agent], this.#slopeUnder(agent), 0);
      else setAttitude(frame, agent, this.#headings[agent], this.#pitches[agent], this.#banks[agent]);
    }
  }

  /** One that is tall for its length, such as a person, stays upright. */
  #slopeUnder(agent: number): number {
    const { positions, girths, radii } = this.#members;
    const { groundAt } = this.#settings;
    const x = positions[3 * agent];
    const z = positions[3 * agent + 2];
    const dx = girths[agent] * this.forwards[3 * agent];
    const dz = girths[agent] * this.forwards[3 * agent + 2];
    const slope = (groundAt(x + dx, z + dz) - groundAt(x - dx, z - dz)) / (2 * girths[agent]);
    // Past an edge or a cliff there is no slope to follow.
    return Math.abs(slope) < 1.2 ? Math.atan(slope) * smoothstep(0.45, 0.65, girths[agent] / radii[agent]) : 0;
  }

  #aim(agent: number): void {
    const level = Math.cos(this.#pitches[agent]);
    this.forwards[3 * agent] = level * Math.sin(this.#headings[agent]);
    this.forwards[3 * agent + 1] = Math.sin(this.#pitches[agent]);
    this.forwards[3 * agent + 2] = level * Math.cos(this.#headings[agent]);
  }
}
