import { lerp, type Vec3 } from "@crowdfarm/geometry";
import type { Figure } from "./figure.ts";
import { chain, fullness, grown, loft, mapRings, round, type Shape } from "./loft.ts";
import { armLayers } from "./outfit.ts";
import { dress, outlineOf } from "./tube.ts";

const SEGMENTS = [12, 7, 5, 3];

/** The left one. Only the finest level has fingers; the others have a mitten. */
export function armShapes(figure: Figure): Shape[] {
  const { body, level } = figure;
  const { shoulder, upperArm, forearm, hand, armRadius: radius } = body;
  const elbow = shoulder - upperArm;
  const wrist = elbow - forearm;
  const top = shoulder + 0.02 + radius * 0.55;
  const { heights, sectionAt } = outlineOf(level, [
    [3, level === 0 ? round(wrist - hand * 0.56, 0, -0.004) : round(wrist - hand * 0.95, 0, -0.03)],
    [
      level === 0 ? 0 : 2,
      [wrist - hand * (level === 0 ? 0.52 : 0.7), 0.012, 0.04, 0.038, level === 0 ? -0.003 : -0.012],
    ],
    [1, [wrist - hand * 0.33, 0.017, 0.043, 0.04]],
    [0, [wrist - hand * 0.13, 0.019, 0.036, 0.033]],
    [3, [wrist + 0.008, 0.01 + radius * 0.24, 0.012 + radius * 0.34, 0.012 + radius * 0.34]],
    [0, [lerp(wrist, elbow, 0.3), radius * 0.58, radius * 0.7, radius * 0.7]],
    [1, [lerp(wrist, elbow, 0.65), radius * 0.8, radius * 0.88, radius * 0.86]],
    [0, round(elbow - 0.035, radius * 0.86)],
    [3, [elbow, radius * 0.82, radius * 0.8, radius * 0.88]],
    [1, round(elbow + 0.04, radius * 0.86)],
    [0, [lerp(elbow, shoulder, 0.5), radius * 0.96, radius * 1.06, radius * 1.06]],
    // Its top is a ball about the joint, which stays whole however far the arm is raised.
    [3, [shoulder - 0.02, radius * 1.04, radius * 1.2, radius * 1.2]],
    [1, [lerp(shoulder, top, 0.25), radius * 1.12, radius * 1.16, radius * 1.2, -0.012]],
    [2, [lerp(shoulder, top, 0.66), radius * 1.05, radius * 0.9, radius, -0.03]],
    [3, round(top, 0, -0.05)],
  ]);
  const place = (rings: Vec3[][]) => mapRings(rings, ([x, y, z]) => [x + body.shoulderSpan, y, z]);
  const ringAt = (y: number, ease: number) => {
    const section = grown(sectionAt(y), y < top ? ease : 0, fullness(SEGMENTS[level]));
    return place(loft([section], SEGMENTS[level]))[0];
  };
  const weightsAt = ([, y]: Vec3) =>
    chain(y, [["LeftHand", 1]], ["LeftLowerArm", wrist, 0.02], ["LeftUpperArm", elbow, 0.04]);
  const digits = [[...fingers(wrist, hand), thumb(wrist, hand, 5)], [thumb(wrist, hand, 3)]].at(level) ?? [];
  return [
    ...dress({ heights, ringAt, weightsAt }, armLayers(figure), level),
    ...digits.map((rings): Shape => ({ surface: "skin", rings: place(rings), weightsAt })),
  ];
}

/** Relaxed, and curled towards the palm, which faces the thigh. */
function fingers(wrist: number, hand: number): Vec3[][][] {
  const knuckles = wrist - hand * 0.48;
  return [0.48, 0.52, 0.49, 0.4].map((length, i) => {
    const z = 0.029 - i * 0.019;
    const joint = (along: number, radius: number, curl: number) =>
      round(knuckles - along * length * hand, radius, -curl * length * hand, z);
    return loft([joint(0.9, 0, 0.46), joint(0.83, 0.0085, 0.38), joint(0.5, 0.011, 0.1), joint(0, 0.012, 0.02)], 5);
  });
}

function thumb(wrist: number, hand: number, segments: number): Vec3[][] {
  const sections = [
    round(wrist - hand * 0.63, 0, -0.024, 0.056),
    round(wrist - hand * 0.58, 0.009, -0.022, 0.056),
    round(wrist - hand * 0.38, 0.013, -0.014, 0.05),
    round(wrist - hand * 0.1, 0.016, -0.003, 0.016),
  ];
  return loft(sections, segments);
}
