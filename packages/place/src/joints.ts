import type { Pose, Skeleton } from "@crowdfarm/character";
import { matchesPattern } from "@crowdfarm/common";
import { type Floats, multiplyQuatsAt, ROTATION, rotateVector, SCALE, TRANSFORM } from "@crowdfarm/geometry";
import { findHumanoid, type Limbs, ROLES } from "@crowdfarm/motion/humanoid";

/** Those whose names match a pattern, or else the one that plays a humanoid role, such as `leftHand`. */
export function findJoints(skeleton: Skeleton, name: string): number[] {
  const named = [...skeleton.joints.keys()].filter((joint) => matchesPattern(skeleton.joints[joint], name));
  const humanoid = named.length === 0 && ROLES.some((role) => role === name) && findHumanoid(skeleton);
  if (!humanoid) return named;
  const [, side, initial, rest] = /^(left|right)(.)(.*)$/.exec(name) ?? [];
  const joint = side
    ? humanoid[side as "left" | "right"][(initial.toLowerCase() + rest) as keyof Limbs]
    : humanoid[name as "hips" | "neck" | "head"];
  return joint === undefined ? [] : [joint];
}

/** A joint's position and rotation in the model's space. The joint -1 is the model itself. */
export function jointInModel({ parents }: Skeleton, pose: Pose, joint: number, out: Floats): Floats {
  out.fill(0, 0, 6);
  out[6] = 1;
  for (let above = joint; above >= 0; above = parents[above]) {
    const at = above * TRANSFORM;
    for (let axis = 0; axis < 3; axis++) out[axis] *= pose[at + SCALE + axis];
    rotateVector(pose, at + ROTATION, out, 0, out, 0);
    for (let axis = 0; axis < 3; axis++) out[axis] += pose[at + axis];
    multiplyQuatsAt(pose, at + ROTATION, out, ROTATION, out, ROTATION);
  }
  return out;
}
