import {
  AFFINE,
  clamp,
  DEGREES,
  dot,
  lerp,
  lerpVec3,
  quatFromEuler,
  ROTATION,
  subtract,
  TRANSFORM,
  transformPoint,
  type Vec3,
  vec3At,
} from "@crowdfarm/geometry";
import type { Clip, Model, Skeleton } from "../model.ts";
import { jointMatrices } from "../pose.ts";
import type { LooseJoint } from "./skeleton.ts";

/** Something that hangs down from a joint, and swings as a mass on a damped spring. */
interface Pendant {
  /** As a part of the hips' height. */
  length: number;
  hertz: number;
  /** From 0, which stays in line with its parent, to 1, which hangs plumb. */
  droop: number;
  /** Degrees. It may not swing into the body. */
  forward: number;
  back: number;
  aside: number;
}

const COAT_TAIL: Pendant = { length: 0.42, hertz: 2.2, droop: 0, forward: 0, back: 20, aside: 4 };

const PENDANTS: Record<LooseJoint, Pendant> = {
  Ponytail: { length: 0.2, hertz: 1.7, droop: 0.8, forward: 14, back: 55, aside: 35 },
  BackHair: { length: 0.24, hertz: 2, droop: 0.5, forward: 0, back: 20, aside: 10 },
  LeftCoatTail: COAT_TAIL,
  RightCoatTail: COAT_TAIL,
};

const DAMPING_RATIO = 0.4;
/** How far the air holds a tip back, as a part of its length, for each metre a second of the gait. */
const DRAG = 0.06;
const STEP_SECONDS = 1 / 120;
/** In this time the spring forgets how it started, to well under a part in a thousand. */
const SETTLE_SECONDS = 2;
/** Bounds the work on a loop of next to no length, and between keys that are far apart. */
const MOST_LAPS = 16;
const MOST_STEPS = 8 / STEP_SECONDS;

/** Bakes the swing of hair and coat tails into every clip of a built-in human. Joints that carry nothing stay still. */
export function withSecondaryMotion(model: Model): Model {
  const { skeleton } = model;
  const loose = Object.entries(PENDANTS)
    .map(([name, pendant]) => ({ joint: skeleton.joints.indexOf(name), pendant }))
    .filter(({ joint }) => model.lods[0].some((mesh) => mesh.joints.includes(joint)));
  if (loose.length === 0) return model;

  const clips = model.clips.map((clip) => {
    const poses = clip.poses.slice();
    const matrices = keyMatrices(skeleton, clip);
    for (const { joint, pendant } of loose) {
      swing(skeleton, clip, matrices, joint, pendant).forEach((degrees, key) => {
        poses.set(quatFromEuler(degrees), key * skeleton.restPose.length + joint * TRANSFORM + ROTATION);
      });
    }
    return { ...clip, poses };
  });
  return { ...model, clips };
}

function keyMatrices(skeleton: Skeleton, { times, poses }: Clip): Float32Array[] {
  const size = skeleton.restPose.length;
  const width = skeleton.inverseBinds.length;
  const all = new Float32Array(times.length * width);
  return Array.from(times, (_, key) => {
    const matrices = all.subarray(key * width, (key + 1) * width);
    jointMatrices(skeleton, poses.subarray(key * size, (key + 1) * size), matrices);
    return matrices;
  });
}

/** The joint's rotation at each key, in degrees. It depends only on the parent's motion. */
function swing(skeleton: Skeleton, clip: Clip, matrices: Float32Array[], joint: number, pendant: Pendant): Vec3[] {
  const length = pendant.length * Math.hypot(...vec3At(skeleton.restPose, 0));
  const parent = skeleton.parents[joint] * AFFINE;
  const [x, y, z] = vec3At(skeleton.restPose, joint * TRANSFORM);
  const roots = matrices.map((matrix) => transformPoint(matrix, parent, [x, y, z]));
  const targets = matrices.map((matrix, key): Vec3 => {
    const inLine = transformPoint(matrix, parent, [x, y - length, z]);
    const hung = lerpVec3(inLine, subtract(roots[key], [0, length, 0]), pendant.droop);
    return subtract(hung, [0, 0, DRAG * length * (clip.gait?.speed ?? 0)]);
  });

  return follow(clip.times, targets, pendant.hertz, length).map((tip, key) => {
    const [aside, up, forward] = [0, 3, 6].map((axis) =>
      dot(vec3At(matrices[key], parent + axis), subtract(tip, roots[key])),
    );
    const back = Math.atan2(-forward, Math.abs(up)) / DEGREES;
    const sideways = Math.atan2(aside, Math.hypot(up, forward)) / DEGREES;
    return [clamp(back, -pendant.forward, pendant.back), 0, clamp(sideways, -pendant.aside, pendant.aside)];
  });
}

/** Where a mass on a spring is at each key, as its anchor goes through `targets`. In a loop it ends where it starts. */
function follow(times: Float32Array, targets: Vec3[], hertz: number, length: number): Vec3[] {
  const last = times.length - 1;
  const isLoop = times[last] > 0 && Math.hypot(...subtract(targets[0], targets[last])) < 0.05 * length;
  const laps = isLoop ? Math.min(1 + Math.ceil(SETTLE_SECONDS / times[last]), MOST_LAPS) : 1;
  const omega = 2 * Math.PI * hertz;
  const place: Vec3 = [...targets[0]];
  const velocity: Vec3 = [0, 0, 0];
  const path = [targets[0]];
  for (let lap = 0; lap < laps; lap++) {
    for (let key = 1; key <= last; key++) {
      const steps = Math.min(Math.ceil((times[key] - times[key - 1]) / STEP_SECONDS), MOST_STEPS);
      const dt = Math.min((times[key] - times[key - 1]) / steps, STEP_SECONDS);
      for (let step = 0; step < steps; step++) {
        for (let axis = 0; axis < 3; axis++) {
          const target = lerp(targets[key - 1][axis], targets[key][axis], step / steps);
          // Semi-implicit Euler.
          velocity[axis] += dt * omega * (omega * (target - place[axis]) - 2 * DAMPING_RATIO * velocity[axis]);
          place[axis] += dt * velocity[axis];
        }
      }
      path[key] = [...place];
    }
  }
  if (isLoop) path[0] = path[last];
  return path;
}
