import { type Mesh, type Model, skinPositions, vertexCount } from "@crowdfarm/character";
import { makeRandom } from "@crowdfarm/common";

export const NO_NEIGHBOUR = -1;

/** A model's meshes as one surface, without the seams that normals, UVs and materials cut in it. */
export interface Topology {
  /** For each point, one of its vertices, counting through the meshes in turn. */
  vertices: Uint32Array;
  /** Three different points each. A triangle may still have no area. */
  triangles: Uint32Array;
  /** For each triangle. */
  materials: Uint16Array;
  /**
   * For the edge from each corner to the next, the corner at which that edge starts in the triangle beyond it, or
   * `NO_NEIGHBOUR`. A corner is 3 x triangle + 0, 1 or 2. Where more than two triangles meet, each leads to the next.
   */
  neighbours: Int32Array;
}

/** Vertices that part by less than this share of their distance from the origin stay together. */
const TOGETHER = 1e-4;

export function topologyOf({ skeleton, lods: [meshes] }: Model): Topology {
  // Vertices that share a place in the bind pose, such as closed lips, are one point only if any pose keeps them so.
  const random = makeRandom(0, "topology")("pose");
  const anyPose = new Float64Array(skeleton.inverseBinds.length + (skeleton.shapes?.length ?? 0)).map((_, i) =>
    random(i),
  );
  const places = new Map<string, { point: number; posed: Float32Array }[]>();
  const vertices: number[] = [];
  const [triangles, materials]: number[][] = [[], []];
  let first = 0;

  function pointsOf(mesh: Mesh): number[] {
    const all = skinPositions(mesh, anyPose);
    return Array.from({ length: vertexCount(mesh) }, (_, vertex) => {
      const key = mesh.positions.subarray(3 * vertex, 3 * vertex + 3).join();
      const posed = all.subarray(3 * vertex, 3 * vertex + 3);
      const here = places.get(key) ?? [];
      const slack = TOGETHER * (1 + Math.hypot(...posed));
      const same = here.find((other) => other.posed.every((value, axis) => Math.abs(value - posed[axis]) <= slack));
      if (same) return same.point;
      places.set(key, [...here, { point: vertices.length, posed }]);
      return vertices.push(first + vertex) - 1;
    });
  }

  for (const mesh of meshes) {
    const points = pointsOf(mesh);
    for (let at = 0; at < mesh.indices.length; at += 3) {
      const [a, b, c] = [0, 1, 2].map((corner) => points[mesh.indices[at + corner]]);
      if (a === b || b === c || c === a) continue;
      triangles.push(a, b, c);
      materials.push(mesh.material);
    }
    first += points.length;
  }
  return {
    vertices: Uint32Array.from(vertices),
    triangles: Uint32Array.from(triangles),
    materials: Uint16Array.from(materials),
    neighbours: neighboursOf(triangles, vertices.length),
  };
}

function neighboursOf(triangles: number[], points: number): Int32Array {
  const neighbours = new Int32Array(triangles.length).fill(NO_NEIGHBOUR);
  const firstAt = new Map<number, number>();
  triangles.forEach((from, corner) => {
    const to = triangles[corner % 3 === 2 ? corner - 2 : corner + 1];
    const edge = Math.min(from, to) * points + Math.max(from, to);
    const first = firstAt.get(edge) ?? corner;
    firstAt.set(edge, first);
    if (first === corner) return;
    neighbours[corner] = neighbours[first] === NO_NEIGHBOUR ? first : neighbours[first];
    neighbours[first] = corner;
  });
  return neighbours;
}
