import { type Model, makeMaterial, type Skeleton, skinningMatrices } from "@crowdfarm/character";
import { AFFINE, identityAffine, inverseOf, transformPoint, type Vec3 } from "@crowdfarm/geometry";

export interface Marker {
  joint: number;
  /** In the rest pose. */
  place: Vec3;
}

/** A model whose mesh is only some points, so that what measures characters can measure a bare skeleton. */
export function standIn(skeleton: Skeleton, markers: Marker[]): Model {
  const skinning = skinningMatrices(skeleton, skeleton.restPose);
  const bound = markers.flatMap(({ joint, place }) =>
    transformPoint(inverseOf(skinning.subarray(joint * AFFINE, (joint + 1) * AFFINE)) ?? identityAffine(), 0, place),
  );
  const mesh = {
    material: 0,
    positions: Float32Array.from(bound),
    normals: new Float32Array(bound.length),
    indices: new Uint32Array(),
    influences: 1,
    joints: Uint16Array.from(markers, ({ joint }) => joint),
    weights: new Float32Array(markers.length).fill(1),
  };
  return { skeleton, clips: [], lods: [[mesh]], materials: [makeMaterial("markers")], textures: [] };
}
