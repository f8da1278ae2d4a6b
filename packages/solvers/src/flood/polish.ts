import { Reel, type Spool } from "../reel.ts";
import type { SupplySettings } from "./supply.ts";
import { Throng } from "./throng.ts";

/** A flood's agents on each frame. */
export interface Takes {
  positions: Reel;
  orientations: Reel;
}

/** The share of the reach that each round smooths over, and the spacings that it then parts agents to, in so many passes. */
const ROUNDS = [
  ...Array.from({ length: 5 }, () => ({ width: 1, gap: 1.15, passes: 4 })),
  { width: 0.6, gap: 1.12, passes: 3 },
  { width: 0.6, gap: 1.1, passes: 1 },
  { width: 0.4, gap: 1.05, passes: 1 },
  { width: 0.28, gap: 1, passes: 0 },
];
/** Smoothing cuts corners. What a wall pushed back is overdone this many times for the next round, so a path swings wide. */
const BERTH = 4;
/** Of the reach: what orientations are smoothed over. */
const TURN_WIDTH = 1.3;

/**
 * Takes the jolts out of whole paths, by smoothing them and parting the agents in turn, ever more finely. So two who
 * will meet begin to give way before they do. The positions are the centres of balls, which stay clear of the walls.
 * `entries` has the first take of each agent, and `reach` is in frames.
 */
export function polish(
  takes: Takes,
  entries: Float64Array,
  reach: number,
  settings: SupplySettings,
  spool?: Spool,
): void {
  if (reach === 0) return;
  takes.orientations = smoothTurns(takes.orientations, entries, TURN_WIDTH * reach, reelFor(reach, spool));
  const count = entries.length;
  const throng = new Throng(count, settings, settings.spacing);
  const { centres } = throng;
  const step = new Float64Array(3);
  let [aims, nextAims] = [reelFor(reach, spool), reelFor(reach, spool)];
  for (let index = 0; index < takes.positions.length; index++) aims.push(takes.positions.at(index).slice());
  for (const { width, gap, passes } of ROUNDS) {
    throng.absent.fill(1);
    for (let index = 0; index < aims.length; index++) {
      const positions = takes.positions.at(index);
      const aim = meanAbout(aims, index, entries, width * reach);
      throng.orientations.set(takes.orientations.at(index));
      for (let agent = 0, at = 0; agent < count; agent++, at += 3) {
        if (entries[agent] > index) continue;
        throng.enter(agent, positions);
        for (let axis = 0; axis < 3; axis++) step[axis] = aim[at + axis] - positions[at + axis];
        throng.move(agent, step);
      }
      for (let at = 0; at < 3 * count; at++) aim[at] = BERTH * (centres[at] - aim[at]);
      if (passes > 0) throng.ease(count, gap, 1, passes);
      for (let at = 0; at < 3 * count; at++) aim[at] += centres[at];
      nextAims.set(index, aim);
      takes.positions.set(index, Float32Array.from(centres));
    }
    [aims, nextAims] = [nextAims, aims];
  }
}

/** One that holds the widest window that is smoothed over. */
export function reelFor(reach: number, spool: Spool | undefined): Reel {
  return new Reel(spool, 2 * Math.ceil(TURN_WIDTH * reach) + 4);
}

/** The mean of quaternions that are close, and of one sign, is close to that of their rotations. */
function smoothTurns(turns: Reel, entries: Float64Array, reach: number, out: Reel): Reel {
  for (let index = 0; index < turns.length; index++) {
    const means = meanAbout(turns, index, entries, reach);
    for (let at = 0; at < means.length; at += 4) {
      const length = Math.sqrt(means[at] ** 2 + means[at + 1] ** 2 + means[at + 2] ** 2 + means[at + 3] ** 2);
      for (let i = at; i < at + 4; i++) means[i] = length > 1e-6 ? means[i] / length : turns.at(index)[i];
    }
    out.push(means);
  }
  return out;
}

/** Each agent's mean about a frame, in a raised-cosine window. Its path is mirrored through its ends, which keeps its speed there. */
function meanAbout(reel: Reel, index: number, entries: Float64Array, reach: number): Float32Array {
  const means = reel.at(index).slice();
  const size = means.length / entries.length;
  const last = reel.length - 1;
  const most = Math.ceil(reach);
  const first = Math.max(0, index - most);
  const frames = Array.from({ length: Math.min(last, index + most) - first + 1 }, (_, i) => reel.at(first + i));
  const weights = Array.from({ length: most + 1 }, (_, shift) => 1 + Math.cos((Math.PI * shift) / (reach + 1)));
  const total = 2 * weights.reduce((sum, weight) => sum + weight) - weights[0];
  const valueAt = (frame: number, entry: number, at: number): number => {
    if (frame >= entry && frame <= last) return frames[frame - first][at];
    const end = frame < entry ? entry : last;
    return 2 * frames[end - first][at] - valueAt(2 * end - frame, entry, at);
  };
  for (let agent = 0; agent < entries.length; agent++) {
    const entry = entries[agent];
    if (entry >= index || index === last) continue;
    for (let at = size * agent; at < size * (agent + 1); at++) {
      let sum = weights[0] * means[at];
      for (let shift = 1; shift <= most; shift++)
        sum += weights[shift] * (valueAt(index - shift, entry, at) + valueAt(index + shift, entry, at));
      means[at] = sum / total;
    }
  }
  return means;
}
