// What road vehicles share: wheels that roll, a sprung body, and seats.
import { quatFromAxisAngle, type Vec3 } from "@crowdfarm/geometry";
import type { Design, Joint, Part } from "./design.ts";
import { cylinder, lathe, mirrored, moved, pair, type Solid, slab } from "./solids.ts";

export interface Chassis {
  /** Of every wheel. */
  radius: number;
  /** From the middle to a wheel's outer face. */
  halfTrack: number;
  /** By name, each axle's Z. */
  axles: Record<string, number>;
  /** Where the feet of each sitter are. */
  seats?: Vec3[];
}

/** Metres a second. `drive` is played by distance, so any speed would do. */
const DRIVE_SPEED = 10;
/** Times between two frames are mixed the short way round a clip, so it is far longer than a frame's travel. */
const DRIVE_TURNS = 8;
/** Rotations too are mixed the short way round, so keys must be under half a turn apart. */
const KEYS_PER_TURN = 4;

/** The wheels hang from the root, so they stay on the road as the body leans. */
export function roadVehicle(chassis: Chassis, palette: string[], bodies: Part[][]): Design {
  const { radius, halfTrack, axles, seats = [] } = chassis;
  const wheels = Object.entries(axles).flatMap(([axle, z]): Joint[] => [
    { name: `wheel${axle}Left`, place: [halfTrack, radius, z] },
    { name: `wheel${axle}Right`, place: [-halfTrack, radius, z] },
  ]);
  const period = (2 * Math.PI * radius) / DRIVE_SPEED;
  const turns = (phase: number) => {
    const turn = quatFromAxisAngle([1, 0, 0], 2 * Math.PI * DRIVE_TURNS * phase);
    return Object.fromEntries(wheels.map(({ name }) => [name, turn]));
  };
  const gait = { speed: DRIVE_SPEED, period, plant: 0 };
  return {
    joints: [
      { name: "body", place: [0, 1.5 * radius, 0] },
      ...wheels,
      ...seats.map((place, i) => ({ name: `seat${i + 1}`, parent: "body", place })),
    ],
    levels: bodies.map((body, level) => [...body, ...runningGear(chassis, wheels, level)]),
    motions: [{ name: "drive", seconds: DRIVE_TURNS * period, steps: DRIVE_TURNS * KEYS_PER_TURN, turns, gait }],
    palette,
  };
}

/** Far off, an axle is one still bar, and then nothing. */
function runningGear({ radius, halfTrack, axles }: Chassis, wheels: Joint[], level: number): Part[] {
  if (level > 2) return [];
  if (level === 2) {
    const bar = cylinder(radius, [-halfTrack, halfTrack], 6);
    return Object.values(axles).map((z) => ["root", "trim", moved(bar, [0, radius, z], [0, 0, 90])]);
  }
  const width = 0.7 * radius;
  const sides = level === 0 ? 16 : 8;
  const rounded: [number, number][] = [
    [radius, -width],
    [radius, -0.2 * width],
    [0.8 * radius, 0],
  ];
  const tyre = level === 0 ? lathe(rounded, sides) : cylinder(radius, [-width, 0], sides);
  const hub = cylinder(0.6 * radius, [-0.02, 0.01], sides).slice(-1);
  const slot = moved(cylinder(0.13 * radius, [0, 0.015], 4).slice(-1), [0, 0, 0.38 * radius]);
  const slots = level === 0 ? [0, 72, 144, 216, 288].flatMap((degrees) => moved(slot, [0, 0, 0], [0, degrees, 0])) : [];
  return wheels.flatMap(({ name, place }): Part[] => {
    const fitted = (solid: Solid) => {
      const left = moved(solid, [0, 0, 0], [0, 0, -90]);
      return moved(place[0] > 0 ? left : mirrored(left), place);
    };
    return [
      [name, "trim", fitted(tyre), fitted(slots)],
      [name, "metal", fitted(hub)],
    ];
  });
}

/** Dark half discs on the sides of a body, which read as the openings round its wheels. */
export function arches({ radius, axles }: Chassis, halfWidth: number, sill: number): Solid {
  const arch = (z: number): Vec3[] => {
    const reach = 1.22 * radius;
    const curve = Array.from({ length: 7 }, (_, i): Vec3 => {
      const angle = (Math.PI * i) / 6;
      return [halfWidth + 0.004, radius + reach * Math.sin(angle), z - reach * Math.cos(angle)];
    });
    const foot = (end: Vec3): Vec3[] => (sill < radius ? [[end[0], sill, end[2]]] : []);
    return [...foot(curve[0]), ...curve, ...foot(curve[6])];
  };
  return pair(Object.values(axles).map(arch));
}

/** Under and behind a built-in human who plays `sit` with their origin at `feet`. */
export function chair(feet: Vec3): Solid {
  return moved(
    [...slab([-0.25, 0.25], [0, 0.43], [-0.52, -0.14]), ...slab([-0.25, 0.25], [0, 1], [-0.62, -0.52])],
    feet,
  );
}
