import { DEGREES, multiplyQuatsAt, ROTATION, rotateVector } from "@crowdfarm/geometry";
import type { Jolt } from "./jolt.ts";
import { PLACE, turnBetween } from "./ragdoll.ts";
import type { World } from "./world.ts";

export interface Jointing {
  drive: "limits" | "motors";
  /** Degrees. */
  limit: number;
}

/** Hertz, critically damped. */
const MOTOR_FREQUENCY = 4;
const X = [1, 0, 0];
const Y = [0, 1, 0];

/**
 * Makes cone-twist joints that are centred on the animation, for one step. Jolt cannot aim a joint again, and neither
 * can it move one along a limb that stretches.
 */
export class Joints {
  readonly #world: World;
  readonly #hasMotors: boolean;
  readonly #settings: Jolt.SwingTwistConstraintSettings;
  readonly #fields: Record<"onParent" | "onChild" | "twist" | "plane", Jolt.Vec3 | Jolt.RVec3>;
  readonly #made: Jolt.Constraint[] = [];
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
    this.#settings = settings;
    const { mPosition1, mPosition2, mTwistAxis1, mPlaneAxis1 } = settings;
    this.#fields = { onParent: mPosition1, onChild: mPosition2, twist: mTwistAxis1, plane: mPlaneAxis1 };
  }

  /** Joins two of an agent's parts as its animation has them at the end of a step, which began at `before`. */
  add(bodies: Jolt.Body[], centres: Float64Array[], parent: number, child: number, step: Step): void {
    const { jolt, system, unit } = this.#world;
    const { onParent, onChild, twist, plane } = this.#fields;
    const { before, after, seconds } = step;
    const v = this.#vector;
    const turn = this.#turn;
    const parentTurn = parent * PLACE + ROTATION;
    const childTurn = child * PLACE + ROTATION;
    for (let axis = 0; axis < 3; axis++) v[axis] = (after[child * PLACE + axis] - after[parent * PLACE + axis]) / unit;
    rotateVector(after, parentTurn, v, 0, v, 0, -1);
    onParent.Set(v[0] - centres[parent][0], v[1] - centres[parent][1], v[2] - centres[parent][2]);
    onChild.Set(-centres[child][0], -centres[child][1], -centres[child][2]);
    // The child's axes are its own X and Y, and the parent's are where the animation has those.
    multiplyQuatsAt(after, parentTurn, after, childTurn, turn, 0, -1);
    rotateVector(turn, 0, X, 0, v, 0);
    twist.Set(v[0], v[1], v[2]);
    rotateVector(turn, 0, Y, 0, v, 0);
    plane.Set(v[0], v[1], v[2]);

    const made = this.#settings.Create(bodies[parent], bodies[child]);
    system.AddConstraint(made);
    this.#made.push(made);
    if (!this.#hasMotors) return;
    const motor = jolt.castObject(made, jolt.SwingTwistConstraint);
    motor.SetSwingMotorState(jolt.EMotorState_PositionAndVelocity);
    motor.SetTwistMotorState(jolt.EMotorState_PositionAndVelocity);
    turnBetween(before, after, childTurn, turn, 0);
    v.set(turn.subarray(0, 3));
    turnBetween(before, after, parentTurn, turn, 0);
    for (let axis = 0; axis < 3; axis++) v[axis] = (2 * (v[axis] - turn[axis])) / seconds;
    rotateVector(after, childTurn, v, 0, v, 0, -1);
    // Jolt's constraint space is twist, normal and plane: X, -Z and Y of the child.
    this.#world.vector.Set(v[0], -v[2], v[1]);
    motor.SetTargetAngularVelocityCS(this.#world.vector);
  }

  /** Jolt frees each as it is removed. */
  clear(): void {
    while (this.#made.length > 0) this.#world.system.RemoveConstraint(this.#made.pop() as Jolt.Constraint);
  }
}

/** Where the animation has an agent's parts at the two ends of a step. */
export interface Step {
  before: Float64Array;
  after: Float64Array;
  seconds: number;
}
