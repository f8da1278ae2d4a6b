import { clamp, type Quat, type Vec3 } from "@crowdfarm/geometry";
import { quat, vec3 } from "gl-matrix";
import { DOWN, newQuat, newVec3 } from "../maths.ts";

const along = newVec3();
const across = newVec3();
const was = newVec3();
const correction = newQuat();

/** An arm or a leg while it is being posed, in the model's space. */
export class Limb {
  readonly top = newVec3();
  readonly middle = newVec3();
  readonly end = newVec3();
  /** How the hand's direction differs from the lower bone's, as a difference of unit vectors. */
  readonly cock = newVec3();
  readonly upper: number;
  readonly lower: number;

  constructor([upper, lower]: [number, number]) {
    this.upper = upper;
    this.lower = lower;
  }

  /** Forward kinematics, from the turns of both bones and perhaps of the hand. */
  hang(top: Vec3, turns: Quat[]): void {
    vec3.copy(this.top, top);
    vec3.scaleAndAdd(this.middle, top, vec3.transformQuat(along, DOWN, turns[0]), this.upper);
    vec3.scaleAndAdd(this.end, this.middle, vec3.transformQuat(along, DOWN, turns[1]), this.lower);
    vec3.subtract(this.cock, vec3.transformQuat(this.cock, DOWN, turns[2] ?? turns[1]), along);
  }

  /** From the top at 0, by the middle joint at 1 and the end at 2, on into the hand in lengths of the lower bone. */
  pointAt(part: number, out: Vec3): Vec3 {
    if (part <= 1) vec3.lerp(out, this.top, this.middle, part);
    else vec3.lerp(out, this.middle, this.end, part - 1);
    if (part > 2) vec3.scaleAndAdd(out, out, this.cock, (part - 2) * this.lower);
    return out;
  }

  /** Two-bone inverse kinematics by the law of cosines. The middle joint goes towards `pole`, a direction. */
  reach(target: Vec3, pole: Vec3): void {
    const { top, upper, lower } = this;
    const distance = clamp(vec3.distance(target, top), Math.abs(upper - lower) + 1e-6, upper + lower);
    vec3.normalize(along, vec3.subtract(along, target, top));
    vec3.normalize(across, vec3.scaleAndAdd(across, pole, along, -vec3.dot(pole, along)));
    const forwards = (upper ** 2 - lower ** 2 + distance ** 2) / (2 * distance);
    const sideways = Math.sqrt(Math.max(0, upper ** 2 - forwards ** 2));
    vec3.scaleAndAdd(this.middle, vec3.scaleAndAdd(this.middle, top, along, forwards), across, sideways);
    vec3.scaleAndAdd(this.end, top, along, distance);
  }

  /** Gives the bones their lengths back after their ends were pushed, and keeps their directions. */
  restoreLengths(): void {
    vec3.normalize(along, vec3.subtract(along, this.end, this.middle));
    vec3.normalize(across, vec3.subtract(across, this.middle, this.top));
    vec3.scaleAndAdd(this.middle, this.top, across, this.upper);
    vec3.scaleAndAdd(this.end, this.middle, along, this.lower);
  }

  /** The turns that put both bones where they now are, with the twist that they had in `turns`. */
  turnsFrom(turns: Quat[], upper: Quat, lower: Quat): void {
    aim(turns[0], this.top, this.middle, upper);
    aim(turns[1], this.middle, this.end, lower);
  }
}

function aim(turn: Quat, from: Vec3, to: Vec3, out: Quat): void {
  vec3.transformQuat(was, DOWN, turn);
  vec3.normalize(along, vec3.subtract(along, to, from));
  // The half-way quaternion. gl-matrix's rotationTo ignores small angles, which would let planted feet creep.
  vec3.cross(across, was, along);
  quat.set(correction, across[0], across[1], across[2], 1 + 1e-9 + vec3.dot(was, along));
  quat.multiply(out, quat.normalize(correction, correction), turn);
}
