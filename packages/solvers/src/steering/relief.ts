import type { SetPiece } from "@crowdfarm/crowd";
import { addPointsToBounds, clamp, cross, emptyBounds, subtract, vec3At } from "@crowdfarm/geometry";

const MOST_CELLS_A_SIDE = 1024;

/**
 * For those who fly: a height that no part of a set piece within `reach` metres of a place rises above, cliffs
 * included. Beside the piece, it is that of the piece's nearest edge.
 */
export function reliefOf(piece: SetPiece, reach: number): (x: number, z: number) => number {
  const meshes = piece.meshes(0, 0);
  const bounds = emptyBounds();
  for (const { positions } of meshes) addPointsToBounds(positions, bounds);
  if (!(bounds[0] <= bounds[3])) return () => 0;
  const size = Math.max(
    reach,
    (bounds[3] - bounds[0]) / MOST_CELLS_A_SIDE,
    (bounds[5] - bounds[2]) / MOST_CELLS_A_SIDE,
  );
  const [columns, rows] = [0, 2].map((axis) => Math.floor((bounds[3 + axis] - bounds[axis]) / size) + 1);
  const columnOf = (x: number) => clamp(Math.floor((x - bounds[0]) / size), 0, columns - 1);
  const rowOf = (z: number) => clamp(Math.floor((z - bounds[2]) / size), 0, rows - 1);
  const heights = new Float64Array(columns * rows).fill(bounds[1]);

  for (const { mesh, positions } of meshes) {
    for (let i = 0; i < mesh.indices.length; i += 3) {
      const [a, b, c] = [0, 1, 2].map((corner) => vec3At(positions, 3 * mesh.indices[i + corner]));
      const [low, high] = [Math.min, Math.max].map((pick) => a.map((value, axis) => pick(value, b[axis], c[axis])));
      const normal = cross(subtract(b, a), subtract(c, a));
      const [slopeX, slopeZ] = [-normal[0] / normal[1], -normal[2] / normal[1]];
      const slack = (size / 2 + reach) * (Math.abs(slopeX) + Math.abs(slopeZ));
      for (let row = rowOf(low[2] - reach); row <= rowOf(high[2] + reach); row++) {
        for (let column = columnOf(low[0] - reach); column <= columnOf(high[0] + reach); column++) {
          const dx = bounds[0] + (column + 0.5) * size - a[0];
          const dz = bounds[2] + (row + 0.5) * size - a[2];
          // An upright face has no slope, and gives its top.
          const onPlane = a[1] + slopeX * dx + slopeZ * dz + slack;
          const at = row * columns + column;
          heights[at] = Math.max(heights[at], Number.isFinite(onPlane) ? Math.min(onPlane, high[1]) : high[1]);
        }
      }
    }
  }
  return (x, z) => heights[rowOf(z) * columns + columnOf(x)];
}
