import type { Pose, Skeleton } from "@crowdfarm/character";
import {
  AFFINE,
  affineFromTransform,
  identityAffine,
  invertAffine,
  ROTATION,
  SCALE,
  TRANSFORM,
} from "@crowdfarm/geometry";
import { shapeNames, weightsAttribute } from "./blend-shapes.ts";
import { type Attribute, type Prim, type Sample, type Value, withoutRepeats } from "./layer.ts";
import { uniqueIdentifiers } from "./names.ts";

/** UsdSkel finds a joint's parent by its path, so each name in it must be a plain identifier. */
function jointsAttribute({ joints, parents }: Skeleton): Attribute {
  const paths: string[] = [];
  for (const [joint, name] of uniqueIdentifiers(joints).entries()) {
    paths.push(parents[joint] < 0 ? name : `${paths[parents[joint]]}/${name}`);
  }
  return { name: "joints", type: "token[]", uniform: true, value: paths };
}

/** What the poses of a SkelAnimation are of. */
export function animationOrder(skeleton: Skeleton): Attribute[] {
  const shapes = { name: "blendShapes", type: "token[]", uniform: true, value: shapeNames(skeleton) };
  return [jointsAttribute(skeleton), ...(shapes.value.length > 0 ? [shapes] : [])];
}

export function skeletonPrim(skeleton: Skeleton): Prim {
  const matrices = (name: string, write: (joint: number, out: Float64Array) => void): Attribute => {
    const value = skeleton.joints.map((_, joint): Value => {
      const m = identityAffine();
      write(joint, m);
      return [0, 1, 2, 3].map((row) => [m[3 * row], m[3 * row + 1], m[3 * row + 2], row === 3 ? 1 : 0]);
    });
    return { name, type: "matrix4d[]", uniform: true, value };
  };
  return {
    name: "Skeleton",
    type: "Skeleton",
    apiSchemas: ["SkelBindingAPI"],
    attributes: [
      jointsAttribute(skeleton),
      matrices("bindTransforms", (joint, out) => invertAffine(skeleton.inverseBinds, joint * AFFINE, out, 0)),
      matrices("restTransforms", (joint, out) => affineFromTransform(skeleton.restPose, joint * TRANSFORM, out, 0)),
    ],
  };
}

/** A SkelAnimation gives no pose unless it has all three. */
export function poseAttributes(skeleton: Skeleton, whole: Sample<Pose>[]): Attribute[] {
  const poses = whole.map(([time, pose]): Sample<Pose> => [time, pose.subarray(0, skeleton.joints.length * TRANSFORM)]);
  return [
    ...weightsAttribute(skeleton, whole),
    transformPart("translations", "float3[]", poses, 0, 3),
    transformPart("rotations", "quatf[]", poses, ROTATION, 4),
    transformPart("scales", "half3[]", poses, SCALE, 3),
  ];
}

/** An array attribute that holds `width` floats, starting at `from`, of each of a run of transforms. */
export function transformPart(
  name: string,
  type: string,
  samples: Sample<Float32Array>[],
  from: number,
  width: number,
) {
  const parts = samples.map(([time, transforms]): Sample<Float32Array> => {
    const part = new Float32Array((transforms.length / TRANSFORM) * width);
    for (let at = 0, source = from; at < part.length; source += TRANSFORM) {
      for (let i = 0; i < width; i++) part[at++] = transforms[source + i];
    }
    return [time, part];
  });
  const attribute: Attribute = { name, type, bulkSamples: withoutRepeats(parts) };
  return attribute;
}

/** Grown a little, since motion between two samples can swing outside both. */
export function extentAttribute(bounds: ArrayLike<number>, growth = 0): Attribute {
  const reach = growth * Math.max(...[0, 1, 2].map((axis) => bounds[3 + axis] - bounds[axis]));
  const corner = (from: number, by: number) => [0, 1, 2].map((axis) => bounds[from + axis] + by);
  return { name: "extent", type: "float3[]", value: [corner(0, -reach), corner(3, reach)] };
}

/** The `growth` for bounds that were taken at sampled moments. */
export const BETWEEN_SAMPLES = 0.05;
