import {
  AFFINE,
  addPointsToBounds,
  dot,
  emptyBounds,
  inverseOf,
  subtract,
  type Vec3,
  vec3At,
} from "@crowdfarm/geometry";
import { MeshoptSimplifier } from "meshoptimizer/simplifier";
import { joinMeshes, pickRows, pickVertices, triangleCount, vertexCount } from "./mesh.ts";
import type { Mesh, Model, Skeleton } from "./model.ts";
import { piecesOf, tipsOf } from "./pieces.ts";
import { firstEqual, weld } from "./weld.ts";

/**
 * The levels below the finest. Each stops at its `share` of the finest level's triangles, or sooner if its error, as a
 * part of the model's size, would pass `error`: so a mesh that is already coarse keeps its shape. A level is seen at the
 * same size however dense the finest is, so it aims for no more than `most`: a triangle for every one to three pixels that
 * a person covers at 200, 80 and 30 pixels tall.
 */
const LEVELS = [
  { share: 0.35, most: 2000, error: 0.015 },
  { share: 0.12, most: 450, error: 0.02 },
  { share: 0.04, most: 200, error: 0.04 },
];

const GROWTH = 1.2;
const MOST_RETRIES = 4;

/** What a change in each attribute costs, against moving the surface by the model's size. */
const COST = { normal: 0.08, uv: 0.5, color: 0.5, material: 0.5, skin: 0.5 };

// meshoptimizer compiles its WebAssembly asynchronously. Waiting here lets models be built synchronously.
await MeshoptSimplifier.ready;

/** Adds coarser levels, up to four in all. They are made from the coarsest level that the model has. */
export function withLods(model: Model): Model {
  const lods = [...model.lods];
  const source = lods[lods.length - 1];
  const levels = LEVELS.slice(lods.length - 1);
  if (levels.length === 0) return model;
  const simplify = simplifierOf(source, model.skeleton);
  const sourceShare = LEVELS[lods.length - 2]?.share ?? 1;
  for (const { share, most, error } of levels) {
    const finer = lods[lods.length - 1];
    const allowed = (triangleCount(source) * share) / sourceShare;
    let aim = Math.min(most, allowed);
    let coarser = simplify(aim, error);
    // Small pieces, such as fingers, go at little cost in error. A level is below its share only if it keeps its outline.
    while (aim < allowed && outlineLoss(source, coarser) > 2 * error) {
      aim = Math.min(Math.max(aim, triangleCount(coarser)) * GROWTH, allowed);
      coarser = simplify(aim, error);
    }
    lods.push(coarser.length > 0 && triangleCount(coarser) < triangleCount(finer) ? coarser : finer);
  }
  return { ...model, lods };
}

/** The furthest that a side of the box around some meshes has moved, as a part of its size. */
function outlineLoss(fine: Mesh[], coarse: Mesh[]): number {
  const [was, now] = [fine, coarse].map((meshes) => {
    const bounds = emptyBounds();
    for (const { positions } of meshes) addPointsToBounds(positions, bounds);
    return bounds;
  });
  const size = Math.max(was[3] - was[0], was[4] - was[1], was[5] - was[2]);
  return Math.max(...was.map((side, i) => Math.abs(side - now[i]))) / size;
}

/** All materials are simplified as one surface, so that they share the triangles fairly and do not crack apart. */
function simplifierOf(meshes: Mesh[], skeleton: Skeleton): (triangles: number, error: number) => Mesh[] {
  const whole = joinMeshes(meshes);
  const meshOf = Uint32Array.from(meshes.flatMap((mesh, i) => new Array<number>(vertexCount(mesh)).fill(i)));
  const { values, costs } = attributesOf(whole, meshOf, skeleton);
  // A chart is a connected piece of one material, with no uv seam inside it.
  const charts = piecesOf(whole.indices, firstEqual(meshOf.length, [whole.positions, whole.uvs, meshOf]));
  // Error is measured across a surface, so a flat thing such as a sword can lose its length, or vanish, at little cost.
  // Tips are therefore locked, and a level that still loses one is made again with less error.
  const pointOf = firstEqual(meshOf.length, [whole.positions]);
  const tips = new Set(tipsOf(whole, pointOf));
  const locks = Uint8Array.from(pointOf, (point) => (tips.has(point) ? 1 : 0));

  const collapse = (triangles: number, error: number, retries: number): Pick<Mesh, "positions" | "indices"> => {
    // The simplifier works in place. It moves the vertices that stay, which keeps thin limbs from wasting away.
    const positions = whole.positions.slice();
    const reordered = whole.indices.slice();
    const [count] = MeshoptSimplifier.simplifyWithUpdate(
      reordered,
      positions,
      3,
      values.slice(),
      costs.length,
      costs,
      locks,
      Math.min(Math.ceil(triangles) * 3, reordered.length),
      error,
      ["Permissive", "Prune"],
    );
    const indices = reordered.subarray(0, count);
    const kept = new Set(indices.map((vertex) => pointOf[vertex]));
    const isWhole = [...tips].every((tip) => kept.has(tip));
    return isWhole || retries === 0 ? { positions, indices } : collapse(triangles, error * 0.8, retries - 1);
  };

  return (triangles, error) => {
    const { positions, indices } = collapse(triangles, error, MOST_RETRIES);
    const painters = paintersOf(whole, charts, indices);
    return meshes.flatMap((mesh, i) => {
      const inMesh = (_: number, corner: number) => meshOf[painters[corner]] === i;
      const corners = indices.filter(inMesh);
      if (corners.length === 0) return [];
      const ownPainters = painters.filter(inMesh);
      const order = corners.map((_, corner) => corner);
      const { uvs: _uvs, colors: _colors, ...shape } = pickVertices({ ...whole, positions }, corners, order);
      return weld({
        ...shape,
        material: mesh.material,
        ...(mesh.uvs && whole.uvs && { uvs: pickRows(whole.uvs, 2, ownPainters) }),
        ...(mesh.colors && whole.colors && { colors: pickRows(whole.colors, 3, ownPainters) }),
      });
    });
  };
}

const MOST_TELLING_SHAPES = 4;

/** A few, evenly spread. They tell where a geometry cache bends, as skin weights do for a skeleton. */
function tellingShapes({ shapes = [] }: Mesh): Float32Array[] {
  const count = Math.min(shapes.length, MOST_TELLING_SHAPES);
  return Array.from({ length: count }, (_, i) => shapes[Math.floor(((i + 0.5) * shapes.length) / count)].offsets);
}

/** Skin weights enter as the weighted mean of their joints' places, which changes fastest where the mesh bends. */
function attributesOf(mesh: Mesh, meshOf: Uint32Array, skeleton: Skeleton): { values: Float32Array; costs: number[] } {
  const { normals, uvs, colors, influences, joints, weights } = mesh;
  const size = MeshoptSimplifier.getScale(mesh.positions, 3) || 1;
  const places = skeleton.joints.map((_, joint) =>
    vec3At(inverseOf(skeleton.inverseBinds.subarray(joint * AFFINE, (joint + 1) * AFFINE)) ?? [], 9),
  );
  const skin = new Float32Array(normals.length);
  weights.forEach((weight, slot) => {
    const at = Math.floor(slot / influences) * 3;
    for (let axis = 0; axis < 3; axis++) skin[at + axis] += (weight * places[joints[slot]][axis]) / size;
  });
  // Points on a circle, so that any two materials are about as far apart as any other two.
  const material = Float32Array.from({ length: meshOf.length * 2 }, (_, i) =>
    Math.sin(meshOf[i >> 1] * 2.4 + ((i % 2) * Math.PI) / 2),
  );

  const columns = [
    { data: normals, cost: COST.normal },
    { data: uvs, cost: COST.uv },
    { data: colors, cost: COST.color },
    { data: material, cost: COST.material },
    { data: skin, cost: COST.skin },
    ...tellingShapes(mesh).map((offsets) => ({ data: offsets.map((offset) => offset / size), cost: COST.skin })),
  ].flatMap(({ data, cost }) => (data ? [{ data, cost, width: data.length / meshOf.length }] : []));
  const costs = columns.flatMap(({ cost, width }) => new Array<number>(width).fill(cost));
  const values = new Float32Array(meshOf.length * costs.length);
  for (let vertex = 0, at = 0; vertex < meshOf.length; vertex++) {
    for (const { data, width } of columns) for (let i = 0; i < width; i++) values[at++] = data[vertex * width + i];
  }
  return { values, costs };
}

/**
 * For each corner, the vertex that gives it its material, uv and colour. A triangle that has come to span charts would
 * smear the texture between them, so it is painted wholly from the chart that lies nearest to its three corners.
 */
function paintersOf({ positions }: Mesh, charts: number[][], indices: Uint32Array): Uint32Array {
  const nearestIn = (chart: number[], vertex: number) => {
    let nearest = { vertex, distance: charts[vertex] === chart ? 0 : Infinity };
    const point: Vec3 = vec3At(positions, vertex * 3);
    for (let i = 0; i < chart.length && nearest.distance > 0; i++) {
      const offset = subtract(vec3At(positions, chart[i] * 3), point);
      const distance = dot(offset, offset);
      if (distance < nearest.distance) nearest = { vertex: chart[i], distance };
    }
    return nearest;
  };

  const painters = indices.slice();
  for (let at = 0; at < indices.length; at += 3) {
    const corners = vec3At(indices, at);
    let least = Infinity;
    for (const chart of new Set(corners.map((vertex) => charts[vertex]))) {
      const found = corners.map((vertex) => nearestIn(chart, vertex));
      const distance = found[0].distance + found[1].distance + found[2].distance;
      if (distance >= least) continue;
      least = distance;
      for (let corner = 0; corner < 3; corner++) painters[at + corner] = found[corner].vertex;
    }
  }
  return painters;
}
