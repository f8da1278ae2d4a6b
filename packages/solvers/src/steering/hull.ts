import type { SetPiece } from "@crowdfarm/crowd";
import { addScaled, cross, dot, normalize, subtract, type Vec3, vec3At } from "@crowdfarm/geometry";
import quickhull from "quickhull3d/dist/quickhull3d.js";

/** A convex shape that holds a building. */
export interface Hull {
  /** Four floats a plane: its outward normal, and its distance from the origin along that. */
  planes: Float64Array;
  corners: Vec3[];
}

/** Beside the bevels. A hull with more faces keeps those that cut the most away, and so is a little too large. */
const MOST_FACES = 70;
/** Metres. A face that lies no deeper than this inside the planes so far adds nothing. */
const FLUSH = 0.01;

/** Towards a cube's faces, edges and corners. They blunt sharp edges, where planes alone would misjudge distance. */
const BEVELS = Array.from(
  { length: 27 },
  (_, i): Vec3 => [(i % 3) - 1, (Math.floor(i / 3) % 3) - 1, Math.floor(i / 9) - 1],
)
  .filter((direction) => direction.some((value) => value !== 0))
  .map(normalize);

/** Undefined for pieces that have no vertex. */
export function hullOf(pieces: SetPiece[]): Hull | undefined {
  const unique = new Map<string, Vec3>();
  for (const { positions } of pieces.flatMap((piece) => piece.meshes(0, 0))) {
    for (let at = 0; at < positions.length; at += 3) {
      const point = vec3At(positions, at);
      unique.set(point.join(), point);
    }
  }
  const points = [...unique.values()];
  if (points.length === 0) return undefined;
  const polygons = isSolid(points) ? quickhull(points, { skipTriangulation: true }) : [];
  const corners = polygons.length > 0 ? [...new Set(polygons.flat())].map((corner) => points[corner]) : points;
  const faces = polygons.map((polygon) => faceOf(polygon.map((corner) => points[corner])));
  // A flat building, such as a billboard, has two faces.
  const flat = polygons.length > 0 ? [] : [1, -1].map((side) => addScaled([0, 0, 0], spanOf(points).normal, side));

  const planes: number[] = [];
  const add = (normal: Vec3) => {
    // Set against the vertices themselves, so that no rounding in the hull can leave one outside.
    const offset = points.reduce((most, point) => Math.max(most, dot(normal, point)), Number.NEGATIVE_INFINITY);
    planes.push(...normal, offset);
    for (const face of faces) face.depth = Math.min(face.depth, offset - dot(normal, face.middle));
  };
  for (const normal of [...BEVELS, ...flat]) if (dot(normal, normal) > 0.5) add(normal);
  for (let count = 0; count < MOST_FACES && faces.length > 0; count++) {
    const deepest = faces.reduce((most, face) => (face.depth > most.depth ? face : most));
    if (deepest.depth <= FLUSH) break;
    add(deepest.normal);
    deepest.depth = 0;
  }
  return { planes: Float64Array.from(planes), corners };
}

function faceOf(corners: Vec3[]) {
  let [area, middle]: Vec3[] = [
    [0, 0, 0],
    [0, 0, 0],
  ];
  corners.forEach((corner, i) => {
    const next = corners[(i + 1) % corners.length];
    area = addScaled(area, cross(subtract(corner, corners[0]), subtract(next, corners[0])), 1);
    middle = addScaled(middle, corner, 1 / corners.length);
  });
  return { normal: normalize(area), middle, depth: dot(area, area) > 0 ? Number.POSITIVE_INFINITY : 0 };
}

/** The plane of a large triangle among some points, and how far the farthest lies from it. */
function spanOf(points: Vec3[]) {
  const offsets = points.map((point) => subtract(point, points[0]));
  const longest = (vectors: Vec3[]) => vectors.reduce((most, one) => (dot(one, one) > dot(most, most) ? one : most));
  const edge = longest(offsets);
  const normal = normalize(longest(offsets.map((offset) => cross(edge, offset))));
  return { normal, thickness: offsets.reduce((most, offset) => Math.max(most, Math.abs(dot(normal, offset))), 0) };
}

function isSolid(points: Vec3[]): boolean {
  return spanOf(points).thickness > FLUSH;
}
