import {
  addScaled,
  lerpVec3,
  makeTransform,
  normalize,
  type Quat,
  quatFromEuler,
  rotated,
  subtract,
  type Vec3,
} from "@crowdfarm/geometry";
import type { Pose } from "../model.ts";
import { LIMBS, type Limb, TRUNK } from "./skeleton.ts";
import { chainAlong } from "./tentacle.ts";

/** The controls of one tentacle, in the model's space. */
export interface Reach {
  tip: Vec3;
  /** From the tip back up the tentacle. By default it stands on its point. */
  wrist?: Vec3;
  /** How far its middle is lifted, in metres. */
  arch?: number;
}

/** What an animator would key. Angles are degrees about X, Y and Z. */
export interface Posture {
  shift?: Vec3;
  body?: Vec3;
  head?: Vec3;
  /** How far the mandibles open. */
  gape?: number;
  /** Of each joint of the tail, by its number, besides its resting curl. */
  tail?(joint: number): Vec3;
  reach?(limb: Limb): Reach;
}

const ARCH = 0.36;
const TAIL_CURL = 9;
/** Metres from each end of a spline to the control point that sets its direction there. */
const HANDLE = 0.2;

export function poseOf(posture: Posture): Pose {
  const { shift = [0, 0, 0], body = [0, 0, 0], head = [0, 0, 0], gape = 0, tail, reach } = posture;
  const place = addScaled(TRUNK[0].offset, shift, 1);
  const turns: Vec3[] = [body, head, [0, gape, 0], [0, -gape, 0]];
  const trunk = TRUNK.map(({ offset }, joint) => {
    const turn = turns[joint] ?? addScaled([TAIL_CURL, 0, 0], tail?.(joint - turns.length) ?? [0, 0, 0], 1);
    return makeTransform(joint === 0 ? place : offset, quatFromEuler(turn));
  });
  const [x, y, z, w] = quatFromEuler(body);
  const back: Quat = [-x, -y, -z, w];
  const chains = LIMBS.map((limb) => {
    const { socket, outward, home } = limb;
    const { tip, wrist = addScaled([0, 1, 0], outward, -0.15), arch = ARCH }: Reach = reach?.(limb) ?? { tip: home };
    const end = rotated(back, subtract(tip, place));
    const leaving = addScaled(socket, normalize(addScaled(outward, [0, 1, 0], 0.35)), HANDLE);
    const arriving = addScaled(end, rotated(back, normalize(wrist)), HANDLE);
    const knee = addScaled(lerpVec3(leaving, arriving, 0.65), [0, 1, 0], arch);
    return chainAlong([socket, leaving, knee, arriving, end]);
  });
  return Float32Array.from(([] as number[]).concat(...trunk, ...chains));
}
