import { readJointName } from "./names.ts";
import { type LimbPart, type RoleJoints, SIDES } from "./roles.ts";
import { ancestorsOf, commonAncestors, descendantsOf, type JointTree, jointsBetween } from "./tree.ts";

// One word means different joints in different namings: "leg" is Mixamo's shin and each of Cesium's four leg joints,
// and "shoulder" is a collar bone or an upper arm. So each part is looked for below the one before it, by its
// plainest words first.
const LIMBS: [part: LimbPart, ...words: RegExp[]][][] = [
  [
    ["UpperArm", /^(upperarm|uparm|humerus|shldr(bend)?)$/, /^arm$/, /^shoulder$/],
    ["LowerArm", /^(forearm(bend)?|lowerarm|lowarm|elbow|radius)$/, /^arm$/],
    ["Hand", /^(hand|wrist)$/, /^arm$/],
  ],
  [
    ["UpperLeg", /^(upperleg|upleg|thigh(bend)?|femur)$/, /^hip$/, /^leg$/],
    ["LowerLeg", /^(lowerleg|lowleg|shin|calf|knee|tibia)$/, /^leg$/],
    ["Foot", /^(foot|ankle)$/, /^leg$/],
    ["Toes", /^(toes?|ball)$/, /^(foot|leg)$/],
  ],
];

/** Adds to some known roles those that names and hierarchy give away. */
export function guessRoles(tree: JointTree, known: RoleJoints): RoleJoints {
  const names = tree.joints.map(readJointName);
  const roles = { ...known };
  const named = (words: RegExp) => (joint: number) => words.test(names[joint].part);
  // Rigify keeps a second chain of the same names, and only the one marked DEF moves the skin.
  const deforms = (joint: number) => Number(tree.joints[joint].startsWith("DEF-"));
  const below = (joint: number) => descendantsOf(tree, joint).sort((a, b) => deforms(b) - deforms(a));

  for (const side of SIDES) {
    const onSide = (joint: number) => names[joint].side === side;
    for (const limb of LIMBS) {
      let above = -1;
      for (const [part, ...wordLists] of limb) {
        const candidates = below(above).filter(onSide);
        const matches = wordLists.map((words) => candidates.filter(named(words))).find(({ length }) => length > 0);
        // `LHipJoint` is a strut from the pelvis to `LeftHip`.
        roles[`${side}${part}`] ??= matches?.at(named(/^(hip|shoulder)$/)(matches[0]) ? -1 : 0);
        above = roles[`${side}${part}`] ?? above;
      }
    }
    const arm = roles[`${side}UpperArm`];
    if (arm === undefined) continue;
    roles[`${side}Shoulder`] ??= ancestorsOf(tree, arm)
      .filter(onSide)
      .find(named(/^(shoulder|clavicle|collar)$/));
  }

  const arms = SIDES.flatMap((side) => roles[`${side}UpperArm`] ?? []);
  const legs = SIDES.flatMap((side) => roles[`${side}UpperLeg`] ?? []);
  // Biped hangs the thighs from its first spine joint, and the collar bones from its neck.
  const carriers = legs.length === 2 ? commonAncestors(tree, [...legs, ...arms]) : [];
  const isHips = named(/^(hips?|pelvis)$/);
  roles.hips ??= carriers.find(isHips) ?? carriers.at(0) ?? below(-1).find(isHips);

  const chest = arms.length === 2 ? commonAncestors(tree, arms).at(0) : undefined;
  const middle = below(roles.hips ?? -1).filter((joint) => !names[joint].side);
  const overChest = middle.filter((joint) => chest !== undefined && ancestorsOf(tree, joint).includes(chest));
  // Rigify numbers its spine up to the head, and Cesium its neck.
  roles.head ??= middle.find(named(/^head$/)) ?? overChest.findLast(named(/^(neck|spine)$/));
  if (roles.hips === undefined || roles.head === undefined) return roles;
  const trunk = jointsBetween(tree, roles.hips, roles.head);
  roles.neck ??= trunk.find(named(/^(lower)?neck$/)) ?? trunk.find((joint) => overChest.includes(joint));
  return roles;
}
