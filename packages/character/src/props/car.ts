import type { Vec3 } from "@crowdfarm/geometry";
import { arches, type Chassis, chair, roadVehicle } from "./chassis.ts";
import type { Design, Part } from "./design.ts";
import { beam, hull, loft, pair, reflected, type Section, slab } from "./solids.ts";

const HALF = 0.88;
const SILL = 0.2;
const FLOOR = 0.23;
const BELT = 0.95;
const CEILING = 1.68;

const SEATS = [0.52, -0.42].flatMap((z) => [0.36, -0.36].map((x): Vec3 => [x, FLOOR, z]));
const CHASSIS: Chassis = { radius: 0.35, halfTrack: 0.91, axles: { Front: 1.35, Rear: -1.35 }, seats: SEATS };
const PALETTE = ["#c8312b", "#1f5fa8", "#e9e9e6", "#f2b632", "#2f8f6b", "#8d949c", "#33373f", "#e8722c", "#66b3d6"];

const BONNET: Section[] = [
  [0.85, HALF, SILL, BELT + 0.02],
  [1.8, HALF, SILL, 0.88],
  [2.1, 0.76, 0.3, 0.76],
];
const BOOT: Section[] = [
  [-2.05, 0.8, 0.32, 0.9],
  [-1.8, HALF, SILL, BELT + 0.02],
  [-1.1, HALF, SILL, BELT + 0.02],
];

/** The left half of the cabin's outline, from the front to the back: at the belt, and at the roof. */
const LOWER: Vec3[] = [1.2, -0.12, -1.15, -1.85].map((z) => [0.8, BELT - 0.04, z]);
const UPPER: Vec3[] = [0.5, -0.12, -1.08, -1.4].map((z) => [0.68, CEILING, z]);

const whole = (half: Vec3[]) => [...half, ...half.map(reflected).reverse()];
const corners = (half: Vec3[]) => whole([half[0], half[3]]);
/** Its floor, four sides and roof. */
const CABIN = loft([corners(LOWER), corners(UPPER)]);
const PANES = CABIN.slice(1, -1);

/** A five-door hatchback, tall enough for people who sit upright. */
export function car(): Design {
  const lamps: Part[] = [
    ["body", "lamp", pair(slab([0.42, 0.7], [0.58, 0.7], [2.02, 2.115]))],
    ["body", "tailLamp", pair(slab([0.45, 0.76], [0.68, 0.8], [-2.065, -1.98]))],
  ];
  const roof: Section[] = [
    [-1.52, 0.68, CEILING - 0.01, CEILING + 0.02],
    [-1.2, 0.72, CEILING - 0.01, CEILING + 0.07],
    [0.2, 0.72, CEILING - 0.01, CEILING + 0.07],
    [0.56, 0.7, CEILING - 0.02, CEILING + 0.02],
  ];
  const open = (bevel: number): Part[] => [
    ["body", "paint", hull(BONNET, bevel), hull(BOOT, bevel), hull(roof, bevel / 2)],
    ["body", "paint", pair(slab([0.74, HALF], [SILL, BELT], [-1.1, 0.85]))],
    ["body", "paint", pair(...LOWER.map((foot, i) => beam(foot, UPPER[i], i === 3 ? 0.1 : 0.06)))],
    ["body", "glass", PANES],
    ["body", "trim", slab([-0.74, 0.74], [SILL, FLOOR], [-1.1, 0.85]), arches(CHASSIS, HALF, SILL + bevel)],
    ["body", "seat", ...SEATS.map(chair)],
    ...lamps,
  ];
  const details: Part[] = [
    ["body", "trim", slab([-0.8, 0.8], [0.28, 0.44], [1.9, 2.15]), slab([-0.83, 0.83], [0.28, 0.46], [-2.1, -1.85])],
    ["body", "trim", slab([-0.34, 0.34], [0.52, 0.68], [2.05, 2.11]), slab([-0.74, 0.74], [0.9, 1], [0.76, 1.1])],
    ["body", "trim", pair(slab([0.82, 0.99], [0.99, 1.09], [0.86, 0.92]))],
    ["body", "metal", pair(...[0, -0.95].map((z) => slab([HALF, HALF + 0.02], [0.8, 0.83], [z, z + 0.16])))],
    ["body", "white", slab([-0.24, 0.24], [0.54, 0.66], [-2.06, -2])],
  ];
  const closed = (sections: Section[]): Part[] => [
    ["body", "paint", hull(sections), CABIN.slice(-1)],
    ["body", "window", PANES],
  ];
  return roadVehicle(CHASSIS, PALETTE, [
    [...open(0.07), ...details],
    open(0),
    closed([BOOT[0], BOOT[1], BONNET[0], BONNET[2]]),
    closed([
      [-2.05, HALF, 0.05, BELT],
      [2.1, HALF, 0.05, 0.88],
    ]),
  ]);
}
