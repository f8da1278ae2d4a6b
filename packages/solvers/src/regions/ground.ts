import type { SetPiece } from "@crowdfarm/crowd";
import {
  addPointsToBounds,
  clamp,
  cross,
  DEGREES,
  emptyBounds,
  normalize,
  subtract,
  type Vec3,
  vec3At,
} from "@crowdfarm/geometry";
import type { Region } from "./shape.ts";

const STEEPEST = 50 * DEGREES;
const MOST_CELLS_A_SIDE = 256;

interface Face {
  corners: Vec3[];
  normal: Vec3;
}

/** The top surface of a still set piece, where it is level enough to stand on. */
export function groundRegion(piece: SetPiece): Region {
  const bounds = emptyBounds();
  const faces: Face[] = [];
  for (const { mesh, positions } of piece.meshes(0, 0)) {
    addPointsToBounds(positions, bounds);
    for (let i = 0; i < mesh.indices.length; i += 3) {
      const corners = [0, 1, 2].map((corner) => vec3At(positions, 3 * mesh.indices[i + corner]));
      const normal = normalize(cross(subtract(corners[1], corners[0]), subtract(corners[2], corners[0])));
      if (Math.abs(normal[1]) > 1e-6) faces.push({ corners, normal });
    }
  }

  const side = clamp(Math.ceil(Math.sqrt(faces.length)), 1, MOST_CELLS_A_SIDE);
  const cellOf = (value: number, axis: number) =>
    clamp(Math.floor((side * (value - bounds[axis])) / (bounds[3 + axis] - bounds[axis] || 1)), 0, side - 1);
  const cells = Array.from({ length: side * side }, (): Face[] => []);
  for (const face of faces) {
    const [columns, rows] = [0, 2].map((axis) => face.corners.map((corner) => cellOf(corner[axis], axis)));
    for (let row = Math.min(...rows); row <= Math.max(...rows); row++) {
      for (let column = Math.min(...columns); column <= Math.max(...columns); column++) {
        cells[row * side + column].push(face);
      }
    }
  }

  return {
    low: [bounds[0], bounds[2]],
    high: [bounds[3], bounds[5]],
    heightAt(x, z) {
      let top = Number.NEGATIVE_INFINITY;
      let isLevel = false;
      for (const face of cells[cellOf(z, 2) * side + cellOf(x, 0)]) {
        const height = heightOn(face, x, z);
        if (height <= top) continue;
        top = height;
        isLevel = Math.abs(face.normal[1]) >= Math.cos(STEEPEST);
      }
      return isLevel ? top : Number.NaN;
    },
  };
}

/** Minus infinity beside the face. */
function heightOn({ corners, normal }: Face, x: number, z: number): number {
  for (let i = 0; i < 3; i++) {
    const from = corners[i];
    const to = corners[(i + 1) % 3];
    const turn = (to[2] - from[2]) * (x - from[0]) - (to[0] - from[0]) * (z - from[2]);
    if (turn * normal[1] < 0) return Number.NEGATIVE_INFINITY;
  }
  const [origin] = corners;
  return origin[1] - (normal[0] * (x - origin[0]) + normal[2] * (z - origin[2])) / normal[1];
}
