import type { SupplySettings } from "./supply.ts";
import { Throng } from "./throng.ts";

/** A flood's agents on one frame. */
export interface Take {
  positions: Float32Array;
  orientations: Float32Array;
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
export function polish(takes: Take[], entries: Float64Array, reach: number, settings: SupplySettings): void {
  if (reach === 0) return;
  smoothTurns(takes, entries, TURN_WIDTH * reach);
  const count = entries.length;
  const throng = new Throng(count, settings, settings.spacing);
  const { centres } = throng;
  const step = new Float64Array(3);
  let aims: Float32Array[] = takes.map(({ positions }) => positions.slice());
  for (const { width, gap, passes } of ROUNDS) {
    throng.absent.fill(1);
    aims = aims.map((_, index, all) => meanAbout(all, index, entries, width * reach));
    for (const [index, { positions, orientations }] of takes.entries()) {
      const aim = aims[index];
      throng.orientations.set(orientations);
      for (let agent = 0, at = 0; agent < count; agent++, at += 3) {
        if (entries[agent] > index) continue;
        throng.enter(agent, positions);
        for (let axis = 0; axis < 3; axis++) step[axis] = aim[at + axis] - positions[at + axis];
        throng.move(agent, step);
      }
      for (let at = 0; at < 3 * count; at++) aim[at] = BERTH * (centres[at] - aim[at]);
      if (passes > 0) throng.ease(count, gap, 1, passes);
      for (let at = 0; at < 3 * count; at++) aim[at] += centres[at];
      positions.set(centres);
    }
  }
}

/** The mean of quaternions that are close, and of one sign, is close to that of their rotations. */
function smoothTurns(takes: Take[], entries: Float64Array, reach: number): void {
  const turns = takes.map(({ orientations }) => orientations);
  for (const [index, take] of takes.entries()) {
    const means = meanAbout(turns, index, entries, reach);
    for (let at = 0; at < means.length; at += 4) {
      const length = Math.sqrt(means[at] ** 2 + means[at + 1] ** 2 + means[at + 2] ** 2 + means[at + 3] ** 2);
      for (let i = at; i < at + 4; i++) means[i] = length > 1e-6 ? means[i] / length : turns[index][i];
    }
    take.orientations = means;
  }
}

/** Each agent's mean about a frame, in a raised-cosine window. Its path is mirrored through its ends, which keeps its speed there. */
function meanAbout(frames: Float32Array[], index: number, entries: Float64Array, reach: number): Float32Array {
  const means = frames[index].slice();
  const size = means.length / entries.length;
  const last = frames.length - 1;
  const most = Math.ceil(reach);
  const weights = Array.from({ length: most + 1 }, (_, shift) => 1 + Math.cos((Math.PI * shift) / (reach + 1)));
  const total = 2 * weights.reduce((sum, weight) => sum + weight) - weights[0];
  const valueAt = (frame: number, entry: number, at: number): number => {
    if (frame >= entry && frame <= last) return frames[frame][at];
    const end = frame < entry ? entry : last;
    return 2 * frames[end][at] - valueAt(2 * end - frame, entry, at);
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
