import type { CrowdFrame } from "@crowdfarm/crowd";
import { clamp, DEGREES, shortestTurn, smoothstep } from "@crowdfarm/geometry";
import { setAttitude } from "../attitude.ts";
import { Neighbours } from "../neighbours.ts";
import { Contacts } from "./contacts.ts";
import { HURRY, type Members, MOST_SPEED, type Settings, SKIN } from "./members.ts";
import { Senses } from "./senses.ts";
import { type Skyline, WALL } from "./skyline.ts";

const STEEPEST = 35 * DEGREES;
const MOST_BANK = 45 * DEGREES;
const GRAVITY = 9.81;
/** Seconds in which an agent comes round to its wish, and in which a turn sets in. A quarter damps it critically. */
const TURNING_TIME = 0.4;
const EASING_TIME = TURNING_TIME / 4;
const SPEEDING_TIME = 0.7;
const SLOWING_TIME = 0.12;
const BANKING_TIME = 0.3;

/** Sets the wish of the agent whose senses these are. */
export type Steer = (senses: Senses, swarm: Swarm) => void;

/** Agents that go where they face, and turn towards a wish. They never touch a tower, the ground or each other. */
export class Swarm implements Members {
  readonly positions: Float64Array;
  readonly radii: Float64Array;
  readonly girths: Float64Array;
  readonly cruise: Float64Array;
  readonly isLevel: Uint8Array;
  readonly settings: Settings;
  /** Seconds since the pre-roll began. */
  clock = 0;
  /** Over the latest step. */
  readonly velocities: Float64Array;
  readonly forwards: Float64Array;
  readonly #headings: Float64Array;
  readonly #pitches: Float64Array;
  readonly #banks: Float64Array;
  readonly #yawRates: Float64Array;
  readonly #pitchRates: Float64Array;
  readonly #speeds: Float64Array;
  readonly #moves: Float64Array;
  readonly #skyline: Skyline;
  readonly #neighbours: Neighbours;
  readonly #contacts: Contacts;
  readonly #senses: Senses;
  readonly #steer: Steer;
  readonly #skin: number;

  constructor(members: Members, settings: Settings, skyline: Skyline, steer: Steer) {
    const column = (width = 1) => new Float64Array(width * members.radii.length);
    ({
      positions: this.positions,
      radii: this.radii,
      girths: this.girths,
      cruise: this.cruise,
      isLevel: this.isLevel,
    } = members);
    [this.velocities, this.forwards, this.#moves] = [3, 3, 3].map(column);
    [this.#headings, this.#pitches, this.#banks] = [1, 1, 1].map(column);
    [this.#yawRates, this.#pitchRates, this.#speeds] = [1, 1, 1].map(column);
    this.settings = settings;
    this.#skyline = skyline;
    this.#steer = steer;
    this.#skin = SKIN + 2 ** -21 * this.positions.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    this.#neighbours = new Neighbours(this.positions, settings.sight);
    this.#contacts = new Contacts(this.#skin, this.isLevel);
    this.#senses = new Senses(this, skyline.walls, this.#neighbours.found);
  }

  /** Points everyone the way that they wish to go, at that speed, and runs the pre-roll. */
  launch(preRoll: number): void {
    for (let agent = 0; agent < this.radii.length; agent++) {
      const senses = this.#sense(agent, 0);
      this.#steer(senses, this);
      this.#headings[agent] = Math.atan2(senses.x, senses.z);
      this.#speeds[agent] = Math.min(senses.speed, this.cruise[agent]);
      this.#aim(agent, 0);
    }
    const { preRollStep } = this.settings;
    for (let step = Math.round(preRoll / preRollStep); step > 0; step--) this.step(preRollStep);
  }

  step(seconds: number): void {
    const { positions, velocities } = this;
    const moves = this.#moves;
    const count = this.radii.length;
    const [easing, speeding, slowing, banking] = [EASING_TIME, SPEEDING_TIME, SLOWING_TIME, BANKING_TIME].map(
      (time) => 1 - Math.exp(-seconds / time),
    );
    const { fastestTurn, isOnGround } = this.settings;
    const perTurn = 1 / Math.max(TURNING_TIME, seconds);
    this.clock += seconds;
    this.#contacts.clear();
    for (let agent = 0; agent < count; agent++) {
      const senses = this.#sense(agent, seconds);
      this.#steer(senses, this);
      if (this.isLevel[agent]) senses.y = 0;
      const wished = senses.speed;
      senses.dodge();
      if (this.isLevel[agent]) senses.y = 0;
      else senses.keepAltitude();
      senses.setSpeed(isOnGround ? Math.min(senses.speed, HURRY * this.cruise[agent]) : wished);
      senses.skirt();

      const { x, y, z, speed } = senses;
      const turn = speed > 0 ? shortestTurn(Math.atan2(x, z) - this.#headings[agent]) : 0;
      const climb = clamp(Math.atan2(y, Math.sqrt(x * x + z * z)), -STEEPEST, STEEPEST) - this.#pitches[agent];
      // On the ground, one that hardly wishes to move hardly turns, and one that must turn round slows to do it.
      const keenness = isOnGround ? Math.min(1, (4 * speed) / this.cruise[agent]) : 1;
      const pace = isOnGround ? Math.max(0.1, Math.cos(turn / 2) ** 2) : 1;
      this.#yawRates[agent] +=
        easing * (keenness * clamp(turn * perTurn, -fastestTurn, fastestTurn) - this.#yawRates[agent]);
      this.#pitchRates[agent] +=
        easing * (clamp(climb * perTurn, -fastestTurn / 2, fastestTurn / 2) - this.#pitchRates[agent]);
      this.#headings[agent] += seconds * this.#yawRates[agent];
      this.#pitches[agent] += seconds * this.#pitchRates[agent];
      const faster =
        clamp(senses.safeSpeed, 0, pace * Math.min(speed, HURRY * this.cruise[agent])) - this.#speeds[agent];
      this.#speeds[agent] += (faster > 0 ? speeding : slowing) * faster;
      // In a balanced turn, the tangent of the bank is the sideways acceleration over gravity.
      const bank = MOST_BANK * Math.tanh((this.#speeds[agent] * this.#yawRates[agent]) / GRAVITY / MOST_BANK);
      this.#banks[agent] += banking * (bank - this.#banks[agent]);
      this.#aim(agent, seconds);
    }

    this.#contacts.slide(moves);
    for (let agent = 0; agent < count; agent++) this.#settle(agent, seconds);
    this.#contacts.halt(moves);
    for (let at = 0; at < moves.length; at++) {
      positions[at] += moves[at];
      velocities[at] = moves[at] / seconds;
    }
    this.#neighbours.update();
  }

  /** An agent on the ground pitches with the slope under its body. */
  write(frame: CrowdFrame): void {
    const { positions, forwards } = this;
    const { isOnGround, groundAt } = this.settings;
    frame.positions.set(positions);
    for (let agent = 0, at = 0; at < positions.length; agent++, at += 3) {
      let pitch = this.#pitches[agent];
      if (isOnGround) {
        const reach = this.girths[agent];
        const dx = reach * forwards[at];
        const dz = reach * forwards[at + 2];
        const rise =
          groundAt(positions[at] + dx, positions[at + 2] + dz) - groundAt(positions[at] - dx, positions[at + 2] - dz);
        // One that is tall for its length, such as a person, stays upright.
        pitch = (Math.atan2(rise, 2 * reach) || 0) * smoothstep(0.45, 0.65, reach / this.radii[agent]);
      }
      setAttitude(frame, agent, this.#headings[agent], pitch, isOnGround ? 0 : this.#banks[agent]);
    }
  }

  /** Also notes all that the agent could touch within the step. */
  #sense(agent: number, seconds: number): Senses {
    const { positions, girths, cruise } = this;
    const senses = this.#senses;
    const { walls, others } = senses;
    const x = positions[3 * agent];
    const y = positions[3 * agent + 1];
    const z = positions[3 * agent + 2];
    const stride = MOST_SPEED * seconds;
    senses.agent = agent;
    senses.safeSpeed = Number.POSITIVE_INFINITY;
    senses.wallCount = this.#skyline.near(x, y, z);
    senses.otherCount = this.#neighbours.near(agent, this.settings.sight);
    for (let at = 0; at < WALL * senses.wallCount; at += WALL) {
      const gap = walls[at + 3] - this.radii[agent];
      if (gap < stride * cruise[agent] + this.#skin)
        this.#contacts.add(agent, -1, walls[at], walls[at + 1], walls[at + 2], gap);
    }
    for (let i = 0; i < senses.otherCount; i++) {
      const other = others[i];
      if (other < agent) continue;
      const dx = x - positions[3 * other];
      const dy = this.settings.isOnGround ? 0 : y - positions[3 * other + 1];
      const dz = z - positions[3 * other + 2];
      const distance = Math.sqrt(dx * dx + dy * dy + dz * dz);
      const gap = distance - girths[agent] - girths[other];
      if (gap >= stride * (cruise[agent] + cruise[other]) + this.#skin) continue;
      this.#contacts.add(agent, other, dx / distance, dy / distance, dz / distance, gap);
    }
    return senses;
  }

  #aim(agent: number, seconds: number): void {
    const level = Math.cos(this.#pitches[agent]);
    this.forwards[3 * agent] = level * Math.sin(this.#headings[agent]);
    this.forwards[3 * agent + 1] = Math.sin(this.#pitches[agent]);
    this.forwards[3 * agent + 2] = level * Math.cos(this.#headings[agent]);
    for (let at = 3 * agent; at < 3 * agent + 3; at++)
      this.#moves[at] = this.forwards[at] * this.#speeds[agent] * seconds;
  }

  /** Keeps a move on or above the ground, and within the distance for which contacts were sought. */
  #settle(agent: number, seconds: number): void {
    const { positions } = this;
    const moves = this.#moves;
    const at = 3 * agent;
    const most = MOST_SPEED * this.cruise[agent] * seconds;
    const { groundAt, isOnGround } = this.settings;
    for (let tries = 0; tries < 3; tries++) {
      const ground = groundAt(positions[at] + moves[at], positions[at + 2] + moves[at + 2]) - positions[at + 1];
      const rise = isOnGround ? ground : Math.max(moves[at + 1], ground + this.radii[agent]);
      const length = Math.sqrt(moves[at] ** 2 + rise ** 2 + moves[at + 2] ** 2);
      if (length <= most) {
        moves[at + 1] = rise;
        return;
      }
      for (let axis = 0; axis < 3; axis++) moves[at + axis] *= (0.9 * most) / length || 0;
    }
    // At a cliff, a flyer goes straight up.
    moves.fill(0, at, at + 3);
    if (!isOnGround) moves[at + 1] = most / 2;
  }
}
