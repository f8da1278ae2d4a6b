import { cross, determinant, dotAt, type Floats, transformPoints, vec3At } from "@crowdfarm/geometry";
import type { Mesh } from "./model.ts";

export function vertexCount(mesh: Pick<Mesh, "positions">): number {
  return mesh.positions.length / 3;
}

export function triangleCount(meshes: readonly Mesh[]): number {
  return meshes.reduce((sum, mesh) => sum + mesh.indices.length / 3, 0);
}

/** Puts all the weight of each vertex on joint 0. */
export function rigidWeights(vertices: number): Pick<Mesh, "influences" | "joints" | "weights"> {
  return { influences: 1, joints: new Uint16Array(vertices), weights: new Float32Array(vertices).fill(1) };
}

/** In place. A normal of no length points up. */
export function normalizeNormals(normals: Float32Array): Float32Array {
  for (let at = 0; at < normals.length; at += 3) {
    const length = Math.sqrt(dotAt(normals, at, normals, at));
    if (length === 0) normals.set([0, 1, 0], at);
    else for (let i = at; i < at + 3; i++) normals[i] /= length || 1;
  }
  return normals;
}

/** A matrix that mirrors also rewinds the triangles, so that they still face outwards. */
export function transformMesh(mesh: Mesh, matrix: Floats): Mesh {
  const positions = new Float32Array(mesh.positions.length);
  transformPoints(matrix, 0, mesh.positions, positions);

  // The cofactors are the inverse transpose times the determinant, and exist for a flattening matrix too.
  const mirrors = determinant(matrix, 0) < 0;
  const [x, y, z] = [0, 3, 6].map((at) => vec3At(matrix, at));
  const cofactors = [...cross(y, z), ...cross(z, x), ...cross(x, y), 0, 0, 0].map((v) => (mirrors ? -v : v));
  const normals = new Float32Array(mesh.normals.length);
  transformPoints(cofactors, 0, mesh.normals, normals);

  const indices = mirrors ? mesh.indices.toReversed() : mesh.indices;
  const carried = (by: Floats, vectors: Float32Array) => {
    const out = new Float32Array(vectors.length);
    transformPoints(by, 0, vectors, out);
    return out;
  };
  const linear = [...x, ...y, ...z, 0, 0, 0];
  const turning = cofactors.map((value) => value / (Math.abs(determinant(matrix, 0)) ** (2 / 3) || 1));
  const shapes = mapShapes(mesh, (vectors, kind) => carried(kind === "offsets" ? linear : turning, vectors));
  return { ...mesh, positions, normals: normalizeNormals(normals), indices, ...shapes };
}

function mapShapes({ shapes }: Mesh, change: (vectors: Float32Array, kind: "offsets" | "normals") => Float32Array) {
  const changed = shapes?.map(({ shape, offsets, normals }) => {
    return { shape, offsets: change(offsets, "offsets"), ...(normals && { normals: change(normals, "normals") }) };
  });
  return changed && { shapes: changed.filter(({ offsets }) => offsets.some((offset) => offset !== 0)) };
}

/** The rows of `width` values that `rows` lists, in that order. */
export function pickRows<T extends Float32Array | Uint16Array>(values: T, width: number, rows: ArrayLike<number>): T {
  const picked =
    values instanceof Float32Array ? new Float32Array(rows.length * width) : new Uint16Array(rows.length * width);
  for (let row = 0; row < rows.length; row++) {
    for (let i = 0; i < width; i++) picked[row * width + i] = values[rows[row] * width + i];
  }
  return picked as T;
}

/** A mesh of some vertices of another. `indices` count within `vertices`. */
export function pickVertices(mesh: Mesh, vertices: ArrayLike<number>, indices: Uint32Array): Mesh {
  return {
    material: mesh.material,
    positions: pickRows(mesh.positions, 3, vertices),
    normals: pickRows(mesh.normals, 3, vertices),
    ...(mesh.uvs && { uvs: pickRows(mesh.uvs, 2, vertices) }),
    ...(mesh.colors && { colors: pickRows(mesh.colors, 3, vertices) }),
    indices,
    influences: mesh.influences,
    joints: pickRows(mesh.joints, mesh.influences, vertices),
    weights: pickRows(mesh.weights, mesh.influences, vertices),
    ...mapShapes(mesh, (vectors) => pickRows(vectors, 3, vertices)),
  };
}

/** One mesh, with the first one's material. Attributes that only some have are filled in for the others. */
export function joinMeshes(meshes: readonly Mesh[]): Mesh {
  const vertices = meshes.reduce((sum, mesh) => sum + vertexCount(mesh), 0);
  const influences = meshes.reduce((most, mesh) => Math.max(most, mesh.influences), 1);
  const joined: Mesh = {
    material: meshes[0].material,
    positions: new Float32Array(vertices * 3),
    normals: new Float32Array(vertices * 3),
    ...(meshes.some((mesh) => mesh.uvs) && { uvs: new Float32Array(vertices * 2) }),
    ...(meshes.some((mesh) => mesh.colors) && { colors: new Float32Array(vertices * 3).fill(1) }),
    indices: new Uint32Array(triangleCount(meshes) * 3),
    influences,
    joints: new Uint16Array(vertices * influences),
    weights: new Float32Array(vertices * influences),
  };
  const shapes = new Map<number, NonNullable<Mesh["shapes"]>[number]>();
  let first = 0;
  let corner = 0;
  for (const mesh of meshes) {
    joined.positions.set(mesh.positions, first * 3);
    joined.normals.set(mesh.normals, first * 3);
    if (mesh.uvs) joined.uvs?.set(mesh.uvs, first * 2);
    if (mesh.colors) joined.colors?.set(mesh.colors, first * 3);
    for (let slot = 0; slot < mesh.weights.length; slot++) {
      const to = (first + Math.floor(slot / mesh.influences)) * influences + (slot % mesh.influences);
      joined.joints[to] = mesh.joints[slot];
      joined.weights[to] = mesh.weights[slot];
    }
    for (const { shape, offsets, normals } of mesh.shapes ?? []) {
      const whole = shapes.get(shape) ?? { shape, offsets: new Float32Array(vertices * 3) };
      shapes.set(shape, whole);
      whole.offsets.set(offsets, first * 3);
      if (normals) whole.normals ??= new Float32Array(vertices * 3);
      if (normals) whole.normals?.set(normals, first * 3);
    }
    for (let i = 0; i < mesh.indices.length; i++) joined.indices[corner++] = first + mesh.indices[i];
    first += vertexCount(mesh);
  }
  return shapes.size > 0 ? { ...joined, shapes: [...shapes.values()].sort((a, b) => a.shape - b.shape) } : joined;
}

/** One mesh for each material in use, in the order of the materials. */
export function combineByMaterial(meshes: readonly Mesh[]): Mesh[] {
  const materials = [...new Set(meshes.map((mesh) => mesh.material))].sort((a, b) => a - b);
  return materials.map((material) => joinMeshes(meshes.filter((mesh) => mesh.material === material)));
}
