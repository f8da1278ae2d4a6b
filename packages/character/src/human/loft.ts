import { smoothstep, type Vec3 } from "@crowdfarm/geometry";
import type { Expression } from "../recipe/recipe.ts";
import type { Surface } from "./materials.ts";
import type { JointName } from "./skeleton.ts";
import { spline } from "./spline.ts";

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

/** The point of a section at an angle from the front towards +X. `squareness` 2 gives an ellipse, and more a box. */
export function pointOn([y, width, front, back, x = 0, z = 0]: Section, angle: number, squareness = 2): Vec3 {
  const sine = Math.sin(angle);
  const cosine = Math.cos(angle);
  const reach = (Math.abs(sine) ** squareness + Math.abs(cosine) ** squareness) ** (-1 / squareness);
  return [x + width * sine * reach, y, z + (cosine > 0 ? front : back) * cosine * reach];
}

/** The z of a section's front (`facing` 1) or back (-1) at some x. Beyond its width, that of its middle. */
export function depthAt([, width, front, back, , z = 0]: Section, x: number, facing: number, squareness: number) {
  const reach = Math.max(0, 1 - Math.abs(x / width) ** squareness) ** (1 / squareness);
  return z + (facing > 0 ? front : -back) * reach;
}

/** The section at any height of a smooth shape through sections that go from the bottom up. */
export function profileOf(sections: Section[]): (y: number) => Section {
  const [heights, ...columns] = [0, 1, 2, 3, 4, 5].map((i) => sections.map((section) => section[i] ?? 0));
  return (y) => [y, ...columns.map((column) => spline(heights, column, y))] as Section;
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
  return Array.from({ length: segments }, (_, i) => pointAt((2 * Math.PI * i) / segments));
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
  const mirror = ([x, y, z]: Vec3): Vec3 => [-x, y, z];
  const right: Shape = {
    ...left,
    rings: mapRings(left.rings, mirror).map((ring) => ring.reverse()),
    weightsAt: (point) => left.weightsAt(mirror(point)).map(([joint, weight]) => [otherSide(joint), weight]),
  };
  return [left, right];
}

function otherSide(joint: JointName): JointName {
  return joint.replace(/Left|Right/, (side) => (side === "Left" ? "Right" : "Left")) as JointName;
}

/** Goes from one set of weights to another as `value` passes from `low` to `high`. */
export function blend(from: Weights, to: Weights, low: number, high: number, value: number): Weights {
  const t = smoothstep(low, high, value);
  const mixed = new Map(from.map(([joint, weight]) => [joint, weight * (1 - t)]));
  for (const [joint, weight] of to) mixed.set(joint, (mixed.get(joint) ?? 0) + weight * t);
  return [...mixed].filter(([, weight]) => weight > 0);
}

/** Weights up a chain of joints: each later joint takes over around a height, within a distance to either side. */
export function chain(y: number, lowest: Weights, ...links: [joint: JointName, at: number, within: number][]): Weights {
  return links.reduce((below, [joint, at, within]) => blend(below, [[joint, 1]], at - within, at + within, y), lowest);
}
