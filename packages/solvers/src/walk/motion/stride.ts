// Moves a body on by one step. Its speed comes from the room ahead of it, as in the collision-free speed model of
// Tordeux, Chraibi and Seyfried (2016). It goes the way that it faces, and neither speed nor heading ever jumps.
import { clamp, DEGREES, shortestTurn } from "@crowdfarm/geometry";
import { norm } from "../terrain/search.ts";
import type { Terrain } from "../terrain/terrain.ts";
import { type Bodies, MOST_NEIGHBOURS } from "./bodies.ts";

/** Seconds that a walker keeps behind whoever is in its way. */
const TIME_GAP = 0.7;
/** The share of its width that an impatient walker gives up, as by turning a shoulder: to get past, and in a queue. */
export const SQUEEZE = 0.3;
export const QUEUE_SQUEEZE = 0.05;
/** Seconds for which it is held below this share of its pace before it is wholly impatient. */
const PATIENCE = 2;
const HELD_UP = 0.2;
/** Metres a second: at which one of two who block each other edges on, and at which overlapping bodies part. */
const EDGING = 0.25;
const PARTING = 0.3;
/** Parting is `PARTING` for each tenth of their width by which they overlap, up to this many. */
const MOST_PARTING = 4;
/** The share of a push backwards that a walker withstands. With less, crowds lock; with all, bodies pass through each other. */
const WITHSTOOD = 0.75;
/** Seconds in which speed eases to its target, and the most metres a second squared. */
const SPEED_EASING = 0.3;
const BRAKE_EASING = 0.1;
const ACCELERATION = 1.5;
const BRAKING = 3;
/** Seconds in which heading eases to the aim, and in which the rate of turn does. Radians a second. */
const HEADING_EASING = 0.35;
const TURN_EASING = 0.09;
const FASTEST_TURN = 140 * DEGREES;
/** Seconds by which height lags the ground. It is taken that far ahead, so on a slope there is no lag. */
const HEIGHT_LAG = 0.24;
/** Speed is divided by 1 + this × grade², which about halves it on a stair. */
const GRADE_COST = 3;
/** Metres kept from a wall, so that rounding never puts a body beyond it. */
const SKIN = 1e-4;

export class Stride {
  readonly #bodies: Bodies;
  readonly #terrain: Terrain;
  readonly #seconds: number;
  #pushX = 0;
  #pushZ = 0;

  constructor(bodies: Bodies, terrain: Terrain, seconds: number) {
    this.#bodies = bodies;
    this.#terrain = terrain;
    this.#seconds = seconds;
  }

  /** For one who comes on in full stride. */
  setOff(body: number): void {
    const { speed, pace } = this.#bodies;
    speed[body] = this.#speedAmongOthers(body, pace[body]);
  }

  step(body: number): void {
    const bodies = this.#bodies;
    const { heading, forwardX, forwardZ, speed, turn, aim, pace, climb, impatience, size } = bodies;
    const seconds = this.#seconds;
    const error = shortestTurn(aim[body] - heading[body]);
    const wantedTurn = clamp(error / HEADING_EASING, -FASTEST_TURN, FASTEST_TURN);
    turn[body] += (wantedTurn - turn[body]) * Math.min(1, seconds / TURN_EASING);
    if (Math.abs(turn[body]) > 1e-4) bodies.face(body, heading[body] + turn[body] * seconds);

    const grade = Math.min(1, Math.abs(climb[body]) / (speed[body] + 0.1 * size));
    const free = (pace[body] * Math.max(0, 1 - (error / 2) ** 2)) / (1 + GRADE_COST * grade * grade);
    const wanted = this.#speedAmongOthers(body, free);
    const change = (wanted - speed[body]) / (wanted > speed[body] ? SPEED_EASING : BRAKE_EASING);
    const vigour = Math.max(size, pace[body] / 2, speed[body] / 2);
    speed[body] += clamp(change, -BRAKING * vigour, ACCELERATION * vigour) * seconds;
    if (wanted === 0 && speed[body] < 1e-3) speed[body] = 0;

    const moved = this.#move(
      body,
      (speed[body] * forwardX[body] + this.#pushX) * seconds,
      (speed[body] * forwardZ[body] + this.#pushZ) * seconds,
    );
    const isHeldUp = moved < HELD_UP * pace[body] * seconds;
    impatience[body] = clamp(impatience[body] + (isHeldUp ? seconds : -seconds) / PATIENCE, 0, 1);
    if (moved > 0 || climb[body] !== 0) this.#followGround(body);
  }

  /** Also finds the push from those whom it overlaps. */
  #speedAmongOthers(body: number, free: number): number {
    const bodies = this.#bodies;
    const { x, z, forwardX, forwardZ, wishX, wishZ, radius, impatience, neighbours, isPresent, size } = bodies;
    const aheadX = forwardX[body];
    const aheadZ = forwardZ[body];
    let room = Number.POSITIVE_INFINITY;
    // To the nearest whom it must queue behind.
    let queueRoom = Number.POSITIVE_INFINITY;
    let pushX = 0;
    let pushZ = 0;
    for (let at = body * MOST_NEIGHBOURS, end = at + bodies.neighbourCount[body]; at < end; at++) {
      const other = neighbours[at];
      const toX = x[other] - x[body];
      const toZ = z[other] - z[body];
      const touch = radius[body] + radius[other];
      const along = toX * aheadX + toZ * aheadZ;
      const across = toX * aheadZ - toZ * aheadX;
      if (across * across >= touch * touch || along <= -touch || !isPresent[other]) continue;
      const isAgainst = bodies.isAgainst(body, other);
      const squeeze = isAgainst ? SQUEEZE : QUEUE_SQUEEZE;
      const square = along * along + across * across;
      const firm = touch * (1 - squeeze * Math.max(impatience[body], impatience[other]));
      if (square < firm * firm) {
        const distance = Math.sqrt(square) + 1e-9;
        const push = (PARTING * size * Math.min(MOST_PARTING, (firm - distance) / (0.1 * touch))) / distance;
        // One who comes the other way pushes it aside more than back.
        const back = isAgainst ? WITHSTOOD * Math.max(0, toX * wishX[body] + toZ * wishZ[body]) : 0;
        pushX -= push * (toX - back * wishX[body]);
        pushZ -= push * (toZ - back * wishZ[body]);
      }
      const depth = (touch * (1 - squeeze * impatience[body])) ** 2 - across * across;
      if (along <= 0 || depth <= 0) continue;
      const gap = along - Math.sqrt(depth);
      room = Math.min(room, gap);
      // Of two who are in each other's way, the one who has the other more to its side goes first.
      const theirAlong = -(toX * forwardX[other] + toZ * forwardZ[other]);
      if (!isAgainst && theirAlong <= along) queueRoom = Math.min(queueRoom, gap);
    }
    this.#pushX = pushX;
    this.#pushZ = pushZ;
    if (free === 0 || room === Number.POSITIVE_INFINITY) return free;
    // The lesser of the two speeds, with the corner between them rounded.
    const allowed = Math.max(0, room) / TIME_GAP;
    const eased = (free * allowed) / Math.sqrt(norm(free * free, allowed * allowed));
    return Math.max(eased, Math.min(free, queueRoom / TIME_GAP, EDGING * size * impatience[body]));
  }

  /** What a wall stops of the move goes along it. Returns the metres gone. */
  #move(body: number, moveX: number, moveZ: number): number {
    const { x, z, triangle, speed } = this.#bodies;
    const { mesh } = this.#terrain;
    const startX = x[body];
    const startZ = z[body];
    let restX = moveX;
    let restZ = moveZ;
    for (let tries = 0; tries < 3 && (restX !== 0 || restZ !== 0); tries++) {
      const share = mesh.cast(triangle[body], x[body], z[body], restX, restZ);
      const { wall } = mesh;
      if (share === 1) {
        x[body] += restX;
        z[body] += restZ;
        triangle[body] = mesh.reached;
        break;
      }
      if (wall < 0) break;
      const length = norm(mesh.dx[wall], mesh.dz[wall]);
      const outX = mesh.dz[wall] / length;
      const outZ = -mesh.dx[wall] / length;
      const excess = (1 - share) * (restX * outX + restZ * outZ) + SKIN;
      restX -= excess * outX;
      restZ -= excess * outZ;
    }
    const moved = norm(x[body] - startX, z[body] - startZ);
    if (restX !== moveX || restZ !== moveZ) speed[body] = Math.min(speed[body], moved / this.#seconds);
    return moved;
  }

  /** A critically damped spring turns the treads of a stair into a slope. */
  #followGround(body: number): void {
    const { x, y, z, floor, climb, speed, forwardX, forwardZ } = this.#bodies;
    const { ground, build } = this.#terrain;
    const seconds = this.#seconds;
    const under = ground.heightAt(x[body], floor[body], z[body]);
    // A crack in the set, too narrow for the mesh to see, is stepped over.
    if (under > floor[body] - build.height / 2) floor[body] = under;
    const lead = (HEIGHT_LAG - seconds) * speed[body];
    const ahead = ground.heightAt(x[body] + lead * forwardX[body], floor[body], z[body] + lead * forwardZ[body]);
    const target = ahead > floor[body] - build.maxStep - lead ? ahead : floor[body];
    const rate = 2 / HEIGHT_LAG;
    climb[body] += (rate * rate * (target - y[body]) - 2 * rate * climb[body]) * seconds;
    y[body] += climb[body] * seconds;
    if (Math.abs(target - y[body]) + Math.abs(climb[body]) > 1e-5) return;
    y[body] = target;
    climb[body] = 0;
  }
}
