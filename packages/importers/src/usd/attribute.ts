import { lastAtOrBefore, lerp, slerp } from "@crowdfarm/geometry";
import type { Numbers, PropertySpec, Value } from "./file/layer.ts";

/** Before every sample, where the first of them holds. */
export const EARLIEST = -Infinity;

const HELD_TYPES = /^(bool|uchar|u?int)/;

export function hasValue({ value, samples, hasSpline }: PropertySpec): boolean {
  return value !== undefined || Boolean(samples?.times.length) || hasSpline === true;
}

/** As USD resolves it: samples come before the default, and floats go in straight lines or on arcs between them. */
export function valueAt({ type, value, samples }: PropertySpec, time: number): Value {
  if (!samples?.times.length) return value?.() ?? null;
  const { times } = samples;
  const key = lastAtOrBefore(times, time);
  const from = samples.at(key);
  if (time <= times[key] || key === times.length - 1 || !isNumbers(from) || HELD_TYPES.test(type)) return from;
  const to = samples.at(key + 1);
  if (!isNumbers(to) || to.length !== from.length) return from;
  const t = (time - times[key]) / (times[key + 1] - times[key]);
  const between = new Float64Array(from);
  if (!type.startsWith("quat")) return between.map((start, i) => lerp(start, to[i], t));
  const end = new Float64Array(to);
  for (let at = 0; at < between.length; at += 4) slerp(between, at, end, at, t, between, at);
  return between;
}

function isNumbers(value: Value): value is Numbers {
  return value !== null && !Array.isArray(value);
}

/** Ascending, and each once. */
export function mergedTimes(lists: ArrayLike<number>[]): number[] {
  return [...new Set(lists.flatMap((times) => Array.from(times)))].sort((a, b) => a - b);
}
