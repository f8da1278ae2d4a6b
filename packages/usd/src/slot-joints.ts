import type { Model } from "@crowdfarm/character";
import type { Prototype } from "./unskinned.ts";

/** What a SkelAnimation holds of its skeleton's poses. UsdSkel leaves the other joints at rest. */
export interface Animated {
  joints: number[];
  hasShapes: boolean;
}

/** One of a layer's animations. */
export interface Slot {
  /** A character with its skeleton. */
  character: number;
  /** Absent when it holds everything. */
  animated?: Animated;
}

/** The finest level keeps its whole skeleton, for whoever builds on it. A coarser one keeps what moves its vertices. */
export function describeSlots(models: Model[], characters: number[], prototypes: Prototype[]): Slot[] {
  const slots = characters.map((character): Slot => ({ character }));
  const known = models.map((): Animated[] => []);
  const whole = new Set(prototypes.flatMap(({ lod, slot }) => (lod === 0 ? slot : [])));
  for (const { character, lod, slot } of prototypes) {
    if (whole.has(slot)) continue;
    known[character][lod] ??= animatedOf(models[character], lod);
    const [own, others = own] = [known[character][lod], slots[slot].animated];
    slots[slot].animated = {
      joints: [...new Set([...own.joints, ...others.joints])].sort((a, b) => a - b),
      hasShapes: own.hasShapes || others.hasShapes,
    };
  }
  return slots;
}

function animatedOf({ skeleton: { parents }, lods }: Model, lod: number): Animated {
  const moves = new Uint8Array(parents.length);
  for (const { joints, weights } of lods[lod]) {
    for (let i = 0; i < joints.length; i++) if (weights[i] !== 0) moves[joints[i]] = 1;
  }
  for (let joint = parents.length - 1; joint >= 0; joint--) {
    if (moves[joint] && parents[joint] >= 0) moves[parents[joint]] = 1;
  }
  return {
    joints: [...moves.keys()].filter((joint) => moves[joint]),
    hasShapes: lods[lod].some(({ shapes }) => shapes?.length),
  };
}
