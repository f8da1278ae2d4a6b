import type { Pose, Skeleton } from "@crowdfarm/character";
import {
  AFFINE,
  affineFromTransform,
  type Floats,
  identityAffine,
  invertAffine,
  ROTATION,
  SCALE,
  TRANSFORM,
} from "@crowdfarm/geometry";
import { shapeTokens, weightsAttribute } from "./blend-shapes.ts";
import { type Attribute, type Prim, pickedSamples, type Sample, type Value } from "./layer.ts";
import { uniqueIdentifiers } from "./names.ts";
import type { Animated } from "./slot-joints.ts";

/** UsdSkel finds a joint's parent by its path, so each name in it must be a plain identifier. */
function jointsAttribute({ joints, parents, paths: given = [] }: Skeleton, some?: number[]): Attribute {
  const paths: string[] = [];
  for (const [joint, name] of uniqueIdentifiers(joints).entries()) {
    paths.push(given.at(joint) ?? (parents[joint] < 0 ? name : `${paths[parents[joint]]}/${name}`));
  }
  return { name: "joints", type: "token[]", uniform: true, value: some?.map((joint) => paths[joint]) ?? paths };
}

/** What the poses of a SkelAnimation are of. */
export function animationOrder(skeleton: Skeleton, animated?: Animated): Attribute[] {
  const value = animated?.hasShapes === false ? [] : shapeTokens(skeleton);
  const shapes = { name: "blendShapes", type: "token[]", uniform: true, value };
  return [jointsAttribute(skeleton, animated?.joints), ...(value.length > 0 ? [shapes] : [])];
}

export function skeletonPrim(skeleton: Skeleton): Prim {
  const attributes = [jointsAttribute(skeleton), ...skeletonTransforms(skeleton, skeleton.inverseBinds)];
  return { name: "Skeleton", type: "Skeleton", apiSchemas: ["SkelBindingAPI"], attributes };
}

/** Of as many joints as there are inverse binds. */
export function skeletonTransforms({ restPose }: Skeleton, inverseBinds: Floats): Attribute[] {
  const matrices = (name: string, write: (joint: number, out: Float64Array) => void): Attribute => {
    const value = Array.from({ length: inverseBinds.length / AFFINE }, (_, joint): Value => {
      const m = identityAffine();
      write(joint, m);
      return [0, 1, 2, 3].map((row) => [m[3 * row], m[3 * row + 1], m[3 * row + 2], row === 3 ? 1 : 0]);
    });
    return { name, type: "matrix4d[]", uniform: true, value };
  };
  return [
    matrices("bindTransforms", (joint, out) => invertAffine(inverseBinds, joint * AFFINE, out, 0)),
    matrices("restTransforms", (joint, out) => affineFromTransform(restPose, joint * TRANSFORM, out, 0)),
  ];
}

/** A SkelAnimation gives no pose unless it has all three. */
export function poseAttributes(skeleton: Skeleton, poses: Sample<Pose>[], animated?: Animated): Attribute[] {
  const joints = animated?.joints ?? [...skeleton.joints.keys()];
  return [
    ...(animated?.hasShapes === false ? [] : weightsAttribute(skeleton, poses)),
    transformPart("translations", "float3[]", poses, 0, 3, joints),
    transformPart("rotations", "quatf[]", poses, ROTATION, 4, joints),
    transformPart("scales", "half3[]", poses, SCALE, 3, joints),
  ];
}

/** An array attribute that holds `width` floats, starting at `from`, of some or all of a run of transforms. */
export function transformPart(
  name: string,
  type: string,
  samples: Sample<Float32Array>[],
  from: number,
  width: number,
  rows = Array.from({ length: (samples[0]?.[1].length ?? 0) / TRANSFORM }, (_, row) => row),
): Attribute {
  const floats: number[] = [];
  for (const row of rows) for (let i = 0; i < width; i++) floats.push(row * TRANSFORM + from + i);
  return { name, type, bulkSamples: pickedSamples(samples, floats) };
}

/** Grown a little, since motion between two samples can swing outside both. */
export function extentAttribute(bounds: ArrayLike<number>, growth = 0): Attribute {
  const reach = growth * Math.max(...[0, 1, 2].map((axis) => bounds[3 + axis] - bounds[axis]));
  const corner = (from: number, by: number) => [0, 1, 2].map((axis) => bounds[from + axis] + by);
  return { name: "extent", type: "float3[]", value: [corner(0, -reach), corner(3, reach)] };
}

/** The `growth` for bounds that were taken at sampled moments. */
export const BETWEEN_SAMPLES = 0.05;
