import { type Mesh, type Pose, pickRows, type Skeleton, weightAt } from "@crowdfarm/character";
import { type Attribute, type Prim, pickedSamples, type Sample } from "./layer.ts";
import { uniqueIdentifiers } from "./names.ts";

/** What meshes and animations call the shapes. */
export function shapeTokens({ shapes = [], paths }: Skeleton): string[] {
  return paths ? shapes : uniqueIdentifiers(shapes);
}

/** Binds a skinned mesh at a path to its blend shapes, each of which lists only the points that it moves. */
export function withBlendShapes(prim: Prim, path: string, skeleton: Skeleton, { shapes }: Mesh): Prim {
  if (!shapes?.length) return prim;
  const [names, tokens] = [uniqueIdentifiers(skeleton.shapes ?? []), shapeTokens(skeleton)];
  const children = shapes.map(({ shape, offsets, normals }): Prim => {
    const points: number[] = [];
    for (let at = 0; at < offsets.length; at += 3) {
      if (offsets[at] !== 0 || offsets[at + 1] !== 0 || offsets[at + 2] !== 0) points.push(at / 3);
    }
    const moved = (name: string, values: Float32Array) => ({
      name,
      type: "vector3f[]",
      uniform: true,
      bulk: pickRows(values, 3, points),
    });
    const indices = { name: "pointIndices", type: "int[]", uniform: true, bulk: new Int32Array(points) };
    const attributes = [moved("offsets", offsets), ...(normals ? [moved("normalOffsets", normals)] : []), indices];
    return { name: names[shape], type: "BlendShape", attributes };
  });
  const bound = {
    name: "skel:blendShapes",
    type: "token[]",
    uniform: true,
    value: shapes.map(({ shape }) => tokens[shape]),
  };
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
  const places = shapes.map((_, shape) => weightAt(skeleton, shape));
  return [{ name: "blendShapeWeights", type: "float[]", bulkSamples: pickedSamples(poses, places) }];
}
