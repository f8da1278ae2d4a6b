import { jointMatrices, type Skeleton } from "@crowdfarm/character";
import { InputError, matchesPattern, quote } from "@crowdfarm/common";
import { AFFINE, subtract, type Vec3, vec3At } from "@crowdfarm/geometry";
import type { Contacts } from "./plan.ts";

/** The default reach, as a share of a chain's length. */
const REACH = 0.35;

/** Lengths are metres at the character's own size. */
export interface Chain {
  tip: number;
  /** The joints that are turned, from its root on. */
  pivots: number[];
  length: number;
  /** The furthest that its tip is taken from where it is animated. */
  reach: number;
}

/** In the model, from `jointMatrices`. */
export const placeOf = (matrices: Float64Array, joint: number): Vec3 => vec3At(matrices, AFFINE * joint + 9);

/** Each runs up from its tip to a named root, or else to where another limb branches off. No two share a joint. */
export function chainsOf(skeleton: Skeleton, { tips: patterns, roots, reach, joints: most }: Contacts, who: string) {
  const { joints, parents, restPose } = skeleton;
  const matches = (names: string[], joint: number) => names.some((name) => matchesPattern(joints[joint], name));
  const tips = [...joints.keys()].filter((joint) => matches(patterns, joint));
  const lineOf = (joint: number): number[] => (parents[joint] < 0 ? [] : [parents[joint], ...lineOf(parents[joint])]);
  const lines = tips.map(lineOf);
  // A pattern that matches none of its joints is for another character.
  const isStray = (name: string) =>
    joints.some((_, joint) => matches([name], joint)) && !lines.flat().some((joint) => matches([name], joint));
  const stray = tips.length > 0 && roots?.find(isStray);
  if (stray) {
    throw new InputError(
      `contacts.roots: no joint of ${quote(who)} that matches ${quote(stray)} lies above a tip. Name a joint between a tip and the hips`,
    );
  }
  const tipsBelow = new Int32Array(joints.length);
  for (const joint of [...tips, ...lines.flat()]) tipsBelow[joint]++;
  // A child with none of its own, such as a twist joint, is no limb.
  const hasChild = new Set(parents);
  const branches = (joint: number, from: number) =>
    parents.some((parent, child) => parent === joint && child !== from && hasChild.has(child));
  const matrices = new Float64Array(AFFINE * joints.length);
  jointMatrices(skeleton, restPose, matrices);

  return tips.map((tip, i): Chain => {
    const line = lines[i];
    const root = roots ? line.findIndex((joint) => matches(roots, joint)) : -1;
    const end = line.findIndex(
      (joint, up) =>
        tipsBelow[joint] > 1 || (root >= 0 ? up > root : parents[joint] < 0 || branches(joint, line[up - 1] ?? tip)),
    );
    const own = line.slice(0, end < 0 ? undefined : end).reverse();
    const steps = own.map((joint, k) => subtract(placeOf(matrices, own[k + 1] ?? tip), placeOf(matrices, joint)));
    const length = steps.reduce((sum, step) => sum + Math.hypot(...step), 0);
    if (!(length > 0)) {
      throw new InputError(
        `contacts.tips: ${quote(joints[tip])} of ${quote(who)} ends no chain of its own. Name only the last joint of each limb, or say where its chain begins with contacts.roots`,
      );
    }
    const count = Math.min(most, own.length);
    const pivots = Array.from({ length: count }, (_, k) => own[Math.ceil((k * own.length) / count - 0.5)]);
    return { tip, pivots, length, reach: reach ?? REACH * length };
  });
}
