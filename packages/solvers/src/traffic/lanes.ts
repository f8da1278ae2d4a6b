import { InputError, quote } from "@crowdfarm/common";
import { clamp, shortestTurn } from "@crowdfarm/geometry";
import { lengthOf, type Path, pathOf, pointAt, pointIndex } from "../path.ts";
import type { SolverInput } from "../solver.ts";
import { type Fleet, WHEELBASE } from "./fleet.ts";
import type { TrafficParams } from "./plan.ts";

/** A path, with what holds for vehicles at each of its points. */
export interface Lane extends Path {
  /** As it stands in a message. */
  label: string;
  /** Metres a second from which a vehicle can still brake for every bend ahead. */
  limits: Float32Array;
  /** Metres. Discs of these radii, round the points between a vehicle's ends, cover it as seen from above. */
  reaches: Float32Array;
  /** The steps ahead at which the lane's own discs no longer touch this one. */
  touching: Int32Array;
  /** The metres that a nose must keep behind a tail, so that their corners miss each other. */
  clearances: Float32Array;
}

/** At least this many to a vehicle's length, and to its width. */
const POINTS_A_LENGTH = 8;
const POINTS_A_WIDTH = 3.5;
/** In all lanes. Past this, points lie further apart. */
const MOST_POINTS = 4e6;
/** Metres. */
const LEAST_LENGTH = 1e-3;
/** Metres a second, so that nobody stops where a lane doubles back. */
const CRAWL = 0.5;
/** Above any speed, but finite, since limits are interpolated. */
const NO_LIMIT = 1e4;
/** Radians over a vehicle's length. Below the first a lane is straight, and from the second a corner may swing anywhere. */
const SLIGHT_BEND = 0.01;
const FULL_BEND = 0.5;

export function lanesOf({ params, curves }: SolverInput<TrafficParams>, fleet: Fleet): Lane[] {
  const lines = params.lanes.flatMap((name) =>
    curves(name).map((curve, i, all) => {
      const label = all.length > 1 ? `${quote(name)} (line ${i + 1})` : quote(name);
      const length = lengthOf(curve);
      if (length >= LEAST_LENGTH) return { curve, label, length };
      throw new InputError(`the lane ${label} has no length. Give it two points that lie apart`);
    }),
  );
  const total = lines.reduce((sum, { length }) => sum + length, 0);
  const step = Math.max(
    Math.min(fleet.shortest / POINTS_A_LENGTH, (2 * fleet.halfWidth) / POINTS_A_WIDTH),
    total / MOST_POINTS,
  );
  return lines.map(({ curve, label, length }) => {
    const path = pathOf(curve, params.rounding, Math.min(step, length / 32));
    const { turns, bends } = turnsOf(path, fleet.longest);
    const reaches = reachesOf(path, bends, fleet);
    const touching = touchingSteps(path, reaches, fleet.height);
    // Clearances are looked up by a vehicle's middle, and are needed at its nose.
    const clearances = bends.map((bend, point) => {
      let steps = 0;
      for (let ahead = 0; bend > SLIGHT_BEND && ahead * path.step <= fleet.longest / 2; ahead++) {
        steps = Math.max(steps, touching[pointIndex(path, point + ahead)]);
      }
      return Math.min(1, bend / FULL_BEND) * Math.max(steps * path.step, 2 * fleet.halfWidth, fleet.height);
    });
    return { ...path, label, limits: limitsOf(path, turns, params), reaches, touching, clearances };
  });
}

/** For each point: how many steps ahead the lane has drawn clear of its disc. */
function touchingSteps(path: Path, reaches: Float32Array, height: number): Int32Array {
  const { points } = path;
  const widest = reaches.reduce((most, reach) => Math.max(most, reach));
  return new Int32Array(path.last + 1).map((_, point) => {
    let touching = 0;
    for (let steps = 1; steps <= (path.closed ? path.last : path.last - point); steps++) {
      const other = pointIndex(path, point + steps);
      const square =
        (points[3 * point] - points[3 * other]) ** 2 + (points[3 * point + 2] - points[3 * other + 2]) ** 2;
      if (square > (reaches[point] + widest) ** 2 || Math.abs(points[3 * point + 1] - points[3 * other + 1]) > height)
        break;
      if (square <= (reaches[point] + reaches[other]) ** 2) touching = steps;
    }
    return touching + 1;
  });
}

/** In radians: the turn to either side at each point, and all turning and pitching within `span` metres of it. */
function turnsOf(path: Path, span: number) {
  const { points, last, closed } = path;
  const [turns, kinks, bends] = [0, 1, 2].map(() => new Float32Array(last + 1));
  let [heading, pitch] = [0, 0];
  for (let i = closed ? -1 : 0; i < last; i++) {
    const at = 3 * pointIndex(path, i);
    const dx = points[at + 3] - points[at];
    const dz = points[at + 5] - points[at + 2];
    const nextHeading = Math.atan2(dx, dz);
    const nextPitch = Math.atan2(points[at + 4] - points[at + 1], Math.sqrt(dx * dx + dz * dz));
    if (i >= (closed ? 0 : 1)) {
      turns[i] = Math.abs(shortestTurn(nextHeading - heading));
      kinks[i] = turns[i] + Math.abs(nextPitch - pitch);
    }
    heading = nextHeading;
    pitch = nextPitch;
  }
  const steps = Math.min(last, Math.ceil(span / path.step));
  for (let i = -2 * steps, sum = 0; i <= last; i++) {
    sum += kinks[pointIndex(path, i + steps)];
    if (i >= 0) bends[i] = Math.max(0, sum);
    if (i >= 0) sum -= kinks[pointIndex(path, i - steps)];
  }
  return { turns, bends };
}

function limitsOf(path: Path, turns: Float32Array, { cornering, braking }: TrafficParams): Float32Array {
  // Sideways acceleration is v² times curvature, and braking over a step takes 2 b ds from v².
  const limits = turns.map((turn) => clamp(Math.sqrt((cornering * path.step) / turn), CRAWL, NO_LIMIT));
  for (let i = (path.closed ? 2 : 1) * path.last - 1; i >= 0; i--) {
    const here = pointIndex(path, i);
    limits[here] = Math.min(limits[here], Math.sqrt(limits[pointIndex(path, i + 1)] ** 2 + 2 * braking * path.step));
  }
  if (path.closed) limits[path.last] = limits[0];
  return limits;
}

/** In a bend, a vehicle's middle lies inside its lane and its ends outside. The longest strays the most. */
function reachesOf(path: Path, bends: Float32Array, { longest, halfWidth }: Fleet): Float32Array {
  const { points, step, last } = path;
  const strays = new Float32Array(last + 1).fill(SLIGHT_BEND * longest * 0.25);
  const axles = new Float64Array(6);
  const half = Math.min(last, Math.ceil(longest / 2 / step));
  for (let middle = 0; middle <= last; middle++) {
    if (bends[middle] <= SLIGHT_BEND) continue;
    pointAt(path, middle * step - (WHEELBASE * longest) / 2, axles, 0);
    pointAt(path, middle * step + (WHEELBASE * longest) / 2, axles, 3);
    const chord = Math.sqrt((axles[3] - axles[0]) ** 2 + (axles[4] - axles[1]) ** 2 + (axles[5] - axles[2]) ** 2);
    for (let steps = -half; steps <= half; steps++) {
      const point = pointIndex(path, middle + steps);
      if (!path.closed && point !== middle + steps) continue;
      const t = 0.5 + (steps * step) / (chord || step);
      const dx = axles[0] + t * (axles[3] - axles[0]) - points[3 * point];
      const dz = axles[2] + t * (axles[5] - axles[2]) - points[3 * point + 2];
      strays[point] = Math.max(strays[point], Math.sqrt(dx * dx + dz * dz));
    }
  }
  return strays.map((stray) => Math.sqrt((halfWidth + stray) ** 2 + (step / 2) ** 2));
}
