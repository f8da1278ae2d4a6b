import {
  clamp,
  cross,
  DEGREES,
  multiplyQuats,
  normalize,
  type Quat,
  quatFromAxes,
  quatFromEuler,
  subtract,
  type Vec3,
} from "@crowdfarm/geometry";

/**
 * Two-bone inverse kinematics by the law of cosines: the rotations of both bones in the model's space. The front of the
 * limb turns towards `facing`. A knee bends with `fold` 1, and an elbow with -1.
 */
export function solveLimb([upper, lower]: number[], top: Vec3, end: Vec3, facing: Vec3, fold: number): [Quat, Quat] {
  const distance = Math.hypot(...subtract(top, end));
  const up = normalize(subtract(top, end));
  const hinge = normalize(cross(up, facing));
  const straight = quatFromAxes(hinge, up, cross(hinge, up));
  const angleBeside = (near: number, far: number) =>
    (fold * Math.acos(clamp((near ** 2 + distance ** 2 - far ** 2) / (2 * near * distance), -1, 1))) / DEGREES;
  return [
    multiplyQuats(straight, quatFromEuler([-angleBeside(upper, lower), 0, 0])),
    multiplyQuats(straight, quatFromEuler([angleBeside(lower, upper), 0, 0])),
  ];
}

export function relative([x, y, z, w]: Quat, child: Quat): Quat {
  return multiplyQuats([-x, -y, -z, w], child);
}
