import { arches, type Chassis, roadVehicle } from "./chassis.ts";
import type { Design, Part } from "./design.ts";
import { beam, hull, pair, type Section, slab } from "./solids.ts";

const HALF = 1.2;
const DECK = 1.05;
const TOP = 3.3;
const PALETTE = ["#c8312b", "#1f5fa8", "#f2b632", "#2f8f6b", "#e8722c", "#5b4a9e"];

/** A white box with a painted stripe, on a frame. */
function cargo(back: number, front: number, level: number): Part[] {
  const box = (bottom: number) =>
    hull(
      [back, front].map((z) => [z, HALF, bottom, TOP]),
      level === 0 ? 0.06 : 0,
    );
  if (level === 3) return [["body", "white", box(0.3)]];
  const stripe = slab([-HALF - 0.01, HALF + 0.01], [1.6, 2.3], [back + 0.2, front - 0.2]);
  const plain: Part[] = [
    ["body", "white", box(DECK)],
    ["body", "paint", stripe],
    ["body", "trim", slab([-0.8, 0.8], [0.5, DECK], [back + 0.05, front])],
  ];
  const tail: Part[] = [
    ["body", "trim", slab([-1.15, 1.15], [0.55, 0.8], [back, back + 0.1])],
    ["body", "tailLamp", pair(slab([0.75, 1.1], [0.6, 0.75], [back - 0.02, back]))],
  ];
  const locks: Part = ["body", "metal", pair(slab([0.12, 0.17], [DECK + 0.1, TOP - 0.1], [back - 0.02, back]))];
  return [...plain, ...(level < 2 ? tail : []), ...(level === 0 ? [locks] : [])];
}

/** A box truck, 7.5 m long. */
export function truck(): Design {
  const chassis: Chassis = { radius: 0.48, halfTrack: 1.18, axles: { Front: 2.6, Rear: -2.1 } };
  const cab: Section[] = [
    [1.75, 1.15, 0.45, 2.65],
    [3.35, 1.15, 0.45, 2.6],
    [3.7, 1.15, 0.45, 1.6],
  ];
  const onScreen = (x: number, y: number): [number, number, number] => [x, y, 3.71 - 0.35 * (y - 1.6)];
  const windows: Part = [
    "body",
    "window",
    [[onScreen(-1, 1.68), onScreen(1, 1.68), onScreen(1, 2.45), onScreen(-1, 2.45)]],
    pair([
      [
        [1.156, 1.68, 2.35],
        [1.156, 2.42, 2.35],
        [1.156, 2.42, 3.25],
        [1.156, 1.68, 3.5],
      ],
    ]),
  ];
  const front: Part[] = [
    ["body", "trim", arches({ ...chassis, axles: { Front: 2.6 } }, 1.15, 0.48)],
    ["body", "trim", slab([-1.18, 1.18], [0.4, 0.7], [3.4, 3.78]), slab([-0.55, 0.55], [0.85, 1.4], [3.6, 3.72])],
    ["body", "lamp", pair(slab([0.68, 1.02], [0.85, 1.08], [3.6, 3.72]))],
  ];
  const details: Part[] = [
    ["body", "trim", pair(slab([1.15, 1.36], [1.8, 2.2], [3.38, 3.45]))],
    ["body", "metal", pair(slab([0.8, 1.12], [0.45, 0.95], [0, 1.3]))],
    [
      "body",
      "paint",
      hull(
        [
          [1.75, 1.05, 2.55, 3.25],
          [3.1, 0.9, 2.55, 2.66],
        ],
        0.1,
      ),
    ],
  ];
  const cabs: Part[][] = [
    [["body", "paint", hull(cab, 0.08)], windows, ...front, ...details],
    [["body", "paint", hull(cab)], windows, ...front],
    [["body", "paint", hull(cab)], windows],
    [["body", "paint", slab([-1.15, 1.15], [0.3, 2.6], [1.65, 3.7])]],
  ];
  const bodies = cabs.map((parts, level) => [...parts, ...cargo(-3.7, 1.65, level)]);
  return roadVehicle(chassis, PALETTE, bodies);
}

/** A box on two axles, 6 m long with its drawbar. */
export function trailer(): Design {
  const chassis: Chassis = { radius: 0.48, halfTrack: 1.18, axles: { Front: 1, Rear: -1.9 } };
  const drawbar: Part = ["body", "trim", pair(beam([0.6, 0.65, 1.9], [0, 0.65, 2.97], 0.1))];
  const bodies = [0, 1, 2, 3].map((level): Part[] => {
    const stripe: Part = ["body", "paint", pair([slab([0, HALF + 0.01], [1.6, 2.3], [-2.8, 1.8])[2]])];
    return [...cargo(-3, 2, level), level < 3 ? drawbar : stripe];
  });
  return roadVehicle(chassis, PALETTE, bodies);
}
