import type { Budget } from "./budget.ts";
import type { Cursor } from "./cursor.ts";

/** No byte of LZ4 stands for more than this many. */
const LZ4_RATIO = 255;
const LEAST_MATCH = 4;

/** Reads a size and an LZ4 block of that size, which gives `most` bytes at most. */
export function readCompressed(cursor: Cursor, most: number, budget: Budget): Uint8Array {
  const block = cursor.over(cursor.bytes(cursor.uint64()));
  const size = Math.min(most, LZ4_RATIO * block.left);
  budget.spend(size);
  // Only data of over 2 GiB is cut into chunks.
  if (block.uint8() !== 0) throw cursor.damaged("a compressed block is in chunks");
  const out = new Uint8Array(size);
  const lengthFrom = (nibble: number) => {
    let length = nibble;
    for (let more = nibble === 15 ? 255 : 0; more === 255; length += more) more = block.uint8();
    return length;
  };
  let at = 0;
  while (block.left > 0) {
    const token = block.uint8();
    const literals = block.bytes(lengthFrom(token >> 4));
    if (at + literals.length > size) throw cursor.damaged("a compressed block is too long");
    out.set(literals, at);
    at += literals.length;
    if (block.left === 0) break;
    const distance = block.uint16();
    const end = at + lengthFrom(token & 15) + LEAST_MATCH;
    if (distance === 0 || distance > at || end > size) throw cursor.damaged("a compressed block does not unpack");
    for (; at < end; at++) out[at] = out[at - distance];
  }
  return out.subarray(0, at);
}

/**
 * Reads signed integers of `size` bytes in USD's coding of the differences between neighbours: a common one, two bits
 * for each that give its width, and then those that are not the common one, in a quarter, a half or all of `size`.
 */
export function readIntegers(cursor: Cursor, count: number, budget: Budget, size: 4 | 8 = 4) {
  const codeBytes = Math.ceil(count / 4);
  const data = cursor.over(readCompressed(cursor, size + codeBytes + size * count, budget));
  const common = data.signed(size);
  const codes = data.bytes(codeBytes);
  budget.spend(size * count);
  const values = size === 4 ? new Int32Array(count) : new Float64Array(count);
  for (let i = 0, before = 0; i < count; before = values[i++]) {
    const code = (codes[i >> 2] >> (2 * (i & 3))) & 3;
    values[i] = before + (code === 0 ? common : data.signed(size >> (3 - code)));
  }
  return values;
}
