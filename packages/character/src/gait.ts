import { AFFINE, clamp, subtract, TRANSFORM, type Vec3, vec3At } from "@crowdfarm/geometry";
import type { Clip, Gait, Model } from "./model.ts";
import { jointMatrices } from "./pose.ts";
import { type Probes, pointsAt, probesOf } from "./probes.ts";

// Lengths are parts of the character's height, so that nothing here depends on its units.

/** How far a loop's last pose may be from its first (root mean square). Many loops leave out their last frame. */
const LOOP_GAP = 0.06;
/** A clip that covers less ground than this stays on the spot. */
const LEAST_TRAVEL = 0.15;
/** A sole this near to the clip's ground is planted. */
const CONTACT = 0.015;
/** How far a clip's ground may be from that of the rest pose. Further off, the character swims, sits or flies. */
const GROUND_GAP = 0.12;
/** The mean velocity of planted soles, as a part of their mean speed. Feet that shuffle to and fro give less. */
const LEAST_AGREEMENT = 0.7;
const SAMPLES_PER_SECOND = 120;
const MOST_STRIDES_PER_SECOND = 6;

/** The soles at even steps through a clip, from its start to its end. */
interface Footfalls {
  frames: Float32Array[];
  /** Seconds between frames. */
  step: number;
  ground: number;
}

/** Makes loops that travel play in place, and gives a gait to each clip that moves towards +Z. */
export function withGaits(model: Model): Model {
  const probes = probesOf(model);
  const clips = model.clips.map(({ gait: _gait, ...original }) => {
    const travel = loopTravel(probes, original);
    const [x, , z] = velocityOf(probes, original);
    const clip = travel && travels(probes, travel) ? inPlace(probes, original) : original;
    return z > Math.abs(x) ? { ...clip, gait: { speed: z, ...rhythmOf(probes, clip) } } : clip;
  });
  return { ...model, clips };
}

/** Each clip's speed over the ground, in whichever direction it goes. */
export function groundSpeeds(model: Model): number[] {
  const probes = probesOf(model);
  return model.clips.map((clip) => Math.hypot(...velocityOf(probes, clip)));
}

/** The gait of a clip whose speed is known. Where its feet show no rhythm, the whole clip is one stride. */
export function gaitAtSpeed(model: Model, clip: Clip, speed: number): Gait {
  return { ...(clip.gait ?? rhythmOf(probesOf(model), clip)), speed };
}

function velocityOf(probes: Probes, clip: Clip): Vec3 {
  const travel = loopTravel(probes, clip);
  if (!travel) return [0, 0, 0];
  if (travels(probes, travel)) return [travel[0] / clip.duration, 0, travel[2] / clip.duration];
  return plantedVelocity(probes, clip) ?? [0, 0, 0];
}

function travels({ height }: Probes, [x, , z]: Vec3): boolean {
  return Math.hypot(x, z) > LEAST_TRAVEL * height;
}

/** How far the body moves in a clip that ends in the pose, and at the height, in which it began. */
function loopTravel({ body, skeleton, height }: Probes, clip: Clip): Vec3 | undefined {
  if (clip.duration === 0) return undefined;
  const first = pointsAt(body, skeleton, clip, 0);
  const moves = pointsAt(body, skeleton, clip, clip.duration).map((value, i) => value - first[i]);
  const along = (axis: number) => mean([...moves.filter((_, i) => i % 3 === axis)]);
  const travel: Vec3 = [along(0), 0, along(2)];
  const gap = Math.sqrt(3 * mean(Array.from(moves, (move, i) => (move - travel[i % 3]) ** 2)));
  return gap < LOOP_GAP * height ? travel : undefined;
}

/** Takes the steady drift out of the joints that carry the travel, and leaves their sway. */
function inPlace({ skeleton }: Probes, clip: Clip): Clip {
  const size = skeleton.restPose.length;
  const ends = [clip.poses.subarray(0, size), clip.poses.subarray(-size)];
  const [start, end] = ends.map((pose) => {
    const matrices = new Float64Array(skeleton.inverseBinds.length);
    jointMatrices(skeleton, pose, matrices);
    return matrices;
  });
  const distances = skeleton.joints.map((_, joint) =>
    Math.hypot(...subtract(vec3At(end, joint * AFFINE + 9), vec3At(start, joint * AFFINE + 9))),
  );
  const half = distances.reduce((most, distance) => Math.max(most, distance)) / 2;

  const poses = clip.poses.slice();
  skeleton.parents.forEach((parent, joint) => {
    if (distances[joint] < half || (parent >= 0 && distances[parent] >= half)) return;
    const at = joint * TRANSFORM;
    const drift = subtract(vec3At(ends[1], at), vec3At(ends[0], at));
    clip.times.forEach((time, key) => {
      for (let axis = 0; axis < 3; axis++) poses[key * size + at + axis] -= (drift[axis] * time) / clip.duration;
    });
  });
  return { ...clip, poses };
}

function footfallsOf({ soles, skeleton }: Probes, clip: Clip): Footfalls {
  const steps = clamp(Math.round(clip.duration * SAMPLES_PER_SECOND), 48, 2400);
  const step = clip.duration / steps;
  const frames = Array.from({ length: steps + 1 }, (_, i) => pointsAt(soles, skeleton, clip, i * step));
  // A tenth of the frames may dip lower: toes dig in, and a jog is on the ground for little more than a fifth.
  const lows = frames.map((points) => points[lowestOf(points) + 1]).sort((a, b) => a - b);
  return { frames, step, ground: lows[Math.floor(lows.length / 10)] };
}

/** The velocity at which the lowest point of the soles, whenever it touches the ground, stands still. */
function plantedVelocity(probes: Probes, clip: Clip): Vec3 | undefined {
  const { frames, step, ground } = footfallsOf(probes, clip);
  if (Math.abs(ground - probes.floor) > GROUND_GAP * probes.height) return undefined;
  const velocities = frames.slice(1).flatMap((after, i): Vec3[] => {
    const before = frames[i];
    const at = lowestOf(before);
    if (Math.max(before[at + 1], after[at + 1]) > ground + CONTACT * probes.height) return [];
    return [[(before[at] - after[at]) / step, 0, (before[at + 2] - after[at + 2]) / step]];
  });
  if (velocities.length === 0) return undefined;

  const [xs, zs] = [0, 2].map((axis) => velocities.map((velocity) => velocity[axis]));
  const agreement = Math.hypot(mean(xs), mean(zs)) / mean(velocities.map((velocity) => Math.hypot(...velocity)));
  // The median ignores the moments at which a foot lands, lifts or scuffs the ground on its way forwards.
  const velocity: Vec3 = [median(xs), 0, median(zs)];
  const covered: Vec3 = [velocity[0] * clip.duration, 0, velocity[2] * clip.duration];
  return agreement > LEAST_AGREEMENT && travels(probes, covered) ? velocity : undefined;
}

/** The number of strides is the strongest harmonic of the left foot's swing along Z. */
function rhythmOf(probes: Probes, clip: Clip): Omit<Gait, "speed"> {
  const { leftSole, height } = probes;
  const frames = footfallsOf(probes, clip).frames.slice(0, -1);
  const swing = frames.map((points) => mean(leftSole.map((vertex) => points[vertex * 3 + 2])));
  if (Math.max(...swing) - Math.min(...swing) <= CONTACT * height) return { period: clip.duration, plant: 0 };

  const mostStrides = clamp(Math.ceil(clip.duration * MOST_STRIDES_PER_SECOND), 1, frames.length >> 2);
  const strengths = Array.from({ length: mostStrides }, (_, i) => harmonic(swing, i + 1).strength);
  const strides = strengths.indexOf(Math.max(...strengths)) + 1;
  const period = clip.duration / strides;

  const heights = frames.map((points) => Math.min(...leftSole.map((vertex) => points[vertex * 3 + 1])));
  const movesBack = (i: number) => swing[(i + 1) % swing.length] < swing[(i + swing.length - 1) % swing.length];
  const ground = Math.min(...heights.filter((_, i) => movesBack(i)));
  const planted = heights.map((y, i) => (movesBack(i) && y < ground + 2 * CONTACT * height ? 1 : 0));
  return { period, plant: harmonic(planted, strides).peak * period };
}

/** One term of a Fourier series. `peak` is where it is greatest, as a part of its own cycle. */
function harmonic(values: number[], cycles: number): { strength: number; peak: number } {
  const angleAt = (i: number) => (2 * Math.PI * cycles * i) / values.length;
  const cosine = mean(values.map((value, i) => value * Math.cos(angleAt(i))));
  const sine = mean(values.map((value, i) => value * Math.sin(angleAt(i))));
  return { strength: Math.hypot(cosine, sine), peak: (Math.atan2(sine, cosine) / (2 * Math.PI) + 1) % 1 };
}

/** The offset of the lowest of some points. */
function lowestOf(points: Float32Array): number {
  let lowest = 0;
  for (let at = 3; at < points.length; at += 3) if (points[at + 1] < points[lowest + 1]) lowest = at;
  return lowest;
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}
