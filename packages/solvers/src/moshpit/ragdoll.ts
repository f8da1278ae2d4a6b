import { type Capsule, jointMatrices, type Model, type Pose, restSize, skinningMatrices } from "@crowdfarm/character";
import { groupBy } from "@crowdfarm/common";
import { AFTER_MODIFIERS, type OffsetList } from "@crowdfarm/crowd";
import {
  AFFINE,
  addScaled,
  affineFromTransform,
  type Floats,
  identityAffine,
  inverseOf,
  makeTransform,
  multiplyAffines,
  multiplyQuatsAt,
  ROTATION,
  rotateVector,
  SCALE,
  subtract,
  TRANSFORM,
  transformPoint,
  type Vec3,
  vec3At,
} from "@crowdfarm/geometry";
import { anyCapsules, posedCapsules } from "@crowdfarm/motion";

/** Floats in the place of a part in the world: its joint's position, then its rotation. */
export const PLACE = 7;

export interface Part {
  joint: number;
  /** The part that it hangs on, which comes before it, or -1 for the first. */
  parent: number;
  /** Whether its joint is below its parent's. If not, it needs a translation to stay with it. */
  isBelow: boolean;
  /** In the joint's space, without its scale. */
  capsules: Omit<Capsule, "joint">[];
  /** A ball around them. */
  middle: Vec3;
  radius: number;
}

const STILL = [0, 0, 0, 1];
/** The share of its size by which a joint may part or press together: 2 cm in a person. */
const MOST_GIVE = 0.012;
/** An offset is left out when it turns by less than twice this, in radians, and moves by less than this in metres. */
const SLIGHT = 2e-5;

/** A character as jointed rigid parts. It reads their places from a pose, and turns other places into joint offsets. */
export class Ragdoll {
  readonly model: Model;
  readonly parts: Part[];
  readonly #size: number;
  /** Of the pose that was read last, in the model's space. */
  readonly #matrices: Float64Array;
  readonly #rotations: Float64Array;
  readonly #toWorld = identityAffine();
  /** For each part, the turn in the world from where its pose has it to where it is. */
  readonly #turns: Float64Array;

  constructor(model: Model) {
    const { skeleton } = model;
    this.model = model;
    this.#size = Math.max(...restSize(model));
    this.#matrices = new Float64Array(skeleton.inverseBinds.length);
    this.#rotations = new Float64Array(4 * skeleton.parents.length);
    this.#read(skeleton.restPose, makeTransform());

    const atRest = posedCapsules(anyCapsules(model), skinningMatrices(skeleton, skeleton.restPose));
    const groups = [...groupBy(atRest, ({ joint }) => joint)].sort(([a], [b]) => a - b);
    const joints = groups.map(([joint]) => joint);
    this.parts = groups.map(([joint, own], index) => {
      let above = skeleton.parents[joint];
      while (above >= 0 && !joints.includes(above)) above = skeleton.parents[above];
      const local = (point: Vec3) => {
        const offset = subtract(point, vec3At(this.#matrices, joint * AFFINE + 9));
        rotateVector(this.#rotations, 4 * joint, offset, 0, offset, 0, -1);
        return offset;
      };
      const capsules = own.map(({ from, to, radius }) => ({ from: local(from), to: local(to), radius }));
      const parent = above >= 0 ? joints.indexOf(above) : Math.min(0, index - 1);
      return { joint, parent, isBelow: above >= 0, capsules, ...ballAround(capsules) };
    });
    this.#turns = new Float64Array(4 * this.parts.length);
  }

  /** Its longest side at rest, for an agent with that transform. */
  sizeAt(transform: Floats): number {
    return this.#size * transform[SCALE];
  }

  /** Where a pose has the parts, for an agent with that transform. */
  places(pose: Pose, transform: Floats, out = new Float64Array(PLACE * this.parts.length)): Float64Array {
    this.#read(pose, transform);
    const m = this.#toWorld;
    const matrices = this.#matrices;
    this.parts.forEach(({ joint }, part) => {
      const at = joint * AFFINE + 9;
      for (let axis = 0; axis < 3; axis++) {
        out[part * PLACE + axis] =
          m[axis] * matrices[at] + m[3 + axis] * matrices[at + 1] + m[6 + axis] * matrices[at + 2] + m[9 + axis];
      }
      multiplyQuatsAt(transform, ROTATION, this.#rotations, 4 * joint, out, part * PLACE + ROTATION);
    });
    return out;
  }

  /** Adds what takes a pose to the parts' places, but for joints that they part by more than flesh would give. */
  addOffsets(pose: Pose, transform: Floats, places: Float64Array, list: OffsetList, row: number): void {
    const posed = this.places(pose, transform);
    const turns = this.#turns;
    const turn = [...STILL];
    const most = MOST_GIVE * this.sizeAt(transform);
    const reached: Vec3[] = [];
    this.parts.forEach(({ joint, parent, isBelow }, part) => {
      const [own, wanted] = [vec3At(posed, part * PLACE), vec3At(places, part * PLACE)];
      turnBetween(posed, places, part * PLACE + ROTATION, turns, 4 * part);
      reached.push(wanted);
      if (!isBelow) {
        this.#addOffset(joint, transform, turns.subarray(4 * part, 4 * part + 4), subtract(wanted, own), list, row);
        return;
      }
      const bone = subtract(own, vec3At(posed, parent * PLACE));
      rotateVector(turns, 4 * parent, bone, 0, bone, 0);
      const rigid = addScaled(reached[parent], bone, 1);
      const gap = subtract(wanted, rigid);
      const give = addScaled([0, 0, 0], gap, Math.min(1, most / Math.hypot(...gap)));
      reached[part] = addScaled(rigid, give, 1);
      // Both are wanted as they are before the parent's own offset turns them.
      rotateVector(turns, 4 * parent, give, 0, give, 0, -1);
      multiplyQuatsAt(turns, 4 * parent, turns, 4 * part, turn, 0, -1);
      this.#addOffset(joint, transform, turn, give, list, row);
    });
  }

  /** Adds what takes the whole of a pose along with another's part, which has gone from one place to another. */
  addCarried(pose: Pose, transform: Floats, from: Floats, to: Floats, list: OffsetList, row: number): void {
    this.#read(pose, transform);
    const turn = [...STILL];
    turnBetween(from, to, ROTATION, turn, 0);
    this.model.skeleton.parents.forEach((parent, joint) => {
      if (parent >= 0) return;
      const own = transformPoint(this.#toWorld, 0, vec3At(pose, joint * TRANSFORM));
      const arm = subtract(own, vec3At(from, 0));
      rotateVector(turn, 0, arm, 0, arm, 0);
      this.#addOffset(joint, transform, turn, subtract(addScaled(vec3At(to, 0), arm, 1), own), list, row);
    });
  }

  /** The turn and the step are in the world, and an offset is in the space of the joint's parent. */
  #addOffset(joint: number, transform: Floats, turn: Floats, step: Vec3, list: OffsetList, row: number): void {
    if (Math.max(Math.hypot(...step), Math.hypot(turn[0], turn[1], turn[2])) < SLIGHT) return;
    const above = this.model.skeleton.parents[joint];
    const toWorld = this.#toWorld.slice();
    const axis = vec3At(turn, 0);
    rotateVector(transform, ROTATION, axis, 0, axis, 0, -1);
    if (above >= 0) {
      rotateVector(this.#rotations, 4 * above, axis, 0, axis, 0, -1);
      multiplyAffines(this.#toWorld, 0, this.#matrices, above * AFFINE, toWorld, 0);
    }
    // Below a joint that a clip scales to nothing, no step can be taken.
    const toParent = inverseOf(toWorld.fill(0, 9));
    const moved = toParent ? transformPoint(toParent, 0, step) : [0, 0, 0];
    list.add(row, joint + AFTER_MODIFIERS, [...moved, ...axis, turn[3]]);
  }

  #read(pose: Pose, transform: Floats): void {
    const { skeleton } = this.model;
    const rotations = this.#rotations;
    affineFromTransform(transform, 0, this.#toWorld, 0);
    jointMatrices(skeleton, pose, this.#matrices);
    for (let joint = 0; joint < skeleton.parents.length; joint++) {
      const parent = skeleton.parents[joint];
      const at = joint * TRANSFORM + ROTATION;
      multiplyQuatsAt(parent < 0 ? STILL : rotations, parent < 0 ? 0 : 4 * parent, pose, at, rotations, 4 * joint);
    }
  }
}

const back = new Float64Array(4);

/** The turn in the world that takes one rotation to another, the short way. Both lie at `at`. */
export function turnBetween(from: Floats, to: Floats, at: number, out: Floats, outAt: number): void {
  const cosine = from[at] * to[at] + from[at + 1] * to[at + 1] + from[at + 2] * to[at + 2] + from[at + 3] * to[at + 3];
  const sign = cosine < 0 ? -1 : 1;
  for (let i = 0; i < 3; i++) back[i] = -sign * from[at + i];
  back[3] = sign * from[at + 3];
  multiplyQuatsAt(to, at, back, 0, out, outAt);
}

/** Where a point of a part is in the world, for an agent of that scale. */
export function pointOfPart(places: Floats, part: number, point: Floats, scale: number, out: Floats, at: number): void {
  rotateVector(places, part * PLACE + ROTATION, point, 0, out, at);
  for (let axis = 0; axis < 3; axis++) out[at + axis] = places[part * PLACE + axis] + scale * out[at + axis];
}

export function ballAround(capsules: Omit<Capsule, "joint">[]): { middle: Vec3; radius: number } {
  const ends = capsules.flatMap(({ from, to, radius }) => [from, to].map((point) => ({ point, radius })));
  const middle = [0, 1, 2].map((axis) => {
    const sides = ends.flatMap(({ point, radius }) => [point[axis] - radius, point[axis] + radius]);
    return (Math.min(...sides) + Math.max(...sides)) / 2;
  }) as Vec3;
  return {
    middle,
    radius: Math.max(...ends.map(({ point, radius }) => Math.hypot(...subtract(point, middle)) + radius)),
  };
}
