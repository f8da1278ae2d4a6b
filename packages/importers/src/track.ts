import { type Floats, lastAtOrBefore, lerp, normalizeQuat, slerp } from "@crowdfarm/geometry";

/** Keys of one animated value, as glTF has them. */
export interface Track {
  /** Ascending. */
  times: Float32Array;
  /** `width` floats a key; a cubic key has three times as many: its in-tangent, value and out-tangent. */
  values: Float32Array;
  /** 4 for a rotation. */
  width: number;
  interpolation: "STEP" | "LINEAR" | "CUBICSPLINE";
}

/** How far straight lines may stray from a curve: in a quaternion's terms, or as a part of the curve's range. */
const CURVE_TOLERANCE = 4e-5;
const MOST_HALVINGS = 8;

/** Outside the keys, the first or last holds. At a step, `justBefore` gives the value that is being left. */
export function sampleTrack(track: Track, time: number, out: Floats, at: number, justBefore = false): void {
  const { times, width, interpolation } = track;
  let key = lastAtOrBefore(times, time);
  while (justBefore && key > 0 && times[key] === time) key--;
  const next = Math.min(key + 1, times.length - 1);
  const span = times[next] - times[key];
  const t = span > 0 && interpolation !== "STEP" ? Math.max(0, time - times[key]) / span : 0;

  const { values } = track;
  if (interpolation === "CUBICSPLINE") {
    // The Hermite spline of the glTF 2.0 specification, appendix C.
    for (let i = 0; i < width; i++) {
      const from = (3 * key + 1) * width + i;
      const to = (3 * next + 1) * width + i;
      const blend = t * t * (3 - 2 * t);
      const tangents = t * (1 - t) * ((1 - t) * values[from + width] - t * values[to - width]);
      out[at + i] = lerp(values[from], values[to], blend) + span * tangents;
    }
    if (width === 4) normalizeQuat(out, at);
  } else {
    mix(values, key * width, values, next * width, t, width, out, at);
  }
}

function mix(a: Floats, aAt: number, b: Floats, bAt: number, t: number, width: number, out: Floats, at: number): void {
  if (width === 4) slerp(a, aAt, b, bAt, t, out, at);
  else for (let i = 0; i < width; i++) out[at + i] = lerp(a[aAt + i], b[bAt + i], t);
}

function valueAt(track: Track, time: number, justBefore = false): number[] {
  const value = new Array<number>(track.width).fill(0);
  sampleTrack(track, time, value, 0, justBefore);
  return value;
}

/** The times at which the value jumps. */
export function stepTimes(track: Track): number[] {
  const { times, interpolation } = track;
  return [...times].filter((time, key) => {
    if (key === 0 || (interpolation !== "STEP" && time !== times[key - 1])) return false;
    const before = valueAt(track, time, true);
    return valueAt(track, time).some((value, i) => value !== before[i]);
  });
}

/** The times between which straight lines follow the track: its keys, and more where it curves. */
export function linearTimes(track: Track): number[] {
  const times = [...track.times];
  if (track.interpolation !== "CUBICSPLINE") return times;

  const start = valueAt(track, times[0]);
  const distance = (a: number[], b: number[]) => Math.hypot(...a.map((value, i) => value - b[i]));
  const range = times.reduce((most, time) => Math.max(most, distance(valueAt(track, time), start)), 0);
  const tolerance = CURVE_TOLERANCE * (track.width === 4 ? 1 : Math.max(range, 0.01 * Math.hypot(...start), 1e-6));

  const halve = (from: number, to: number, halvings: number) => {
    const ends = [valueAt(track, from), valueAt(track, to, true)];
    // An S-curve crosses its chord in the middle, so the middle alone does not tell.
    const strays = [0.25, 0.5, 0.75].some((t) => {
      const straight = [...start];
      mix(ends[0], 0, ends[1], 0, t, track.width, straight, 0);
      return distance(straight, valueAt(track, lerp(from, to, t))) > tolerance;
    });
    if (!strays || halvings === MOST_HALVINGS) return;
    const middle = (from + to) / 2;
    times.push(middle);
    halve(from, middle, halvings + 1);
    halve(middle, to, halvings + 1);
  };
  for (let key = 1; key < track.times.length; key++)
    if (times[key] > times[key - 1]) halve(times[key - 1], times[key], 0);
  return times;
}

/** The times of the first and last key of some tracks. */
export function keyedRange(tracks: readonly Track[]): [start: number, end: number] | undefined {
  if (tracks.length === 0) return undefined;
  return [
    tracks.reduce((start, { times }) => Math.min(start, times[0]), Infinity),
    tracks.reduce((end, { times }) => Math.max(end, times[times.length - 1]), -Infinity),
  ];
}
