import { type Capsule, type Model, restSize } from "@crowdfarm/character";
import { addPointsToBounds, addScaled, dot, emptyBounds, normalize, subtract, type Vec3 } from "@crowdfarm/geometry";
import { vec3 } from "gl-matrix";
import { findHumanoid } from "../humanoid/humanoid.ts";
import { quantile } from "../maths.ts";
import { capsulesOf, fittedTo } from "./capsules.ts";
import { fleshOf } from "./flesh.ts";

const MOST_CAPSULES = 24;
/** A part that is shorter than this share of the whole goes with the one above it. */
const LEAST_PART = 0.1;
/** The share of a part's vertices that lie within its radius. */
const ENCLOSED = 0.7;
/** A part that is less than this many times as long as it is thick is a ball. */
const ROUND = 1.5;

/** For any character: its own capsules, or a humanoid's, or else one around each of its largest parts. */
export function anyCapsules(model: Model): Capsule[] {
  const humanoid = findHumanoid(model.skeleton);
  const known = humanoid ? capsulesOf(model, humanoid) : model.capsules;
  if (known?.length) return known;
  const thinnest = 0.01 * Math.max(...restSize(model));
  return fittedTo(model, new Map(largestParts(model).map((joint) => [joint, (points) => around(points, thinnest)])));
}

/** Merges the smallest part into its parent until few are left, so that a long chain is cut into even lengths. */
function largestParts(model: Model): number[] {
  const above = [...model.skeleton.parents];
  const bounds = [...fleshOf(model, [...above.keys()]).values()].map((points) => {
    const own = emptyBounds();
    for (const point of points) addPointsToBounds(point, own);
    return own;
  });
  const sizeOf = (joint: number) =>
    Math.max(0, ...[0, 1, 2].map((axis) => bounds[joint][3 + axis] - bounds[joint][axis]));
  const sizes = above.map((_, joint) => sizeOf(joint));
  const least = LEAST_PART * Math.max(...restSize(model));
  let parts = [...above.keys()];
  for (;;) {
    const children = parts.filter((joint) => above[joint] >= 0);
    const smallest = children.reduce((a, b) => (sizes[b] < sizes[a] ? b : a), children[0]);
    if (children.length === 0 || (parts.length <= MOST_CAPSULES && sizes[smallest] >= least)) return parts;
    const parent = above[smallest];
    if (Number.isFinite(bounds[smallest][0])) addPointsToBounds(bounds[smallest], bounds[parent]);
    sizes[parent] = sizeOf(parent);
    parts = parts.filter((joint) => joint !== smallest);
    for (const joint of parts) if (above[joint] === smallest) above[joint] = parent;
  }
}

/** Along the points' principal axis, which is found by power iteration. */
function around(points: Vec3[], thinnest: number): Omit<Capsule, "joint"> {
  const mean = points.reduce((sum, point) => addScaled(sum, point, 1 / points.length), [0, 0, 0]);
  const offsets = points.map((point) => subtract(point, mean));
  let axis = normalize(offsets.reduce((a, b) => (dot(b, b) > dot(a, a) ? b : a)));
  for (let i = 0; i < 20; i++) {
    const last = axis;
    axis = normalize(offsets.reduce((sum, offset) => addScaled(sum, offset, dot(offset, last)), [0, 0, 0]));
  }
  const along = offsets.map((offset) => dot(offset, axis));
  const across = offsets.map((offset, i) => vec3.length(addScaled(offset, axis, -along[i])));
  const radius = Math.max(thinnest, quantile(across, ENCLOSED));
  const [low, high] = [quantile(along, 0), quantile(along, 1)];
  const half = (high - low) / 2;
  // A part that is nearly round has no axis to speak of, and a wheel must be the same however it has turned.
  const inset = half < ROUND * radius ? half : radius;
  return { from: addScaled(mean, axis, low + inset), to: addScaled(mean, axis, high - inset), radius };
}
