import { groupBy } from "@crowdfarm/common";
import { subtract, type Vec3 } from "@crowdfarm/geometry";
import type { ModelSummary } from "./summary.ts";

/** In the file's world. No point is the same as the next, so a line of no length has one. */
export interface Line {
  /** Every name by which it can be picked, its usual one first. */
  names: string[];
  points: Vec3[];
  closed: boolean;
}

/**
 * Joins runs of vertices into lines, through each vertex at which exactly two of them end. A lone edge may be written
 * either way round, and a line goes the way that most of its edges do. A longer run is never turned round.
 */
export function chainLines(names: string[], written: number[][], pointAt: (vertex: number) => Vec3): Line[] {
  const all = isSoup(written) ? welded(written, pointAt) : written;
  const isDot = (run: number[]) => run.every((vertex) => vertex === run[0]);
  const used = new Set(all.filter((run) => !isDot(run)).flat());
  const runs = all.filter((run) => !isDot(run) || !used.has(run[0]));

  // End 2i is the start of run i, and 2i + 1 its finish.
  const ends = runs.flatMap((run) => [run[0], run[run.length - 1]]);
  const partners = new Int32Array(ends.length).fill(-1);
  for (const [a, b, third] of groupBy([...ends.keys()], (end) => ends[end]).values()) {
    if (b === undefined || third !== undefined) continue;
    const areEdges = runs[a >> 1].length === 2 && runs[b >> 1].length === 2;
    if (areEdges || a % 2 !== b % 2) [partners[a], partners[b]] = [b, a];
  }

  const taken = new Set<number>();
  return [...runs.keys()].flatMap((first) => {
    if (taken.has(first)) return [];
    let start = 2 * first;
    while (partners[start] >= 0 && partners[start] >> 1 !== first) start = partners[start] ^ 1;
    const entries: number[] = [];
    for (let end = start; end >= 0 && !taken.has(end >> 1); end = partners[end ^ 1]) {
      taken.add(end >> 1);
      entries.push(end);
    }
    const vertices = entries.flatMap((end) => (end % 2 === 0 ? runs[end >> 1] : runs[end >> 1].toReversed()));
    const forwards = entries.reduce((sum, end) => sum + (end % 2 === 0 ? 1 : -1) * (runs[end >> 1].length - 1), 0);
    if (forwards < 0) vertices.reverse();
    // A loop has no start of its own, so it takes its first vertex in the file.
    const isLoop = partners[start] >= 0 && entries.length > 1;
    const from = isLoop ? vertices.indexOf(vertices.reduce((a, b) => Math.min(a, b))) : 0;
    const ordered = isLoop ? [...vertices.slice(from), ...vertices.slice(0, from + 1)] : vertices;
    return lineOf(names, ordered.map(pointAt));
  });
}

/** Edges that share no vertex, which only their places can join. */
function isSoup(runs: number[][]): boolean {
  return runs.every((run) => run.length === 2) && new Set(runs.flat()).size === 2 * runs.length;
}

function welded(runs: number[][], pointAt: (vertex: number) => Vec3): number[][] {
  const firstAt = new Map<string, number>();
  return runs.map((run) =>
    run.map((vertex) => {
      const place = pointAt(vertex).join();
      if (!firstAt.has(place)) firstAt.set(place, vertex);
      return firstAt.get(place) ?? vertex;
    }),
  );
}

/** One that ends where it began is closed. */
export function lineOf(names: string[], written: Vec3[]): Line {
  const isSame = (a: Vec3, b: Vec3) => a.every((value, axis) => value === b[axis]);
  const points = written.filter((point, i) => i === 0 || !isSame(point, written[i - 1]));
  const closed = points.length > 2 && isSame(points[0], points[points.length - 1]);
  return { names, points: closed ? points.slice(0, -1) : points, closed };
}

export function summarizeLines(lines: Line[]): NonNullable<ModelSummary["lines"]> {
  const lengthOf = ({ points, closed }: Line) =>
    points.reduce(
      (sum, point, i) => sum + Math.hypot(...subtract(point, points.at(i > 0 || closed ? i - 1 : 0) ?? point)),
      0,
    );
  return [...groupBy(lines, ({ names }) => JSON.stringify(names)).values()].map((named) => ({
    names: named[0].names,
    count: named.length,
    length: named.map(lengthOf).reduce((a, b) => Math.min(a, b)),
  }));
}
