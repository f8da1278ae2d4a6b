import { groupBy } from "@crowdfarm/common";
import { cross, normalize, subtract, type Vec3, vec3At } from "@crowdfarm/geometry";
import earcut from "earcut";

/** Triangles that wind as the polygon does, which may be concave. */
export function triangulate(points: Vec3[]): number[] {
  if (points.length === 3) return [0, 1, 2];
  const areaOf = (a: number, b: number, c: number) =>
    cross(subtract(points[b], points[a]), subtract(points[c], points[a]));
  const normal = [0, 0, 0];
  for (let i = 2; i < points.length; i++) {
    const area = areaOf(0, i - 1, i);
    for (let axis = 0; axis < 3; axis++) normal[axis] += area[axis];
  }
  const sizes = normal.map(Math.abs);
  const axis = sizes.indexOf(Math.max(...sizes));
  const flat = points.map((point) => [point[(axis + 1) % 3], point[(axis + 2) % 3]]);
  const corners = withoutLaps(flat);
  const triangles = earcut(corners.flatMap((corner) => flat[corner])).map((at) => corners[at]);
  for (let at = 0; at < triangles.length; at += 3) {
    const [a, b, c] = vec3At(triangles, at);
    if (areaOf(a, b, c)[axis] * normal[axis] < 0) triangles.splice(at, 3, c, b, a);
  }
  return triangles;
}

/** An outline comes back to a place for each hole that it reaches from there. */
const MOST_VISITS = 16;

/** The corners, less those of an outline that goes round and round, on which earcut takes cubic time. */
function withoutLaps(points: number[][]): number[] {
  if (points.length <= MOST_VISITS) return [...points.keys()];
  const visits = groupBy([...points.keys()], (corner) => points[corner].join());
  return [...visits.values()].flatMap((corners) => corners.slice(0, MOST_VISITS)).sort((a, b) => a - b);
}

/** For each point, the normal of the triangles around it, by their areas. */
export function smoothNormals(indices: ArrayLike<number>, points: Float32Array): Float32Array {
  const normals = new Float32Array(points.length);
  for (let at = 0; at < indices.length; at += 3) {
    const triangle = vec3At(indices, at);
    const [a, b, c] = triangle.map((point) => vec3At(points, 3 * point));
    const area = cross(subtract(b, a), subtract(c, a));
    for (const point of triangle) for (let axis = 0; axis < 3; axis++) normals[3 * point + axis] += area[axis];
  }
  for (let at = 0; at < normals.length; at += 3) normals.set(normalize(vec3At(normals, at)), at);
  return normals;
}
