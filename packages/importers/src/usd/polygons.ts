import { cross, dot, subtract, vec3At } from "@crowdfarm/geometry";
import { triangulate } from "../polygons.ts";
import type { Prim } from "./prim.ts";
import type { Counts } from "./primvar.ts";
import { type Faces, isSolid, solidFaces } from "./solids.ts";

/** A Mesh or a solid, in its own space. A corner is one face's use of a point. */
export interface Polygons {
  counts: Counts;
  points: Float32Array;
  cornerPoints: Uint32Array;
  cornerFaces: Uint32Array;
  /** Three corners each, counter-clockwise. */
  triangles: Uint32Array;
}

export function isSurface(prim: Prim): boolean {
  return prim.type === "Mesh" || isSolid(prim);
}

export function readPolygons(prim: Prim): Polygons {
  const { points, sizes, indices } = prim.type === "Mesh" ? meshFaces(prim) : solidFaces(prim);
  const counts = { points: points.length / 3, faces: sizes.length, corners: indices.length };
  prim.stage.budget.spend(4 * points.length + 24 * indices.length);
  const polygons = { counts, points: new Float32Array(points), cornerPoints: new Uint32Array(indices) };
  const cornerFaces = new Uint32Array(indices.length);
  const holes = new Set(prim.numbers("holeIndices", 1));
  const triangles = new Uint32Array(3 * indices.length);
  let filled = 0;
  for (let face = 0, first = 0; face < sizes.length; first += sizes[face++]) {
    const size = sizes[face];
    cornerFaces.fill(face, first, first + size);
    if (size < 3 || holes.has(face)) continue;
    // Cutting ears takes time in proportion to the square of the corners.
    if (size > 4) prim.stage.budget.spend(size * size);
    for (const corner of trianglesOf(polygons, first, size)) triangles[filled++] = first + corner;
  }
  const own = triangles.slice(0, filled);
  return { ...polygons, cornerFaces, triangles: prim.word("orientation") === "leftHanded" ? own.reverse() : own };
}

function meshFaces(prim: Prim): Faces {
  const points = prim.numbers("points", 3) ?? [];
  const [sizes, indices] = ["faceVertexCounts", "faceVertexIndices"].map((name) => {
    const values = prim.numbers(name, 1) ?? new Int32Array();
    for (const time of prim.times([name])) {
      const later = prim.numbers(name, 1, time);
      if (later?.length !== values.length || later.some((value, i) => value !== values[i]))
        throw prim.fault(`changes its topology at the time code ${time}. Every frame must have the same topology.`);
    }
    if (values.some((value) => !Number.isInteger(value) || value < 0))
      throw prim.fault(`has ${name} that are not counts.`);
    return values;
  });
  let corners = 0;
  for (const size of sizes) corners += size;
  if (corners !== indices.length)
    throw prim.fault(`has ${indices.length} faceVertexIndices for faces of ${corners} corners.`);
  const stray = indices.find((index) => 3 * index >= points.length);
  if (stray !== undefined) throw prim.fault(`uses point ${stray} but has only ${points.length / 3}.`);
  return { points, sizes, indices };
}

/** A convex quad is cut from its first corner, as OpenUSD cuts it. */
function trianglesOf({ points, cornerPoints }: Pick<Polygons, "points" | "cornerPoints">, first: number, size: number) {
  if (size === 3) return [0, 1, 2];
  const corners = Array.from({ length: size }, (_, i) => vec3At(points, 3 * cornerPoints[first + i]));
  const [b, c, d] = corners.slice(1, 4).map((corner) => subtract(corner, corners[0]));
  return size === 4 && dot(cross(b, c), cross(c, d)) >= 0 ? [0, 1, 2, 0, 2, 3] : triangulate(corners);
}
