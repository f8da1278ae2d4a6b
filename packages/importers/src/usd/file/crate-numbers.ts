import type { Budget } from "./budget.ts";
import { readIntegers } from "./crate-compression.ts";
import type { Cursor } from "./cursor.ts";
import type { Numbers } from "./layer.ts";

interface Scalar {
  size: 1 | 2 | 4 | 8;
  isFloat?: boolean;
  isUnsigned?: boolean;
  /** The buffer is its own. */
  decode(buffer: ArrayBuffer): Numbers;
}

export interface NumericType {
  scalar: Scalar;
  /** Scalars to an element. */
  width: number;
  /** Of a matrix. */
  rows?: number;
}

function halfToFloat(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const sign = bits & 0x8000 ? -1 : 1;
  if (exponent === 31) return fraction === 0 ? sign * Infinity : Number.NaN;
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}

const BYTE: Scalar = { size: 1, decode: (data) => new Int32Array(new Uint8Array(data)) };
const INT: Scalar = { size: 4, decode: (data) => new Int32Array(data) };
const UINT: Scalar = { size: 4, isUnsigned: true, decode: (data) => new Float64Array(new Uint32Array(data)) };
const LONG: Scalar = { size: 8, decode: (data) => Float64Array.from(new BigInt64Array(data), Number) };
const ULONG: Scalar = {
  size: 8,
  isUnsigned: true,
  decode: (data) => Float64Array.from(new BigUint64Array(data), Number),
};
const HALF: Scalar = {
  size: 2,
  isFloat: true,
  decode: (data) => new Float32Array(new Uint16Array(data)).map(halfToFloat),
};
const FLOAT: Scalar = { size: 4, isFloat: true, decode: (data) => new Float32Array(data) };
const DOUBLE: Scalar = { size: 8, isFloat: true, decode: (data) => new Float64Array(data) };

const numbered = (first: number, types: NumericType[]) => types.map((type, i) => [first + i, type] as const);
const ofWidth = (width: number, scalars: Scalar[]) => scalars.map((scalar) => ({ scalar, width }));

/** By the crate's numbers for them: scalars, matrices, quaternions, vectors and the time code. */
export const NUMERIC_TYPES: ReadonlyMap<number, NumericType> = new Map([
  ...numbered(1, ofWidth(1, [BYTE, BYTE, INT, UINT, LONG, ULONG, HALF, FLOAT, DOUBLE])),
  ...numbered(
    13,
    [2, 3, 4].map((rows) => ({ scalar: DOUBLE, width: rows * rows, rows })),
  ),
  ...numbered(16, ofWidth(4, [DOUBLE, FLOAT, HALF])),
  ...numbered(
    19,
    [2, 3, 4].flatMap((width) => ofWidth(width, [DOUBLE, FLOAT, HALF, INT])),
  ),
  ...numbered(56, ofWidth(1, [DOUBLE])),
]);

/** USD writes a shorter array plain, whatever its flags say. */
const LEAST_COMPRESSED = 16;

export function readPlain(cursor: Cursor, { scalar, width }: NumericType, count: number, budget: Budget): Numbers {
  const bytes = cursor.bytes(count * width * scalar.size);
  budget.spend(count * width * Math.max(4, scalar.size));
  return scalar.decode(new Uint8Array(bytes).buffer);
}

/** A value that fits in the four bytes of `payload`, as it is or in a smaller type. */
export function inlined({ scalar, width, rows }: NumericType, payload: number): Numbers {
  const { buffer } = Uint32Array.of(payload);
  if (scalar.size * width <= 4) return scalar.decode(buffer).subarray(0, width);
  if (width === 1) return (scalar.isFloat ? FLOAT : scalar.isUnsigned ? UINT : INT).decode(buffer);
  const parts = new Int8Array(buffer);
  if (!rows) return new Float64Array(parts.subarray(0, width));
  return new Float64Array(width).map((_, at) => (at % (rows + 1) === 0 ? parts[at / (rows + 1)] : 0));
}

/** Floats are stored as whole numbers, or as places in a table of the few that there are. */
export function readPacked(cursor: Cursor, type: NumericType, count: number, budget: Budget): Numbers {
  const { size, isFloat, isUnsigned } = type.scalar;
  if (count < LEAST_COMPRESSED) return readPlain(cursor, type, count, budget);
  if (type.width > 1 || size === 1) throw cursor.damaged("an array is compressed that cannot be");
  if (!isFloat) {
    const values = readIntegers(cursor, count, budget, size === 8 ? 8 : 4);
    return isUnsigned && size === 4 ? UINT.decode(values.buffer) : values;
  }
  const coding = String.fromCharCode(cursor.uint8());
  if (coding === "i") return readIntegers(cursor, count, budget);
  if (coding !== "t") throw cursor.damaged("an array is compressed in an unknown way");
  const table = readPlain(cursor, type, cursor.uint32(), budget);
  const places = readIntegers(cursor, count, budget);
  budget.spend(8 * count);
  return new Float64Array(places).map((place) => table[place]);
}
