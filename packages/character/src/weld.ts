import { pickVertices, vertexCount } from "./mesh.ts";
import type { Mesh } from "./model.ts";

type Attribute = Float32Array | Uint16Array | Uint32Array;

/** For each of `count` vertices, the first vertex that equals it in all the attributes given. */
export function firstEqual(count: number, attributes: readonly (Attribute | undefined)[]): Uint32Array {
  const columns = attributes.filter((values) => values !== undefined);
  const hashes = new Int32Array(count);
  for (const values of columns) addToHashes(values, hashes);

  // An open-addressed table, at most half full: a Map keyed by text is far slower and larger.
  const table = new Int32Array(2 ** Math.ceil(Math.log2(2 * count + 2))).fill(-1);
  const mask = table.length - 1;
  const first = new Uint32Array(count);
  for (let vertex = 0; vertex < count; vertex++) {
    let slot = hashes[vertex] & mask;
    for (; table[slot] >= 0; slot = (slot + 1) & mask) {
      if (hashes[table[slot]] === hashes[vertex] && areEqual(columns, count, table[slot], vertex)) break;
    }
    if (table[slot] < 0) table[slot] = vertex;
    first[vertex] = table[slot];
  }
  return first;
}

const float = new Float32Array(1);
const bits = new Int32Array(float.buffer);

function addToHashes(values: Attribute, hashes: Int32Array): void {
  const width = values.length / hashes.length;
  for (let vertex = 0, at = 0; vertex < hashes.length; vertex++) {
    let hash = hashes[vertex];
    for (let i = 0; i < width; i++) {
      float[0] = values[at++] + 0; // Adding 0 turns -0 into 0.
      hash = Math.imul(hash ^ bits[0] ^ (bits[0] >>> 17), 0x5bd1e995);
      hash ^= hash >>> 15;
    }
    hashes[vertex] = hash;
  }
}

function areEqual(columns: Attribute[], count: number, a: number, b: number): boolean {
  for (const values of columns) {
    const width = values.length / count;
    for (let i = 0; i < width; i++) if (values[a * width + i] !== values[b * width + i]) return false;
  }
  return true;
}

/** For each vertex, the first that equals it in every attribute. Normals count only if they are given. */
export function firstAlike(mesh: Omit<Mesh, "normals">, normals?: Float32Array): Uint32Array {
  const { positions, uvs, colors, joints, weights, shapes = [] } = mesh;
  const moves = shapes.map(({ offsets }) => offsets);
  return firstEqual(vertexCount(mesh), [positions, normals, uvs, colors, joints, weights, ...moves]);
}

/** Merges vertices that are equal in every attribute, and drops those that no triangle uses. Triangles keep their order. */
export function weld(mesh: Mesh): Mesh {
  const first = firstAlike(mesh, mesh.normals);
  const renumbered = new Int32Array(first.length).fill(-1);
  const kept: number[] = [];
  const indices = mesh.indices.map((index) => {
    const vertex = first[index];
    if (renumbered[vertex] < 0) renumbered[vertex] = kept.push(vertex) - 1;
    return renumbered[vertex];
  });
  return pickVertices(mesh, kept, indices);
}
