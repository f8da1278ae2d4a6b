import type { Model, Pose } from "@crowdfarm/character";
import { InputError, quote, suggest } from "@crowdfarm/common";
import type { Moment } from "@crowdfarm/crowd";
import { findHumanoid, type Humanoid } from "@crowdfarm/motion/humanoid";
import type { Value } from "./plan.ts";

export type Input = (moment: Moment) => number;

/** What a modifier is compiled against, for one character. */
export interface Setting {
  model: Model;
  fps: number;
  /** `purpose` tells apart the random numbers of one modifier's values. */
  input(value: Value, purpose: string): Input;
  /** The index of a clip that the layer names, if this character has it. */
  clip(name: string): number | undefined;
}

/** A modifier, ready to run. It changes a pose in place, and allocates nothing. */
export type Node = (moment: Moment, weight: number, pose: Pose) => void;

/** Those that are named, or else a humanoid's usual ones. */
export function jointsOf(
  { skeleton }: Model,
  names: string[] | undefined,
  usual: (humanoid: Humanoid) => (number | undefined)[],
) {
  if (names) {
    return names.map((name) => {
      if (skeleton.joints.includes(name)) return skeleton.joints.indexOf(name);
      throw new InputError(`has no joint ${quote(name)}. ${suggest(name, skeleton.joints)}`);
    });
  }
  const humanoid = findHumanoid(skeleton);
  if (humanoid) return usual(humanoid).filter((joint) => joint !== undefined);
  throw new InputError(`is not recognised as a humanoid, so name its joints. ${suggest("", skeleton.joints)}`);
}
