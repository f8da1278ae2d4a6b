import { remembering } from "@crowdfarm/common";
import { smoothstep, type Vec3 } from "@crowdfarm/geometry";
import type { Expression } from "../recipe/recipe.ts";
import type { Surface } from "./materials.ts";
import type { JointName } from "./skeleton.ts";
import { splineThrough } from "./spline.ts";

export type Weights = [joint: JointName, weight: number][];

/** A piece of the body, as rings of points. Seen from the last ring, each runs counter-clockwise. */
export interface Shape {
  surface: Surface;
  rings: Vec3[][];
  /** The rings' ends are not joined. */
  isOpen?: boolean;
  weightsAt(point: Vec3): Weights;
  /** The same rings, as each expression leaves them. */
  expressions?: Record<Expression, Vec3[][]>;
}

/** A level cut through an upright shape: its height, half width, reach to the front and back, and centre. */
export type Section = [y: number, width: number, front: number, back: number, x?: number, z?: number];

/** For code that runs for every point, where taking a section apart would cost more than the sums. */
const [Y, WIDTH, FRONT, BACK, X, Z] = [0, 1, 2, 3, 4, 5] as const;

/** The point of a section at an angle from the front towards +X. `squareness` 2 gives an ellipse, and more a box. */
export function pointOn(section: Section, angle: number, squareness = 2): Vec3 {
  const sine = Math.sin(angle);
  const cosine = Math.cos(angle);
  const reach =
    squareness === 2 ? 1 : (Math.abs(sine) ** squareness + Math.abs(cosine) ** squareness) ** (-1 / squareness);
  const depth = section[cosine > 0 ? FRONT : BACK];
  return [(section[X] ?? 0) + section[WIDTH] * sine * reach, section[Y], (section[Z] ?? 0) + depth * cosine * reach];
}

/** The z of a section's front (`facing` 1) or back (-1) at some x. Beyond its width, that of its middle. */
export function depthAt(section: Section, x: number, facing: number, squareness: number) {
  const reach = Math.max(0, 1 - Math.abs(x / section[WIDTH]) ** squareness) ** (1 / squareness);
  return (section[Z] ?? 0) + (facing > 0 ? section[FRONT] : -section[BACK]) * reach;
}

/** The section at any height of a smooth shape through sections that go from the bottom up. */
export function profileOf(sections: Section[]): (y: number) => Section {
  const [heights, ...columns] = [Y, WIDTH, FRONT, BACK, X, Z].map((i) => sections.map((section) => section[i] ?? 0));
  const [width, front, back, x, z] = columns.map((column) => splineThrough(heights, column));
  return (y) => [y, width(y), front(y), back(y), x(y), z(y)];
}

/** Wider all round by `ease`, and then by `factor`. */
export function grown([y, width, front, back, x, z]: Section, ease: number, factor = 1): Section {
  return [y, (width + ease) * factor, (front + ease) * factor, (back + ease) * factor, x, z];
}

/** How much larger a polygon must be to look, on average, as wide as the circle through its corners. */
export function fullness(segments: number): number {
  return Math.PI / segments / Math.sin(Math.PI / segments);
}

export function around<T>(segments: number, pointAt: (angle: number) => T): T[] {
  const points: T[] = [];
  for (let i = 0; i < segments; i++) points.push(pointAt((2 * Math.PI * i) / segments));
  return points;
}

/** Rings through sections that go from the bottom up. A section of no size closes an end. */
export function loft(sections: Section[], segments: number, squareness = 2): Vec3[][] {
  return sections.map((section) => around(segments, (angle) => pointOn(section, angle, squareness)));
}

export function round(y: number, radius: number, x = 0, z = 0): Section {
  return [y, radius, radius, radius, x, z];
}

export function ellipsoid([x, y, z]: Vec3, [width, height, depth]: Vec3, segments: number): Vec3[][] {
  const bands = Math.ceil(segments / 2);
  const sections = Array.from({ length: bands + 1 }, (_, band): Section => {
    const girth = band % bands === 0 ? 0 : Math.sin((Math.PI * band) / bands);
    return [y - height * Math.cos((Math.PI * band) / bands), width * girth, depth * girth, depth * girth, x, z];
  });
  return loft(sections, segments);
}

export function mapRings(rings: Vec3[][], move: (point: Vec3) => Vec3): Vec3[][] {
  return rings.map((ring) => ring.map(move));
}

/** A shape of the left side, and its mirror image on the right. */
export function paired(left: Shape): Shape[] {
  const mirror = (point: Vec3): Vec3 => [-point[0], point[1], point[2]];
  const right: Shape = {
    ...left,
    rings: mapRings(left.rings, mirror).map((ring) => ring.reverse()),
    weightsAt: (point) => left.weightsAt(mirror(point)).map((pull) => [otherSide(pull[0]), pull[1]]),
  };
  return [left, right];
}

const otherSide = remembering(
  (joint: JointName) => joint.replace(/Left|Right/, (side) => (side === "Left" ? "Right" : "Left")) as JointName,
);

/** Goes from one set of weights to another as `value` passes from `low` to `high`. */
export function blend(from: Weights, to: Weights, low: number, high: number, value: number): Weights {
  const t = smoothstep(low, high, value);
  if (t === 0) return from;
  const mixed = from.map((pull): Weights[number] => [pull[0], pull[1] * (1 - t)]);
  for (const pull of to) {
    const shared = mixed.find((other) => other[0] === pull[0]);
    if (shared) shared[1] += pull[1] * t;
    else mixed.push([pull[0], pull[1] * t]);
  }
  return t < 1 ? mixed : mixed.filter((pull) => pull[1] > 0);
}

/** Weights up a chain of joints: each later joint takes over around a height, within a distance to either side. */
export function chain(y: number, lowest: Weights, ...links: [joint: JointName, at: number, within: number][]): Weights {
  let weights = lowest;
  for (const { 0: joint, 1: at, 2: within } of links) {
    if (y >= at + within) weights = [[joint, 1]];
    else if (y > at - within) weights = blend(weights, [[joint, 1]], at - within, at + within, y);
  }
  return weights;
}
