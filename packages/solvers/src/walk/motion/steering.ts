// Which way to go among others: the first heuristic of Moussaïd, Helbing and Theraulaz (PNAS, 2011). A walker takes the
// direction that brings it nearest to where it wants to be before it would meet someone.
import { DEGREES } from "@crowdfarm/geometry";
import type { NavMesh } from "../terrain/nav-mesh.ts";
import { type Bodies, MOST_NEIGHBOURS, type Wish } from "./bodies.ts";
import { QUEUE_SQUEEZE, SQUEEZE } from "./stride.ts";

/** Turns from the wished direction, the least first. Negative ones are to the right. */
const TURNS = [0, -7, 7, -15, 15, -25, 25, -38, 38, -55, 55, -75, 75, -100, 100].map((turn) => turn * DEGREES);
const COSINES = TURNS.map(Math.cos);
const SINES = TURNS.map(Math.sin);
/** Metres that a walker looks ahead, for people and for walls. */
const HORIZON = 4;
const WALL_HORIZON = 1.5;
/** Metres that strangers like to leave between their shoulders. */
const COMFORT = 0.15;
/** Of someone near, it asks only this share of the room that there is. */
const GIVE = 0.3;
/** What a direction costs, as a share of the horizon: for leaving the present one, for its angle, and for going left. */
const CHANGE_COST = 0.15;
const TURN_COST = 0.05;
const LEFT_COST = 0.03;
/** A way that is free for less than `SHUT` of the horizon costs up to this much more, so that stepping aside can win. */
const SHUT_COST = 0.3;
const SHUT = 0.1;
/** Someone who is held up still plans as if at this share of their speed. */
const HOPE = 0.7;
/** Radians that a walker bears right for each who comes at it, and at the most. This is what sorts counterflow into streams. */
const VEER = 0.1;
const MOST_VEER = 0.6;
/** Someone comes at it whose wish opposes its own by this cosine, and who is no more metres than this to its left. */
const HEAD_ON = 0.5;
const CLEAR_ON_LEFT = 0.4;

export class Steering {
  readonly #bodies: Bodies;
  readonly #mesh: NavMesh;
  /** For each neighbour: where it is, its velocity, and its squared distance less that at which they would touch. */
  readonly #others = new Float64Array(5 * MOST_NEIGHBOURS);
  /** How many of them come the other way, each weighed by how squarely. */
  #oncoming = 0;

  constructor(bodies: Bodies, mesh: NavMesh) {
    this.#bodies = bodies;
    this.#mesh = mesh;
  }

  /** Sets a walker's aim and pace. */
  choose(body: number, wish: Wish): void {
    const { x, z, forwardX, forwardZ, speed, triangle, aim, pace, size } = this.#bodies;
    pace[body] = wish.speed;
    aim[body] = Math.atan2(wish.x, wish.z);
    this.#bodies.wishX[body] = wish.speed > 0 ? wish.x : 0;
    this.#bodies.wishZ[body] = wish.speed > 0 ? wish.z : 0;
    if (wish.speed === 0) return;
    const count = this.#gather(body);
    const veer = -Math.min(MOST_VEER, VEER * this.#oncoming);
    aim[body] += veer;
    const wishX = wish.x * Math.cos(veer) + wish.z * Math.sin(veer);
    const wishZ = wish.z * Math.cos(veer) - wish.x * Math.sin(veer);
    const horizon = Math.min(HORIZON * size, wish.range);
    const wallHorizon = Math.min(WALL_HORIZON * size, horizon);
    const planned = Math.max(speed[body], HOPE * wish.speed);
    let least = Number.POSITIVE_INFINITY;
    let best = 0;
    for (let i = 0; i < TURNS.length; i++) {
      const cosine = COSINES[i];
      const wayX = wishX * cosine + wishZ * SINES[i];
      const wayZ = wishZ * cosine - wishX * SINES[i];
      const change = 1 - wayX * forwardX[body] - wayZ * forwardZ[body];
      const fixed = CHANGE_COST * change + TURN_COST * (1 - cosine) + (TURNS[i] > 0 ? LEFT_COST : 0);
      if (fixed + shortfall(1, cosine) >= least) continue;
      let free = Math.min(1, (planned * this.#timeToMeet(count, planned * wayX, planned * wayZ)) / horizon);
      if (fixed + shortfall(free, cosine) >= least) continue;
      const toWall = this.#mesh.cast(triangle[body], x[body], z[body], wallHorizon * wayX, wallHorizon * wayZ);
      if (toWall < 1) free = Math.min(free, (toWall * wallHorizon) / horizon);
      const cost = fixed + shortfall(free, cosine);
      if (cost >= least) continue;
      least = cost;
      best = i;
    }
    aim[body] += TURNS[best];
  }

  #gather(body: number): number {
    const { x, z, forwardX, forwardZ, speed, radius, party, impatience, neighbours, neighbourCount, isPresent, size } =
      this.#bodies;
    const { wishX, wishZ } = this.#bodies;
    const others = this.#others;
    let at = 0;
    this.#oncoming = 0;
    for (let i = 0; i < neighbourCount[body]; i++) {
      const other = neighbours[body * MOST_NEIGHBOURS + i];
      const toX = x[other] - x[body];
      const toZ = z[other] - z[body];
      const isBehind = toX * forwardX[body] + toZ * forwardZ[body] < -radius[body];
      if (!isPresent[other] || (isBehind && speed[other] > 0)) continue;
      const square = toX * toX + toZ * toZ;
      const isAgainst = this.#bodies.isAgainst(body, other);
      const touch = (radius[body] + radius[other]) * (1 - (isAgainst ? SQUEEZE : QUEUE_SQUEEZE) * impatience[body]);
      const opposition = -(wishX[body] * wishX[other] + wishZ[body] * wishZ[other]);
      const right = toZ * wishX[body] - toX * wishZ[body];
      const isAhead = toX * wishX[body] + toZ * wishZ[body] > 0;
      if (opposition > HEAD_ON && isAhead && right > -CLEAR_ON_LEFT * size) this.#oncoming += opposition;
      const comfort = party[other] === party[body] ? 0 : COMFORT * size;
      // Comfort gives way as someone comes near, or in a crowd every direction would be shut.
      const apart = touch + Math.max(0, Math.min(comfort, GIVE * (Math.sqrt(square) - touch)));
      others[at++] = toX;
      others[at++] = toZ;
      others[at++] = speed[other] * forwardX[other];
      others[at++] = speed[other] * forwardZ[other];
      others[at++] = Math.max(0, square - apart * apart);
    }
    return at;
  }

  /** Seconds until the first touch at a velocity: the lesser root of |place - t * closing|² = apart². */
  #timeToMeet(count: number, velocityX: number, velocityZ: number): number {
    const others = this.#others;
    let soonest = Number.POSITIVE_INFINITY;
    for (let at = 0; at < count; at += 5) {
      const closingX = velocityX - others[at + 2];
      const closingZ = velocityZ - others[at + 3];
      const approach = closingX * others[at] + closingZ * others[at + 1];
      if (approach <= 0) continue;
      const discriminant = approach * approach - (closingX * closingX + closingZ * closingZ) * others[at + 4];
      if (discriminant > 0) soonest = Math.min(soonest, others[at + 4] / (approach + Math.sqrt(discriminant)));
    }
    return soonest;
  }
}

/** How near a way comes to the point on the horizon, by the law of cosines. Lengths are shares of the horizon. */
function shortfall(free: number, cosine: number): number {
  const gone = Math.min(free, Math.max(cosine, 0));
  return Math.sqrt(1 + gone * gone - 2 * gone * cosine + 1e-12) + SHUT_COST * Math.max(0, 1 - free / SHUT);
}
