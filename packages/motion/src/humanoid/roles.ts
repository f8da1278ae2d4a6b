export const SIDES = ["left", "right"] as const;
export type Side = (typeof SIDES)[number];

const LIMB_PARTS = ["Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Toes"] as const;
export type LimbPart = (typeof LIMB_PARTS)[number];

export type Role = "hips" | "neck" | "head" | `${Side}${LimbPart}`;

/** The spine has no role, since it is whatever lies between the hips and the neck. */
export const ROLES: readonly Role[] = [
  "hips",
  "neck",
  "head",
  ...SIDES.flatMap((side) => LIMB_PARTS.map((part) => `${side}${part}` as const)),
];

export function isOptional(role: Role): boolean {
  return /neck|Shoulder|Toes/.test(role);
}

/** The names of the joints that play some roles. */
export type JointMap = Partial<Record<Role, string>>;
export type RoleJoints = Partial<Record<Role, number>>;
