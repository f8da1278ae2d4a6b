import type { JointMap } from "./roles.ts";

/** The part of a skeleton that is enough to tell its joints apart. A parent comes before its children. */
export interface JointTree {
  joints: readonly string[];
  parents: ArrayLike<number>;
  roles?: JointMap;
}

/** The joints above one, nearest first. */
export function ancestorsOf({ parents }: JointTree, joint: number): number[] {
  const ancestors: number[] = [];
  for (let at = parents[joint]; at >= 0; at = parents[at]) ancestors.push(at);
  return ancestors;
}

/** The joints below one, parents first. Below -1 lies the whole skeleton. */
export function descendantsOf({ parents }: JointTree, joint: number): number[] {
  const found = new Set([joint]);
  for (let at = joint + 1; at < parents.length; at++) if (found.has(parents[at])) found.add(at);
  return [...found].slice(1);
}

/** The joints that all of some joints hang from, nearest first. */
export function commonAncestors(tree: JointTree, joints: number[]): number[] {
  const [first = [], ...others] = joints.map((joint) => ancestorsOf(tree, joint));
  return first.filter((joint) => others.every((ancestors) => ancestors.includes(joint)));
}

/** The joints below `top` and above `bottom`, from the top down. */
export function jointsBetween(tree: JointTree, top: number, bottom: number): number[] {
  return ancestorsOf(tree, bottom)
    .filter((joint) => joint > top)
    .reverse();
}
