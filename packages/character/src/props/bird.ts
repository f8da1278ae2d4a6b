import { type Quat, quatFromEuler, type Vec3 } from "@crowdfarm/geometry";
import type { Design, Joint, Part } from "./design.ts";
import { hull, loft, mirrored, pair, reflected, type Section, type Solid, slab } from "./solids.ts";

const BACK = 0.08;
const SHOULDER: Vec3 = [0.03, BACK, 0.02];
const WRIST: Vec3 = [0.19, BACK, 0.04];

const TRUNK: Section[] = [
  [-0.22, 0.055, 0.06, 0.066],
  [-0.11, 0.02, 0.045, 0.078],
  [-0.02, 0.046, 0, 0.095],
  [0.06, 0.044, 0.008, 0.098],
  [0.11, 0.024, 0.055, 0.105],
  [0.145, 0.025, 0.066, 0.118],
  [0.175, 0.01, 0.078, 0.098],
];

type Chord = [x: number, front: number, back: number];
const INNER: Chord[] = [
  [0.02, 0.07, -0.06],
  [WRIST[0], 0.095, -0.04],
];
const OUTER: Chord[] = [INNER[1], [0.3, 0.05, -0.055], [0.4, -0.06, -0.06]];

/** Thickest at its leading edge. */
function airfoil(chords: Chord[]): Solid {
  return loft(
    chords.map(([x, front, back]): Vec3[] => [
      [x, BACK, front],
      [x, BACK + 0.1 * (front - back), 0.7 * front + 0.3 * back],
      [x, BACK, back],
    ]),
  );
}

/** One triangle, from above and from below. */
function sheet(...corners: Vec3[]): Solid {
  return [corners, corners.toReversed()];
}

function wings(joint: "wing" | "wingTip", solid: Solid): Part[] {
  return [
    [`${joint}Left`, "paint", solid],
    [`${joint}Right`, "paint", mirrored(solid)],
  ];
}

/** Degrees up. */
function raised(wing: number, tip: number, pitch: number): Record<string, Quat> {
  const roll = (degrees: number) => quatFromEuler([0, 0, degrees]);
  return {
    body: quatFromEuler([pitch, 0, 0]),
    wingLeft: roll(wing),
    wingRight: roll(-wing),
    wingTipLeft: roll(tip),
    wingTipRight: roll(-tip),
  };
}

/** The size of a small gull. Its tips trail its wings' beat. */
export function bird(): Design {
  const wave = (phase: number) => Math.sin(2 * Math.PI * phase);
  const beak = hull([
    [0.172, 0.008, 0.08, 0.096],
    [0.21, 0, 0.083, 0.083],
  ]);
  const jointed = [...wings("wing", airfoil(INNER)), ...wings("wingTip", airfoil(OUTER))];
  const dart = hull([
    [-0.22, 0, 0.06, 0.06],
    [0.04, 0.045, 0, 0.095],
    [0.2, 0, 0.085, 0.085],
  ]);
  const joints: Joint[] = [
    { name: "body", place: [0, 0.05, 0] },
    { name: "wingLeft", parent: "body", place: SHOULDER },
    { name: "wingTipLeft", parent: "wingLeft", place: WRIST },
    { name: "wingRight", parent: "body", place: reflected(SHOULDER) },
    { name: "wingTipRight", parent: "wingRight", place: reflected(WRIST) },
  ];
  return {
    joints,
    levels: [
      [
        ["body", "paint", hull(TRUNK, 0.022)],
        ["body", "accent", beak],
        ["body", "trim", pair(slab([0.018, 0.0255], [0.092, 0.1], [0.144, 0.152]))],
        ...jointed,
      ],
      [["body", "paint", hull([0, 1, 2, 5].map((i) => TRUNK[i]))], ["body", "accent", beak], ...jointed],
      [["body", "paint", dart], ...wings("wing", sheet([0.02, BACK, 0.1], [0.4, BACK, 0], [0.02, BACK, -0.08]))],
    ],
    motions: [
      {
        name: "fly",
        seconds: 0.4,
        steps: 12,
        turns: (phase) => raised(10 + 38 * wave(phase), -8 + 26 * wave(phase - 0.2), 3 * wave(phase + 0.25)),
      },
      {
        name: "glide",
        seconds: 2,
        steps: 8,
        turns: (phase) => raised(12 + 3 * wave(phase), -14 + 3 * wave(phase - 0.2), 0),
      },
    ],
    palette: ["#f2f2ee", "#d5d8dc", "#9aa1aa", "#6c727c"],
  };
}
