import { clamp, lastAtOrBefore, lerp } from "@crowdfarm/geometry";

/** The cubic from one value to another with the given slopes at its ends, for `t` from 0 to 1. */
export function hermite(from: number, fromSlope: number, to: number, toSlope: number, t: number): number {
  return lerp(from, to, t * t * (3 - 2 * t)) + t * (1 - t) * ((1 - t) * fromSlope - t * toSlope);
}

/** A smooth curve through values at ascending places, which never overshoots them (Fritsch and Butland). */
export function splineThrough(places: readonly number[], values: readonly number[]): (place: number) => number {
  const secant = (i: number) => (values[i + 1] - values[i]) / (places[i + 1] - places[i]);
  const slopes = places.map((_, i) => {
    const before = secant(Math.max(i - 1, 0));
    const after = secant(Math.min(i, places.length - 2));
    return before * after > 0 ? (2 * before * after) / (before + after) : 0;
  });
  return (place) => {
    const i = Math.min(lastAtOrBefore(places, place), places.length - 2);
    const span = places[i + 1] - places[i];
    const t = clamp((place - places[i]) / span, 0, 1);
    return hermite(values[i], slopes[i] * span, values[i + 1], slopes[i + 1] * span, t);
  };
}

/** For a curve that is read only once. */
export function spline(places: readonly number[], values: readonly number[], place: number): number {
  return splineThrough(places, values)(place);
}
