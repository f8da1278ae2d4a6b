// Every part is rigid, and is drawn in the space of the joint that carries it.
import { lerp, type Vec3 } from "@crowdfarm/geometry";
import { hull, lathe, loft, mirrored, moved, pair, type Section, type Solid } from "../props/solids.ts";
import { LIMBS, LINKS, TAIL_JOINTS, TAIL_STEP, tailJoint } from "./skeleton.ts";

export const SURFACES = ["shell", "frame", "steel", "glow"] as const;

export type Part<Joint> = [joint: Joint, surface: (typeof SURFACES)[number], ...solids: Solid[]];

/** Metres from joint to joint of a tentacle at rest. */
const LINK = 0.0155;
/** How far a tentacle may stretch before its segments part. */
const SLACK = 1.4;

export function tentacleRadius(link: number): number {
  return lerp(0.04, 0.015, link / LINKS);
}

const withoutEnds = (solid: Solid) => solid.slice(1, -1);

/** A thorn from a square base. */
function spike([x, y, z]: Vec3, [wide, long]: [number, number], point: Vec3): Solid {
  const base = [-1, 1, 1, -1].map((side, i): Vec3 => [x + side * wide, y + (i < 2 ? -long : long), z]);
  return loft([base, base.map(() => point)]);
}

/** Profiles are flat lists of radius and height. */
function turned(sides: number, ...profile: number[]): Solid {
  return lathe(
    profile.flatMap((radius, i): [number, number][] => (i % 2 === 0 ? [[radius, profile[i + 1]]] : [])),
    sides,
  );
}

/** Cups that nest in each other, with a hooked collar at every fifth. */
function fineSegment(link: number): Part<number> {
  const r = tentacleRadius(link);
  if (link % 5 !== 2) {
    return [link, "frame", withoutEnds(turned(8, 0.7 * r, -SLACK * LINK, r, 0.002, 0.6 * r, 0.007))];
  }
  const collar = turned(8, 0.7 * r, -SLACK * LINK, 1.2 * r, -0.012, 1.25 * r, 0.016, 0.6 * r, 0.02);
  return [link, "shell", withoutEnds(collar), spike([0, 0, r], [0.3 * r, 0.014], [0, -0.03, 2.1 * r])];
}

/** One segment for `span` links, on the joint at their middle, where the chain runs parallel to their chord. */
function coarseSegment(link: number, span: number, sides: number, surface: Part<number>[1]): Part<number> {
  const half = (SLACK * span * LINK) / 2;
  const [from, to] = [tentacleRadius(link - span / 2), tentacleRadius(link + span / 2)];
  const isFar = sides === 3;
  const tube = turned(sides, (isFar ? 1.25 : 0.85) * from, -half, (isFar ? 1.25 : 1.2) * to, half);
  return [link, surface, isFar ? withoutEnds(tube) : tube.slice(1)];
}

const links = (count: number, first: number, step: number) => Array.from({ length: count }, (_, i) => first + i * step);

/** By level of detail. A claw's point is the tip joint. */
export function tentacleParts(): Part<number>[][] {
  return [
    [
      ...links(LINKS - 2, 0, 1).map(fineSegment),
      [LINKS, "steel", turned(6, 0.01, -0.085, 0.022, -0.065, 0.017, -0.04, 0, 0)],
    ],
    [
      ...links(13, 2, 4).map((link, i) => coarseSegment(link, 4, 5, i % 2 === 0 ? "shell" : "frame")),
      [LINKS, "steel", turned(4, 0.024, -0.11, 0, 0)],
    ],
    [
      ...links(3, 8, 14).map((link, i) => coarseSegment(link, 14, 3, i === 1 ? "shell" : "frame")),
      [LINKS, "frame", withoutEnds(turned(3, 0.034, -0.28, 0, 0))],
    ],
  ];
}

const THORAX: Section[] = [
  [-0.24, 0.06, -0.03, 0.06],
  [-0.14, 0.115, -0.08, 0.07],
  [0.02, 0.135, -0.095, 0.08],
  [0.17, 0.11, -0.075, 0.07],
  [0.23, 0.06, -0.03, 0.06],
];

const SKULL: Section[] = [
  [-0.01, 0.07, -0.04, 0.06],
  [0.04, 0.105, -0.055, 0.085],
  [0.13, 0.08, -0.05, 0.05],
  [0.2, 0.03, -0.035, 0],
];

/** Each rises towards its back edge, over the front of the next. */
function plate(z: number, length: number, half: number, bottom: number, top: number, level: number): Solid {
  const sections: Section[] = [
    [z - length, half, bottom, top],
    [z - 0.45 * length, 0.98 * half, bottom, lerp(bottom, top, 0.95)],
    [z, 0.72 * half, bottom, lerp(bottom, top, 0.66)],
  ];
  return hull(level === 0 ? sections : [sections[0], sections[2]], 0.45 * half);
}

const fin = (y: number, z: number, size: number) =>
  moved(spike([0, 0, 0], [0.16 * size, 0.45 * size], [0, 0.9 * size, size]), [0, y, z], [-90, 0, 0]);

function bodyParts(level: number): Part<string>[] {
  const plates = [0.125, 0.16, 0.155, 0.125].map((half, i) => ({ half, z: 0.245 - 0.11 * i, top: 0.04 + 0.75 * half }));
  const lamp = (z: number, half: number) => moved(turned(6, 0.014, 0, 0.009, 0.012), [half, 0.055, z], [0, 0, -85]);
  const sockets = LIMBS.map(({ socket, outward: [x, , z] }) =>
    moved(turned(8, 0.052, -0.03, 0.054, 0.02, 0.04, 0.035), socket, [72, (Math.atan2(x, z) * 180) / Math.PI, 0]),
  );
  const fine: Part<string>[] = [
    ["Body", "steel", ...sockets, ...plates.map(({ z, top }) => fin(top - 0.015, z - 0.08, 0.06))],
    ["Body", "glow", pair(...plates.map(({ z, half }) => lamp(z - 0.09, 0.97 * half)))],
  ];
  return [
    ["Body", "frame", hull(THORAX, level === 0 ? 0.04 : 0)],
    ["Body", "shell", ...plates.map(({ z, half, top }) => plate(z, 0.14, half, 0.01, top, level))],
    ...(level === 0 ? fine : []),
  ];
}

/** A ribbed hose that reaches into the body. */
function neck(): Solid {
  const profile = links(7, 0, 1).flatMap((i) => [i % 2 === 0 ? 0.046 : 0.055, -0.08 + 0.015 * i]);
  return moved(withoutEnds(turned(10, ...profile)), [0, 0, 0], [90, 0, 0]);
}

function headParts(level: number): Part<string>[] {
  const eye = (place: Vec3, size: number, yaw: number) =>
    moved(turned(level === 0 ? 8 : 4, size, -size, size, 0.3 * size, 0.5 * size, 0.8 * size), place, [65, yaw, 0]);
  const eyes = [
    eye([0.045, 0.018, 0.145], 0.02, 25),
    eye([0.078, 0.03, 0.1], 0.014, 55),
    eye([0.02, 0.05, 0.115], 0.01, 5),
  ];
  const ring = (x: number, z: number, r: number): Vec3[] => [
    [x - r, 0, z],
    [x, 0.7 * r, z],
    [x + r, 0, z],
    [x, -0.7 * r, z],
  ];
  const mandible = loft([
    ring(0, -0.02, 0.018),
    ring(0.035, 0.06, 0.022),
    ring(0.015, 0.13, 0.012),
    ring(-0.04, 0.18, 0),
  ]);
  const horn = moved(fin(0, 0, 0.11), [0.055, 0.06, 0.05], [0, 0, -30]);
  return [
    ["Head", "shell", hull(SKULL, 0.035), ...(level === 0 ? [pair(horn)] : [])],
    ...(level === 0 ? [["Head", "frame", neck()] as Part<string>] : []),
    ["Head", "glow", pair(...eyes.slice(0, level === 0 ? 3 : 1))],
    ["LeftMandible", "steel", mandible],
    ["RightMandible", "steel", mirrored(mandible)],
  ];
}

export function tailRadius(joint: number): number {
  return lerp(0.095, 0.028, joint / (TAIL_JOINTS - 1));
}

function tailParts(level: number): Part<string>[] {
  const sting = spike([0, 0, -TAIL_STEP], [0.016, 0.02], [0, 0.04, -0.24]);
  return [
    ...links(TAIL_JOINTS, 0, 1).flatMap((joint): Part<string>[] => {
      const r = tailRadius(joint);
      const shell: Part<string> = [
        tailJoint(joint),
        "shell",
        plate(0.025, TAIL_STEP + 0.03, r, -0.6 * r, 0.8 * r, level),
      ];
      return level === 0 ? [shell, [tailJoint(joint), "steel", fin(0.7 * r, -0.05, 0.02 + 0.3 * r)]] : [shell];
    }),
    [tailJoint(TAIL_JOINTS - 1), "steel", sting],
  ];
}

const FAR_TRUNK: Part<string>[] = [
  [
    "Body",
    "shell",
    hull([
      [-0.25, 0.08, -0.03, 0.1],
      [0.04, 0.15, -0.08, 0.14],
      [0.28, 0.08, -0.03, 0.09],
    ]),
  ],
  ["Head", "shell", hull([SKULL[1].with(0, 0) as Section, [0.24, 0.02, -0.04, -0.01]])],
  [
    tailJoint(1),
    "shell",
    hull([
      [-0.2, 0.055, -0.01, 0.07],
      [0.09, 0.085, -0.04, 0.08],
    ]),
  ],
  [tailJoint(5), "shell", spike([0, 0.015, 0.13], [0.05, 0.04], [0, 0.08, -0.34])],
];

/** By level of detail. */
export function trunkParts(): Part<string>[][] {
  return [...[0, 1].map((level) => [...bodyParts(level), ...headParts(level), ...tailParts(level)]), FAR_TRUNK];
}
