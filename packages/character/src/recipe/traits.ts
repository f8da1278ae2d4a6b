import { type BodyType, bodyShares, type Recipe, SLIDERS, type Slider, tableOf } from "./recipe.ts";

const LENGTHS = ["head", "legs", "arms"] as const;
const GIRTHS = [
  "shoulders",
  "chest",
  "waist",
  "hips",
  "depth",
  "neck",
  "thigh",
  "arm",
  "cheeks",
  "jaw",
  "nose",
] as const;
const BULGES = ["belly", "bust", "seat", "hump"] as const;

/** How a body differs from the average adult of its height. Bulges are in torso depths, and the rest are parts of 1. */
export type Traits = Record<(typeof LENGTHS | typeof GIRTHS | typeof BULGES)[number], number>;

const EFFECTS: Record<BodyType | Slider, Partial<Traits>> = {
  slim: {
    shoulders: -0.07,
    chest: -0.11,
    waist: -0.15,
    hips: -0.08,
    depth: -0.12,
    neck: -0.1,
    thigh: -0.11,
    arm: -0.15,
  },
  athletic: { shoulders: 0.13, chest: 0.16, waist: 0.02, depth: 0.08, neck: 0.16, thigh: 0.08, arm: 0.24, jaw: 0.08 },
  heavy: {
    ...{ shoulders: 0.15, chest: 0.22, waist: 0.4, hips: 0.2, depth: 0.28, neck: 0.25, thigh: 0.22, arm: 0.26 },
    ...{ cheeks: 0.05, jaw: 0.16, belly: 0.25 },
  },
  curvy: {
    ...{ shoulders: -0.08, chest: -0.07, waist: -0.14, hips: 0.1, depth: -0.05, neck: -0.14, thigh: 0.09, arm: -0.1 },
    ...{ jaw: -0.12, nose: -0.22, bust: 0.3, seat: 0.16, legs: 0.015 },
  },
  child: { head: 0.3, legs: -0.04, shoulders: -0.03, waist: 0.06, depth: 0.04, neck: 0.06, nose: -0.35, belly: 0.08 },
  elderly: { shoulders: -0.04, waist: 0.1, thigh: -0.08, arm: -0.1, nose: 0.2, belly: 0.16, hump: 0.24 },

  build: { shoulders: 0.07, chest: 0.1, waist: 0.14, hips: 0.09, depth: 0.12, neck: 0.08, thigh: 0.12, arm: 0.13 },
  belly: { waist: 0.07, belly: 0.22 },
  shoulders: { shoulders: 0.09, chest: 0.06 },
  hips: { hips: 0.08, thigh: 0.06, seat: 0.08 },
  legs: { legs: 0.05 },
  arms: { arms: 0.06 },
  head: { head: 0.09 },
  jaw: { jaw: 0.14 },
  nose: { nose: 0.3 },
};

export function traitsOf(recipe: Recipe): Traits {
  const amounts = [...bodyShares(recipe.body), ...SLIDERS.map((slider) => [slider, recipe[slider]] as const)];
  return tableOf([...LENGTHS, ...GIRTHS, ...BULGES], (trait) =>
    amounts.reduce((sum, [cause, amount]) => sum + amount * (EFFECTS[cause][trait] ?? 0), 0),
  );
}
