import type { Spot } from "../terrain/nav-mesh.ts";

/** The model's lengths are stated for a body of this radius, and grow with a layer's own. */
export const HUMAN_RADIUS = 0.2;
export const MOST_NEIGHBOURS = 12;

/**
 * Everyone's state, a column for each quantity. The layer's walkers come first, and then the people of other layers.
 * Angles are radians from +Z towards +X.
 */
export class Bodies {
  readonly x: Float64Array;
  /** Eased along stairs. `floor` is the surface itself. */
  readonly y: Float64Array;
  readonly z: Float64Array;
  readonly floor: Float64Array;
  /** Metres a second upwards. */
  readonly climb: Float64Array;
  readonly triangle: Int32Array;
  readonly radius: Float64Array;
  readonly heading: Float64Array;
  /** The heading as a unit vector. A body moves along it. */
  readonly forwardX: Float64Array;
  readonly forwardZ: Float64Array;
  readonly speed: Float64Array;
  /** Radians a second. */
  readonly turn: Float64Array;
  /** The heading and the speed that it has settled on, given those around it. */
  readonly aim: Float64Array;
  readonly pace: Float64Array;
  /** The way that it would go alone, or nothing while it stands. */
  readonly wishX: Float64Array;
  readonly wishZ: Float64Array;
  /** From 0 to 1. It grows while a walker is held up, who then squeezes through narrower gaps. */
  readonly impatience: Float64Array;
  /** Those of one party need no room from each other. Other layers' people have -1. */
  readonly party: Int32Array;
  /** `MOST_NEIGHBOURS` places for each, nearest first. */
  readonly neighbours: Int32Array;
  readonly neighbourCount: Uint8Array;
  /** Metres within which it looks for them. */
  readonly sight: Float64Array;
  readonly isPresent: Uint8Array;
  /** The layer's radius over `HUMAN_RADIUS`. */
  readonly size: number;

  constructor(count: number, size: number) {
    const column = () => new Float64Array(count);
    this.x = column();
    this.y = column();
    this.z = column();
    this.floor = column();
    this.climb = column();
    this.triangle = new Int32Array(count);
    this.radius = column();
    this.heading = column();
    this.forwardX = column();
    this.forwardZ = column();
    this.speed = column();
    this.turn = column();
    this.aim = column();
    this.pace = column();
    this.wishX = column();
    this.wishZ = column();
    this.impatience = column();
    this.party = new Int32Array(count).fill(-1);
    this.neighbours = new Int32Array(count * MOST_NEIGHBOURS);
    this.neighbourCount = new Uint8Array(count);
    this.sight = column().fill(2 * size);
    this.isPresent = new Uint8Array(count);
    this.size = size;
  }

  put(body: number, { x, y, z, triangle }: Spot): void {
    this.x[body] = x;
    this.y[body] = y;
    this.z[body] = z;
    this.floor[body] = y;
    this.triangle[body] = triangle;
    this.isPresent[body] = 1;
  }

  /** Whether one has to get past the other, who stands or comes the other way, and cannot just queue behind. */
  isAgainst(body: number, other: number): boolean {
    return this.wishX[body] * this.wishX[other] + this.wishZ[body] * this.wishZ[other] <= 0;
  }

  face(body: number, heading: number): void {
    this.heading[body] = heading;
    this.forwardX[body] = Math.sin(heading);
    this.forwardZ[body] = Math.cos(heading);
  }
}

/** What one walker would do if it were alone. With no speed, it turns to face that way. */
export interface Wish {
  x: number;
  z: number;
  speed: number;
  /** Metres beyond which nothing is in its way, because it stops or turns first. */
  range: number;
}
