import { jointMatrices, type Model, type Pose, type Skeleton, vertexCount, weightAt } from "@crowdfarm/character";
import { canonicalJson } from "@crowdfarm/common";
import {
  AFFINE,
  addBoxToBounds,
  boxFromBounds,
  clearBounds,
  emptyBounds,
  multiplyAffines,
  vec3At,
} from "@crowdfarm/geometry";
import { offsetRanges } from "./shape-bounds.ts";

const NOWHERE = [0, 0, 0];

/**
 * For each joint, a box around every vertex that it moves. A skinned vertex is a weighted mean of points in these
 * boxes, so they bound a posed body without skinning it.
 */
export class JointBoxes {
  /** Floats that one pose takes: its boxes, and from `weightsAt` on the weights of its blend shapes. */
  readonly size: number;
  readonly weightsAt: number;
  /** Of the boxes that were posed last. */
  readonly bounds = emptyBounds();
  readonly #skeleton: Skeleton;
  /** Children before parents: hands and feet tell two poses apart soonest. */
  readonly #joints: number[];
  readonly #boxes: Float64Array;
  readonly #matrices: Float64Array;
  readonly #posed: Float32Array;

  /** For models that share one skeleton. */
  constructor(models: Model[]) {
    this.#skeleton = models[0].skeleton;
    const { inverseBinds, joints } = this.#skeleton;
    const bounds = joints.map(emptyBounds);
    /** The box that a vertex keeps to, in the mesh's space and in a joint's. */
    const [reach, bound] = [new Float64Array(AFFINE), new Float64Array(AFFINE)];
    for (const model of models) {
      const rangeOf = offsetRanges(model);
      for (const mesh of model.lods.flat()) {
        for (let vertex = 0; vertex < vertexCount(mesh); vertex++) {
          const point = vec3At(mesh.positions, 3 * vertex);
          const [low, high] = mesh.shapes?.length ? rangeOf(mesh, vertex) : [NOWHERE, NOWHERE];
          for (let axis = 0; axis < 3; axis++) {
            reach[4 * axis] = (high[axis] - low[axis]) / 2;
            reach[9 + axis] = point[axis] + (high[axis] + low[axis]) / 2;
          }
          for (let slot = vertex * mesh.influences; slot < (vertex + 1) * mesh.influences; slot++) {
            if (mesh.weights[slot] === 0) continue;
            multiplyAffines(inverseBinds, mesh.joints[slot] * AFFINE, reach, 0, bound, 0);
            addBoxToBounds(bound, 0, bounds[mesh.joints[slot]]);
          }
        }
      }
    }
    this.#joints = [...joints.keys()].filter((joint) => Number.isFinite(bounds[joint][0])).reverse();
    this.weightsAt = this.#joints.length * AFFINE;
    this.size = this.weightsAt + (this.#skeleton.shapes?.length ?? 0);
    this.#boxes = new Float64Array(this.weightsAt);
    for (const [i, joint] of this.#joints.entries()) boxFromBounds(bounds[joint], this.#boxes, i * AFFINE);
    this.#matrices = new Float64Array(inverseBinds.length);
    this.#posed = new Float32Array(this.size);
  }

  /** Sets `bounds`, and writes the boxes in the model's space. */
  pose(pose: Pose, out: Float32Array = this.#posed, from = 0): void {
    jointMatrices(this.#skeleton, pose, this.#matrices);
    clearBounds(this.bounds);
    for (let i = 0; i < this.#joints.length; i++) {
      multiplyAffines(this.#matrices, this.#joints[i] * AFFINE, this.#boxes, i * AFFINE, out, from + i * AFFINE);
      addBoxToBounds(out, from + i * AFFINE, this.bounds);
    }
    for (let at = this.weightsAt; at < this.size; at++)
      out[from + at] = pose[weightAt(this.#skeleton, at - this.weightsAt)];
  }
}

/** For each model, the index of the first with the same skeleton. Such a family can share poses. */
export function skeletonFamilies(models: Model[]): number[] {
  const keys = models.map(({ skeleton: { joints, parents, inverseBinds, shapes } }) =>
    canonicalJson([joints, [...parents], [...inverseBinds], shapes]),
  );
  return keys.map((key) => keys.indexOf(key));
}
