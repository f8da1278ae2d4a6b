import { DEGREES, ROTATION } from "@crowdfarm/geometry";
import { compose, turned } from "../doubles.ts";
import { PLACE, turnBetween } from "./places.ts";
import type { Body, World } from "./world.ts";

export interface Jointing {
  drive: "limits" | "motors";
  /** Degrees. */
  limit: number;
}

/** Hertz, critically damped. */
const MOTOR_FREQUENCY = 4;
const X = Float64Array.of(1, 0, 0);
const Y = Float64Array.of(0, 1, 0);

/**
 * Makes cone-twist joints that are centred on the animation, for one step. Jolt cannot aim a joint again, and neither
 * can it move one along a limb that stretches.
 */
export class Joints {
  readonly #world: World;
  readonly #hasMotors: boolean;
  /** Of the system, the settings, and the settings' fields. */
  readonly #addresses: Record<"system" | "settings" | "onParent" | "onChild" | "twist" | "plane", number>;
  readonly #made: number[] = [];
  readonly #turn = new Float64Array(4);
  readonly #vector = new Float64Array(3);

  constructor(world: World, { drive, limit }: Jointing) {
    const { jolt } = world;
    const settings = world.own(new jolt.SwingTwistConstraintSettings());
    this.#world = world;
    this.#hasMotors = drive === "motors";
    settings.mSpace = jolt.EConstraintSpace_LocalToBodyCOM;
    settings.mNormalHalfConeAngle = settings.mPlaneHalfConeAngle = settings.mTwistMaxAngle = limit * DEGREES;
    settings.mTwistMinAngle = -limit * DEGREES;
    for (const { mSpringSettings: spring } of [settings.mSwingMotorSettings, settings.mTwistMotorSettings]) {
      spring.mFrequency = MOTOR_FREQUENCY;
      spring.mDamping = 1;
    }
    this.#addresses = {
      system: jolt.getPointer(world.system),
      settings: jolt.getPointer(settings),
      onParent: jolt.getPointer(settings.mPosition1),
      onChild: jolt.getPointer(settings.mPosition2),
      twist: jolt.getPointer(settings.mTwistAxis1),
      plane: jolt.getPointer(settings.mPlaneAxis1),
    };
  }

  /**
   * Joins two of an agent's parts as its animation has them at the end of a step. `centres` are its parts' centres of mass,
   * in metres in their own spaces.
   */
  add(bodies: Body[], centres: Float64Array, parent: number, child: number, step: Step, seconds: number): void {
    const world = this.#world;
    const { jolt, unit } = world;
    const { system, settings, onParent, onChild, twist, plane } = this.#addresses;
    const { before, after } = step;
    const v = this.#vector;
    const turn = this.#turn;
    const parentTurn = parent * PLACE + ROTATION;
    const childTurn = child * PLACE + ROTATION;
    for (let axis = 0; axis < 3; axis++) v[axis] = after[child * PLACE + axis] - after[parent * PLACE + axis];
    turned(after, parentTurn, v, 0, v, 0, -1);
    for (let axis = 0; axis < 3; axis++) v[axis] = (v[axis] - centres[3 * parent + axis]) / unit;
    world.write(onParent, v, 0);
    for (let axis = 0; axis < 3; axis++) v[axis] = -centres[3 * child + axis] / unit;
    world.write(onChild, v, 0);
    // The child's axes are its own X and Y, and the parent's are where the animation has those.
    compose(after, parentTurn, after, childTurn, turn, 0, -1);
    turned(turn, 0, X, 0, v, 0);
    world.write(twist, v, 0);
    turned(turn, 0, Y, 0, v, 0);
    world.write(plane, v, 0);

    const made = jolt._emscripten_bind_SwingTwistConstraintSettings_Create_2(
      settings,
      bodies[parent].address,
      bodies[child].address,
    );
    jolt._emscripten_bind_PhysicsSystem_AddConstraint_1(system, made);
    this.#made.push(made);
    if (!this.#hasMotors) return;
    const motor = jolt.wrapPointer(made, jolt.SwingTwistConstraint);
    motor.SetSwingMotorState(jolt.EMotorState_PositionAndVelocity);
    motor.SetTwistMotorState(jolt.EMotorState_PositionAndVelocity);
    turnBetween(before, after, childTurn, turn, 0);
    v.set(turn.subarray(0, 3));
    turnBetween(before, after, parentTurn, turn, 0);
    for (let axis = 0; axis < 3; axis++) v[axis] = (2 * (v[axis] - turn[axis])) / seconds;
    turned(after, childTurn, v, 0, v, 0, -1);
    // Jolt's constraint space is twist, normal and plane: X, -Z and Y of the child.
    this.#world.vector.Set(v[0], -v[2], v[1]);
    motor.SetTargetAngularVelocityCS(this.#world.vector);
  }

  /** Jolt frees each as it is removed. */
  clear(): void {
    const { jolt } = this.#world;
    while (this.#made.length > 0)
      jolt._emscripten_bind_PhysicsSystem_RemoveConstraint_1(this.#addresses.system, this.#made.pop() as number);
  }
}

/** Where the animation has an agent's parts at the two ends of a step. */
export interface Step {
  before: Float64Array;
  after: Float64Array;
}
