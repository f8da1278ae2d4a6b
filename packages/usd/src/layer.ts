// A USD layer as plain data. Names and paths in it are already valid USD: users' text gets here through names.ts, or
// as a string value.

/** Arrays of numbers that are written in binary. Tuples are flat, quaternions have w last, and halves are floats. */
export type Bulk = Float32Array | Float64Array | Int32Array | Uint32Array | Uint16Array;

/** Written as text, in the form that the attribute's type asks for. Quaternions have w last here too. */
export type Value = number | string | boolean | readonly Value[];

export type Sample<T> = [time: number, value: T];

export interface Attribute {
  name: string;
  /** As USD spells it, such as `point3f[]`. */
  type: string;
  uniform?: boolean;
  value?: Value;
  samples?: Sample<Value>[];
  bulk?: Bulk;
  bulkSamples?: Sample<Bulk>[];
  /** The path of the output that feeds it. */
  connect?: string;
  interpolation?: "constant" | "vertex";
  elementSize?: number;
}

export interface ValueClips {
  /** The path of the prim in each clip. */
  primPath: string;
  manifest: string;
  /** Each clip takes over at its time, and they all play on the stage's own time up to `end`. */
  clips: { start: number; asset: string }[];
  end: number;
}

export interface Reference {
  /** Absent for a prim of the same file. */
  asset?: string;
  primPath?: string;
  /** Its time t plays on the frame `offset + scale * t`. */
  retime?: { offset: number; scale: number };
}

export interface Prim {
  name: string;
  /** `def` when absent. */
  specifier?: "over" | "class";
  type?: string;
  /** The user's name for it. Written only where it differs from `name`. */
  displayName?: string;
  kind?: string;
  active?: boolean;
  instanceable?: boolean;
  apiSchemas?: string[];
  inherits?: string;
  reference?: Reference;
  /** By the name of each set. */
  clips?: Record<string, ValueClips>;
  attributes?: Attribute[];
  relationships?: Record<string, string | string[]>;
  children?: Prim[];
}

/** Every layer with time samples states its frame rate, since USD rescales time between layers that differ. */
export interface Timeline {
  fps: number;
  first: number;
  last: number;
}

export interface Units {
  upAxis: "Y" | "Z";
  metersPerUnit: number;
}

export interface Layer {
  /** By default metres, with Y up. */
  units?: Units;
  defaultPrim?: string;
  /** The path of the RenderSettings that a renderer uses unless told otherwise. */
  renderSettings?: string;
  timeline?: Timeline;
  subLayers?: string[];
  prims: Prim[];
}

/** Files by their paths in the output folder. */
export type Files = Map<string, Uint8Array>;

/**
 * Leaves out the samples that lie between equal neighbours. The last always stays: USD would otherwise interpolate
 * from an earlier one to whatever the next value clip starts with.
 */
export function withoutRepeats<T extends ArrayLike<unknown> | number>(samples: Sample<T>[]): Sample<T>[] {
  const repeats = samples.map(([, value], i) => i > 0 && areEqual(value, samples[i - 1][1]));
  return samples.filter((_, i) => !(repeats[i] && repeats[i + 1]));
}

/** Of each sample, the floats at some places, and as `withoutRepeats` would leave them. */
export function pickedSamples(samples: Sample<Float32Array>[], places: number[]): Sample<Float32Array>[] {
  const repeats = samples.map((sample, i) => i > 0 && areEqualAt(places, sample[1], samples[i - 1][1]));
  const floats = new Float32Array(places.length * repeats.filter((isRepeat) => !isRepeat).length);
  const picked: Sample<Float32Array>[] = [];
  let value = floats;
  for (let i = 0, at = 0; i < samples.length; i++) {
    if (!repeats[i]) {
      const source = samples[i][1];
      for (let place = 0; place < places.length; place++) floats[at++] = source[places[place]];
      value = floats.subarray(at - places.length, at);
    }
    if (!(repeats[i] && repeats[i + 1])) picked.push([samples[i][0], value]);
  }
  return picked;
}

function areEqualAt(places: number[], a: Float32Array, b: Float32Array): boolean {
  for (let i = 0; i < places.length; i++) if (a[places[i]] !== b[places[i]]) return false;
  return true;
}

/** One value where nothing changes, and else the samples. */
export function valueOrSamples(samples: Sample<number | number[]>[]): Pick<Attribute, "value" | "samples"> {
  const [[, first]] = samples;
  return samples.every(([, value]) => areEqual(value, first)) ? { value: first } : { samples: withoutRepeats(samples) };
}

function areEqual(a: ArrayLike<unknown> | number, b: ArrayLike<unknown> | number): boolean {
  if (a === b || typeof a === "number" || typeof b === "number") return a === b;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return a.length === b.length;
}
