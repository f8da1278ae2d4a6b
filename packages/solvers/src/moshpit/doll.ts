import { lerpVec3, normalizeQuat, ROTATION, rotateVector, SCALE, subtract } from "@crowdfarm/geometry";
import type { Joints, Step } from "./joints.ts";
import type { Jolt } from "./jolt.ts";
import { type Part, PLACE, pointOfPart, type Ragdoll, turnBetween } from "./ragdoll.ts";
import type { Group, World } from "./world.ts";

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

const [from, to, now, error, turn] = Array.from({ length: 5 }, () => new Float64Array(4));

/** One agent's bodies in a world. A kinematic one keeps to its animation, and a dynamic one is driven towards it. */
export class Doll implements Group {
  /** Where its parts are. */
  readonly places: Float64Array;
  touchedOn: number;
  readonly #world: World;
  readonly #parts: Part[];
  readonly #isDynamic: boolean;
  readonly #bodies: Jolt.Body[];
  /** Each part's centre of mass in its own space, in the world's units. */
  readonly #centres: Float64Array[] = [];

  /** For each part, the furthest that its animation has taken its capsules below the agent's own floor, in metres. */
  readonly #sinks: Float64Array;
  readonly #up = new Float64Array(3);

  constructor(world: World, { parts }: Ragdoll, scale: number, id: number, places: Float64Array, isDynamic: boolean) {
    this.#world = world;
    this.#parts = parts;
    this.#sinks = new Float64Array(parts.length);
    this.#isDynamic = isDynamic;
    this.places = places.slice();
    // It may begin inside another.
    this.touchedOn = world.steps;
    const volumes = parts.map(volumeOf);
    const least = LIGHTEST * Math.max(...volumes);
    const size = scale / world.unit;
    this.#bodies = parts.map((part, index) => {
      const shape = shapeOf(world, part, size);
      const centre = shape.GetCenterOfMass();
      this.#centres.push(Float64Array.of(centre.GetX(), centre.GetY(), centre.GetZ()));
      world.aim(places, index * PLACE);
      return world.add(
        shape,
        isDynamic,
        id,
        { group: this, part: index },
        1000 * Math.max(least, volumes[index]) * size ** 3,
      );
    });
  }

  /**
   * Gives each part the animation's velocity, and a share of the way back to it. Joints are needed only once something
   * has touched it, and without them it follows the animation exactly.
   */
  drive(step: Step, joints: Joints): void {
    const { before, after, seconds } = step;
    const world = this.#world;
    const { vector, unit } = world;
    this.#bodies.forEach((body, part) => {
      if (!this.#isDynamic) {
        world.aim(after, part * PLACE);
        body.MoveKinematic(world.position, world.rotation, seconds);
        return;
      }
      const centre = this.#centres[part];
      pointOfPart(before, part, centre, unit, from, 0);
      pointOfPart(after, part, centre, unit, to, 0);
      pointOfPart(this.places, part, centre, unit, now, 0);
      const away = Math.sqrt((from[0] - now[0]) ** 2 + (from[1] - now[1]) ** 2 + (from[2] - now[2]) ** 2);
      const gain = Math.min(GAIN, (FASTEST_RETURN * unit * seconds) / away);
      for (let axis = 0; axis < 3; axis++)
        to[axis] = (to[axis] - from[axis] + gain * (from[axis] - now[axis])) / (unit * seconds);
      vector.Set(to[0], to[1], to[2]);
      body.SetLinearVelocity(vector);

      turnBetween(before, after, part * PLACE + ROTATION, turn, 0);
      turnBetween(this.places, before, part * PLACE + ROTATION, error, 0);
      const [ahead, back] = [radiansPerSine(turn) / seconds, (GAIN * radiansPerSine(error)) / seconds];
      vector.Set(
        ahead * turn[0] + back * error[0],
        ahead * turn[1] + back * error[1],
        ahead * turn[2] + back * error[2],
      );
      body.SetAngularVelocity(vector);

      const { parent } = this.#parts[part];
      if (parent >= 0 && this.touchedOn === world.steps) joints.add(this.#bodies, this.#centres, parent, part, step);
    });
  }

  /** A capsule is rounder than a sole or a tyre, and the ground must not lift an agent that only stands on it. */
  stand(places: Float64Array, transform: Float64Array): void {
    const up = this.#up;
    const scale = transform[SCALE];
    rotateVector(transform, ROTATION, [0, 1, 0], 0, up, 0);
    this.#parts.forEach(({ capsules }, part) => {
      for (const { from, to, radius } of capsules) {
        for (const end of [from, to]) {
          pointOfPart(places, part, end, scale, now, 0);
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

  /** After a step. */
  read({ after }: Step): void {
    if (!this.#isDynamic) this.places.set(after);
    else for (const [part, body] of this.#bodies.entries()) this.#world.read(body, this.places, part * PLACE);
  }

  remove(): void {
    for (const body of this.#bodies) this.#world.remove(body);
  }
}

/** What a quaternion's vector is multiplied by to give its axis times its angle. */
function radiansPerSine(q: Float64Array): number {
  const sine = Math.sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2]);
  return sine > 0 ? (2 * Math.atan2(sine, q[3])) / sine : 0;
}

function volumeOf({ capsules }: Part): number {
  return capsules.reduce(
    (sum, { from, to, radius }) => sum + Math.PI * radius ** 2 * (Math.hypot(...subtract(to, from)) + (4 / 3) * radius),
    0,
  );
}

function shapeOf({ jolt, vector, rotation }: World, { capsules }: Part, size: number): Jolt.Shape {
  const compound = new jolt.StaticCompoundShapeSettings();
  for (const { from, to, radius } of capsules) {
    const [x, y, z] = subtract(to, from).map((metres) => metres * (to[1] < from[1] ? -1 : 1));
    const length = Math.hypot(x, y, z);
    // The shortest turn from +Y, along which Jolt's capsules lie.
    const lying = [z, 0, -x, length + y];
    normalizeQuat(lying, 0);
    const middle = lerpVec3(from, to, 0.5);
    vector.Set(size * middle[0], size * middle[1], size * middle[2]);
    rotation.Set(lying[0], lying[1], lying[2], lying[3]);
    compound.AddShapeShapeSettings(
      vector,
      rotation,
      new jolt.CapsuleShapeSettings((size * length) / 2, size * radius),
      0,
    );
  }
  return shapeFrom({ jolt }, compound);
}

/** Frees the settings. The shape has one reference, for `World.add` to take over. */
export function shapeFrom({ jolt }: Pick<World, "jolt">, settings: Jolt.ShapeSettings): Jolt.Shape {
  const result = settings.Create();
  if (result.HasError()) throw new Error(`Jolt cannot make a shape: ${result.GetError().c_str()}`);
  const shape = result.Get();
  shape.AddRef();
  result.Clear();
  jolt.destroy(settings);
  return shape;
}
