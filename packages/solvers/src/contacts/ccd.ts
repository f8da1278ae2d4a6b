import { multiplyQuatsAt, normalizeQuat, rotateVector } from "@crowdfarm/geometry";

const MOST_SWEEPS = 100;
/** The first sweeps turn each joint only part of the way, so that the bend is shared along the chain. */
const GENTLE_SWEEPS = 3;
const GENTLE = 0.4;

const turn = new Float64Array(4);
const arm = new Float64Array(3);

/** Writes a `share` of the least rotation from one direction to another. Neither need be of unit length. */
export function swing(
  from: ArrayLike<number>,
  x: number,
  y: number,
  z: number,
  share: number,
  out: Float64Array,
): void {
  const lengths = Math.sqrt((from[0] * from[0] + from[1] * from[1] + from[2] * from[2]) * (x * x + y * y + z * z));
  out[0] = share * (from[1] * z - from[2] * y);
  out[1] = share * (from[2] * x - from[0] * z);
  out[2] = share * (from[0] * y - from[1] * x);
  out[3] = lengths + from[0] * x + from[1] * y + from[2] * z;
  normalizeQuat(out, 0);
}

/**
 * Cyclic coordinate descent (Wang and Chen, 1991): each of `count` pivots in turn, from the tip's end, turns the tip
 * towards the goal. `points` are the pivots and then the tip, and are moved. `turns` becomes the whole rotation of the
 * part beyond each pivot.
 */
export function descend(points: Float64Array, count: number, goal: number[], tolerance: number, turns: Float64Array) {
  const tip = 3 * count;
  for (let i = 0; i < 4 * count; i++) turns[i] = i % 4 === 3 ? 1 : 0;
  for (let sweep = 0; sweep < MOST_SWEEPS; sweep++) {
    const error = (points[tip] - goal[0]) ** 2 + (points[tip + 1] - goal[1]) ** 2 + (points[tip + 2] - goal[2]) ** 2;
    if (error < tolerance * tolerance) return;
    for (let pivot = count - 1, at = tip - 3; pivot >= 0; pivot--, at -= 3) {
      for (let axis = 0; axis < 3; axis++) arm[axis] = points[tip + axis] - points[at + axis];
      const share = sweep < GENTLE_SWEEPS ? GENTLE : 1;
      swing(arm, goal[0] - points[at], goal[1] - points[at + 1], goal[2] - points[at + 2], share, turn);
      for (let next = pivot + 1; next <= count; next++) {
        for (let axis = 0; axis < 3; axis++) arm[axis] = points[3 * next + axis] - points[at + axis];
        rotateVector(turn, 0, arm, 0, arm, 0);
        for (let axis = 0; axis < 3; axis++) points[3 * next + axis] = points[at + axis] + arm[axis];
        multiplyQuatsAt(turn, 0, turns, 4 * next - 4, turns, 4 * next - 4);
      }
    }
  }
}
