import { InputError, quote, suggest } from "@crowdfarm/common";
import { guessRoles } from "./guess.ts";
import { isOptional, type JointMap, ROLES, type Role, type RoleJoints, SIDES, type Side } from "./roles.ts";
import { ancestorsOf, type JointTree, jointsBetween } from "./tree.ts";

export { type JointMap, ROLES, SIDES } from "./roles.ts";

/** The joints of a skeleton that play the parts of a person. Other joints may lie between them. */
export interface Humanoid {
  hips: number;
  /** Every joint above the hips and below the neck, or the head where there is no neck, from the hips up. */
  spine: number[];
  neck?: number;
  head: number;
  left: Limbs;
  right: Limbs;
}

export interface Limbs {
  /** The collar bone. */
  shoulder?: number;
  upperArm: number;
  lowerArm: number;
  hand: number;
  upperLeg: number;
  lowerLeg: number;
  foot: number;
  toes?: number;
}

/** Every job asks again for each character of a cast. */
const ownRoles = new WeakMap<JointTree, RoleJoints>();

/** Roles that `map` leaves out are found by name. Throws an `InputError` that shows a map to start from. */
export function humanoidOf(skeleton: JointTree, map?: JointMap): Humanoid {
  const known = map ? undefined : ownRoles.get(skeleton);
  const roles = known ?? guessRoles(skeleton, mappedJoints(skeleton, map ?? skeleton.roles ?? {}));
  if (!map) ownRoles.set(skeleton, roles);
  const joint = (role: Role) => {
    const found = roles[role];
    if (found === undefined) throw unmapped(skeleton, roles);
    return found;
  };
  const limbs = (side: Side): Limbs => ({
    shoulder: roles[`${side}Shoulder`],
    upperArm: joint(`${side}UpperArm`),
    lowerArm: joint(`${side}LowerArm`),
    hand: joint(`${side}Hand`),
    upperLeg: joint(`${side}UpperLeg`),
    lowerLeg: joint(`${side}LowerLeg`),
    foot: joint(`${side}Foot`),
    toes: roles[`${side}Toes`],
  });
  const [hips, head] = [joint("hips"), joint("head")];
  const spine = jointsBetween(skeleton, hips, roles.neck ?? head);
  const humanoid = { hips, spine, neck: roles.neck, head, left: limbs("left"), right: limbs("right") };
  checkChains(skeleton, roles);
  return humanoid;
}

/** As `humanoidOf`, for callers that can do without. */
export function findHumanoid(skeleton: JointTree, map?: JointMap): Humanoid | undefined {
  try {
    return humanoidOf(skeleton, map);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Whether a file of clips names nearly all of a character's joints, and so was probably made for it. */
export function sharesJoints(source: readonly string[], target: readonly string[]): boolean {
  const names = new Set(source);
  return target.length > 0 && target.filter((name) => names.has(name)).length >= 0.8 * target.length;
}

function mappedJoints({ joints }: JointTree, map: JointMap): RoleJoints {
  const roles: RoleJoints = {};
  for (const role of ROLES) {
    const name = map[role];
    if (name === undefined) continue;
    roles[role] = joints.indexOf(name);
    if (roles[role] < 0) throw new InputError(`it has no joint ${quote(name)} for ${role}. ${suggest(name, joints)}`);
  }
  return roles;
}

const MOST_LISTED = 60;

function unmapped({ joints }: JointTree, roles: RoleJoints): InputError {
  const missing = ROLES.filter((role) => roles[role] === undefined && !isOptional(role));
  const entries = ROLES.filter((role) => roles[role] !== undefined || !isOptional(role)).map(
    (role) => `${role}: ${quote(joints[roles[role] ?? -1] ?? "?")}`,
  );
  const taken = new Set(Object.values(roles));
  const free = joints.filter((_, joint) => !taken.has(joint)).map(quote);
  const choice = [...free.slice(0, MOST_LISTED), ...(free.length > MOST_LISTED ? ["and more"] : [])].join(", ");
  return new InputError(
    `no joint was recognised as ${missing.join(", ")}. Start from map: { ${entries.join(", ")} }. ` +
      (choice ? `The joints left are ${choice}.` : "No joint is left, so it may not be a humanoid."),
  );
}

function checkChains(skeleton: JointTree, roles: RoleJoints): void {
  const chains: Role[][] = [
    ["hips", "neck", "head"],
    ...SIDES.flatMap((side): Role[][] => [
      ["hips", `${side}Shoulder`, `${side}UpperArm`, `${side}LowerArm`, `${side}Hand`],
      ["hips", `${side}UpperLeg`, `${side}LowerLeg`, `${side}Foot`, `${side}Toes`],
    ]),
  ];
  const roleOf = new Map<number, Role>();
  const describe = (joint: number) => `${roleOf.get(joint)} (${quote(skeleton.joints[joint])})`;
  for (const chain of chains) {
    let above: number | undefined;
    for (const role of chain) {
      const joint = roles[role];
      if (joint === undefined) continue;
      if ((roleOf.get(joint) ?? role) !== role) {
        throw new InputError(`${describe(joint)} cannot be ${role} too. Give each its own joint in "map".`);
      }
      roleOf.set(joint, role);
      if (above !== undefined && !ancestorsOf(skeleton, joint).includes(above)) {
        throw new InputError(
          `${describe(joint)} does not hang from ${describe(above)}. Name the right joints in "map".`,
        );
      }
      above = joint;
    }
  }
}
