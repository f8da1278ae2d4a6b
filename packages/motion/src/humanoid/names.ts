/** What a joint's name says, whichever tool gave it. */
export interface JointName {
  side?: "left" | "right";
  /** In lower case, without side, numbers or the rig's prefixes: `upperarm` for `DEF-upper_arm.L.001`. */
  part: string;
}

const SIDE_WORDS = new Map<string, JointName["side"]>([
  ["l", "left"],
  ["left", "left"],
  ["r", "right"],
  ["right", "right"],
]);
const RIG_WORD = /^(def|org|bip|mixamorig|skeleton|joint|jnt|bone|bind|cc|base|[bcj])$/;
/** The Acclaim names of the CMU database, which have no break after their side. */
const ACCLAIM = /^([lr])(hipjoint|femur|tibia|foot|toes|clavicle|humerus|radius|wrist|hand|fingers|thumb)$/;

export function readJointName(name: string): JointName {
  const words = name
    .replace(/^.*[:|]/, "")
    .replace(ACCLAIM, "$1 $2")
    .replace(/([a-z])(?=[A-Z])|([A-Z])(?=[A-Z][a-z])/g, "$1$2 ")
    .toLowerCase()
    .split(/[^\p{L}]+/u);
  return {
    side: words.map((word) => SIDE_WORDS.get(word)).find(Boolean),
    part: words.filter((word) => !SIDE_WORDS.has(word) && !RIG_WORD.test(word)).join(""),
  };
}
