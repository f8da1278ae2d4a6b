import { subtract, vec3At } from "@crowdfarm/geometry";
import type { Mesh } from "./model.ts";

/** A piece counts for the silhouette from this part of the whole mesh's length. */
const LONG = 0.25;
const MOST_LONG_PIECES = 24;

/** For each vertex, all the vertices that triangles connect it to. `sameAs` tells vertices that count as one. */
export function piecesOf(indices: Uint32Array, sameAs: Uint32Array): number[][] {
  const links = sameAs.slice();
  const rootOf = (start: number) => {
    let vertex = start;
    while (links[vertex] !== vertex) {
      links[vertex] = links[links[vertex]];
      vertex = links[vertex];
    }
    return vertex;
  };
  indices.forEach((vertex, corner) => {
    links[rootOf(vertex)] = rootOf(indices[corner - (corner % 3)]);
  });
  const members = Array.from(links, (): number[] => []);
  return Array.from(links, (_, vertex) => {
    const piece = members[rootOf(vertex)];
    piece.push(vertex);
    return piece;
  });
}

/** The two ends of each long piece. `sameAs` gives the first vertex at each point, and the ends are among those. */
export function tipsOf(mesh: Mesh, sameAs: Uint32Array): number[] {
  const furthest = (vertices: number[], from: number) => {
    const origin = vec3At(mesh.positions, from * 3);
    const distances = vertices.map((vertex) => Math.hypot(...subtract(vec3At(mesh.positions, vertex * 3), origin)));
    const distance = distances.reduce((a, b) => Math.max(a, b));
    return { vertex: vertices[distances.indexOf(distance)], distance };
  };
  const spanOf = (vertices: number[]) => {
    const start = furthest(vertices, vertices[0]).vertex;
    const { vertex: end, distance: length } = furthest(vertices, start);
    return { ends: [sameAs[start], sameAs[end]], length };
  };
  const least = LONG * spanOf([...sameAs.keys()]).length;
  return [...new Set(piecesOf(mesh.indices, sameAs))]
    .map(spanOf)
    .filter(({ length }) => length > least)
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_LONG_PIECES)
    .flatMap(({ ends }) => ends);
}
