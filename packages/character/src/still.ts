import { identityAffine, makeTransform, type Vec3 } from "@crowdfarm/geometry";
import { normalizeNormals, rigidWeights, vertexCount } from "./mesh.ts";
import { type Material, type Mesh, type Model, makeMaterial, type Skeleton } from "./model.ts";
import { withNormals } from "./normals.ts";
import { skinNormals, skinningMatrices, skinPositions } from "./skin.ts";

function stillSkeleton(): Skeleton {
  return {
    joints: ["root"],
    parents: Int32Array.of(-1),
    restPose: Float32Array.from(makeTransform()),
    inverseBinds: Float32Array.from(identityAffine()),
  };
}

/** The model frozen in its rest pose: one identity joint and no clip. */
export function stillModel(model: Model): Model {
  const skinning = skinningMatrices(model.skeleton, model.skeleton.restPose);
  const freeze = ({ shapes: _shapes, ...mesh }: Mesh): Mesh => ({
    ...mesh,
    positions: skinPositions(mesh, skinning),
    normals: normalizeNormals(skinNormals(mesh, skinning)),
    ...rigidWeights(vertexCount(mesh)),
  });
  return { ...model, skeleton: stillSkeleton(), clips: [], lods: model.lods.map((meshes) => meshes.map(freeze)) };
}

/** Corners are numbered by their bits: 1 for +X, 2 for +Y and 4 for +Z. */
const BOX_FACES = [
  [1, 3, 7, 5],
  [0, 4, 6, 2],
  [2, 6, 7, 3],
  [0, 1, 5, 4],
  [4, 5, 7, 6],
  [0, 2, 3, 1],
];

/** A still box, centred on the origin. */
export function boxModel(size: Vec3): Model {
  const corners = Array.from({ length: 8 }, (_, corner) =>
    size.map((length, axis) => (corner & (1 << axis) ? length : -length) / 2),
  );
  const mesh = withNormals({
    material: 0,
    positions: Float32Array.from(corners.flat()),
    indices: Uint32Array.from(BOX_FACES.flatMap(([a, b, c, d]) => [a, b, c, a, c, d])),
    ...rigidWeights(corners.length),
  });
  return staticModel([mesh], [makeMaterial("default", { tinted: false })]);
}

/** Of meshes that have rigid weights. */
export function staticModel(meshes: Mesh[], materials: Material[]): Model {
  return { skeleton: stillSkeleton(), clips: [], lods: [meshes], materials, textures: [] };
}
