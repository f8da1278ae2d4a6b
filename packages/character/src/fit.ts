import {
  AFFINE,
  addPointsToBounds,
  emptyBounds,
  type Floats,
  invertAffine,
  makeTransform,
  matrixOf,
  multiplyQuats,
  productOf,
  type Quat,
  ROTATION,
  SCALE,
  TRANSFORM,
  transformPoint,
  type Vec3,
  vec3At,
} from "@crowdfarm/geometry";
import { transformMesh } from "./mesh.ts";
import type { Model } from "./model.ts";
import { skinningMatrices, skinPositions } from "./skin.ts";

/** The size of the box around the finest level in the rest pose. */
export function restSize(model: Model): Vec3 {
  const bounds = restBounds(model);
  return [bounds[3] - bounds[0], bounds[4] - bounds[1], bounds[5] - bounds[2]];
}

/** The least x, y and z of the rest pose, then the greatest. */
export function restBounds({ skeleton, lods }: Model): Float64Array {
  if (lods[0].length === 0) return new Float64Array(6);
  const skinning = skinningMatrices(skeleton, skeleton.restPose);
  const bounds = emptyBounds();
  for (const mesh of lods[0]) addPointsToBounds(skinPositions(mesh, skinning), bounds);
  return bounds;
}

/** Puts the transform at `at` under a parent, in place. Exact only if the parent scales evenly. */
export function prependTransform(parent: Floats, transforms: Floats, at: number): void {
  const quatAt = (q: Floats, from: number): Quat => [q[from], q[from + 1], q[from + 2], q[from + 3]];
  const translation = transformPoint(matrixOf(parent), 0, vec3At(transforms, at));
  const rotation = multiplyQuats(quatAt(parent, ROTATION), quatAt(transforms, at + ROTATION));
  for (let i = 0; i < 3; i++) {
    transforms[at + i] = translation[i];
    transforms[at + SCALE + i] *= parent[SCALE + i];
  }
  for (let i = 0; i < 4; i++) transforms[at + ROTATION + i] = rotation[i];
}

/** Turns and scales a model about its origin, leaving joint scales as they are. Gaits scale, but do not turn. */
export function transformModel(model: Model, rotation: Quat, scale: number): Model {
  const { skeleton, origin } = model;
  const turn = makeTransform([0, 0, 0], rotation);
  const transformPoses = (poses: Float32Array) => {
    const out = poses.slice();
    for (let key = 0; key < out.length; key += skeleton.restPose.length) {
      skeleton.parents.forEach((parent, joint) => {
        const at = key + joint * TRANSFORM;
        for (let i = at; i < at + ROTATION; i++) out[i] *= scale;
        if (parent < 0) prependTransform(turn, out, at);
      });
    }
    return out;
  };

  const grow = matrixOf(makeTransform([0, 0, 0], [0, 0, 0, 1], [scale, scale, scale]));
  const toNew = productOf(grow, matrixOf(turn));
  const toOld = new Float64Array(AFFINE);
  invertAffine(toNew, 0, toOld, 0);
  const inverseBinds = skeleton.inverseBinds.slice();
  for (let at = 0; at < inverseBinds.length; at += AFFINE) {
    inverseBinds.set(productOf(grow, inverseBinds.subarray(at, at + AFFINE), toOld), at);
  }

  return {
    ...model,
    skeleton: { ...skeleton, restPose: transformPoses(skeleton.restPose), inverseBinds },
    clips: model.clips.map((clip) => ({
      ...clip,
      poses: transformPoses(clip.poses),
      ...(clip.gait && { gait: { ...clip.gait, speed: clip.gait.speed * scale } }),
    })),
    lods: model.lods.map((meshes) => meshes.map((mesh) => transformMesh(mesh, toNew))),
    ...(origin?.body && {
      origin: {
        ...origin,
        body: { ...origin.body, inverseBinds: origin.body.inverseBinds.map((term) => term * scale) },
      },
    }),
    ...(model.capsules && {
      capsules: model.capsules.map(({ joint, from, to, radius }) => ({
        joint,
        from: transformPoint(toNew, 0, from),
        to: transformPoint(toNew, 0, to),
        radius: radius * scale,
      })),
    }),
  };
}
