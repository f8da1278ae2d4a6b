import { addScaled, clamp, type Floats, lerp, lerpVec3, subtract, type Vec3 } from "@crowdfarm/geometry";
import type { Curve } from "./solver.ts";

/** A smooth curve, as points that are evenly spaced along it. A closed one ends with its first point again. */
export interface Path {
  closed: boolean;
  /** Metres in all, and from one point to the next. */
  length: number;
  step: number;
  /** The number of the last point. */
  last: number;
  points: Float64Array;
}

/** A point that lies within this share of a step from the line through its neighbours is no corner. */
const STRAIGHT = 1e-3;
/** Each is a binomial filter. Together they are a Gaussian with a deviation of three steps. */
const SMOOTHING_PASSES = 18;

const distance = (a: Vec3, b: Vec3) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

export function lengthOf({ points, closed }: Curve): number {
  return points.reduce((sum, point, i) => (i > 0 || closed ? sum + distance(point, points.at(i - 1) as Vec3) : 0), 0);
}

/** Rounds a curve's corners, cutting each by about `rounding` metres at most. The curve must have a length. */
export function pathOf(curve: Curve, rounding: number, step: number): Path {
  const { closed } = curve;
  const corners = cornersOf(curve, STRAIGHT * step);
  const rounded = corners.flatMap((corner, i) => {
    const isEnd = !closed && (i === 0 || i === corners.length - 1);
    return isEnd
      ? [corner]
      : arcAt(corners.at(i - 1) as Vec3, corner, corners[(i + 1) % corners.length], rounding, step);
  });
  const path = resample(Float64Array.from((closed ? [...rounded, rounded[0]] : rounded).flat()), closed, step);
  for (let pass = 0; pass < SMOOTHING_PASSES; pass++) smooth(path);
  return resample(path.points, closed, step);
}

/** Writes the point at a distance along a path. An open one goes straight on past its ends. */
export function pointAt(path: Path, along: number, out: Floats, at: number): void {
  const { closed, step, last, length, points } = path;
  const steps = (closed ? along - length * Math.floor(along / length) : along) / step;
  const before = clamp(Math.floor(steps), 0, last - 1);
  const t = steps - before;
  // A Catmull-Rom spline, as the chord less a bow, so that headings turn evenly between the points.
  const bow = Math.max(0, t * (1 - t)) / 2;
  const early = closed || before > 0 ? bow * (1 - t) : 0;
  const late = closed || before < last - 1 ? bow * t : 0;
  const previous = 3 * pointIndex(path, before - 1);
  const next = 3 * pointIndex(path, before + 2);
  for (let axis = 0; axis < 3; axis++) {
    const from = points[3 * before + axis];
    const to = points[3 * before + 3 + axis];
    const bowed = early * (points[previous + axis] - 2 * from + to) + late * (from - 2 * to + points[next + axis]);
    out[at + axis] = lerp(from, to, t) - bowed;
  }
}

/** The point that stands for any whole number of steps along a path. */
export function pointIndex({ closed, last }: Path, steps: number): number {
  if (steps >= 0 && steps < last) return steps;
  return closed ? ((steps % last) + last) % last : clamp(steps, 0, last);
}

function cornersOf({ points, closed }: Curve, tolerance: number): Vec3[] {
  const corners = [points[0]];
  for (let i = 1; i < points.length; i++) {
    const [from, point] = [corners[corners.length - 1], points[i]];
    const to = points[i + 1] ?? (closed ? points[0] : undefined);
    const before = distance(from, point);
    const after = to ? distance(point, to) : 0;
    const isOnTheWay = to && distance(point, lerpVec3(from, to, before / (before + after) || 0)) <= tolerance;
    if (!isOnTheWay) corners.push(point);
  }
  return corners;
}

/** A circular arc in place of a corner, seen from above. Heights stay the curve's own, so that it clears a crest. */
function arcAt(from: Vec3, corner: Vec3, to: Vec3, rounding: number, step: number): Vec3[] {
  const [back, on] = [subtract(from, corner), subtract(to, corner)];
  const [before, after] = [back, on].map(([x, , z]) => Math.hypot(x, z));
  const turn = Math.abs(Math.atan2(back[0] * on[2] - back[2] * on[0], -back[0] * on[0] - back[2] * on[2]));
  // An arc that leaves the lines this far from the corner misses it by reach * tan(turn / 4).
  const reach = Math.min(before / 2, after / 2, rounding / Math.tan(turn / 4));
  if (!(reach > step / 2) || turn === 0) return [corner];
  const [start, end] = [addScaled(corner, back, reach / before), addScaled(corner, on, reach / after)];
  const pieces = 2 * Math.ceil(reach / step);
  return Array.from({ length: pieces + 1 }, (_, piece) => {
    // A rational quadratic Bézier curve is a circle's arc when its middle weight is this cosine.
    const t = piece / pieces;
    const [a, b, c] = [(1 - t) ** 2, 2 * t * (1 - t) * Math.cos(turn / 2), t ** 2];
    const mix = (axis: number) => (a * start[axis] + b * corner[axis] + c * end[axis]) / (a + b + c);
    return [mix(0), lerp(corner[1], t < 0.5 ? start[1] : end[1], Math.abs(2 * t - 1)), mix(2)];
  });
}

function resample(line: Float64Array, closed: boolean, wantedStep: number): Path {
  const reached = new Float64Array(line.length / 3);
  for (let i = 1, at = 3; i < reached.length; i++, at += 3) {
    const square =
      (line[at] - line[at - 3]) ** 2 + (line[at + 1] - line[at - 2]) ** 2 + (line[at + 2] - line[at - 1]) ** 2;
    reached[i] = reached[i - 1] + Math.sqrt(square);
  }
  const length = reached[reached.length - 1];
  const last = Math.max(1, Math.round(length / wantedStep));
  const points = new Float64Array(3 * (last + 1));
  for (let i = 0, from = 0; i <= last; i++) {
    const along = (length * i) / last;
    while (from < reached.length - 2 && reached[from + 1] < along) from++;
    const t = (along - reached[from]) / (reached[from + 1] - reached[from] || 1);
    for (let axis = 0; axis < 3; axis++)
      points[3 * i + axis] = lerp(line[3 * from + axis], line[3 * from + 3 + axis], t);
  }
  return { closed, length, step: length / last, last, points };
}

function smooth({ closed, last, points }: Path): void {
  for (let axis = 0; axis < 3; axis++) {
    let before = points[closed ? 3 * (last - 1) + axis : axis];
    for (let at = closed ? axis : 3 + axis; at < 3 * last; at += 3) {
      const own = points[at];
      points[at] = (before + 2 * own + points[at + 3]) / 4;
      before = own;
    }
    if (closed) points[3 * last + axis] = points[axis];
  }
}
