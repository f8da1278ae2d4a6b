import { pickVertices, vertexCount } from "./mesh.ts";
import type { Mesh } from "./model.ts";

type Attribute = Float32Array | Uint16Array | Uint32Array;

/** For each of `count` vertices, the first vertex that equals it in all the attributes given. */
export function firstEqual(count: number, attributes: readonly (Attribute | undefined)[]): Uint32Array {
  const columns = attributes.flatMap((values) => (values ? [{ values, width: values.length / count }] : []));
  const float = new Float32Array(1);
  const bits = new Int32Array(float.buffer);
  const hashOf = (vertex: number) => {
    let hash = 0;
    for (const { values, width } of columns) {
      for (let i = 0; i < width; i++) {
        float[0] = values[vertex * width + i] + 0; // Adding 0 turns -0 into 0.
        hash = Math.imul(hash ^ bits[0] ^ (bits[0] >>> 17), 0x5bd1e995);
        hash ^= hash >>> 15;
      }
    }
    return hash;
  };
  const equal = (a: number, b: number) =>
    columns.every(({ values, width }) => {
      for (let i = 0; i < width; i++) if (values[a * width + i] !== values[b * width + i]) return false;
      return true;
    });

  // An open-addressed table, at most half full: a Map keyed by text is far slower and larger.
  const table = new Int32Array(2 ** Math.ceil(Math.log2(2 * count + 2))).fill(-1);
  const mask = table.length - 1;
  return new Uint32Array(count).map((_, vertex) => {
    let slot = hashOf(vertex) & mask;
    while (table[slot] >= 0 && !equal(table[slot], vertex)) slot = (slot + 1) & mask;
    if (table[slot] < 0) table[slot] = vertex;
    return table[slot];
  });
}

/** Merges vertices that are equal in every attribute, and drops those that no triangle uses. Triangles keep their order. */
export function weld(mesh: Mesh): Mesh {
  const { positions, normals, uvs, colors, joints, weights, shapes = [] } = mesh;
  const moves = shapes.map(({ offsets }) => offsets);
  const first = firstEqual(vertexCount(mesh), [positions, normals, uvs, colors, joints, weights, ...moves]);
  const renumbered = new Int32Array(first.length).fill(-1);
  const kept: number[] = [];
  const indices = mesh.indices.map((index) => {
    const vertex = first[index];
    if (renumbered[vertex] < 0) renumbered[vertex] = kept.push(vertex) - 1;
    return renumbered[vertex];
  });
  return pickVertices(mesh, kept, indices);
}
