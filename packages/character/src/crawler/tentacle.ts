import {
  cross,
  dot,
  lastAtOrBefore,
  makeTransform,
  multiplyQuats,
  normalize,
  normalizeQuat,
  type Quat,
  quatFromAxes,
  rotated,
  subtract,
  type Vec3,
} from "@crowdfarm/geometry";
import { LINKS } from "./skeleton.ts";

/** The chords by which a spline's length is measured. */
const CHORDS = 32;

function bezier(controls: Vec3[], t: number): Vec3 {
  const point: Vec3 = [0, 0, 0];
  const degree = controls.length - 1;
  for (let i = 0, choices = 1; i <= degree; choices = (choices * (degree - i)) / ++i) {
    let weight = choices;
    for (let factor = 0; factor < degree; factor++) weight *= factor < i ? t : 1 - t;
    for (let axis = 0; axis < 3; axis++) point[axis] += weight * controls[i][axis];
  }
  return point;
}

function distance(a: Vec3, b: Vec3): number {
  const step = subtract(a, b);
  return Math.sqrt(dot(step, step));
}

/** Evenly spaced by length, so the joints slide along the spline as it stretches. */
function placesAlong(controls: Vec3[]): Vec3[] {
  const points = Array.from({ length: CHORDS + 1 }, (_, i) => bezier(controls, i / CHORDS));
  const lengths = [0];
  for (let i = 0; i < CHORDS; i++) lengths.push(lengths[i] + distance(points[i], points[i + 1]));
  return Array.from({ length: LINKS + 1 }, (_, link) => {
    const length = (lengths[CHORDS] * link) / LINKS;
    const i = Math.min(lastAtOrBefore(lengths, length), CHORDS - 1);
    return bezier(controls, (i + (length - lengths[i]) / (lengths[i + 1] - lengths[i])) / CHORDS);
  });
}

/** The least rotation that takes +Y to a unit vector. */
function swingTo([x, y, z]: Vec3): Quat {
  const swing: Quat = [z, 0, -x, 1 + y];
  normalizeQuat(swing, 0);
  return swing;
}

/**
 * The transforms of a chain that lies along a Bézier spline, each relative to the one before. A joint's +Y points at
 * the next and its +Z is the tentacle's back. No joint twists, so the back is carried along from the root.
 */
export function chainAlong(controls: Vec3[]): number[] {
  const places = placesAlong(controls);
  const along = normalize(subtract(places[1], places[0]));
  const across = normalize(cross(along, [0, 1, 0]));
  let rotation = quatFromAxes(across, along, cross(across, along));
  const transforms = makeTransform(places[0], rotation);
  for (let link = 1; link <= LINKS; link++) {
    const ahead = Math.min(link + 1, LINKS);
    const [x, y, z, w] = rotation;
    const turn = swingTo(rotated([-x, -y, -z, w], normalize(subtract(places[ahead], places[ahead - 1]))));
    transforms.push(...makeTransform([0, distance(places[link], places[link - 1]), 0], turn));
    rotation = multiplyQuats(rotation, turn);
  }
  return transforms;
}
