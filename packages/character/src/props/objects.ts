// Props with no moving parts.
import type { Design, Part } from "./design.ts";
import { beam, cylinder, hull, lathe, moved, type Solid, slab } from "./solids.ts";

const BRIGHT = ["#d8392f", "#f08a24", "#f2c230", "#3aa55d", "#22a0c4", "#2f5fc0", "#8a4fc7", "#e0559a"];

type Profile = [radius: number, y: number][];

/** A disc that faces +Z. */
function dot(radius: number, sides: number): Solid {
  return moved(cylinder(radius, [-1, 0], sides).slice(-1), [0, 0, 0], [90, 0, 0]);
}

/** Round in plan, with three dots on each of three sides, so that it need not face the camera. */
export function bubble(): Design {
  const [radius, middle, halfHeight] = [0.25, 0.29, 0.16];
  const balloon = (rings: number, sides: number): Part => {
    const profile: Profile = Array.from({ length: rings + 1 }, (_, i) => {
      const angle = (Math.PI * i) / rings;
      return [radius * Math.sin(angle), middle - halfHeight * Math.cos(angle)];
    });
    const tail: Profile = [
      [0, 0],
      [0.075, 0.19],
    ];
    return ["root", "paint", lathe(profile, sides), lathe(tail, Math.max(3, sides / 3))];
  };
  const dots = (sides: number): Part => [
    "root",
    "trim",
    ...[0, 120, 240].flatMap((side) =>
      [-22, 0, 22].map((along) =>
        moved(moved(dot(0.028, sides), [0, 0, radius + 0.001]), [0, middle, 0], [0, side + along, 0]),
      ),
    ),
  ];
  return {
    levels: [[balloon(10, 24), dots(10)], [balloon(6, 12), dots(6)], [balloon(4, 9), dots(4)], [balloon(3, 5)]],
    palette: ["#ffffff", "#fff3c4", "#d6efff", "#ffdfe8", "#dcf7dc"],
    crease: 80,
  };
}

/** A panel 3 m by 1.5 m, with a picture and lines of text on both faces. */
export function sign(): Design {
  const face = (x: [number, number], y: [number, number], z: number) => slab(x, y, [0, z]).slice(-1);
  const bothFaces = (...solids: Solid[]) => [...solids.flat(), ...moved(solids.flat(), [0, 0, 0], [0, 180, 0])];
  const headline = face([-0.2, 1.25], [0.92, 1.2], 0.056);
  const text = [face([-0.2, 1.05], [0.62, 0.74], 0.056), face([-0.2, 0.7], [0.36, 0.48], 0.056)];
  const framed = (sides: number): Part[] => [
    ["root", "trim", slab([-1.5, 1.5], [0, 1.5], [-0.045, 0.045])],
    ["root", "paint", bothFaces(face([-1.44, 1.44], [0.06, 1.44], 0.05))],
    ["root", "white", bothFaces(headline, ...text, moved(dot(0.46, sides), [-0.85, 0.75, 0.056]))],
    ["root", "accent", bothFaces(moved(dot(0.3, sides), [-0.85, 0.75, 0.06]))],
  ];
  const plain: Part[] = [
    ["root", "paint", slab([-1.5, 1.5], [0, 1.5], [-0.045, 0.045])],
    ["root", "white", bothFaces(headline, moved(dot(0.46, 4), [-0.85, 0.75, 0.056]))],
  ];
  return { levels: [framed(20), framed(8), plain], palette: BRIGHT };
}

export function cube(): Design {
  const bevelled = hull(
    [
      [-0.5, 0.47, 0.03, 0.97],
      [-0.47, 0.5, 0, 1],
      [0.47, 0.5, 0, 1],
      [0.5, 0.47, 0.03, 0.97],
    ],
    0.03,
  );
  const plain = slab([-0.5, 0.5], [0, 1], [-0.5, 0.5]);
  return { levels: [[["root", "paint", bevelled]], [["root", "paint", plain]]], palette: BRIGHT };
}

/** A paper cup with a lid, gripped by its sleeve. */
export function cup(): Design {
  const wall = (bottom: number, top: number, proud: number): Profile =>
    [bottom, top].map((y) => [0.036 + 0.11 * y + proud, y]);
  const lid: Profile = [
    [0.046, 0.058],
    [0.046, 0.066],
    [0.038, 0.067],
    [0.035, 0.075],
  ];
  const parts = (sides: number): Part[] => [
    ["root", "white", lathe(wall(-0.06, 0.06, 0), sides)],
    ["root", "paint", lathe(wall(-0.028, 0.03, 0.002), sides)],
    ["root", "trim", lathe(lid, sides)],
  ];
  return { levels: [parts(16), parts(6), [["root", "paint", lathe(wall(-0.06, 0.075, 0), 4)]]], palette: BRIGHT };
}

/** Open and upright. */
export function umbrella(): Design {
  const canopy: Profile = [
    [0, 0.8],
    [0.3, 0.745],
    [0.52, 0.6],
    [0.4, 0.71],
    [0.22, 0.79],
    [0, 0.82],
  ];
  const cone: Profile = [
    [0.52, 0.62],
    [0, 0.84],
  ];
  const hook = [
    beam([0, -0.06, 0], [0, -0.11, 0.025], 0.022),
    beam([0, -0.11, 0.02], [0, -0.11, 0.06], 0.022),
    beam([0, -0.11, 0.055], [0, -0.06, 0.08], 0.022),
  ];
  const shaft = (sides: number): Part => ["root", "metal", cylinder(0.007, [0, 0.88], sides)];
  return {
    levels: [
      [["root", "paint", lathe(canopy, 8)], shaft(6), ["root", "trim", cylinder(0.014, [-0.07, 0.07], 8), ...hook]],
      [["root", "paint", lathe(canopy, 8)], shaft(3)],
      [["root", "paint", lathe(cone, 6)], shaft(3)],
    ],
    palette: [...BRIGHT, "#2b2d33", "#2b2d33"],
  };
}
