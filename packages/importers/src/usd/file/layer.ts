// One USD file as it was written, whether as text or in binary, and before any arc is followed.

export type Numbers = Float32Array | Float64Array | Int32Array;

/**
 * Every value is a flat list: a scalar is a list of one, a bool is 0 or 1, and a quaternion has w last. Tokens, strings,
 * asset paths and prim paths are all text. Null is a value that is blocked, or of a kind that nothing here reads.
 */
export type Value = Numbers | string[] | null;

export type Metadata = Map<string, Value>;

export interface Samples {
  /** Ascending, in time codes. */
  times: Float64Array;
  at(index: number): Value;
}

/** An attribute or a relationship. A binary file's values are decoded only when they are asked for. */
export interface PropertySpec {
  /** As USD spells it, such as `point3f[]`. Empty for a relationship. */
  type: string;
  metadata: Metadata;
  value?: () => Value;
  samples?: Samples;
  hasSpline?: boolean;
  /** The absolute paths of its targets or connections. */
  targets?: string[];
}

export interface Arc {
  kind: "sublayer" | "reference" | "payload" | "inherit" | "specialize" | "variant set" | "value clip" | "relocate";
  /** A file, or the name of a variant set. */
  source?: string;
  path?: string;
  /** Whether it has a layer offset. */
  retimed?: boolean;
}

/** A layer is the spec of its pseudo-root, whose path is empty. */
export interface PrimSpec {
  path: string;
  specifier: "def" | "over" | "class";
  type: string;
  metadata: Metadata;
  arcs: Arc[];
  properties: Map<string, PropertySpec>;
  children: Map<string, PrimSpec>;
}

export function emptySpec(path: string): PrimSpec {
  return {
    path,
    specifier: "over",
    type: "",
    metadata: new Map(),
    arcs: [],
    properties: new Map(),
    children: new Map(),
  };
}

export function firstNumber(value: Value | undefined): number | undefined {
  return value && !Array.isArray(value) ? value.at(0) : undefined;
}

export function firstWord(value: Value | undefined): string | undefined {
  return Array.isArray(value) ? value.at(0) : undefined;
}

/** The spec and all below it, parents first. */
export function specsUnder(root: PrimSpec): PrimSpec[] {
  const specs = [root];
  for (const { children } of specs) for (const child of children.values()) specs.push(child);
  return specs;
}

/** How many numbers one element of a type holds. */
export function widthOf(type: string): number {
  if (type.startsWith("quat")) return 4;
  const size = Number(/^[a-z]+([234])[dfh]?(\[\])?$/i.exec(type)?.[1] ?? 1);
  return /^(matrix|frame)/.test(type) ? size * size : size;
}
