import type { Vec3 } from "@crowdfarm/geometry";
import { arches, type Chassis, chair, roadVehicle } from "./chassis.ts";
import type { Design, Part } from "./design.ts";
import { hull, pair, type Section, slab } from "./solids.ts";

const HALF = 1.25;
const END = 5.5;
const SILL = 0.3;
/** Above the wheels. */
const FLOOR = 1.02;
const BELT = 1.6;
const CEILING = 2.7;
const ROOF = 3;

/** The driver's, and then a row of window seats on each side. */
const SEATS: Vec3[] = [
  [0.72, FLOOR, 4.85],
  ...[3, 1.7, 0.4, -0.9, -2.2, -3.5, -4.6].flatMap((z) => [0.8, -0.8].map((x): Vec3 => [x, FLOOR, z])),
];
const CHASSIS: Chassis = { radius: 0.5, halfTrack: 1.28, axles: { Front: 3.3, Rear: -2.9 }, seats: SEATS };
const PALETTE = ["#c8312b", "#1f77b8", "#f2b632", "#2f8f6b"];
const PILLARS = [-5.42, -3.1, -1.8, -0.5, 0.8, 2.1, 3.9, 5.42];

const band = (bottom: number, top: number, half = HALF) => slab([-half, half], [bottom, top], [-END, END]);
/** Without its two level faces. */
const walls = (bottom: number, top: number, half = HALF) =>
  band(bottom, top, half).filter((_, i) => i !== 1 && i !== 3);

/** A single-decker, 11 m long. */
export function bus(): Design {
  const roof: Section[] = [
    [-END, HALF, CEILING, ROOF - 0.1],
    [0.3 - END, HALF, CEILING, ROOF],
    [END - 0.3, HALF, CEILING, ROOF],
    [END, HALF, CEILING, ROOF - 0.06],
  ];
  const open = (bevel: number): Part[] => [
    ["body", "paint", band(SILL, FLOOR), pair(slab([HALF - 0.08, HALF], [FLOOR, BELT], [-END, END]))],
    ["body", "paint", ...[-END, END - 0.08].map((z) => slab([0.08 - HALF, HALF - 0.08], [FLOOR, BELT], [z, z + 0.08]))],
    ["body", "white", hull(roof, bevel), slab([-0.75, 0.75], [ROOF, ROOF + 0.18], [-3.6, -1.2])],
    [
      "body",
      "trim",
      pair(...PILLARS.map((z) => slab([HALF - 0.1, HALF - 0.01], [BELT, ROOF - 0.2], [z - 0.07, z + 0.07]))),
    ],
    ["body", "trim", arches(CHASSIS, HALF, SILL)],
    ["body", "glass", walls(BELT, CEILING + bevel, HALF - 0.03)],
    ["body", "lamp", pair(slab([0.7, 1.1], [0.75, 0.95], [END, END + 0.02]))],
    ["body", "tailLamp", pair(slab([0.9, 1.12], [0.85, 1.35], [-END - 0.02, -END]))],
  ];
  const details: Part[] = [
    ["body", "seat", ...SEATS.map(chair)],
    ["body", "trim", ...[-END - 0.08, END - 0.1].map((z) => slab([-1.27, 1.27], [0.28, 0.55], [z, z + 0.18]))],
    ["body", "trim", slab([-0.55, 0.55], [0.7, 1], [END, END + 0.02]), pair(slab([1.25, 1.42], [2, 2.4], [5.4, 5.46]))],
    ["body", "accent", slab([-0.8, 0.8], [2.68, 2.9], [END - 0.05, END + 0.02])],
    ["body", "white", pair(slab([HALF, HALF + 0.006], [1.28, 1.42], [-END, END]))],
    ["body", "window", ...[4.1, 4.7, -0.42, 0.18].map((z) => slab([-1.262, -1.2], [0.4, BELT], [z, z + 0.55]))],
  ];
  const closed = (sill: number): Part[] => [
    ["body", "paint", walls(sill, BELT)],
    ["body", "window", walls(BELT, CEILING)],
    ["body", "white", sill === SILL ? band(CEILING, ROOF) : [band(BELT, CEILING)[3]]],
  ];
  return roadVehicle(CHASSIS, PALETTE, [[...open(0.12), ...details], open(0), closed(SILL), closed(0.05)]);
}
