import { lerp } from "@crowdfarm/geometry";
import { type Recipe, tableOf } from "../recipe/recipe.ts";
import { traitsOf } from "../recipe/traits.ts";

/**
 * The measures of a body, in metres. Shapes and clips are drawn between these landmarks. Widths and depths are halves,
 * from the middle outwards.
 */
export const AVERAGE_ADULT = {
  /** Heights above the ground. `crown` is the top of the hair. */
  ankle: 0.08,
  knee: 0.5,
  hip: 0.92,
  waist: 1.08,
  chest: 1.28,
  shoulder: 1.395,
  neck: 1.48,
  chin: 1.512,
  crown: 1.75,

  /** From the middle of the body to a joint. */
  hipSpan: 0.086,
  shoulderSpan: 0.172,

  hipWidth: 0.172,
  waistWidth: 0.147,
  chestWidth: 0.162,
  torsoDepth: 0.112,
  /** How far each stands out beyond `torsoDepth`: two in front, and two behind. */
  belly: 0,
  bust: 0,
  seat: 0,
  hump: 0,
  headWidth: 0.079,
  neckRadius: 0.05,
  thighRadius: 0.086,
  armRadius: 0.045,

  upperArm: 0.28,
  forearm: 0.245,
  hand: 0.18,

  /** Along Z from the ankle. */
  heel: -0.065,
  ball: 0.125,
  toe: 0.2,
  footWidth: 0.048,
};

export type Proportions = typeof AVERAGE_ADULT;

export function proportionsOf(recipe: Recipe): Proportions {
  const drawn = drawnProportions(recipe);
  const measures = Object.keys(drawn) as (keyof Proportions)[];
  return tableOf(measures, (measure) => drawn[measure] * (recipe.height / drawn.crown));
}

/** At the average adult's height. Every body is drawn at that size and then scaled, so small details need no measure. */
export function drawnProportions(recipe: Recipe): Proportions {
  const usual = AVERAGE_ADULT;
  const traits = traitsOf(recipe);
  const bones = recipe.skeleton === "own" ? traits : { head: 0, legs: 0, arms: 0, shoulders: 0, hips: 0 };
  const sunk = (usual.crown - usual.chin) * bones.head;
  const stature = 1 - sunk / usual.neck;
  const hip = usual.hip * stature * (1 + bones.legs);
  const shoulder = usual.shoulder - sunk;
  const upTrunk = (height: number) => lerp(hip, shoulder, (height - usual.hip) / (usual.shoulder - usual.hip));
  const reach = stature * (1 + bones.arms + bones.legs / 2);
  return {
    ...usual,
    knee: lerp(usual.ankle, hip, (usual.knee - usual.ankle) / (usual.hip - usual.ankle)),
    hip,
    waist: upTrunk(usual.waist),
    chest: upTrunk(usual.chest),
    shoulder,
    neck: usual.neck - sunk,
    chin: usual.chin - sunk,
    hipSpan: usual.hipSpan * (1 + bones.hips),
    shoulderSpan: usual.shoulderSpan * (1 + bones.shoulders),
    hipWidth: usual.hipWidth * (1 + traits.hips),
    waistWidth: usual.waistWidth * (1 + traits.waist),
    chestWidth: usual.chestWidth * (1 + traits.chest),
    torsoDepth: usual.torsoDepth * (1 + traits.depth),
    // A flat stomach is as far in as it goes.
    ...tableOf(["belly", "bust", "seat", "hump"], (bulge) => usual.torsoDepth * Math.max(-0.06, traits[bulge])),
    headWidth: usual.headWidth * (1 + bones.head + traits.cheeks),
    neckRadius: usual.neckRadius * (1 + traits.neck),
    thighRadius: usual.thighRadius * (1 + traits.thigh),
    armRadius: usual.armRadius * (1 + traits.arm),
    upperArm: usual.upperArm * reach,
    forearm: usual.forearm * reach,
  };
}
