/** How many places each agent has in `Agents.approaches`. */
export const APPROACH_PLACES = 32;

/** With no place known. */
export function makeApproaches(count: number): Float32Array {
  return new Float32Array(3 * APPROACH_PLACES * count).fill(Number.NaN);
}
