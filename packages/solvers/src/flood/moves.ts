// Moving points and balls among walls. Neither ever crosses one.
import type { Walls } from "./walls.ts";

/** A ball is never nearer to a wall than this share of its radius. */
export const LEAST_CLEARANCE = 0.99;
/** In a corner, each wall pushes in turn. What is not free after so many stays where it was. */
const MOST_PUSHES = 6;

/** Moves a point by a step, along what it hits. It lands `skin` short of a wall, and loses its velocity into it. */
export function slide(
  walls: Walls,
  points: Float64Array,
  velocities: Float64Array,
  at: number,
  step: Float64Array,
  skin: number,
): void {
  const { normal } = walls.struck;
  for (let push = 0; push < MOST_PUSHES; push++) {
    const share = walls.cast(points[at], points[at + 1], points[at + 2], step[0], step[1], step[2]);
    if (share === 1) {
      for (let axis = 0; axis < 3; axis++) points[at + axis] += step[axis];
      return;
    }
    const depth = skin - (1 - share) * (step[0] * normal[0] + step[1] * normal[1] + step[2] * normal[2]);
    for (let axis = 0; axis < 3; axis++) step[axis] += depth * normal[axis];
    stopAgainst(velocities, at, normal[0], normal[1], normal[2]);
  }
}

/** Moves a ball that is clear of the walls by a step, along what it meets. It loses any velocity into that. */
export function roll(
  walls: Walls,
  centres: Float64Array,
  at: number,
  step: Float64Array,
  radius: number,
  velocities?: Float64Array,
): void {
  const { nearest } = walls;
  const length = Math.sqrt(step[0] * step[0] + step[1] * step[1] + step[2] * step[2]);
  const parts = Math.ceil(length / (0.8 * radius));
  if (parts > 1 && !walls.isNear(centres[at], centres[at + 1], centres[at + 2], radius + length)) {
    for (let axis = 0; axis < 3; axis++) centres[at + axis] += step[axis];
    return;
  }
  for (let part = 0; part < parts; part++) {
    let x = centres[at] + step[0] / parts;
    let y = centres[at + 1] + step[1] / parts;
    let z = centres[at + 2] + step[2] / parts;
    for (let push = 0; walls.isNear(x, y, z, LEAST_CLEARANCE * radius); push++) {
      const distance = Math.sqrt(nearest.squared);
      if (push === MOST_PUSHES || distance === 0) return;
      const nx = (x - nearest.x) / distance;
      const ny = (y - nearest.y) / distance;
      const nz = (z - nearest.z) / distance;
      x = nearest.x + radius * nx;
      y = nearest.y + radius * ny;
      z = nearest.z + radius * nz;
      if (velocities) stopAgainst(velocities, at, nx, ny, nz);
    }
    // Two clear balls that overlap this much have no wall between their centres.
    if ((x - centres[at]) ** 2 + (y - centres[at + 1]) ** 2 + (z - centres[at + 2]) ** 2 > 2 * radius * radius) return;
    centres[at] = x;
    centres[at + 1] = y;
    centres[at + 2] = z;
  }
}

function stopAgainst(velocities: Float64Array, at: number, nx: number, ny: number, nz: number): void {
  const into = Math.min(0, velocities[at] * nx + velocities[at + 1] * ny + velocities[at + 2] * nz);
  velocities[at] -= into * nx;
  velocities[at + 1] -= into * ny;
  velocities[at + 2] -= into * nz;
}
