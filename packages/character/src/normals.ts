import { cross, DEGREES, dot, normalize, subtract, vec3At } from "@crowdfarm/geometry";
import { normalizeNormals, pickVertices, vertexCount } from "./mesh.ts";
import type { Mesh } from "./model.ts";
import { firstEqual, weld } from "./weld.ts";

/** Bounds the work at the hub of a fan. A corner is smoothed with no more than this many of its neighbours. */
const MOST_NEIGHBOURS = 256;

/** Makes normals that are smooth across edges that bend by less than `creaseDegrees`, and sharp across the others. */
export function withNormals(mesh: Omit<Mesh, "normals">, creaseDegrees = 40): Mesh {
  const { positions, indices } = mesh;
  const faceNormals = new Float32Array(indices.length);
  const areas = new Float64Array(indices.length / 3);
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = [0, 1, 2].map((corner) => vec3At(positions, indices[at + corner] * 3));
    const normal = cross(subtract(b, a), subtract(c, a));
    areas[at / 3] = Math.sqrt(dot(normal, normal));
    faceNormals.set(normalize(normal), at);
  }

  // The corners at each point, as linked lists.
  const pointOf = firstEqual(vertexCount(mesh), [positions]);
  const lastCorner = new Int32Array(pointOf.length).fill(-1);
  const cornerBefore = new Int32Array(indices.length);
  indices.forEach((vertex, corner) => {
    cornerBefore[corner] = lastCorner[pointOf[vertex]];
    lastCorner[pointOf[vertex]] = corner;
  });

  const leastCosine = Math.cos(creaseDegrees * DEGREES);
  const normals = new Float32Array(indices.length * 3);
  indices.forEach((vertex, corner) => {
    const own = vec3At(faceNormals, corner - (corner % 3));
    const sum = [0, 0, 0];
    let other = lastCorner[pointOf[vertex]];
    for (let seen = 0; other >= 0 && seen < MOST_NEIGHBOURS; seen++, other = cornerBefore[other]) {
      const face = Math.floor(other / 3);
      const normal = vec3At(faceNormals, face * 3);
      if (dot(own, normal) >= leastCosine) for (let i = 0; i < 3; i++) sum[i] += normal[i] * areas[face];
    }
    normals.set(sum.some((value) => value !== 0) ? sum : own, corner * 3);
  });

  const corners = indices.map((_, corner) => corner);
  const unwelded = pickVertices({ ...mesh, normals: positions }, indices, corners);
  return weld({ ...unwelded, normals: normalizeNormals(normals) });
}
