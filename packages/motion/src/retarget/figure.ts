import type { Pose } from "@crowdfarm/character";
import { type Quat, ROTATION, TRANSFORM, type Vec3, vec3At } from "@crowdfarm/geometry";
import { quat, vec3 } from "gl-matrix";
import { newQuat, newVec3, quatAt } from "../maths.ts";
import type { Rig } from "../rig/rig.ts";

const ORIGIN = newVec3();
const IDENTITY = newQuat();
const undo = newQuat();
const local = newQuat();
const offset = newVec3();

/** A rig while it is being posed by the turns of its humanoid joints. Every other joint keeps its rest pose. */
export class Figure {
  /** By joint. Set them, and call `place` or `write`. */
  readonly turns: Quat[];
  readonly places: Vec3[];
  readonly rotations: Quat[];
  readonly #rig: Rig;
  readonly #links: { joint: number; parent: number; offset: Vec3; rest: Quat; driven: boolean }[];

  constructor(rig: Rig) {
    const { parents, restPose } = rig.skeleton;
    const { hips, spine, neck, head, left, right } = rig.humanoid;
    const driven = new Set([hips, ...spine, neck, head, ...Object.values(left), ...Object.values(right)]);
    const needed = new Set(driven);
    for (let joint = parents.length - 1; joint >= 0; joint--) if (needed.has(joint)) needed.add(parents[joint]);
    this.#rig = rig;
    this.#links = [...parents.keys()]
      .filter((joint) => needed.has(joint))
      .map((joint) => ({
        joint,
        parent: parents[joint],
        offset: vec3At(restPose, joint * TRANSFORM),
        rest: quatAt(restPose, joint * TRANSFORM + ROTATION),
        driven: driven.has(joint),
      }));
    this.turns = Array.from(parents, newQuat);
    this.rotations = Array.from(parents, newQuat);
    this.places = Array.from(parents, newVec3);
  }

  /** Forward kinematics, with the hips where they rest. */
  place(): void {
    this.#rotate();
    for (const { joint, parent, offset } of this.#links) {
      const place = vec3.transformQuat(this.places[joint], offset, parent < 0 ? IDENTITY : this.rotations[parent]);
      vec3.add(place, place, parent < 0 ? ORIGIN : this.places[parent]);
    }
  }

  /** Writes a whole pose at `at`, with the hips moved by `shift`. */
  write(shift: Vec3, out: Pose, at: number): void {
    this.#rotate();
    out.set(this.#rig.skeleton.restPose, at);
    for (const { joint, parent, driven } of this.#links) {
      if (!driven) continue;
      const to = at + joint * TRANSFORM;
      quat.conjugate(undo, parent < 0 ? IDENTITY : this.rotations[parent]);
      quat.multiply(local, undo, this.rotations[joint]);
      for (let i = 0; i < 4; i++) out[to + ROTATION + i] = local[i];
      if (joint !== this.#rig.humanoid.hips) continue;
      vec3.transformQuat(offset, shift, undo);
      for (let axis = 0; axis < 3; axis++) out[to + axis] += offset[axis];
    }
  }

  #rotate(): void {
    const { rotations, turns } = this;
    for (const { joint, parent, rest, driven } of this.#links) {
      if (driven) quat.multiply(rotations[joint], turns[joint], this.#rig.neutral[joint]);
      else quat.multiply(rotations[joint], parent < 0 ? IDENTITY : rotations[parent], rest);
    }
  }
}
