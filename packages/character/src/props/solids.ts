import { addScaled, cross, dot, normalize, quatFromEuler, rotated, subtract, type Vec3 } from "@crowdfarm/geometry";

/** Convex faces, counter-clockwise from outside. */
export type Solid = Vec3[][];

/** Joins rings of as many points each, and closes both ends. They may wind either way. */
export function loft(rings: Vec3[][]): Solid {
  const sides = rings.slice(1).flatMap((ring, row) =>
    ring.map((point, i) => {
      const next = (i + 1) % ring.length;
      return [rings[row][i], rings[row][next], ring[next], point];
    }),
  );
  const faces = [rings[0].toReversed(), ...sides, rings[rings.length - 1]];
  const volume = faces.flatMap(fan).reduce((sum, [a, b, c]) => sum + dot(a, cross(b, c)), 0);
  return volume >= 0 ? faces : faces.map((face) => face.toReversed());
}

export function fan(face: Vec3[]): Vec3[][] {
  return face.slice(2).map((point, i) => [face[0], face[i + 1], point]);
}

type Span = [from: number, to: number];

export function slab([left, right]: Span, [bottom, top]: Span, ends: Span): Solid {
  return loft(
    ends.map((z): Vec3[] => [
      [left, bottom, z],
      [right, bottom, z],
      [right, top, z],
      [left, top, z],
    ]),
  );
}

export type Section = [z: number, halfWidth: number, bottom: number, top: number];

/** A body along Z, whose long edges are cut back by `bevel`. */
export function hull(sections: Section[], bevel = 0): Solid {
  return loft(
    sections.map(([z, half, bottom, top]) => {
      const cut = Math.min(bevel, 0.45 * (top - bottom), 0.9 * half);
      const side: Vec3[] = [
        [half, bottom + cut, z],
        [half, top - cut, z],
      ];
      const left: Vec3[] = bevel > 0 ? [[half - cut, bottom, z], ...side, [half - cut, top, z]] : side;
      return [...left, ...left.map(reflected).reverse()];
    }),
  );
}

/** Turns a profile about Y. */
export function lathe(profile: [radius: number, y: number][], sides: number): Solid {
  const angles = Array.from({ length: sides }, (_, i) => (2 * Math.PI * i) / sides);
  return loft(
    profile.map(([radius, y]) => angles.map((at): Vec3 => [radius * Math.sin(at), y, radius * Math.cos(at)])),
  );
}

export function cylinder(radius: number, [bottom, top]: Span, sides: number): Solid {
  return lathe(
    [
      [radius, bottom],
      [radius, top],
    ],
    sides,
  );
}

/** A square bar. */
export function beam(from: Vec3, to: Vec3, thickness: number): Solid {
  const along = normalize(subtract(to, from));
  const up = normalize(cross(along, Math.abs(along[0]) < 0.9 ? [1, 0, 0] : [0, 0, 1]));
  const across = cross(up, along);
  const corner = (end: Vec3, i: number) =>
    addScaled(addScaled(end, across, (i % 3 === 0 ? -0.5 : 0.5) * thickness), up, (i < 2 ? -0.5 : 0.5) * thickness);
  return loft([from, to].map((end) => [0, 1, 2, 3].map((i) => corner(end, i))));
}

/** Turned by degrees about X, then Y, then Z, and then put in its place. */
export function moved(solid: Solid, place: Vec3, degrees: Vec3 = [0, 0, 0]): Solid {
  const turn = quatFromEuler(degrees);
  return solid.map((face) => face.map((point) => addScaled(place, rotated(turn, point), 1)));
}

export function reflected([x, y, z]: Vec3): Vec3 {
  return [-x, y, z];
}

export function mirrored(solid: Solid): Solid {
  return solid.map((face) => face.map(reflected).reverse());
}

/** On the left and on the right. */
export function pair(...solids: Solid[]): Solid {
  return solids.flatMap((solid) => [...solid, ...mirrored(solid)]);
}
