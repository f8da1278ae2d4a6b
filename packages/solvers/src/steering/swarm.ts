import { APPROACH_PLACES, makeApproaches } from "../approaches.ts";
import { Neighbours } from "../neighbours.ts";
import { Contacts } from "./contacts.ts";
import { Helm } from "./helm.ts";
import { type Members, MOST_SPEED, type Settings, SKIN } from "./members.ts";
import { Senses } from "./senses.ts";
import { type Skyline, WALL } from "./skyline.ts";

/** Seconds between the places of an approach. */
const APPROACH_STEP = 0.12;

/** Sets the wish of the agent whose senses these are. */
export type Steer = (senses: Senses, swarm: Swarm) => void;

/** Agents that steer by their wishes, and never touch a tower, the ground or each other. */
export class Swarm implements Members {
  readonly positions: Float64Array;
  readonly radii: Float64Array;
  readonly girths: Float64Array;
  readonly cruise: Float64Array;
  readonly isLevel: Uint8Array;
  readonly settings: Settings;
  readonly helm: Helm;
  /** Seconds since the pre-roll began. */
  clock = 0;
  /** Over the latest step. */
  readonly velocities: Float64Array;
  readonly forwards: Float64Array;
  readonly #moves: Float64Array;
  readonly #skyline: Skyline;
  readonly #neighbours: Neighbours;
  readonly #contacts: Contacts;
  readonly #senses: Senses;
  readonly #steer: Steer;
  readonly #skin: number;

  constructor(members: Members, settings: Settings, skyline: Skyline, steer: Steer) {
    this.positions = members.positions;
    this.radii = members.radii;
    this.girths = members.girths;
    this.cruise = members.cruise;
    this.isLevel = members.isLevel;
    this.settings = settings;
    this.helm = new Helm(members, settings);
    this.forwards = this.helm.forwards;
    this.velocities = new Float64Array(this.positions.length);
    this.#moves = new Float64Array(this.positions.length);
    this.#skyline = skyline;
    this.#steer = steer;
    this.#skin = SKIN + 2 ** -21 * this.positions.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    this.#neighbours = new Neighbours(this.positions, settings.sight);
    this.#contacts = new Contacts(this.#skin, this.isLevel);
    this.#senses = new Senses(this, skyline.walls, this.#neighbours.found);
  }

  /** Points everyone the way that they wish to go, at that speed, and runs the pre-roll. Returns their approaches. */
  launch(preRoll: number): Float32Array {
    for (let agent = 0; agent < this.radii.length; agent++) {
      const senses = this.#sense(agent, 0);
      this.#steer(senses, this);
      this.helm.point(agent, senses);
    }
    const { preRollStep } = this.settings;
    const approaches = makeApproaches(this.radii.length);
    const stepsAPlace = Math.ceil(APPROACH_STEP / preRollStep);
    for (let left = Math.round(preRoll / preRollStep); left >= 0; left--) {
      const place = left / stepsAPlace;
      if (Number.isInteger(place) && place < APPROACH_PLACES) {
        for (let agent = 0; agent < this.radii.length; agent++)
          approaches.set(this.positions.subarray(3 * agent, 3 * agent + 3), 3 * (agent * APPROACH_PLACES + place));
      }
      if (left > 0) this.step(preRollStep);
    }
    return approaches;
  }

  step(seconds: number): void {
    const { positions, velocities, forwards, helm } = this;
    const moves = this.#moves;
    const count = this.radii.length;
    this.clock += seconds;
    this.#contacts.clear();
    helm.setStep(seconds);
    for (let agent = 0; agent < count; agent++) {
      const senses = this.#sense(agent, seconds);
      this.#steer(senses, this);
      senses.avoid();
      helm.turn(agent, senses);
      for (let at = 3 * agent; at < 3 * agent + 3; at++) moves[at] = forwards[at] * helm.speeds[agent] * seconds;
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
