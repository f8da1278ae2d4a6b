// USD's implicit shapes, as polygons.
import type { Prim } from "./prim.ts";

export interface Faces {
  points: ArrayLike<number>;
  /** How many corners each face has. */
  sizes: ArrayLike<number>;
  indices: ArrayLike<number>;
}

/** Points along Z, from the bottom up. */
type Profile = [radius: number, z: number][];

const SIDES = 24;
const SIZES = ["size", "radius", "radiusBottom", "radiusTop", "height", "width", "length"];

export function isSolid({ type }: Prim): boolean {
  return /^(Cube|Sphere|Cone|Plane|(Cylinder|Capsule)(_1)?)$/.test(type);
}

/** The defaults are USD's own. */
export function solidFaces(prim: Prim): Faces {
  if (prim.times(SIZES).length > 0) prim.warn("The animated size of an implicit shape is read at its first sample.");
  const size = (name: string, usual: number) => prim.number(name) ?? usual;
  const isCapsule = prim.type.startsWith("Capsule");
  const radius = size("radius", isCapsule ? 0.5 : 1);
  const [bottom, top] = [size("radiusBottom", radius), size("radiusTop", radius)];
  const half = size("height", isCapsule ? 1 : 2) / 2;
  const axis = prim.word("axis") ?? "Z";

  if (prim.type === "Plane") {
    const [x, y] = [size("width", 2) / 2, size("length", 2) / 2];
    // Its width lies along X, but for one that faces X, where it lies along Z.
    const [u, v] = axis === "Z" ? [x, y] : [y, x];
    return along(axis, { points: [u, v, 0, -u, v, 0, -u, -v, 0, u, -v, 0], sizes: [4], indices: [0, 1, 2, 3] });
  }
  if (prim.type === "Cube") {
    const side = size("size", 2) / 2;
    const points = [-side, side].flatMap((z) => [side, side, z, -side, side, z, -side, -side, z, side, -side, z]);
    const indices = [
      3,
      2,
      1,
      0,
      4,
      5,
      6,
      7,
      ...[0, 1, 2, 3].flatMap((i) => [i, (i + 1) % 4, 4 + ((i + 1) % 4), 4 + i]),
    ];
    return { points, sizes: [4, 4, 4, 4, 4, 4], indices };
  }
  if (prim.type === "Sphere") return lathed([...quarter(radius, 0, -1), ...quarter(radius, 0, 0).slice(1)]);
  if (isCapsule) return along(axis, lathed([...quarter(bottom, -half, -1), ...quarter(top, half, 0)]));
  const rim: Profile = prim.type === "Cone" ? [] : [[top, half]];
  return along(axis, lathed([[0, -half], [bottom, -half], ...rim, [0, half]]));
}

/** A quarter of a circle about a height, from -1 quarter turns (the bottom) or from 0 (the equator). */
function quarter(radius: number, z: number, from: -1 | 0): Profile {
  return Array.from({ length: SIDES / 4 + 1 }, (_, step) => {
    const angle = (from + step / (SIDES / 4)) * (Math.PI / 2);
    return [radius * Math.cos(angle), z + radius * Math.sin(angle)];
  });
}

/** The profile's ends are on the axis, where its faces are triangles. */
function lathed(profile: Profile): Faces {
  const last = profile.length - 1;
  const angles = Array.from({ length: SIDES }, (_, side) => (2 * Math.PI * side) / SIDES);
  const points = profile.flatMap(([radius, z]) =>
    angles.flatMap((angle) => [radius * Math.cos(angle), radius * Math.sin(angle), z]),
  );
  const at = (ring: number, side: number) => ring * SIDES + (ring === 0 || ring === last ? 0 : side % SIDES);
  const faces = profile
    .slice(1)
    .flatMap((_, ring) =>
      angles.map((_, side) => [
        ...new Set([at(ring, side), at(ring, side + 1), at(ring + 1, side + 1), at(ring + 1, side)]),
      ]),
    );
  return { points, sizes: faces.map(({ length }) => length), indices: faces.flat() };
}

/** Turns Z onto an axis. */
function along(axis: string, faces: Faces): Faces {
  const shift = axis === "X" ? 2 : axis === "Y" ? 1 : 0;
  const points = Array.from(faces.points, (_, at) => faces.points[at - (at % 3) + ((at + shift) % 3)]);
  return { ...faces, points };
}
