import { DEGREES } from "@crowdfarm/geometry";
import { normalizeNormals, pickRows, pickVertices, vertexCount } from "./mesh.ts";
import type { Mesh } from "./model.ts";
import { firstAlike, firstEqual } from "./weld.ts";

/** Bounds the work at the hub of a fan. A corner is smoothed with no more than this many of its neighbours. */
const MOST_NEIGHBOURS = 256;

type Bare = Omit<Mesh, "normals">;

/** Makes normals that are smooth across edges that bend by less than `creaseDegrees`, and sharp across the others. */
export function withNormals(mesh: Bare, creaseDegrees = 40): Mesh {
  return smoothed(mesh, creaseDegrees, firstEqual(vertexCount(mesh), [mesh.positions]), firstAlike(mesh));
}

/** The same, but faces are neighbours only where they share a vertex, and not wherever they touch. */
export function withNormalsByIndex(mesh: Bare, creaseDegrees: number): Mesh {
  const own = new Uint32Array(vertexCount(mesh)).map((_, vertex) => vertex);
  return smoothed(mesh, creaseDegrees, own, own);
}

/** For each vertex, `pointOf` has the first at its place, and `alike` the first that equals it in everything. */
function smoothed(mesh: Bare, creaseDegrees: number, pointOf: Uint32Array, alike: Uint32Array): Mesh {
  const normals = normalizeNormals(cornerNormals(mesh, pointOf, Math.cos(creaseDegrees * DEGREES)));

  // Corners become one vertex where they are alike, and their normals agree.
  const indices = firstEqual(mesh.indices.length, [mesh.indices.map((vertex) => alike[vertex]), normals]);
  const corners: number[] = [];
  for (let corner = 0; corner < indices.length; corner++) {
    indices[corner] = indices[corner] === corner ? corners.push(corner) - 1 : indices[indices[corner]];
  }
  const vertices = corners.map((corner) => mesh.indices[corner]);
  const welded = pickVertices({ ...mesh, normals: mesh.positions }, vertices, indices);
  return { ...welded, normals: pickRows(normals, 3, corners) };
}

/** Of any length: the sum, by area, of the normals of the faces that meet the corner's own at a shallow angle. */
function cornerNormals(mesh: Bare, pointOf: Uint32Array, leastCosine: number): Float32Array {
  const { indices } = mesh;
  const { units, areas } = facesOf(mesh);

  // The corners at each point, as linked lists.
  const lastCorner = new Int32Array(pointOf.length).fill(-1);
  const cornerBefore = new Int32Array(indices.length);
  for (let corner = 0; corner < indices.length; corner++) {
    cornerBefore[corner] = lastCorner[pointOf[indices[corner]]];
    lastCorner[pointOf[indices[corner]]] = corner;
  }

  const normals = new Float32Array(indices.length * 3);
  for (let corner = 0; corner < indices.length; corner++) {
    const own = corner - (corner % 3);
    let x = 0;
    let y = 0;
    let z = 0;
    let other = lastCorner[pointOf[indices[corner]]];
    for (let seen = 0; other >= 0 && seen < MOST_NEIGHBOURS; seen++, other = cornerBefore[other]) {
      const at = other - (other % 3);
      const cosine = units[own] * units[at] + units[own + 1] * units[at + 1] + units[own + 2] * units[at + 2];
      const weight = cosine >= leastCosine ? areas[at / 3] : 0;
      x += units[at] * weight;
      y += units[at + 1] * weight;
      z += units[at + 2] * weight;
    }
    const cancels = x === 0 && y === 0 && z === 0;
    normals[3 * corner] = cancels ? units[own] : x;
    normals[3 * corner + 1] = cancels ? units[own + 1] : y;
    normals[3 * corner + 2] = cancels ? units[own + 2] : z;
  }
  return normals;
}

/** Each triangle's unit normal, and twice its area. */
function facesOf({ positions, indices }: Bare): { units: Float32Array; areas: Float64Array } {
  const units = new Float32Array(indices.length);
  const areas = new Float64Array(indices.length / 3);
  const edge = (at: number, corner: number, axis: number) =>
    positions[3 * indices[at + corner] + axis] - positions[3 * indices[at] + axis];
  for (let at = 0; at < indices.length; at += 3) {
    const x = edge(at, 1, 1) * edge(at, 2, 2) - edge(at, 1, 2) * edge(at, 2, 1);
    const y = edge(at, 1, 2) * edge(at, 2, 0) - edge(at, 1, 0) * edge(at, 2, 2);
    const z = edge(at, 1, 0) * edge(at, 2, 1) - edge(at, 1, 1) * edge(at, 2, 0);
    const length = Math.sqrt(x * x + y * y + z * z);
    areas[at / 3] = length;
    units[at] = x / (length || 1);
    units[at + 1] = y / (length || 1);
    units[at + 2] = z / (length || 1);
  }
  return { units, areas };
}
