import { clamp, headingAt } from "@crowdfarm/geometry";
import { type Obstacle, type Obstacles, RADIUS_A_HEIGHT } from "../obstacles.ts";
import { norm } from "../terrain/search.ts";
import type { Terrain } from "../terrain/terrain.ts";
import type { Bodies, Wish } from "./bodies.ts";

/** Seconds. A walker keeps off the ground that a vehicle will cover in this time. */
const FORESIGHT = 4;
/** Metres: the room that it leaves, and how far off it starts to slow or to go round. */
const MARGIN = 0.3;
const NOTICE = 2;
/** Seconds in which it would reach the edge of a vehicle's way. */
const STOPPING = 0.8;
/** Metres a second: at which it gets out of the way, and below which a vehicle is walked round and not waited for. */
const HURRY = 2;
const HALTED = 0.3;

/** A vehicle's footprint, stretched over the ground that it is about to cover. */
interface Swath {
  x: number;
  z: number;
  low: number;
  high: number;
  forwardX: number;
  forwardZ: number;
  halfLength: number;
  halfWidth: number;
  isMoving: boolean;
}

/** Follows other layers from frame to frame. Their people become bodies, and their vehicles overrule walkers' wishes. */
export class Traffic {
  readonly #obstacles: Obstacles;
  readonly #bodies: Bodies;
  readonly #terrain: Terrain;
  readonly #fps: number;
  readonly #first: number;
  #swaths: Swath[] = [];

  constructor(obstacles: Obstacles, bodies: Bodies, terrain: Terrain, fps: number, first: number) {
    this.#first = first;
    this.#obstacles = obstacles;
    this.#bodies = bodies;
    this.#terrain = terrain;
    this.#fps = fps;
  }

  moveTo(frame: number): void {
    const { layers, people, vehicles } = this.#obstacles;
    const bodies = this.#bodies;
    // Through the pre-roll others wait where they will start, and a vehicle already claims the way ahead of it.
    const moving = Math.max(frame, this.#first + 1);
    // A layer may hand back the same arrays for each frame.
    const [before, after] = [moving - 1, moving].map((at) => layers.map((it) => it.frameAt(at).positions.slice()));
    const frames = layers.map((layer) => layer.frameAt(frame));
    const isThere = ({ layer, agent }: Obstacle) => layers[layer].isAlive(agent, Math.max(frame, this.#first));
    const velocity = ({ layer, agent }: Obstacle, axis: number) =>
      layers[layer].isAlive(agent, moving - 1)
        ? (after[layer][3 * agent + axis] - before[layer][3 * agent + axis]) * this.#fps
        : 0;

    people.forEach((person, i) => {
      const body = bodies.x.length - people.length + i;
      const { positions } = frames[person.layer];
      bodies.isPresent[body] = isThere(person) ? 1 : 0;
      bodies.x[body] = positions[3 * person.agent];
      bodies.y[body] = positions[3 * person.agent + 1];
      bodies.z[body] = positions[3 * person.agent + 2];
      bodies.radius[body] = RADIUS_A_HEIGHT * (person.bounds[4] - person.bounds[1]);
      bodies.speed[body] = frame < this.#first ? 0 : norm(velocity(person, 0), velocity(person, 2));
      bodies.face(body, Math.atan2(velocity(person, 0), velocity(person, 2)));
    });

    const { low, high } = this.#terrain.extent;
    this.#swaths = [];
    for (const vehicle of vehicles) {
      if (!isThere(vehicle)) continue;
      const { positions, orientations } = frames[vehicle.layer];
      const { agent, bounds } = vehicle;
      const heading = headingAt(orientations, 4 * agent);
      const forwardX = Math.sin(heading);
      const forwardZ = Math.cos(heading);
      const ahead = FORESIGHT * (velocity(vehicle, 0) * forwardX + velocity(vehicle, 2) * forwardZ);
      const aside = FORESIGHT * (velocity(vehicle, 0) * forwardZ - velocity(vehicle, 2) * forwardX);
      const ownX = (bounds[0] + bounds[3] + aside) / 2;
      const ownZ = (bounds[2] + bounds[5] + ahead) / 2;
      const x = positions[3 * agent] + ownX * forwardZ + ownZ * forwardX;
      const z = positions[3 * agent + 2] + ownZ * forwardZ - ownX * forwardX;
      const halfWidth = (bounds[3] - bounds[0] + Math.abs(aside)) / 2;
      const halfLength = (bounds[5] - bounds[2] + Math.abs(ahead)) / 2;
      if (norm(x - clamp(x, low[0], high[0]), z - clamp(z, low[1], high[1])) > halfLength + halfWidth) continue;
      const y = positions[3 * agent + 1];
      const isMoving = norm(ahead, aside) > HALTED * FORESIGHT;
      this.#swaths.push({
        x,
        z,
        low: y + bounds[1],
        high: y + bounds[4],
        forwardX,
        forwardZ,
        halfLength,
        halfWidth,
        isMoving,
      });
    }
  }

  covers(x: number, y: number, z: number): boolean {
    const margin = this.#terrain.build.radius + MARGIN * this.#bodies.size;
    return this.#swaths.some(
      (swath) =>
        this.#isLevelWith(swath, y) &&
        Math.abs(alongOf(swath, x - swath.x, z - swath.z)) < swath.halfLength + margin &&
        Math.abs(acrossOf(swath, x - swath.x, z - swath.z)) < swath.halfWidth + margin,
    );
  }

  /** A walker gets out of a vehicle's way, waits for one that is passing, and goes round one that has halted. */
  overrule(body: number, wish: Wish): void {
    const { x, y, z, radius, size } = this.#bodies;
    const margin = radius[body] + MARGIN * size;
    for (const swath of this.#swaths) {
      const along = alongOf(swath, x[body] - swath.x, z[body] - swath.z);
      const across = acrossOf(swath, x[body] - swath.x, z[body] - swath.z);
      const pastEnd = Math.abs(along) - swath.halfLength - margin;
      const pastSide = Math.abs(across) - swath.halfWidth - margin;
      const gap = Math.max(pastEnd, pastSide);
      if (gap > NOTICE * size || !this.#isLevelWith(swath, y[body])) continue;
      const isBeside = pastSide > pastEnd || (swath.isMoving && gap < 0);
      const wishAlong = alongOf(swath, wish.x, wish.z);
      const wishAcross = acrossOf(swath, wish.x, wish.z);
      const outX = isBeside ? signOf(across) * swath.forwardZ : signOf(along) * swath.forwardX;
      const outZ = isBeside ? -signOf(across) * swath.forwardX : signOf(along) * swath.forwardZ;
      const inward = -(wish.x * outX + wish.z * outZ);
      if (gap < -(MARGIN * size) / 2) {
        wish.x = outX;
        wish.z = outZ;
        wish.speed = Math.max(wish.speed, swath.isMoving ? HURRY * size : size / 2);
        wish.range = margin - gap;
        return;
      }
      if (wish.speed === 0 || inward <= 0) continue;
      // Where, along the side or the end that it faces, it would meet it.
      const [offset, half, drift] = isBeside
        ? [along, swath.halfLength, wishAlong]
        : [across, swath.halfWidth, wishAcross];
      const meets = offset + (drift * Math.max(0, gap)) / inward;
      if (swath.isMoving) {
        wish.speed = Math.min(wish.speed, gap < MARGIN * size ? 0 : gap / STOPPING / inward);
      } else if (Math.abs(meets) < half + margin && gap < wish.range * inward) {
        // For the corner that is nearer, by a body's width.
        const sideways = signOf(meets) * (half + 2 * margin) - offset;
        const length = norm(sideways, Math.max(0, gap));
        const towards = Math.max(0, gap) / length;
        wish.x = (sideways / length) * (isBeside ? swath.forwardX : swath.forwardZ) - towards * outX;
        wish.z = (sideways / length) * (isBeside ? swath.forwardZ : -swath.forwardX) - towards * outZ;
      }
    }
  }

  #isLevelWith({ low, high }: Swath, y: number): boolean {
    return low < y + this.#terrain.build.height && high > y;
  }
}

function alongOf({ forwardX, forwardZ }: Swath, x: number, z: number): number {
  return x * forwardX + z * forwardZ;
}

function acrossOf({ forwardX, forwardZ }: Swath, x: number, z: number): number {
  return x * forwardZ - z * forwardX;
}

function signOf(value: number): number {
  return value < 0 ? -1 : 1;
}
