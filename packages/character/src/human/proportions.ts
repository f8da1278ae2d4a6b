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
