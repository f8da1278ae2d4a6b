// Turns tapered capsules into one watertight mesh.
import { MeshoptSimplifier } from "meshoptimizer/simplifier";
import { Vector3 } from "three";

/** How far a point is outside `{ from, to }`, each of which is [x, y, z, radius]. */
export function distanceTo({ from, to }, x, y, z) {
  const [dx, dy, dz] = [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
  const [px, py, pz] = [x - from[0], y - from[1], z - from[2]];
  const t = Math.max(0, Math.min(1, (px * dx + py * dy + pz * dz) / (dx * dx + dy * dy + dz * dz || 1)));
  return Math.sqrt((px - t * dx) ** 2 + (py - t * dy) ** 2 + (pz - t * dz) ** 2) - (from[3] + t * (to[3] - from[3]));
}

/** Their union, with a fillet of each one's `blend` metres (Quilez's quadratic smooth minimum). */
export function fieldOf(capsules) {
  return (x, y, z) => {
    let union = 1e3;
    for (const capsule of capsules) {
      const own = distanceTo(capsule, x, y, z);
      const overlap = Math.max(0, 1 - Math.abs(union - own) / capsule.blend);
      union = Math.min(union, own) - (overlap * overlap * capsule.blend) / 4;
    }
    return union;
  };
}

/** The six that share a cube's diagonal. A corner's bits are its x, y and z. */
const TETRAHEDRA = [1, 2, 4].flatMap((a) => [1, 2, 4].filter((b) => b !== a).map((b) => [0, a, a + b, 7]));

/** Marching tetrahedra, which unlike cubes leave no hole, and then decimation to about `triangles`. */
export async function meshOf(field, low, high, step, triangles) {
  const [nx, ny, nz] = low.map((from, axis) => Math.ceil((high[axis] - from) / step) + 1);
  const placeOf = (node) =>
    new Vector3(node % nx, Math.floor(node / nx) % ny, Math.floor(node / (nx * ny)))
      .multiplyScalar(step)
      .add(new Vector3(...low));
  const values = new Float64Array(nx * ny * nz);
  for (let node = 0; node < values.length; node++) {
    const isFar = node % nx > 0 && values[node - 1] > 6 * step;
    values[node] = isFar ? values[node - 1] - 1.5 * step : field(...placeOf(node));
  }
  const [points, indices, numbers] = [[], [], new Map()];
  const crossing = (inside, outside) => {
    const key = inside * values.length + outside;
    // Kept off the nodes, so that no two vertices meet.
    const t = Math.max(0.02, Math.min(0.98, values[inside] / (values[inside] - values[outside])));
    if (!numbers.has(key)) numbers.set(key, points.push(placeOf(inside).lerp(placeOf(outside), t)) - 1);
    return numbers.get(key);
  };
  const addFace = (corners, outwards) => {
    const [a, b, c] = corners.map((corner) => points[corner].clone());
    indices.push(...(b.sub(a).cross(c.sub(a)).dot(outwards) > 0 ? corners : corners.reverse()));
  };
  for (let node = 0; node < nx * ny * (nz - 1) - nx - 1; node++) {
    if (Math.abs(values[node]) > 3 * step) continue;
    for (const tetrahedron of TETRAHEDRA) {
      const nodes = tetrahedron.map((bits) => node + (bits & 1) + nx * ((bits >> 1) & 1) + nx * ny * (bits >> 2));
      const [inside, outside] = [true, false].map((side) => nodes.filter((own) => values[own] < 0 === side));
      const cuts = inside.flatMap((from) => outside.map((to) => crossing(from, to)));
      if (cuts.length === 0) continue;
      const outwards = placeOf(outside[0]).sub(placeOf(inside[0]));
      addFace(cuts.slice(0, 3), outwards);
      if (cuts.length === 4) addFace(cuts.slice(1), outwards);
    }
  }

  await MeshoptSimplifier.ready;
  const flat = Float32Array.from(points.flatMap((point) => point.toArray()));
  const [decimated] = MeshoptSimplifier.simplify(Uint32Array.from(indices), flat, 3, 3 * triangles, 1, ["Regularize"]);
  const kept = withoutFins(decimated);
  const used = [...new Set(kept)];
  const renumbered = new Map(used.map((vertex, i) => [vertex, i]));
  return {
    points: used.map((vertex) => points[vertex].toArray()),
    indices: Uint16Array.from(kept, (vertex) => renumbered.get(vertex)),
  };
}

/** Decimation may flatten a thin tip into two faces back to back. Without them, each edge has two faces again. */
function withoutFins(indices) {
  const faces = Array.from({ length: indices.length / 3 }, (_, face) => [...indices.slice(3 * face, 3 * face + 3)]);
  const keys = faces.map((face) => face.toSorted((a, b) => a - b).join());
  const kept = faces.filter((_, face) => keys.indexOf(keys[face]) === keys.lastIndexOf(keys[face]));
  const edges = new Set(kept.flatMap((face) => face.map((from, corner) => `${from} ${face[(corner + 1) % 3]}`)));
  const isPaired = (edge) => edges.has(edge.split(" ").reverse().join(" "));
  if (edges.size < 3 * kept.length || ![...edges].every(isPaired)) throw new Error("The mesh is not watertight");
  return kept.flat();
}
