import { addPointsToBounds, emptyBounds, ROTATION, SCALE } from "@crowdfarm/geometry";
import { turned } from "../doubles.ts";
import { Capsules } from "./capsules.ts";
import type { Joints, Step } from "./joints.ts";
import { PLACE, placesBetween, pointOfPart, turnBetween } from "./places.ts";
import type { Part, Ragdoll } from "./ragdoll.ts";
import { grownBounds } from "./scenery.ts";
import { shapeOf, volumeOf } from "./shapes.ts";
import type { Body, Group, World } from "./world.ts";

/** The share of its distance from the animation that a part is driven back in a step. At 1, contacts chatter. */
const GAIN = 0.25;
/** Units a second. A body that is held back would else be pressed ever harder into what holds it. */
const FASTEST_RETURN = 1.5;
/** An iterative solver cannot hold a light part between heavy ones, so none weighs less than this share of the most. */
const LIGHTEST = 0.5;
/** A face is a floor when its normal is within this cosine of an agent's up. */
const FLOOR = 0.7;
/** Of a capsule's radius. */
const ROLL = 0.5;

/** Steps for which a kinematic part keeps its body after it last touched, since making one costs more than moving it. */
const LINGER = 4;

const UP = Float64Array.of(0, 1, 0);
const [from, to, now, error, turn] = Array.from({ length: 5 }, () => new Float64Array(4));
const velocities = new Float64Array(6);

/**
 * One agent in a world. A dynamic one is driven towards its animation. A kinematic one keeps to it, and has bodies only
 * for the parts that are touched.
 */
export class Doll implements Group {
  /** Where its parts are as a step begins. */
  readonly places: Float64Array;
  readonly capsules: Capsules;
  /** Of its capsules in the world's `touches`, on a step that it has begun. */
  place = 0;
  touchedOn: number;
  readonly #world: World;
  readonly #parts: Part[];
  readonly #scale: number;
  readonly #isDynamic: boolean;
  readonly #step: Step;
  #begunOn = -1;
  /** By part: its body if it has one, and the last step that needed that. */
  readonly #bodies: (Body | undefined)[];
  readonly #neededOn: number[];
  bodyCount = 0;
  /** Each part's centre of mass in its own space, in metres. */
  readonly #centres: Float64Array;

  /** For each part, the furthest that its animation has taken its capsules below the agent's own floor, in metres. */
  readonly #sinks: number[];
  readonly #up = new Float64Array(3);

  constructor(world: World, { parts }: Ragdoll, scale: number, places: Float64Array, isDynamic: boolean) {
    this.#world = world;
    this.#parts = parts;
    this.#scale = scale;
    this.#isDynamic = isDynamic;
    this.places = places.slice();
    this.capsules = new Capsules(parts, scale);
    this.#step = { before: isDynamic ? places.slice() : this.places, after: places.slice() };
    this.#bodies = parts.map(() => undefined);
    this.#neededOn = parts.map(() => 0);
    this.#sinks = parts.map(() => 0);
    this.#centres = new Float64Array(isDynamic ? 3 * parts.length : 0);
    // It may begin inside another.
    this.touchedOn = world.steps;
    if (!isDynamic) return;
    const volumes = parts.map(volumeOf);
    const least = LIGHTEST * Math.max(...volumes);
    for (const part of parts.keys())
      this.#make(part, 1000 * Math.max(least, volumes[part]) * (scale / world.unit) ** 3);
  }

  /** Begins a step at a share of its animation's way from one frame to the next, unless it already has. */
  begin(early: Float64Array, late: Float64Array, start: number): this {
    if (this.#begunOn === this.#world.steps) return this;
    this.#begunOn = this.#world.steps;
    placesBetween(early, late, start, this.#step.before);
    this.capsules.moveTo(this.places);
    this.place = this.#world.touches.add(this.capsules, this.#world.origin);
    return this;
  }

  /** In a step that it has begun. */
  bodyOf(part: number): Body {
    this.#neededOn[part] = this.#world.steps;
    return this.#bodies[part] ?? this.#make(part);
  }

  /**
   * Gives each part the animation's velocity, and a share of the way back to it. Joints are needed only once something
   * has touched it, and without them it follows the animation exactly.
   */
  drive(early: Float64Array, late: Float64Array, end: number, seconds: number, joints: Joints): void {
    placesBetween(early, late, end, this.#step.after);
    if (!this.#isDynamic) {
      this.#carry(seconds);
      return;
    }
    const { before, after } = this.#step;
    const world = this.#world;
    const { unit } = world;
    const bodies = this.#bodies as Body[];
    const centres = this.#centres;
    for (let part = 0; part < bodies.length; part++) {
      pointOfPart(before, part, centres, 3 * part, from, 0);
      pointOfPart(after, part, centres, 3 * part, to, 0);
      pointOfPart(this.places, part, centres, 3 * part, now, 0);
      const away = Math.sqrt((from[0] - now[0]) ** 2 + (from[1] - now[1]) ** 2 + (from[2] - now[2]) ** 2);
      const gain = Math.min(GAIN, (FASTEST_RETURN * unit * seconds) / away);
      turnBetween(before, after, part * PLACE + ROTATION, turn, 0);
      turnBetween(this.places, before, part * PLACE + ROTATION, error, 0);
      const ahead = radiansPerSine(turn);
      const back = GAIN * radiansPerSine(error);
      for (let axis = 0; axis < 3; axis++) {
        velocities[axis] = (to[axis] - from[axis] + gain * (from[axis] - now[axis])) / (unit * seconds);
        velocities[3 + axis] = (ahead * turn[axis] + back * error[axis]) / seconds;
      }
      world.setVelocities(bodies[part], velocities);
      const { parent } = this.#parts[part];
      if (parent >= 0 && this.touchedOn === world.steps) joints.add(bodies, centres, parent, part, this.#step, seconds);
    }
  }

  /** What it keeps to, with a margin, while its animation goes from one frame's places to the next's. */
  boundsOnWay(early: Float64Array, late: Float64Array, margin: number): Float64Array {
    const bounds = emptyBounds();
    let largest = 0;
    this.#parts.forEach(({ middle, radius }, part) => {
      this.#locate(early, part, middle, from);
      this.#locate(late, part, middle, to);
      this.#locate(this.places, part, middle, now);
      const end = [0, 1, 2].map((axis) => now[axis] + to[axis] - from[axis]);
      addPointsToBounds([now[0], now[1], now[2], ...end], bounds);
      largest = Math.max(largest, radius * this.#scale);
    });
    return grownBounds(bounds, largest + 1.5 * margin);
  }

  /** A capsule is rounder than a sole or a tyre, and the ground must not lift an agent that only stands on it. */
  stand(places: Float64Array, transform: Float64Array): void {
    const up = this.#up;
    const scale = transform[SCALE];
    turned(transform, ROTATION, UP, 0, up, 0);
    this.#parts.forEach(({ capsules }, part) => {
      for (const { from, to, radius } of capsules) {
        for (const end of [from, to]) {
          this.#locate(places, part, end, now);
          const height =
            (now[0] - transform[0]) * up[0] + (now[1] - transform[1]) * up[1] + (now[2] - transform[2]) * up[2];
          const depth = scale * radius - Math.max(0, height);
          // Between two frames a part that rolls goes deeper than on either.
          this.#sinks[part] = Math.max(this.#sinks[part], depth + Math.min(depth, ROLL * scale * radius));
        }
      }
    });
  }

  sinkOf(part: number, x: number, y: number, z: number): number {
    return x * this.#up[0] + y * this.#up[1] + z * this.#up[2] > FLOOR ? this.#sinks[part] : 0;
  }

  /** After a step, of a dynamic one. */
  read(): void {
    const bodies = this.#bodies as Body[];
    for (let part = 0; part < bodies.length; part++) this.#world.read(bodies[part], this.places, part * PLACE);
  }

  remove(): void {
    for (const body of this.#bodies) if (body) this.#world.remove(body);
  }

  #locate(places: Float64Array, part: number, point: number[], out: Float64Array): void {
    for (let axis = 0; axis < 3; axis++) out[axis] = this.#scale * point[axis];
    pointOfPart(places, part, out, 0, out, 0);
  }

  #make(part: number, mass?: number): Body {
    const world = this.#world;
    const shape = shapeOf(world, this.#parts[part], this.#scale / world.unit);
    if (this.#isDynamic) {
      const centre = shape.GetCenterOfMass();
      this.#centres.set(
        [centre.GetX(), centre.GetY(), centre.GetZ()].map((units) => units * world.unit),
        3 * part,
      );
    }
    world.aim(this.places, part * PLACE);
    const body = world.add(shape, this.#isDynamic, { group: this, part }, mass);
    this.#bodies[part] = body;
    this.bodyCount++;
    return body;
  }

  #carry(seconds: number): void {
    const world = this.#world;
    for (let part = 0; part < this.#bodies.length; part++) {
      const body = this.#bodies[part];
      if (!body) continue;
      if (this.#begunOn === world.steps && world.steps - this.#neededOn[part] <= LINGER) {
        world.aim(this.#step.after, part * PLACE);
        world.carry(body, seconds);
        continue;
      }
      world.remove(body);
      this.#bodies[part] = undefined;
      this.bodyCount--;
    }
  }
}

/** What a quaternion's vector is multiplied by to give its axis times its angle. */
function radiansPerSine(q: Float64Array): number {
  const sine = Math.sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2]);
  return sine > 0 ? (2 * Math.atan2(sine, q[3])) / sine : 0;
}
