import { jointMatrices, type Model, type Pose, type Skeleton } from "@crowdfarm/character";
import { canonicalJson } from "@crowdfarm/common";
import {
  AFFINE,
  addBoxToBounds,
  addPointsToBounds,
  boxFromBounds,
  clearBounds,
  emptyBounds,
  multiplyAffines,
  transformPoint,
  vec3At,
} from "@crowdfarm/geometry";

/**
 * For each joint, a box around every vertex that it moves. A skinned vertex is a weighted mean of points in these
 * boxes, so they bound a posed body without skinning it.
 */
export class JointBoxes {
  /** Floats that the boxes of one pose take. */
  readonly size: number;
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
    for (const mesh of models.flatMap(({ lods }) => lods.flat())) {
      mesh.joints.forEach((joint, slot) => {
        if (mesh.weights[slot] === 0) return;
        const point = vec3At(mesh.positions, 3 * Math.floor(slot / mesh.influences));
        addPointsToBounds(transformPoint(inverseBinds, joint * AFFINE, point), bounds[joint]);
      });
    }
    this.#joints = [...joints.keys()].filter((joint) => Number.isFinite(bounds[joint][0])).reverse();
    this.size = this.#joints.length * AFFINE;
    this.#boxes = new Float64Array(this.size);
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
  }
}

/** For each model, the index of the first with the same skeleton. Such a family can share poses. */
export function skeletonFamilies(models: Model[]): number[] {
  const keys = models.map(({ skeleton: { joints, parents, inverseBinds } }) =>
    canonicalJson([joints, [...parents], [...inverseBinds]]),
  );
  return keys.map((key) => keys.indexOf(key));
}
