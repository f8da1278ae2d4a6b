import { Neighbours } from "../neighbours.ts";
import type { Lane } from "./lanes.ts";

/** One lane's part in a conflict: a place where vehicles of two lanes, or of two parts of one, could touch. */
export interface Side {
  lane: number;
  /** Its first and last point. */
  from: number;
  to: number;
  /** For a tail at each point of the other side: the first point of this side that a nose must stay short of. */
  stops: Int32Array;
  other: Side;
}

/** For each point of one lane in turn, the first and last point that it touches on another. */
interface Patch {
  lane: number;
  from: number;
  lows: number[];
  highs: number[];
}

/** Touching points that lie at most this many steps apart belong to one conflict. */
const JOIN = 2;

/** Lanes are at one level where they are less than `height` apart. */
export function conflictsOf(lanes: Lane[], height: number): Side[] {
  const firsts = [0];
  for (const { last } of lanes) firsts.push(firsts[firsts.length - 1] + last + 1);
  const total = firsts[lanes.length];
  const [points, reaches, laneOf] = [new Float64Array(3 * total), new Float32Array(total), new Int32Array(total)];
  lanes.forEach((lane, i) => {
    points.set(lane.points, 3 * firsts[i]);
    reaches.set(lane.reaches, firsts[i]);
    laneOf.fill(i, firsts[i], firsts[i + 1]);
  });
  const widest = reaches.reduce((most, reach) => Math.max(most, reach), 0);
  const plan = points.map((value, at) => (at % 3 === 1 ? 0 : value));
  const neighbours = new Neighbours(plan, 2 * widest);

  return lanes.flatMap((lane, own) => {
    const patches: Patch[] = [];
    let growing: Patch[] = [];
    for (let point = 0; point <= lane.last; point++) {
      const a = firsts[own] + point;
      // The lane's own next points touch too, but a vehicle there is the one ahead, and is followed.
      const ahead = point + lane.touching[point];
      let count = 0;
      const near = neighbours.near(a, reaches[a] + widest);
      for (let i = 0; i < near; i++) {
        const b = neighbours.found[i];
        if (
          b < Math.min(firsts[own] + ahead, firsts[own + 1]) ||
          Math.abs(points[3 * a + 1] - points[3 * b + 1]) > height
        )
          continue;
        const square = (points[3 * a] - points[3 * b]) ** 2 + (points[3 * a + 2] - points[3 * b + 2]) ** 2;
        if (square > (reaches[a] + reaches[b]) ** 2) continue;
        if (laneOf[b] !== own || !isJustBehind(lane, b - firsts[own], point)) neighbours.found[count++] = b;
      }
      if (count === 0 && growing.length === 0) continue;
      growing = growing.filter(({ from, lows }) => from + lows.length === point);
      for (const b of neighbours.found.subarray(0, count).sort()) {
        const other = b - firsts[laneOf[b]];
        if (growing.some((patch) => patch.lane === laneOf[b] && extend(patch, point, other))) continue;
        const patch = { lane: laneOf[b], from: point, lows: [other], highs: [other] };
        patches.push(patch);
        growing.push(patch);
      }
    }
    return patches.flatMap((patch) => sidesOf(own, patch));
  });
}

/** Whether a point near a closed lane's end touches one near its start, and all between. */
function isJustBehind(lane: Lane, late: number, early: number): boolean {
  return lane.closed && late + lane.touching[late] > lane.last + early;
}

/** Adds a pair of points to a patch, if it lies beside the patch's latest. */
function extend({ from, lows, highs }: Patch, point: number, other: number): boolean {
  const row = point - from;
  const isBeside = (at: number) => other >= lows[at] - JOIN && other <= highs[at] + JOIN;
  if (!isBeside(row) && !isBeside(row - 1)) return false;
  lows[row] = Math.min(lows[row] ?? other, other);
  highs[row] = Math.max(highs[row] ?? other, other);
  return true;
}

function sidesOf(lane: number, { lane: otherLane, from, lows, highs }: Patch): Side[] {
  const low = lows.reduce((least, value) => Math.min(least, value));
  const high = highs.reduce((most, value) => Math.max(most, value));
  const ownStops = new Int32Array(high - low + 1).fill(from + lows.length);
  highs.forEach((other, row) => {
    ownStops[other - low] = Math.min(ownStops[other - low], from + row);
  });
  // A tail has yet to pass all that lies ahead of it.
  const otherStops = Int32Array.from(lows);
  for (const stops of [ownStops, otherStops]) {
    for (let i = stops.length - 2; i >= 0; i--) stops[i] = Math.min(stops[i], stops[i + 1]);
  }
  const own = { lane, from, to: from + lows.length - 1, stops: ownStops } as Side;
  own.other = { lane: otherLane, from: low, to: high, stops: otherStops, other: own };
  return [own, own.other];
}
