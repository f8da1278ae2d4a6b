import type { Lattice } from "./lattice.ts";

/** Of six rays along the axes. An open tube or box still has an inside, and a lone sheet has none. */
const VOTES = 4;

export interface Inside {
  /** 1 for each node inside. */
  nodes: Uint8Array;
  /** Where the lattice's lines pass through the mesh, three numbers each: the nodes on either side, and the triangle. */
  crossings: number[];
}

/**
 * Which nodes a mesh encloses, by winding number. Parts that overlap count as their union, whichever way they face, and
 * the rays vote, so that holes do not let the inside out.
 */
export function insideOf(lattice: Lattice, points: Float32Array, triangles: Uint32Array): Inside {
  const votes = new Uint8Array(lattice.count);
  const turns = new Int8Array(lattice.count);
  const crossings: number[] = [];
  for (let axis = 0; axis < 3; axis++) {
    const lines = new Set<number>();
    const stride = lattice.strides[axis];
    for (let triangle = 0; 3 * triangle < triangles.length; triangle++) {
      pierce(lattice, axis, points, triangles.subarray(3 * triangle), (line, before, turn) => {
        lines.add(line);
        turns[before + stride] += turn;
        crossings.push(before, before + stride, triangle);
      });
    }
    for (const line of lines) {
      const end = line + stride * lattice.size[axis];
      let total = 0;
      for (let node = line; node < end; node += stride) total += turns[node];
      for (let node = line, winding = 0; node < end; node += stride) {
        winding += turns[node];
        turns[node] = 0;
        votes[node] += Number(winding !== 0) + Number(winding !== total);
      }
    }
  }
  for (let node = 0; node < votes.length; node++) votes[node] = votes[node] >= VOTES ? 1 : 0;
  return { nodes: votes, crossings };
}

/** Visits each line along an axis that passes through a triangle, with its first node and the last before the triangle. */
function pierce(
  { origin, cell, strides }: Lattice,
  axis: number,
  points: Float32Array,
  corners: Uint32Array,
  visit: (line: number, before: number, turn: number) => void,
): void {
  const [across, up] = [(axis + 1) % 3, (axis + 2) % 3];
  const inCells = (own: number) => [0, 1, 2].map((corner) => (points[3 * corners[corner] + own] - origin[own]) / cell);
  const [xs, ys, depths] = [across, up, axis].map(inCells);
  const area = (xs[1] - xs[0]) * (ys[2] - ys[0]) - (xs[2] - xs[0]) * (ys[1] - ys[0]);
  if (area === 0) return;
  const [left, right, top] = [Math.ceil(Math.min(...xs)), Math.max(...xs), Math.max(...ys)];
  for (let y = Math.ceil(Math.min(...ys)); y <= top; y++) {
    for (let x = left; x <= right; x++) {
      const a = ((xs[1] - x) * (ys[2] - y) - (xs[2] - x) * (ys[1] - y)) / area;
      const b = ((xs[2] - x) * (ys[0] - y) - (xs[0] - x) * (ys[2] - y)) / area;
      const c = ((xs[0] - x) * (ys[1] - y) - (xs[1] - x) * (ys[0] - y)) / area;
      if (a < 0 || b < 0 || c < 0) continue;
      const line = x * strides[across] + y * strides[up];
      visit(line, line + Math.floor(a * depths[0] + b * depths[1] + c * depths[2]) * strides[axis], Math.sign(area));
    }
  }
}
