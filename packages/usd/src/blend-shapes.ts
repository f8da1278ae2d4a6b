import { type Mesh, type Pose, pickRows, type Skeleton, weightAt } from "@crowdfarm/character";
import { type Attribute, type Prim, type Sample, withoutRepeats } from "./layer.ts";
import { uniqueIdentifiers } from "./names.ts";

export function shapeNames({ shapes = [] }: Skeleton): string[] {
  return uniqueIdentifiers(shapes);
}

/** Binds a skinned mesh at a path to its blend shapes, each of which lists only the points that it moves. */
export function withBlendShapes(prim: Prim, path: string, skeleton: Skeleton, { shapes }: Mesh): Prim {
  if (!shapes?.length) return prim;
  const names = shapeNames(skeleton);
  const children = shapes.map(({ shape, offsets, normals }): Prim => {
    const points = Int32Array.from({ length: offsets.length / 3 }, (_, point) => point).filter((point) =>
      offsets.subarray(3 * point, 3 * point + 3).some((offset) => offset !== 0),
    );
    const moved = (name: string, values: Float32Array) => ({
      name,
      type: "vector3f[]",
      uniform: true,
      bulk: pickRows(values, 3, points),
    });
    const indices = { name: "pointIndices", type: "int[]", uniform: true, bulk: points };
    const attributes = [moved("offsets", offsets), ...(normals ? [moved("normalOffsets", normals)] : []), indices];
    return { name: names[shape], type: "BlendShape", attributes };
  });
  const bound = { name: "skel:blendShapes", type: "token[]", uniform: true, value: children.map(({ name }) => name) };
  return {
    ...prim,
    attributes: [...(prim.attributes ?? []), bound],
    relationships: { ...prim.relationships, "skel:blendShapeTargets": children.map(({ name }) => `${path}/${name}`) },
    children,
  };
}

export function weightsAttribute(skeleton: Skeleton, poses: Sample<Pose>[]): Attribute[] {
  const { shapes } = skeleton;
  if (!shapes?.length) return [];
  const weights = (pose: Pose) => Float32Array.from(shapes, (_, shape) => pose[weightAt(skeleton, shape)]);
  const bulkSamples = withoutRepeats(poses.map(([time, pose]): Sample<Float32Array> => [time, weights(pose)]));
  return [{ name: "blendShapeWeights", type: "float[]", bulkSamples }];
}
