import type { Vec3 } from "@crowdfarm/geometry";
import type { Design, Joint, Part } from "./design.ts";
import { beam, cylinder, hull, lathe, moved, pair, type Section, type Solid, slab } from "./solids.ts";

/** Four ducted fans, on the left and right of two places. */
function fans(places: Vec3[], radius: number, level: number): Part[] {
  const sides = [12, 8, 4][level];
  const height = 0.3 * radius;
  const atEach = (solid: Solid) => pair(...places.map((place) => moved(solid, place)));
  if (level === 2) return [["body", "white", atEach(cylinder(radius, [-height, height], sides))]];
  const duct = lathe(
    [
      [0.85 * radius, -height],
      [radius, 0.3 * height],
      [0.92 * radius, height],
    ],
    sides,
  );
  const intake = cylinder(0.78 * radius, [0, height + 0.005], sides).slice(-1);
  const glow = cylinder(0.6 * radius, [-height - 0.005, 0], sides).slice(0, 1);
  const blades = [0, 60, 120].flatMap((degrees) =>
    moved(slab([-0.74 * radius, 0.74 * radius], [height, height + 0.02], [-0.03, 0.03]), [0, 0, 0], [0, degrees, 0]),
  );
  return [
    ["body", "white", atEach(duct)],
    ["body", "trim", atEach(intake), ...places.map(([x, y, z]) => beam([-x, y, z], [x, y, z], height))],
    ["body", "lamp", atEach(glow)],
    ["body", "metal", level === 0 ? atEach(blades) : []],
  ];
}

/** A little proud of the slope between two sections of a nose. */
function windscreen([backZ, backHalf, , top]: Section, [frontZ, frontHalf, , bottom]: Section): Solid {
  const at = (side: number, t: number): Vec3 => [
    0.78 * side * (backHalf + t * (frontHalf - backHalf)),
    top + t * (bottom - top) + 0.01,
    backZ + t * (frontZ - backZ) + 0.01,
  ];
  return [[at(-1, 0.85), at(1, 0.85), at(1, 0.1), at(-1, 0.1)]];
}

function skids(x: number, height: number, halfLength: number): Solid {
  const legs = [-0.6, 0.6].map((t) => beam([x, 0.04, t * halfLength], [0.8 * x, height, t * halfLength], 0.06));
  return pair(slab([x - 0.04, x + 0.04], [0, 0.07], [-halfLength, halfLength]), ...legs);
}

const bodyAt = (height: number): Joint[] => [{ name: "body", place: [0, height, 0] }];

/** A flying delivery van. */
export function drone(): Design {
  const shell: Section[] = [
    [-1.5, 0.55, 0.45, 1.35],
    [-1.25, 0.65, 0.25, 1.5],
    [0.55, 0.65, 0.25, 1.5],
    [1.3, 0.55, 0.3, 0.85],
    [1.5, 0.42, 0.45, 0.72],
  ];
  const places = [0.75, -0.95].map((z): Vec3 => [1.08, 0.75, z]);
  const screen: Part = ["body", "window", windscreen(shell[2], shell[3])];
  const fittings: Part[] = [
    ["body", "trim", skids(0.55, 0.3, 1)],
    ["body", "white", slab([-0.66, 0.66], [0.95, 1.3], [-1, 0.3])],
    ["body", "accent", slab([-0.67, 0.67], [1.02, 1.23], [-0.47, -0.23])],
    ["body", "lamp", pair(slab([0.12, 0.33], [0.53, 0.64], [1.45, 1.51]))],
    ["body", "tailLamp", slab([-0.4, 0.4], [1.05, 1.15], [-1.51, -1.45])],
  ];
  return {
    joints: bodyAt(0.8),
    levels: [
      [["body", "paint", hull(shell, 0.12)], screen, ...fittings, ...fans(places, 0.42, 0)],
      [["body", "paint", hull(shell)], screen, ...fittings, ...fans(places, 0.42, 1)],
      [["body", "paint", hull([shell[0], shell[2], shell[3]])], screen, ...fans(places, 0.42, 2)],
      [["body", "paint", hull([shell[0], shell[2], shell[4]])]],
    ],
    palette: ["#f2b632", "#e8722c", "#1f77b8", "#c8312b", "#2fa58b", "#7a55c0"],
  };
}

/** A flying garbage truck. */
export function barge(): Design {
  const bin: Section[] = [
    [-4, 1, 1.1, 1.9],
    [-3, 1.3, 0.45, 2.9],
    [1.7, 1.3, 0.45, 2.9],
  ];
  const cab: Section[] = [
    [1.85, 1.15, 0.45, 2.4],
    [3.1, 1.15, 0.45, 2.4],
    [3.8, 1.05, 0.55, 1.35],
    [4, 0.9, 0.7, 1.2],
  ];
  const places = [1.1, -2.3].map((z): Vec3 => [2.1, 1.2, z]);
  const shells = (bevel: number): Part[] => [
    ["body", "paint", hull(bin, 2 * bevel)],
    ["body", "white", hull(cab, bevel)],
    ["body", "window", windscreen(cab[1], cab[2]), slab([-1.16, 1.16], [1.55, 2.15], [2.2, 3.05])],
  ];
  const fittings: Part[] = [
    ["body", "trim", skids(1.1, 0.5, 2.8), slab([-0.8, 0.8], [0.6, 2], [1.7, 1.85])],
    [
      "body",
      "trim",
      windscreen([3, 1.2, 0, 2.9], [4, 1, 0, 1.9]).flatMap((face) => moved([face], [0, 0, 0], [0, 180, 0])),
    ],
    ["body", "accent", slab([-0.6, 0.6], [2.4, 2.52], [2.5, 2.75])],
    ["body", "lamp", pair(slab([0.4, 0.75], [0.85, 1.05], [3.9, 4.01]))],
    ["body", "tailLamp", pair(slab([0.4, 0.7], [1.4, 1.6], [-4.01, -3.9]))],
  ];
  const ribs = [-2.7, -1.7, -0.7, 0.3, 1.3].map((z) =>
    hull(
      [z, z + 0.16].map((end) => [end, 1.36, 0.42, 2.96]),
      0.26,
    ),
  );
  return {
    joints: bodyAt(1.4),
    levels: [
      [...shells(0.12), ...fittings, ["body", "metal", ...ribs], ...fans(places, 0.75, 0)],
      [...shells(0), ...fittings, ...fans(places, 0.75, 1)],
      [...shells(0), ...fans(places, 0.75, 2)],
      [
        ["body", "paint", slab([-1.3, 1.3], [0.45, 2.9], [-3.7, 1.8])],
        ["body", "white", hull([cab[0], [3.9, 1.05, 0.55, 1.8]])],
      ],
    ],
    palette: ["#3d8b4f", "#5f7f3a", "#2c7a78", "#d9822b"],
  };
}
