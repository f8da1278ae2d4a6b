import { clamp, lastAtOrBefore, lerp } from "@crowdfarm/geometry";

/** The cubic from one value to another with the given slopes at its ends, for `t` from 0 to 1. */
export function hermite(from: number, fromSlope: number, to: number, toSlope: number, t: number): number {
  return lerp(from, to, t * t * (3 - 2 * t)) + t * (1 - t) * ((1 - t) * fromSlope - t * toSlope);
}

/** A smooth curve through values at ascending places, which never overshoots them (Fritsch and Butland). */
export function spline(places: readonly number[], values: readonly number[], place: number): number {
  const secant = (i: number) => (values[i + 1] - values[i]) / (places[i + 1] - places[i]);
  const slope = (i: number) => {
    const before = secant(Math.max(i - 1, 0));
    const after = secant(Math.min(i, places.length - 2));
    return before * after > 0 ? (2 * before * after) / (before + after) : 0;
  };
  const i = Math.min(lastAtOrBefore(places, place), places.length - 2);
  const span = places[i + 1] - places[i];
  return hermite(
    values[i],
    slope(i) * span,
    values[i + 1],
    slope(i + 1) * span,
    clamp((place - places[i]) / span, 0, 1),
  );
}
