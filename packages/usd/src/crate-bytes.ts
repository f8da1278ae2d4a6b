import type { Bulk } from "./layer.ts";

// The encodings that a crate file is built from. Everything is little-endian.

export function uint64(value: number | bigint): Uint8Array {
  return bytesOf(BigUint64Array.of(BigInt(value)));
}

export function bytesOf(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

/** A sized LZ4 stream that holds its data as one run of literals. The tables that must be stored so are small. */
export function compressed(data: Uint8Array): Uint8Array {
  const chunkCount = 0;
  const head = [chunkCount, Math.min(data.length, 15) << 4];
  for (let rest = data.length - 15; rest >= 0; rest -= 255) head.push(Math.min(rest, 255));
  return Buffer.concat([uint64(head.length + data.length), Uint8Array.from(head), data]);
}

/** USD's integer coding: a common difference (unused), a two-bit width for each value (always 32), the differences. */
export function compressedIntegers(values: number[]): Uint8Array {
  const widths = new Uint8Array(Math.ceil(values.length / 4)).fill(0xff);
  const differences = Int32Array.from(values, (value, i) => value - (i > 0 ? values[i - 1] : 0));
  return compressed(Buffer.concat([new Uint8Array(4), widths, bytesOf(differences)]));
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
const halves = (values: Bulk) => new Uint16Array(values.length).map((_, i) => halfBits(values[i]));
const vec3f = { code: 24, width: 3, encode: floats };

export const ARRAY_TYPES: Record<string, ArrayType> = {
  "int[]": { code: 3, width: 1, encode: (values) => new Int32Array(values) },
  "int64[]": { code: 5, width: 1, encode: (values) => BigInt64Array.from(values, BigInt) },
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
