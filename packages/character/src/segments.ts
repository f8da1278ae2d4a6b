import { AFFINE, invertAffine, matrixOf, SCALE, TRANSFORM } from "@crowdfarm/geometry";
import { decomposeAffine } from "./decompose.ts";
import { pickVertices, transformMesh } from "./mesh.ts";
import type { Mesh, Skeleton } from "./model.ts";

/** The triangles of a body that one joint carries as a rigid thing. */
export interface Segment {
  joint: number;
  /** Index into the split's pieces. */
  piece: number;
  /** From the piece's space to the bind pose: the joint's place and turn, without its scale. */
  bind: Float64Array;
  /** The same vertices as the piece's, as they are skinned. */
  skinned: Mesh[];
  /** Whether nothing but its joint moves them. */
  isRigid: boolean;
  /** Metres from the joint to its furthest vertex. */
  radius: number;
}

export interface RigidSplit {
  /** In the order of their joints. */
  segments: Segment[];
  /** Each has a mesh for each of its materials. Segments of one shape share a piece. */
  pieces: Mesh[][];
}

/** How far apart, in metres along an axis, the points of two segments that share a piece may be. */
export const SAME_POINT = 2e-6;
const SAME_NORMAL = 1e-3;

/** Gives each triangle to the joint that weighs most on its corners. */
export function splitBySkin({ inverseBinds }: Skeleton, meshes: Mesh[]): RigidSplit {
  const byJoint = new Map<number, Mesh[]>();
  for (const mesh of meshes) {
    for (const [joint, part] of partsOf(mesh)) byJoint.set(joint, [...(byJoint.get(joint) ?? []), part]);
  }
  const pieces: Mesh[][] = [];
  const segments = [...byJoint]
    .sort(([a], [b]) => a - b)
    .map(([joint, skinned]): Segment => {
      const inverse = new Float64Array(AFFINE);
      const place = new Float64Array(TRANSFORM);
      invertAffine(inverseBinds, joint * AFFINE, inverse, 0);
      decomposeAffine(inverse, 0, place, 0);
      const bind = matrixOf(place.fill(1, SCALE));
      invertAffine(bind, 0, inverse, 0);
      const own = skinned.map(({ shapes: _shapes, ...mesh }) => transformMesh(mesh, inverse));
      const known = pieces.findIndex((piece) => areAlike(piece, own));
      const piece = known >= 0 ? known : pieces.push(own) - 1;
      const isRigid = skinned.every(
        ({ shapes, joints, weights }) =>
          !shapes?.length && weights.every((weight, i) => !weight || joints[i] === joint),
      );
      return { joint, piece, bind, skinned, isRigid, radius: radiusOf(own) };
    });
  return { segments, pieces };
}

function partsOf(mesh: Mesh): [joint: number, part: Mesh][] {
  const { indices, influences, joints, weights } = mesh;
  const corners = new Map<number, number[]>();
  const sums = new Map<number, number>();
  for (let at = 0; at < indices.length; at += 3) {
    sums.clear();
    let [heaviest, most] = [0, -1];
    for (let corner = at; corner < at + 3; corner++) {
      for (let slot = indices[corner] * influences; slot < (indices[corner] + 1) * influences; slot++) {
        const sum = (sums.get(joints[slot]) ?? 0) + weights[slot];
        sums.set(joints[slot], sum);
        if (sum > most) [heaviest, most] = [joints[slot], sum];
      }
    }
    if (!corners.has(heaviest)) corners.set(heaviest, []);
    corners.get(heaviest)?.push(indices[at], indices[at + 1], indices[at + 2]);
  }
  return [...corners].map(([joint, own]) => {
    const vertices = [...new Set(own)];
    const numbers = new Map(vertices.map((vertex, i) => [vertex, i]));
    const renumbered = Uint32Array.from(own, (vertex) => numbers.get(vertex) as number);
    return [joint, pickVertices(mesh, vertices, renumbered)];
  });
}

function areAlike(a: Mesh[], b: Mesh[]): boolean {
  const match = (one: Float32Array | Uint32Array | undefined, other: typeof one, tolerance = 0) =>
    one && other
      ? one.length === other.length && one.every((value, i) => Math.abs(value - other[i]) <= tolerance)
      : one === other;
  return (
    a.length === b.length &&
    a.every(
      ({ material, positions, normals, indices, uvs, colors }, i) =>
        material === b[i].material &&
        match(positions, b[i].positions, SAME_POINT) &&
        match(normals, b[i].normals, SAME_NORMAL) &&
        match(indices, b[i].indices) &&
        match(uvs, b[i].uvs) &&
        match(colors, b[i].colors),
    )
  );
}

function radiusOf(meshes: Mesh[]): number {
  let most = 0;
  for (const { positions: p } of meshes) {
    for (let at = 0; at < p.length; at += 3) most = Math.max(most, p[at] ** 2 + p[at + 1] ** 2 + p[at + 2] ** 2);
  }
  return Math.sqrt(most);
}
