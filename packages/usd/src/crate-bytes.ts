import type { Bulk } from "./layer.ts";

// The encodings that a crate file is built from. Everything is little-endian.

export function uint64(value: number | bigint): Uint8Array {
  return bytesOf(BigUint64Array.of(BigInt(value)));
}

export function bytesOf(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

/** A sized LZ4 stream that holds its data as one run of literals. */
export function compressed(data: Uint8Array): Uint8Array {
  const chunkCount = 0;
  const head = [chunkCount, Math.min(data.length, 15) << 4];
  for (let rest = data.length - 15; rest >= 0; rest -= 255) head.push(Math.min(rest, 255));
  return Buffer.concat([uint64(head.length + data.length), Uint8Array.from(head), data]);
}

/**
 * USD's integer coding, of the differences between neighbours: a common one, two bits for each that give its width, and
 * then those that are not the common one, in 1, 2 or 4 bytes.
 */
export function compressedIntegers(values: ArrayLike<number>): Uint8Array {
  const common = commonDifference(values);
  let at = 4 + Math.ceil(values.length / 4);
  const bytes = new Uint8Array(at + 4 * values.length);
  new DataView(bytes.buffer).setInt32(0, common, true);
  for (let i = 0, before = 0; i < values.length; before = values[i++]) {
    const difference = (values[i] - before) | 0;
    if (difference === common) continue;
    const size = difference < 0 ? ~difference : difference;
    const code = size < 2 ** 7 ? 1 : size < 2 ** 15 ? 2 : 3;
    bytes[4 + (i >> 2)] |= code << (2 * (i & 3));
    for (let byte = 0; byte < 1 << (code - 1); byte++) bytes[at++] = difference >> (8 * byte);
  }
  return compressed(bytes.subarray(0, at));
}

/** The one that most have, if any does (Boyer and Moore's vote). */
function commonDifference(values: ArrayLike<number>): number {
  let common = 0;
  for (let i = 1, lead = 0; i < values.length; i++) {
    const difference = (values[i] - values[i - 1]) | 0;
    if (lead === 0) common = difference;
    lead += difference === common ? 1 : -1;
  }
  return common;
}

/** The nearest half-precision float, as its bits. */
export function halfBits(value: number): number {
  const sign = value < 0 ? 0x8000 : 0;
  // In units of the least normal half, so that the exponent counts from 0.
  const size = Math.min(Math.abs(value), 65504) * 16384;
  const exponent = Math.max(0, 31 - Math.clz32(size));
  // A significand that rounds up to 2 carries into the exponent, and one below 1 leaves a subnormal.
  return sign | ((exponent << 10) + Math.round((size / (1 << exponent)) * 1024));
}

/** The nearest value that half precision holds, for one that is within its range. */
export function nearestHalf(value: number): number {
  if (Math.abs(value) < 2 ** -14) return Math.round(value * 2 ** 24) / 2 ** 24;
  // Veltkamp's splitting keeps the top 11 of a double's 53 bits.
  const shifted = value * (2 ** 42 + 1);
  return shifted - (shifted - value);
}

interface ArrayType {
  /** The crate's number for the element type. */
  code: number;
  /** Numbers to an element. */
  width: number;
  encode(values: Bulk): ArrayBufferView;
}

const floats = (values: Bulk) => (values instanceof Float32Array ? values : new Float32Array(values));
function halves(values: Bulk): Uint16Array {
  const bits = new Uint16Array(values.length);
  for (let i = 0; i < values.length; i++) bits[i] = halfBits(values[i]);
  return bits;
}

/** Of whole numbers, as their low and high words. */
function longs(values: Bulk): Int32Array {
  const words = new Int32Array(2 * values.length);
  for (let i = 0; i < values.length; i++) {
    words[2 * i] = values[i];
    words[2 * i + 1] = Math.floor(values[i] / 2 ** 32);
  }
  return words;
}

const vec3f = { code: 24, width: 3, encode: floats };

export const ARRAY_TYPES: Record<string, ArrayType> = {
  "int[]": { code: 3, width: 1, encode: (values) => new Int32Array(values) },
  "int64[]": { code: 5, width: 1, encode: longs },
  "float[]": { code: 8, width: 1, encode: floats },
  "double[]": { code: 9, width: 1, encode: (values) => new Float64Array(values) },
  "quatf[]": { code: 17, width: 4, encode: floats },
  "quath[]": { code: 18, width: 4, encode: halves },
  "texCoord2f[]": { code: 20, width: 2, encode: floats },
  "float3[]": vec3f,
  "vector3f[]": vec3f,
  "point3f[]": vec3f,
  "normal3f[]": vec3f,
  "color3f[]": vec3f,
  "half3[]": { code: 25, width: 3, encode: halves },
};
