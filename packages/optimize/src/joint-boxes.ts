// For each joint, a box around every vertex that it moves. A skinned vertex is a weighted mean of points in these
// boxes, so they bound a posed body without skinning it.
import { jointMatrices, type Model, type Pose, type Skeleton, vertexCount } from "@crowdfarm/character";
import { canonicalJson } from "@crowdfarm/common";
import {
  AFFINE,
  addBoxToBounds,
  boxFromBounds,
  clearBounds,
  emptyBounds,
  identityAffine,
  multiplyAffines,
} from "@crowdfarm/geometry";
import { offsetRanges } from "./shape-bounds.ts";

/**
 * In each joint's space, for models that share one skeleton. Children come before parents: hands and feet tell two
 * poses apart soonest.
 */
export function jointBounds(models: Model[]): { joint: number; bounds: Float64Array }[] {
  const { inverseBinds: m, joints: names } = models[0].skeleton;
  const all = names.map(emptyBounds);
  /** The least and the most that blend shapes add to a vertex. */
  const range = new Float64Array(6);
  for (const model of models) {
    const writeRange = offsetRanges(model);
    for (const mesh of model.lods.flat()) {
      const { positions, influences, joints, weights, shapes } = mesh;
      range.fill(0);
      for (let vertex = 0; vertex < vertexCount(mesh); vertex++) {
        if (shapes?.length) writeRange(mesh, vertex, range);
        const x = positions[3 * vertex] + (range[3] + range[0]) / 2;
        const y = positions[3 * vertex + 1] + (range[4] + range[1]) / 2;
        const z = positions[3 * vertex + 2] + (range[5] + range[2]) / 2;
        for (let slot = vertex * influences; slot < (vertex + 1) * influences; slot++) {
          if (weights[slot] === 0) continue;
          const bounds = all[joints[slot]];
          for (let axis = 0, at = joints[slot] * AFFINE; axis < 3; axis++, at++) {
            const centre = m[at] * x + m[at + 3] * y + m[at + 6] * z + m[at + 9];
            const width =
              Math.abs(m[at]) * (range[3] - range[0]) +
              Math.abs(m[at + 3]) * (range[4] - range[1]) +
              Math.abs(m[at + 6]) * (range[5] - range[2]);
            if (centre - width / 2 < bounds[axis]) bounds[axis] = centre - width / 2;
            if (centre + width / 2 > bounds[3 + axis]) bounds[3 + axis] = centre + width / 2;
          }
        }
      }
    }
  }
  return all.flatMap((bounds, joint) => (Number.isFinite(bounds[0]) ? { joint, bounds } : [])).reverse();
}

/** Bounds one pose after another. The kernel's `PosedBoxes` does the same for whole crowds. */
export class JointBoxes {
  /** Of the boxes that were posed last, in the model's space. */
  readonly bounds = emptyBounds();
  readonly #skeleton: Skeleton;
  readonly #boxes: { joint: number; box: Float64Array }[];
  readonly #matrices: Float64Array;
  readonly #posed = new Float32Array(AFFINE);

  constructor(models: Model[]) {
    this.#skeleton = models[0].skeleton;
    this.#boxes = jointBounds(models).map(({ joint, bounds }) => {
      const box = identityAffine();
      boxFromBounds(bounds, box, 0);
      return { joint, box };
    });
    this.#matrices = new Float64Array(this.#skeleton.inverseBinds.length);
  }

  pose(pose: Pose): void {
    jointMatrices(this.#skeleton, pose, this.#matrices);
    clearBounds(this.bounds);
    for (const { joint, box } of this.#boxes) {
      multiplyAffines(this.#matrices, joint * AFFINE, box, 0, this.#posed, 0);
      addBoxToBounds(this.#posed, 0, this.bounds);
    }
  }
}

/** For each model, the index of the first with the same skeleton. Such a family can share poses. */
export function skeletonFamilies(models: Model[]): number[] {
  const keys = models.map(({ skeleton: { joints, parents, inverseBinds, shapes, paths } }) =>
    canonicalJson([joints, [...parents], [...inverseBinds], shapes, paths]),
  );
  return keys.map((key) => keys.indexOf(key));
}
