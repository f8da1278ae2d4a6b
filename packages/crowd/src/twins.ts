import type { CrowdFrame } from "./cache.ts";
import { stackDepthOf } from "./stack.ts";

/** Agents whose poses are exactly the same, so that a pose need be worked out for only one of them. */
export interface Twins {
  /** For each agent, the first of its twins, which may be itself. */
  first: Int32Array;
  /** For each first twin, how many there are with it. */
  counts: Uint32Array;
}

/** Among those that `mayPair`: the same character and stacks in every one of some states, and no offsets. */
export function findTwins(character: Uint16Array, states: CrowdFrame[], mayPair: (agent: number) => boolean): Twins {
  const count = character.length;
  const [first, counts, hasOffsets] = [new Int32Array(count), new Uint32Array(count), new Uint8Array(count)];
  const hashes = Int32Array.from(character);
  // A number's bits stand for it, and a decoded column may lie at any byte.
  const bitsOf = (floats: Float32Array) => new Int32Array(floats.slice().buffer);
  const columns = states.flatMap((state) => {
    for (const row of state.offsets?.rows ?? []) hasOffsets[row] = 1;
    const depth = stackDepthOf(state);
    return [Int32Array.from(state.clips), bitsOf(state.times), bitsOf(state.weights)].map((bits) => ({ bits, depth }));
  });
  for (const { bits, depth } of columns) {
    for (let agent = 0, at = 0; agent < count; agent++) {
      for (const end = at + depth; at < end; at++)
        hashes[agent] = Math.imul(hashes[agent] ^ bits[at] ^ (hashes[agent] >>> 15), 0x9e3779b1);
    }
  }
  function areTwins(a: number, b: number): boolean {
    if (hashes[a] !== hashes[b] || character[a] !== character[b]) return false;
    for (const { bits, depth } of columns) {
      for (let i = 0; i < depth; i++) if (bits[a * depth + i] !== bits[b * depth + i]) return false;
    }
    return true;
  }

  const tableBits = Math.ceil(Math.log2(2 * count + 2));
  const table = new Int32Array(2 ** tableBits).fill(-1);
  for (let agent = 0; agent < count; agent++) {
    first[agent] = agent;
    if (!hasOffsets[agent] && mayPair(agent)) {
      let slot = hashes[agent] >>> (32 - tableBits);
      while (table[slot] >= 0 && !areTwins(table[slot], agent)) slot = (slot + 1) % table.length;
      if (table[slot] < 0) table[slot] = agent;
      first[agent] = table[slot];
    }
    counts[first[agent]]++;
  }
  return { first, counts };
}
