import type { Wish } from "./helm.ts";
import { HURRY } from "./members.ts";
import { WALL } from "./skyline.ts";
import type { Swarm } from "./swarm.ts";

/** How strongly an agent that is turned aside by a wall keeps to the way that it is going round. */
export const PERSISTENCE = 3;
/** The sine of the angle within which an agent meets a wall squarely. */
const NEARER_END = 0.7;
/** Seconds in which an agent would close what is left of a gap. */
const BRAKING_TIME = 0.35;
/** Agents like at least this many times the distance at which they would touch. */
const ELBOW_ROOM = 1.5;
/** An agent at rest makes way as if it wished for this share of its cruising speed, and ignores any lesser wish. */
const AT_REST = 0.1;
/** How hard an agent swerves from a certain collision, against its wish to go on. */
const SWERVE = 2.5;

/** What one agent has round it, and the velocity that it wishes for. One object serves each agent in turn. */
export class Senses implements Wish {
  agent = 0;
  x = 0;
  y = 0;
  z = 0;
  safeSpeed = 0;
  wallCount = 0;
  otherCount = 0;
  readonly walls: Float64Array;
  readonly others: Int32Array;
  readonly #swarm: Swarm;

  constructor(swarm: Swarm, walls: Float64Array, others: Int32Array) {
    this.#swarm = swarm;
    this.walls = walls;
    this.others = others;
  }

  wish(x: number, y: number, z: number): void {
    this.x = x;
    this.y = y;
    this.z = z;
  }

  add(x: number, y: number, z: number, times: number): void {
    this.wish(this.x + times * x, this.y + times * y, this.z + times * z);
  }

  get speed(): number {
    return Math.sqrt(this.x * this.x + this.y * this.y + this.z * this.z);
  }

  setSpeed(speed: number): void {
    this.add(this.x, this.y, this.z, speed / (this.speed || 1) - 1);
  }

  /** Reynolds's alignment and cohesion, added to a wish of about unit length. The nearer a neighbour, the more it counts. */
  school(alignment: number, cohesion: number): void {
    const { positions, velocities, cruise, settings } = this.#swarm;
    const own = 3 * this.agent;
    const [toMatch, toJoin] = [alignment / cruise[this.agent], cohesion / settings.sight];
    let x = 0;
    let y = 0;
    let z = 0;
    let weights = 0;
    for (let i = 0; i < this.otherCount; i++) {
      const other = 3 * this.others[i];
      const dx = positions[other] - positions[own];
      const dy = positions[other + 1] - positions[own + 1];
      const dz = positions[other + 2] - positions[own + 2];
      const weight = Math.max(0, 1 - (dx * dx + dy * dy + dz * dz) / settings.sight ** 2);
      x += weight * (toMatch * velocities[other] + toJoin * dx);
      y += weight * (toMatch * velocities[other + 1] + toJoin * dy);
      z += weight * (toMatch * velocities[other + 2] + toJoin * dz);
      weights += weight;
    }
    this.add(x, y, z, 1 / Math.max(1, weights));
  }

  /** Separation, from where each neighbour will be when it is nearest. */
  #dodge(): void {
    const { positions, velocities, forwards, girths, cruise, isLevel, settings } = this.#swarm;
    const { spacing, separation, foresight, isOnGround } = settings;
    const own = 3 * this.agent;
    const upright = isOnGround ? 0 : 1;
    const eagerness = Math.max(this.speed, AT_REST * cruise[this.agent]);
    for (let i = 0; i < this.otherCount; i++) {
      const other = 3 * this.others[i];
      const dx = positions[other] - positions[own];
      const dy = upright * (positions[other + 1] - positions[own + 1]);
      const dz = positions[other + 2] - positions[own + 2];
      const vx = velocities[other] - velocities[own];
      const vy = upright * (velocities[other + 1] - velocities[own + 1]);
      const vz = velocities[other + 2] - velocities[own + 2];
      const soon = Math.min(
        foresight,
        Math.max(0, -(dx * vx + dy * vy + dz * vz) / (vx * vx + vy * vy + vz * vz + 1e-9)),
      );
      const mx = dx + soon * vx;
      const my = dy + soon * vy;
      const mz = dz + soon * vz;
      const touch = girths[this.agent] + girths[this.others[i]];
      const wanted = Math.max(spacing, ELBOW_ROOM * touch);
      const square = mx * mx + my * my + mz * mz;
      if (square >= wanted * wanted) continue;
      const miss = Math.sqrt(square);
      const urgency = Math.min(1, (wanted - miss) / (wanted - touch / 2)) * (1 - soon / foresight);
      // One that keeps its height has the right of way over one that can go over or under it.
      const duty = isLevel[this.agent] > isLevel[this.others[i]] ? 0.1 : 1;
      const push = duty * SWERVE * separation * eagerness * urgency;
      // Two that meet head on both keep right.
      if (miss < 0.01 * touch) this.add(-forwards[own + 2], 0, forwards[own], push);
      else this.add(mx, my, mz, -push / miss);

      const ahead = dx * forwards[own] + dy * forwards[own + 1] + dz * forwards[own + 2];
      if (miss > touch || ahead <= 0) continue;
      const distance = Math.sqrt(dx * dx + dy * dy + dz * dz);
      const fleeing = Math.max(0, dx * velocities[other] + dy * velocities[other + 1] + dz * velocities[other + 2]);
      this.safeSpeed = Math.min(this.safeSpeed, (fleeing + (distance * (distance - touch)) / BRAKING_TIME) / ahead);
    }
  }

  /** Climbs in time for rising ground. */
  #keepAltitude(): void {
    const { positions, velocities, radii, settings } = this.#swarm;
    const { altitude, foresight, groundAt } = settings;
    const own = 3 * this.agent;
    let ground = Number.NEGATIVE_INFINITY;
    for (let ahead = 0; ahead <= 2; ahead++) {
      const seconds = ahead * foresight;
      ground = Math.max(
        ground,
        groundAt(positions[own] + seconds * velocities[own], positions[own + 2] + seconds * velocities[own + 2]),
      );
    }
    const height = positions[own + 1] - ground;
    const low = Math.max(altitude[0], 1.5 * radii[this.agent]);
    this.y = Math.max(Math.min(this.y, (altitude[1] - height) / foresight), (low - height) / foresight);
  }

  /**
   * Turns the wish along any wall that it would bring the agent too near, and away from one that it is too near. With
   * `persistence`, what the wall takes from the wish goes into getting round it.
   */
  skirt(persistence = 0): void {
    const { forwards, radii, isLevel, settings } = this.#swarm;
    const { walls, agent } = this;
    const fx = forwards[3 * agent];
    const fy = forwards[3 * agent + 1];
    const fz = forwards[3 * agent + 2];
    const speed = this.speed;
    for (let at = 0; at < WALL * this.wallCount; at += WALL) {
      const nx = walls[at];
      const ny = isLevel[agent] ? 0 : walls[at + 1];
      const nz = walls[at + 2];
      const gap = walls[at + 3] - radii[agent];
      const facing = -(fx * nx + fy * ny + fz * nz);
      if (facing > 0) this.safeSpeed = Math.min(this.safeSpeed, gap / (BRAKING_TIME * facing));
      const allowed = Math.max(-speed / 2, (gap - settings.clearance) / settings.foresight);
      const excess = -(this.x * nx + this.y * ny + this.z * nz) - allowed;
      if (excess <= 0) continue;
      this.add(nx, ny, nz, excess);
      // It goes on the way that it is going round, or if it meets the wall squarely, towards the nearer end.
      const side = walls[at + 4] * nz - walls[at + 5] * nx < 0 ? -NEARER_END : NEARER_END;
      const tx = fx + facing * nx + side * nz;
      const ty = fy + facing * ny;
      const tz = fz + facing * nz - side * nx;
      this.add(tx, ty, tz, (persistence * excess) / (Math.sqrt(tx * tx + ty * ty + tz * tz) || 1));
      this.setSpeed(speed);
    }
  }

  /** Makes the wish one that keeps clear of all that is near. */
  avoid(): void {
    const { isLevel, cruise, settings } = this.#swarm;
    const wished = this.speed;
    this.#dodge();
    if (isLevel[this.agent]) this.y = 0;
    else this.#keepAltitude();
    const haste = this.speed / cruise[this.agent];
    this.setSpeed(settings.isOnGround ? cruise[this.agent] * (haste < AT_REST ? 0 : Math.min(haste, HURRY)) : wished);
    this.skirt();
  }
}
