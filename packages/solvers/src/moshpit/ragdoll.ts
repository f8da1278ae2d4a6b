import { type Capsule, jointMatrices, type Model, type Pose, restSize, skinningMatrices } from "@crowdfarm/character";
import { groupBy } from "@crowdfarm/common";
import { AFTER_MODIFIERS, OFFSET, type OffsetList } from "@crowdfarm/crowd";
import { AFFINE, invertAffine, ROTATION, SCALE, subtract, TRANSFORM, type Vec3, vec3At } from "@crowdfarm/geometry";
import { anyCapsules, posedCapsules } from "@crowdfarm/motion";
import { compose, turned } from "../doubles.ts";
import { Capsules } from "./capsules.ts";
import { PLACE, turnBetween } from "./places.ts";
import type { Player } from "./player.ts";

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

/** A pose as a ragdoll reads it, in the model's space. Twins share one. */
export interface Stance {
  /** By joint. */
  matrices: Float64Array;
  rotations: Float64Array;
  /** Of the parts. */
  places: Float64Array;
  /** Around the capsules: a centre and a radius. */
  ball: Float64Array;
}

const STILL = Float64Array.of(0, 0, 0, 1);
/** The share of its size by which a joint may part or press together: 2 cm in a person. */
const MOST_GIVE = 0.012;
/** An offset is left out when it turns by less than twice this, in radians, and moves by less than this in metres. */
const SLIGHT = 2e-5;

const [step, arm, turn] = Array.from({ length: 3 }, () => new Float64Array(4));
const offset = new Float64Array(OFFSET);
const inverse = new Float64Array(AFFINE);

/** A character as jointed rigid parts. It reads their places from a pose, and turns other places into joint offsets. */
export class Ragdoll {
  readonly model: Model;
  readonly parts: Part[];
  readonly #size: number;
  readonly #capsules: Capsules;
  /** For each part: the turn in the world from where its pose has it to where it is, and where offsets take its joint. */
  readonly #turns: Float64Array;
  readonly #reached: Float64Array;

  constructor(model: Model) {
    const { skeleton } = model;
    this.model = model;
    this.#size = Math.max(...restSize(model));
    const { matrices, rotations } = this.#jointsOf(skeleton.restPose);

    const atRest = posedCapsules(anyCapsules(model), skinningMatrices(skeleton, skeleton.restPose));
    const groups = [...groupBy(atRest, ({ joint }) => joint)].sort(([a], [b]) => a - b);
    const joints = groups.map(([joint]) => joint);
    this.parts = groups.map(([joint, own], index) => {
      let above = skeleton.parents[joint];
      while (above >= 0 && !joints.includes(above)) above = skeleton.parents[above];
      const local = (point: Vec3) => {
        arm.set(subtract(point, vec3At(matrices, joint * AFFINE + 9)));
        turned(rotations, 4 * joint, arm, 0, arm, 0, -1);
        return vec3At(arm, 0);
      };
      const capsules = own.map(({ from, to, radius }) => ({ from: local(from), to: local(to), radius }));
      const parent = above >= 0 ? joints.indexOf(above) : Math.min(0, index - 1);
      return { joint, parent, isBelow: above >= 0, capsules, ...ballAround(capsules) };
    });
    this.#capsules = new Capsules(this.parts, 1);
    this.#turns = new Float64Array(4 * this.parts.length);
    this.#reached = new Float64Array(3 * this.parts.length);
  }

  /** Its longest side at rest, for an agent with that transform. */
  sizeAt(transform: Float64Array): number {
    return this.#size * transform[SCALE];
  }

  stanceOf(pose: Pose): Stance {
    const { matrices, rotations } = this.#jointsOf(pose);
    const places = new Float64Array(PLACE * this.parts.length);
    for (let part = 0; part < this.parts.length; part++) {
      const { joint } = this.parts[part];
      for (let axis = 0; axis < 3; axis++) places[part * PLACE + axis] = matrices[joint * AFFINE + 9 + axis];
      for (let i = 0; i < 4; i++) places[part * PLACE + ROTATION + i] = rotations[4 * joint + i];
    }
    this.#capsules.moveTo(places);
    return { matrices, rotations, places, ball: this.#capsules.ball.slice() };
  }

  /** Adds what takes a player to the parts' places, but for joints that they part by more than flesh would give. */
  addOffsets(player: Player, places: Float64Array, list: OffsetList): void {
    const posed = player.places;
    const turns = this.#turns;
    const reached = this.#reached;
    const most = MOST_GIVE * this.sizeAt(player.transform);
    for (let part = 0, at = 0; part < this.parts.length; part++, at += PLACE) {
      const { joint, parent, isBelow } = this.parts[part];
      turnBetween(posed, places, at + ROTATION, turns, 4 * part);
      if (isBelow) {
        for (let axis = 0; axis < 3; axis++) arm[axis] = posed[at + axis] - posed[parent * PLACE + axis];
        turned(turns, 4 * parent, arm, 0, arm, 0);
        for (let axis = 0; axis < 3; axis++) step[axis] = places[at + axis] - reached[3 * parent + axis] - arm[axis];
        const give = Math.min(1, most / Math.sqrt(squareOf(step)));
        for (let axis = 0; axis < 3; axis++) {
          step[axis] *= give;
          reached[3 * part + axis] = reached[3 * parent + axis] + arm[axis] + step[axis];
        }
        // Both are wanted as they are before the parent's own offset turns them.
        turned(turns, 4 * parent, step, 0, step, 0, -1);
        compose(turns, 4 * parent, turns, 4 * part, turn, 0, -1);
      } else {
        for (let axis = 0; axis < 3; axis++) {
          step[axis] = places[at + axis] - posed[at + axis];
          reached[3 * part + axis] = places[at + axis];
        }
        for (let i = 0; i < 4; i++) turn[i] = turns[4 * part + i];
      }
      this.#addOffset(joint, player, list);
    }
  }

  /** Adds what takes the whole of a player along with another's part, which has gone from one place to another. */
  addCarried(player: Player, from: Float64Array, to: Float64Array, list: OffsetList): void {
    const { transform, stance } = player;
    const own = new Float64Array(3);
    turnBetween(from, to, ROTATION, turn, 0);
    this.model.skeleton.parents.forEach((parent, joint) => {
      if (parent >= 0) return;
      turned(transform, ROTATION, stance.matrices, joint * AFFINE + 9, own, 0);
      for (let axis = 0; axis < 3; axis++) {
        own[axis] = transform[axis] + transform[SCALE] * own[axis];
        arm[axis] = own[axis] - from[axis];
      }
      turned(turn, 0, arm, 0, arm, 0);
      for (let axis = 0; axis < 3; axis++) step[axis] = to[axis] + arm[axis] - own[axis];
      this.#addOffset(joint, player, list);
    });
  }

  /** From `turn` and `step`, which are in the world. An offset is in the space of the joint's parent. */
  #addOffset(joint: number, { row, transform, stance }: Player, list: OffsetList): void {
    if (Math.max(squareOf(step), squareOf(turn)) < SLIGHT * SLIGHT) return;
    const above = this.model.skeleton.parents[joint];
    turned(transform, ROTATION, step, 0, offset, 0, -1);
    turned(transform, ROTATION, turn, 0, offset, ROTATION, -1);
    offset[ROTATION + 3] = turn[3];
    if (above >= 0) {
      turned(stance.rotations, 4 * above, offset, ROTATION, offset, ROTATION, -1);
      invertAffine(stance.matrices, above * AFFINE, inverse, 0);
      const x = offset[0];
      const y = offset[1];
      const z = offset[2];
      for (let axis = 0; axis < 3; axis++)
        offset[axis] = inverse[axis] * x + inverse[3 + axis] * y + inverse[6 + axis] * z;
    }
    for (let axis = 0; axis < 3; axis++) offset[axis] /= transform[SCALE];
    // Below a joint that a clip scales to nothing, no step can be taken.
    if (!Number.isFinite(Math.fround(squareOf(offset)))) offset.fill(0, 0, 3);
    list.add(row, joint + AFTER_MODIFIERS, offset);
  }

  #jointsOf(pose: Pose): Pick<Stance, "matrices" | "rotations"> {
    const { skeleton } = this.model;
    const matrices = new Float64Array(skeleton.inverseBinds.length);
    const rotations = new Float64Array(4 * skeleton.parents.length);
    jointMatrices(skeleton, pose, matrices);
    for (let joint = 0; joint < skeleton.parents.length; joint++) {
      const parent = skeleton.parents[joint];
      for (let i = 0; i < 4; i++) turn[i] = pose[joint * TRANSFORM + ROTATION + i];
      compose(parent < 0 ? STILL : rotations, parent < 0 ? 0 : 4 * parent, turn, 0, rotations, 4 * joint);
    }
    return { matrices, rotations };
  }
}

const squareOf = (vector: Float64Array) => vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2];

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
