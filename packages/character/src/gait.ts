import { AFFINE, subtract, TRANSFORM, type Vec3, vec3At } from "@crowdfarm/geometry";
import { mean, plantedVelocity, rhythmOf } from "./footfalls.ts";
import type { Clip, Gait, Model } from "./model.ts";
import { jointMatrices } from "./pose.ts";
import { type Probes, pointsAt, probesOf } from "./probes.ts";

// Lengths are parts of the character's height, so that nothing here depends on its units.

/** How far a loop's last pose may be from its first (root mean square). Many loops leave out their last frame. */
const LOOP_GAP = 0.06;
/** A loop whose body moves less than this is already in place. */
const LEAST_TRAVEL = 0.08;

/** Makes loops that travel play in place, and gives a gait to each clip that moves towards +Z. */
export function withGaits(model: Model): Model {
  const probes = probesOf(model);
  const clips = model.clips.map(({ gait: known, ...original }) => {
    // With one joint there are no feet to watch, so a geometry cache keeps the gait that it was read with.
    if (known && model.skeleton.joints.length === 1) return { ...original, gait: known };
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

/** Whether each of some clips ends in the pose in which it began. */
export function whichLoop(model: Model, clips: Clip[]): boolean[] {
  const known = looping.get(model) ?? { probes: probesOf(model), loops: new Map<Clip, boolean>() };
  looping.set(model, known);
  return clips.map((clip) => {
    const loops = known.loops.get(clip) ?? (clip.duration === 0 || loopTravel(known.probes, clip) !== undefined);
    known.loops.set(clip, loops);
    return loops;
  });
}

/** A job asks about each character more than once. */
const looping = new WeakMap<Model, { probes: Probes; loops: Map<Clip, boolean> }>();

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
