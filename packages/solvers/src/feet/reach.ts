import { OFFSET, type OffsetList } from "@crowdfarm/crowd";
import { normalizeQuat, ROTATION, turnAbout } from "@crowdfarm/geometry";
import { compose, turned } from "../doubles.ts";
import type { Leg, Legs } from "./legs.ts";

/** Metres and radians. Less is left out of the cache. */
export const LEAST_MOVE = 0.002;
const LEAST_TURN = 0.008;
/** A knee is quick near its stop, so a leg takes up only this share of the slack that its clips leave it. */
const SLACK = 0.4;
/** The share of a foot's twist that its knee follows. */
const KNEE_TWIST = 0.6;
/** Bends a straight leg towards its toes. It is against the sine of the knee's angle. */
const KNEE_BIAS = 0.02;

const vector = () => new Float64Array(3);
const quat = () => Float64Array.of(0, 0, 0, 1);
const [thigh, shin, along, hinge, bone, was] = Array.from({ length: 6 }, vector);
const [twist, upperTurn, lowerTurn, unturned] = Array.from({ length: 4 }, quat);
const offset = new Float64Array(OFFSET);

/** Where one leg's foot must be, in the model's space. */
export class Goal {
  readonly ankle = vector();
  /** From the foot's rotation in the clips, and the part of it that is about Y. */
  readonly turn = quat();
  twist = 0;
}

/** The most by which the pelvis may be raised for a leg to reach its goal. */
export function headroom({ places }: Legs, leg: Leg, { ankle }: Goal): number {
  const hip = 3 * leg.upper;
  const longest = longestOf(places, leg);
  const level = (ankle[0] - places[hip]) ** 2 + (ankle[2] - places[hip + 2]) ** 2;
  // A goal that is far out to the side is not worth sitting down for.
  return ankle[1] + Math.sqrt(Math.max(longest ** 2 - level, 0.3 * longest ** 2)) - places[hip + 1];
}

export function raisePelvis(legs: Legs, height: number, row: number, out: OffsetList): void {
  const parent = legs.parents[legs.hips];
  offset.fill(0);
  offset[1] = height;
  offset[OFFSET - 1] = 1;
  if (parent >= 0) turned(legs.rotations, 4 * parent, offset, 0, offset, 0, -1);
  out.add(row, legs.joints[legs.hips], offset);
}

/** Two-bone inverse kinematics by the law of cosines, with the pelvis `raised`. The knee keeps its hinge. */
export function reach(legs: Legs, leg: Leg, goal: Goal, raised: number, row: number, out: OffsetList): void {
  const { places, rotations } = legs;
  for (let i = 0; i < 3; i++) {
    thigh[i] = places[3 * leg.lower + i] - places[3 * leg.upper + i];
    shin[i] = places[3 * leg.foot + i] - places[3 * leg.lower + i];
    along[i] = goal.ankle[i] - places[3 * leg.upper + i] - (i === 1 ? raised : 0);
    bone[i] = along[i] - thigh[i] - shin[i];
  }
  if (lengthOf(bone) < LEAST_MOVE) {
    addTurn(legs, leg.foot, unturned, goal.turn, 2 * LEAST_TURN, row, out);
    return;
  }
  const upper = lengthOf(thigh);
  const lower = lengthOf(shin);
  const shortest = Math.abs(upper - lower) + 0.1 * lower;
  // A leg that can fold no further keeps its foot's height, and so keeps it out of the ground.
  const level = along[0] ** 2 + along[2] ** 2;
  const spread = Math.sqrt(Math.max(1, (shortest ** 2 - along[1] ** 2) / (level || 1)));
  along[0] *= spread;
  along[2] *= spread;
  const distance = Math.max(shortest, Math.min(normalize(along), longestOf(places, leg)));

  turned(rotations, 4 * leg.foot, leg.sideways, 0, was, 0);
  cross(thigh, shin, hinge);
  // A knee that is bent backwards would turn the hinge over.
  const facing = hinge[0] * was[0] + hinge[1] * was[1] + hinge[2] * was[2] < 0 ? -1 : 1;
  for (let i = 0; i < 3; i++) hinge[i] = facing * hinge[i] + KNEE_BIAS * upper * lower * was[i];
  turnAbout(1, KNEE_TWIST * goal.twist, twist);
  turned(twist, 0, hinge, 0, hinge, 0);
  cross(along, hinge, bone);
  normalize(bone);

  const forwards = (upper ** 2 - lower ** 2 + distance ** 2) / (2 * distance);
  const sideways = Math.sqrt(Math.max(0, upper ** 2 - forwards ** 2));
  for (let i = 0; i < 3; i++) bone[i] = forwards * along[i] + sideways * bone[i];
  aim(thigh, twist, upperTurn);
  for (let i = 0; i < 3; i++) bone[i] = distance * along[i] - bone[i];
  aim(shin, upperTurn, lowerTurn);

  addTurn(legs, leg.upper, unturned, upperTurn, LEAST_TURN / 4, row, out);
  addTurn(legs, leg.lower, upperTurn, lowerTurn, LEAST_TURN / 2, row, out);
  addTurn(legs, leg.foot, lowerTurn, goal.turn, LEAST_TURN, row, out);
}

/** The turn `first`, and then the least that takes `from` on to `bone`. */
function aim(from: Float64Array, first: Float64Array, out: Float64Array): void {
  turned(first, 0, from, 0, was, 0);
  cross(was, bone, out);
  out[3] = lengthOf(was) * lengthOf(bone) + was[0] * bone[0] + was[1] * bone[1] + was[2] * bone[2];
  normalizeQuat(out, 0);
  compose(out, 0, first, 0, out, 0);
}

/** The offset that gives a joint a turn in the model's space, where the joints above it have been given `above`. */
function addTurn(
  legs: Legs,
  joint: number,
  above: Float64Array,
  turn: Float64Array,
  least: number,
  row: number,
  out: OffsetList,
): void {
  compose(above, 0, turn, 0, offset, ROTATION, -1);
  if (1 - offset[OFFSET - 1] ** 2 < (least / 2) ** 2) return;
  turned(legs.rotations, 4 * legs.parents[joint], offset, ROTATION, offset, ROTATION, -1);
  offset[0] = offset[1] = offset[2] = 0;
  out.add(row, legs.joints[joint], offset);
}

function longestOf(places: Float64Array, { upper, lower, foot }: Leg): number {
  const posed = apart(places, upper, foot);
  return posed + SLACK * (apart(places, upper, lower) + apart(places, lower, foot) - posed);
}

function apart(places: Float64Array, a: number, b: number): number {
  let squared = 0;
  for (let i = 0; i < 3; i++) squared += (places[3 * a + i] - places[3 * b + i]) ** 2;
  return Math.sqrt(squared);
}

function lengthOf(v: Float64Array): number {
  return Math.sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

/** In place. Returns the length that it had. */
function normalize(v: Float64Array): number {
  const length = lengthOf(v);
  for (let i = 0; i < 3; i++) v[i] /= length || 1;
  return length;
}

function cross(a: Float64Array, b: Float64Array, out: Float64Array): void {
  out[0] = a[1] * b[2] - a[2] * b[1];
  out[1] = a[2] * b[0] - a[0] * b[2];
  out[2] = a[0] * b[1] - a[1] * b[0];
}
