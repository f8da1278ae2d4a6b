import { lerp, type Vec3 } from "@crowdfarm/geometry";
import { blend, chain, loft, mapRings, paired, round, type Section, type Shape, type Weights } from "./loft.ts";
import type { Proportions } from "./proportions.ts";

/** Everything below the head, in the bind pose. */
export function bodyShapes(body: Proportions): Shape[] {
  return [...trunk(body), ...[...arm(body), leg(body), ...shoe(body)].flatMap(paired)];
}

function trunk(body: Proportions): Shape[] {
  const { hip, waist, chest, shoulder, neck, chin, hipWidth, waistWidth, chestWidth, shoulderSpan, neckRadius } = body;
  const depth = body.torsoDepth;
  const weightsAt = ([x, y]: Vec3): Weights => {
    const spine = chain(
      y,
      thighsAt(x),
      hipsLink(body),
      ["Spine", waist, 0.07],
      ["Chest", lerp(waist, shoulder, 0.5), 0.08],
    );
    const collarBone = blend(spine, [[x > 0 ? "LeftShoulder" : "RightShoulder", 1]], chest - 0.03, shoulder, y);
    return blend(spine, collarBone, neckRadius, shoulderSpan, Math.abs(x));
  };

  const hem = hip + 0.005;
  const shirt: Section[] = [
    [hem + 0.004, hipWidth * 0.8, depth * 0.75, depth * 0.8],
    [hem, hipWidth * 1.04, depth * 0.98, depth * 1.07],
    [lerp(hem, waist, 0.35), hipWidth * 0.99, depth * 0.98, depth * 1.01],
    [lerp(hem, waist, 0.7), lerp(hipWidth, waistWidth, 0.7), depth * 0.97, depth * 0.89],
    [waist + 0.02, waistWidth, depth * 0.97, depth * 0.83],
    [lerp(waist, chest, 0.45), lerp(waistWidth, chestWidth, 0.25), depth, depth * 0.86],
    [lerp(waist, chest, 0.8), lerp(waistWidth, chestWidth, 0.75), depth * 1.06, depth * 0.94],
    [chest + 0.02, chestWidth, depth * 1.08, depth],
    [lerp(chest, shoulder, 0.6), shoulderSpan * 0.99, depth * 0.98, depth],
    [shoulder, shoulderSpan * 1.06, depth * 0.79, depth * 0.91],
    [lerp(shoulder, neck, 0.5), shoulderSpan * 0.93, depth * 0.6, depth * 0.78],
    [lerp(shoulder, neck, 0.85), shoulderSpan * 0.6, depth * 0.52, depth * 0.68],
    [neck + 0.008, neckRadius * 1.35, neckRadius * 1.05, neckRadius * 1.35],
    [neck + 0.011, neckRadius * 1.15, neckRadius * 0.95, neckRadius * 1.2],
    round(neck - 0.01, neckRadius * 0.6),
  ];
  // The collar dips at the front.
  const collared = mapRings(loft(shirt, 24, 2.4), ([x, y, z]) => [
    x,
    y > neck - 0.015 ? y - 0.3 * Math.max(0, z + 0.02) : y,
    z,
  ]);
  const throat = [
    round(neck - 0.04, neckRadius * 1.1, 0, -0.004),
    round(neck + 0.005, neckRadius * 1.03, 0, -0.006),
    round(chin + 0.005, neckRadius * 0.95, 0, -0.002),
    round(chin + 0.07, neckRadius * 1.1, 0, -0.004),
  ];
  return [
    { surface: "shirt", rings: collared, weightsAt },
    {
      surface: "skin",
      rings: loft(throat, 12),
      weightsAt: ([, y]) => chain(y, [["Chest", 1]], ["Neck", neck + 0.01, 0.03], ["Head", chin + 0.02, 0.03]),
    },
  ];
}

/** The middle follows both thighs, so that the halves of the pelvis never part. */
function thighsAt(x: number): Weights {
  return blend([["RightUpperLeg", 1]], [["LeftUpperLeg", 1]], -0.05, 0.05, x);
}

/** Shared by the trunk and the legs, so that a lifted thigh takes the hem of the shirt with it. */
function hipsLink({ hip }: Proportions): ["Hips", number, number] {
  return ["Hips", hip - 0.025, 0.095];
}

function arm(body: Proportions): Shape[] {
  const { shoulder, upperArm, forearm, armRadius: radius } = body;
  const elbow = shoulder - upperArm;
  const wrist = elbow - forearm;
  const cuff = shoulder - upperArm * 0.55;
  const weightsAt = ([, y]: Vec3) =>
    chain(y, [["LeftHand", 1]], ["LeftLowerArm", wrist, 0.02], ["LeftUpperArm", elbow, 0.04]);
  const place = (rings: Vec3[][]) => mapRings(rings, ([x, y, z]) => [x + body.shoulderSpan, y, z]);

  // Its top is a ball about the joint, which stays whole however far the arm is raised.
  const sleeve: Section[] = [
    round(cuff + 0.004, radius * 0.8),
    [cuff, radius * 1.1, radius * 1.2, radius * 1.2],
    [lerp(cuff, shoulder, 0.5), radius * 1.16, radius * 1.28, radius * 1.28],
    [shoulder - 0.02, radius * 1.17, radius * 1.36, radius * 1.36],
    [shoulder + radius * 0.25, radius * 1.1, radius * 1.3, radius * 1.34, -0.006],
    [shoulder + radius * 0.72, radius * 0.9, radius * 0.95, radius * 1.05, -0.018],
    round(shoulder + radius * 1.15, 0, -0.04),
  ];
  const skin: Section[] = [
    round(wrist - body.hand * 0.56, 0, -0.004),
    [wrist - body.hand * 0.52, 0.012, 0.04, 0.038, -0.003],
    [wrist - body.hand * 0.33, 0.017, 0.043, 0.04],
    [wrist - body.hand * 0.13, 0.019, 0.036, 0.033],
    [wrist + 0.008, radius * 0.43, radius * 0.6, radius * 0.6],
    [lerp(wrist, elbow, 0.3), radius * 0.58, radius * 0.7, radius * 0.7],
    [lerp(wrist, elbow, 0.65), radius * 0.82, radius * 0.9, radius * 0.88],
    round(elbow - 0.035, radius * 0.87),
    [elbow, radius * 0.82, radius * 0.8, radius * 0.88],
    round(elbow + 0.035, radius * 0.85),
    [lerp(elbow, cuff, 0.7), radius * 0.92, radius * 1.02, radius],
    round(cuff + 0.02, radius),
  ];
  return [
    { surface: "shirt", rings: place(loft(sleeve, 14)), weightsAt },
    { surface: "skin", rings: place(loft(skin, 12)), weightsAt },
    ...fingers(wrist, body.hand).map((rings): Shape => ({ surface: "skin", rings: place(rings), weightsAt })),
  ];
}

/** Relaxed, and curled towards the palm, which faces the thigh. */
function fingers(wrist: number, hand: number): Vec3[][][] {
  const knuckles = wrist - hand * 0.48;
  const finger = (length: number, i: number) => {
    const z = 0.029 - i * 0.019;
    const joint = (along: number, radius: number, curl: number) =>
      round(knuckles - along * length * hand, radius, -curl * length * hand, z);
    return [joint(0.9, 0, 0.46), joint(0.83, 0.008, 0.38), joint(0.5, 0.0105, 0.1), joint(0, 0.0115, 0.02)];
  };
  const thumb = [
    round(wrist - hand * 0.63, 0, -0.024, 0.056),
    round(wrist - hand * 0.58, 0.009, -0.022, 0.056),
    round(wrist - hand * 0.38, 0.013, -0.014, 0.05),
    round(wrist - hand * 0.1, 0.016, -0.003, 0.016),
  ];
  return [...[0.48, 0.52, 0.49, 0.4].map(finger), thumb].map((sections) => loft(sections, 6));
}

function leg(body: Proportions): Shape {
  const { ankle, knee, hip, thighRadius: radius } = body;
  const cut = (y: number, width: number, front: number, back: number, x = 0): Section => [
    y,
    width * radius,
    front * radius,
    back * radius,
    body.hipSpan + x,
  ];
  const sections = [
    cut(ankle + 0.004, 0.3, 0.3, 0.3),
    cut(ankle, 0.52, 0.64, 0.6),
    cut(lerp(ankle, knee, 0.18), 0.52, 0.58, 0.58),
    cut(lerp(ankle, knee, 0.45), 0.6, 0.6, 0.7),
    cut(lerp(ankle, knee, 0.7), 0.68, 0.63, 0.82),
    cut(knee - 0.05, 0.67, 0.68, 0.74),
    cut(knee, 0.68, 0.76, 0.69),
    cut(knee + 0.05, 0.73, 0.78, 0.74),
    cut(lerp(knee, hip, 0.35), 0.85, 0.92, 0.87),
    cut(lerp(knee, hip, 0.6), 0.95, 1.02, 0.99),
    cut(lerp(knee, hip, 0.76), 1.16, 1.05, 1.1, -0.015),
    cut(lerp(knee, hip, 0.89), 1.5, 1.08, 1.25, -0.044),
    cut(hip, 1.7, 1.12, 1.26, -0.063),
    cut(hip + 0.06, 1.5, 0.95, 0.95, -0.07),
  ];
  // Above the crotch the legs widen into the two halves of the pelvis, which meet in the middle.
  const rings = mapRings(loft(sections, 16), ([x, y, z]) => [Math.max(x, 0), y, z]);
  const weightsAt = ([x, y]: Vec3) => {
    const limb = chain(y, [["LeftFoot", 1]], ["LeftLowerLeg", ankle + 0.01, 0.04], ["LeftUpperLeg", knee, 0.06]);
    return chain(y, blend(limb, thighsAt(x), hip - 0.17, hip - 0.1, y), hipsLink(body));
  };
  return { surface: "trousers", rings, weightsAt };
}

function shoe(body: Proportions): Shape[] {
  const { heel, ball, toe, ankle, footWidth } = body;
  const soleTop = 0.018;
  /** Along the foot: z, half width and height. */
  const outline = [
    [heel, 0.45, 0.85],
    [heel * 0.65, 0.76, 1.15],
    [ball * 0.2, 0.84, 1.2],
    [ball * 0.6, 0.95, 0.88],
    [ball, 1, 0.66],
    [lerp(ball, toe, 0.55), 0.86, 0.56],
    [lerp(ball, toe, 0.9), 0.5, 0.42],
  ].map(([z, width, height]) => ({ z, width: width * footWidth, height: height * ankle }));
  // Lofted upright, with the sole to the front, and then laid down.
  const laid = (sections: Section[], squareness: number) =>
    mapRings(loft([round(heel - 0.004, 0), ...sections, round(toe, 0)], 12, squareness), ([x, y, z]) => [
      x + body.hipSpan,
      soleTop - z,
      y,
    ]);
  const weightsAt = ([, , z]: Vec3) => blend([["LeftFoot", 1]], [["LeftToes", 1]], ball - 0.02, ball + 0.02, z);
  const upper = outline.map(({ z, width, height }): Section => [z, width, 0.004, height - soleTop]);
  const sole = outline.map(({ z, width }): Section => [z, width * 1.06, soleTop / 2, soleTop / 2, 0, soleTop / 2]);
  return [
    { surface: "shoes", rings: laid(upper, 2.4), weightsAt },
    { surface: "white", rings: laid(sole, 12), weightsAt },
  ];
}
