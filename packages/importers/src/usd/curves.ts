import { clamp, lastAtOrBefore, lerp, type Vec3, vec3At } from "@crowdfarm/geometry";
import { COST } from "./file/budget.ts";
import type { Prim } from "./prim.ts";

/** Straight pieces to a span of a spline. A quarter of a circle is then within 0.1% of its radius. */
const STEPS = 24;
const HIGHEST_ORDER = 16;

/** The weights of a span's four points at `t`, and how many points on the next span starts. */
const BASES = new Map<string, { step: number; weights(t: number): number[] }>([
  ["bezier", { step: 3, weights: (t) => [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3] }],
  [
    "bspline",
    {
      step: 1,
      weights: (t) =>
        [(1 - t) ** 3, 3 * t ** 3 - 6 * t * t + 4, -3 * t ** 3 + 3 * t * t + 3 * t + 1, t ** 3].map((w) => w / 6),
    },
  ],
  [
    "catmullRom",
    {
      step: 1,
      weights: (t) =>
        [-(t ** 3) + 2 * t * t - t, 3 * t ** 3 - 5 * t * t + 2, -3 * t ** 3 + 4 * t * t + t, t ** 3 - t * t].map(
          (w) => w / 2,
        ),
    },
  ],
]);

export function isCurves({ type }: Prim): boolean {
  return type === "BasisCurves" || type === "NurbsCurves";
}

/** Points along each of a prim's curves, in its own space. One that is closed ends on its first. */
export function readCurves(prim: Prim): Vec3[][] {
  const points = prim.numbers("points", 3) ?? [];
  const counts = [...(prim.numbers("curveVertexCounts", 1) ?? [])];
  const total = counts.reduce((sum, count) => sum + count, 0);
  if (counts.some((count) => !Number.isInteger(count) || count < 1) || 3 * total !== points.length)
    throw prim.fault(`has ${points.length / 3} points, which its curveVertexCounts do not add up to.`);
  const isLinear = prim.type === "BasisCurves" && prim.word("type") === "linear";
  prim.stage.budget.spend(COST.instance * total * (isLinear ? 1 : STEPS));
  let first = 0;
  const hulls = counts.map((count) => Array.from({ length: count }, () => vec3At(points, 3 * first++)));
  if (prim.type === "NurbsCurves") return nurbsCurves(prim, hulls);
  const wrap = prim.word("wrap");
  const open = isLinear ? hulls : hulls.map((hull) => cubicCurve(prim, hull, wrap));
  return wrap === "periodic" ? open.map((curve) => [...curve, curve[0]]) : open;
}

function mixed(points: Vec3[], weights: number[]): Vec3 {
  return [0, 1, 2].map((axis) => points.reduce((sum, point, i) => sum + point[axis] * weights[i], 0)) as Vec3;
}

function cubicCurve(prim: Prim, written: Vec3[], wrap: string | undefined): Vec3[] {
  const basis = BASES.get(prim.word("basis") ?? "bezier");
  if (!basis) throw prim.fault("has a basis that is not bezier, bspline or catmullRom.");
  // A pinned curve reaches its ends, by way of a further point beyond each.
  const isPinned = wrap === "pinned" && basis.step === 1 && written.length > 1;
  const beyond = (ends: Vec3[]) => mixed(ends, [2, -1]);
  const hull = isPinned ? [beyond(written.slice(0, 2)), ...written, beyond(written.slice(-2).reverse())] : written;
  const spans = wrap === "periodic" ? hull.length / basis.step : (hull.length - 4) / basis.step + 1;
  if (!Number.isInteger(spans) || spans < 1)
    throw prim.fault(`has a cubic curve of ${written.length} points, which make no whole spans.`);
  return Array.from({ length: spans * STEPS + (wrap === "periodic" ? 0 : 1) }, (_, i) => {
    const span = Math.min(Math.floor(i / STEPS), spans - 1);
    const controls = [0, 1, 2, 3].map((own) => hull[(span * basis.step + own) % hull.length]);
    return mixed(controls, basis.weights(i / STEPS - span));
  });
}

function nurbsCurves(prim: Prim, hulls: Vec3[][]): Vec3[][] {
  const [orders, allKnots, allWeights, ranges] = ["order", "knots", "pointWeights", "ranges"].map((name) => [
    ...(prim.numbers(name, 1) ?? []),
  ]);
  let [firstKnot, firstPoint] = [0, 0];
  return hulls.map((hull, curve) => {
    const order = orders[curve];
    const knots = allKnots.slice(firstKnot, firstKnot + hull.length + order);
    const isOrder = Number.isInteger(order) && order >= 2 && order <= Math.min(hull.length, HIGHEST_ORDER);
    if (!isOrder || knots.length !== hull.length + order || knots.some((knot, i) => knot < knots[i - 1]))
      throw prim.fault("has a curve whose order and knots do not fit its points.");
    const controls = hull.map((point, i) => [...point, 1].map((value) => value * (allWeights[firstPoint + i] ?? 1)));
    firstKnot += knots.length;
    firstPoint += hull.length;
    const ends = [knots[order - 1], knots[hull.length]];
    const [from, to] = ends.map((end, i) => clamp(ranges[2 * curve + i] ?? end, ends[0], ends[1]));
    const breaks = [...new Set([from, ...knots.filter((knot) => knot > from && knot < to), to])];
    const steps = order === 2 ? 1 : STEPS;
    const along = breaks
      .slice(1)
      .flatMap((end, i) => Array.from({ length: steps }, (_, step) => lerp(breaks[i], end, step / steps)));
    const starts = knots.slice(0, hull.length);
    const points = [...along, to].map((u) =>
      deBoor(controls, knots, order, Math.max(order - 1, lastAtOrBefore(starts, u)), u),
    );
    // Rounding leaves the ends of a closed curve slightly apart.
    const gapTo = (point: Vec3) => Math.hypot(...point.map((value, axis) => value - points[0][axis]));
    const isClosed = points.length > 2 && gapTo(points[points.length - 1]) < 1e-4 * gapTo(points[1]);
    return isClosed ? [...points.slice(0, -1), points[0]] : points;
  });
}

/** The point at `u`, which lies in the span that starts at the knot `span`. `controls` are homogeneous. */
function deBoor(controls: number[][], knots: number[], order: number, span: number, u: number): Vec3 {
  const first = span - order + 1;
  const column = controls.slice(first, span + 1);
  for (let level = 1; level < order; level++) {
    for (let i = order - 1; i >= level; i--) {
      const [low, high] = [knots[first + i], knots[first + i + order - level]];
      const t = high > low ? (u - low) / (high - low) : 0;
      column[i] = column[i].map((value, axis) => lerp(column[i - 1][axis], value, t));
    }
  }
  const [x, y, z, weight] = column[order - 1];
  return [x / weight, y / weight, z / weight];
}
