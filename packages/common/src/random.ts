import { sha256 } from "./sha256.ts";

/** An agent's number from 0 up to 1. `draw` picks among many for one purpose. */
export type Stream = (id: number, draw?: number) => number;

export type Random = (purpose: string) => Stream;

/** Numbers are hashed, not drawn in turn, so that no agent depends on how many others there are. */
export function makeRandom(seed: number, layer: string): Random {
  return (purpose) => {
    const key = Number.parseInt(sha256(JSON.stringify([seed, layer, purpose])).slice(0, 8), 16);
    return (id, draw = 0) => (mix(mix(mix(key ^ id) ^ Math.floor(id / 2 ** 32)) ^ draw) >>> 0) / 2 ** 32;
  };
}

/** The finaliser of MurmurHash3, after a step that keeps 0 from mapping to itself. */
function mix(value: number): number {
  let bits = (value + 0x9e3779b9) | 0;
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}
