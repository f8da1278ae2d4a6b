import {
  clamp,
  cross,
  magnitude,
  multiplyQuats,
  normalize,
  type Quat,
  quatFromAxes,
  quatFromAxisAngle,
  subtract,
  type Vec3,
} from "@crowdfarm/geometry";

/**
 * Two-bone inverse kinematics by the law of cosines: the rotations of both bones in the model's space. The front of the
 * limb turns towards `facing`. A knee bends with `fold` 1, and an elbow with -1.
 */
export function solveLimb([upper, lower]: number[], top: Vec3, end: Vec3, facing: Vec3, fold: number): [Quat, Quat] {
  const distance = magnitude(subtract(top, end));
  const up = normalize(subtract(top, end));
  const hinge = normalize(cross(up, facing));
  const straight = quatFromAxes(hinge, up, cross(hinge, up));
  const angleBeside = (near: number, far: number) =>
    fold * Math.acos(clamp((near ** 2 + distance ** 2 - far ** 2) / (2 * near * distance), -1, 1));
  return [
    multiplyQuats(straight, quatFromAxisAngle([1, 0, 0], -angleBeside(upper, lower))),
    multiplyQuats(straight, quatFromAxisAngle([1, 0, 0], angleBeside(lower, upper))),
  ];
}

export function relative(parent: Quat, child: Quat): Quat {
  return multiplyQuats([-parent[0], -parent[1], -parent[2], parent[3]], child);
}
