import { identityAffine, makeTransform, quatFromEuler, subtract, type Vec3 } from "@crowdfarm/geometry";
import type { Skeleton } from "../model.ts";
import type { Proportions } from "./proportions.ts";

export type Side = "Left" | "Right";
type LimbJoint = "Shoulder" | "UpperArm" | "LowerArm" | "Hand" | "UpperLeg" | "LowerLeg" | "Foot" | "Toes";
/** These carry hair and cloth. No clip poses them: they swing with the rest. */
export type LooseJoint = "Ponytail" | "BackHair" | `${Side}CoatTail`;
export type JointName = "Hips" | "Spine" | "Chest" | "Neck" | "Head" | `${Side}${LimbJoint}` | LooseJoint;

export const SIDES = ["Left", "Right"] as const;

/** The left side is towards +X. */
export function signOf(side: Side): number {
  return side === "Left" ? 1 : -1;
}

/** In the bind pose no joint is rotated, and arms and legs hang straight down. */
export interface Bone {
  name: JointName;
  parent?: JointName;
  /** In the model's space. */
  place: Vec3;
}

/** Parents first. */
export function bonesOf(body: Proportions): Bone[] {
  const head = body.crown - body.chin;
  const limbs = (side: Side): Bone[] => {
    const armX = signOf(side) * body.shoulderSpan;
    const legX = signOf(side) * body.hipSpan;
    const elbow = body.shoulder - body.upperArm;
    return [
      { name: `${side}Shoulder`, parent: "Chest", place: [armX * 0.2, body.shoulder, 0] },
      { name: `${side}UpperArm`, parent: `${side}Shoulder`, place: [armX, body.shoulder, 0] },
      { name: `${side}LowerArm`, parent: `${side}UpperArm`, place: [armX, elbow, 0] },
      { name: `${side}Hand`, parent: `${side}LowerArm`, place: [armX, elbow - body.forearm, 0] },
      { name: `${side}UpperLeg`, parent: "Hips", place: [legX, body.hip, 0] },
      { name: `${side}LowerLeg`, parent: `${side}UpperLeg`, place: [legX, body.knee, 0] },
      { name: `${side}Foot`, parent: `${side}LowerLeg`, place: [legX, body.ankle, 0] },
      // On the ground, so that the toes stay put while the heel rises.
      { name: `${side}Toes`, parent: `${side}Foot`, place: [legX, 0, body.ball] },
    ];
  };
  return [
    { name: "Hips", place: [0, body.hip, 0] },
    { name: "Spine", parent: "Hips", place: [0, body.waist, 0] },
    { name: "Chest", parent: "Spine", place: [0, (body.waist + body.shoulder) / 2, 0] },
    { name: "Neck", parent: "Chest", place: [0, body.neck, 0] },
    { name: "Head", parent: "Neck", place: [0, body.chin + 0.04, 0] },
    ...SIDES.flatMap(limbs),
    { name: "Ponytail", parent: "Head", place: [0, body.chin + 0.6 * head, -0.5 * head] },
    // On the chest, so that long hair stays on the back when the head turns.
    { name: "BackHair", parent: "Chest", place: [0, body.chin + 0.3 * head, -0.4 * head] },
    ...SIDES.map(
      (side): Bone => ({
        name: `${side}CoatTail`,
        parent: `${side}UpperLeg`,
        place: [signOf(side) * body.hipSpan, body.hip, -body.hipSpan],
      }),
    ),
  ];
}

/** How far the arms stand out from the body at rest, in degrees. */
const ARM_SPREAD: Partial<Record<JointName, number>> = { LeftUpperArm: 12, RightUpperArm: -12 };

export function skeletonOf(bones: readonly Bone[]): Skeleton {
  const joints = bones.map(({ name }) => name);
  const parents = Int32Array.from(bones, ({ parent }) => (parent ? joints.indexOf(parent) : -1));
  const rest = bones.flatMap(({ name, place }, joint) =>
    makeTransform(
      subtract(place, bones[parents[joint]]?.place ?? [0, 0, 0]),
      quatFromEuler([0, 0, ARM_SPREAD[name] ?? 0]),
    ),
  );
  const inverseBinds = bones.flatMap(({ place }) => [
    ...identityAffine().subarray(0, 9),
    ...subtract([0, 0, 0], place),
  ]);
  return { joints, parents, restPose: Float32Array.from(rest), inverseBinds: Float32Array.from(inverseBinds) };
}
