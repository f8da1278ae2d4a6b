import { ROTATION } from "@crowdfarm/geometry";
import { compose, type Doubles, turned } from "../doubles.ts";

/** Floats in the place of a part in the world: its joint's position, then its rotation. */
export const PLACE = 7;

function cosineOf(a: Doubles, b: Doubles, at: number): number {
  return a[at] * b[at] + a[at + 1] * b[at + 1] + a[at + 2] * b[at + 2] + a[at + 3] * b[at + 3];
}

const back = new Float64Array(4);

/** The turn in the world that takes one rotation to another, the short way. Both lie at `at`. */
export function turnBetween(from: Doubles, to: Doubles, at: number, out: Doubles, outAt: number): void {
  const sign = cosineOf(from, to, at) < 0 ? -1 : 1;
  for (let i = 0; i < 3; i++) back[i] = -sign * from[at + i];
  back[3] = sign * from[at + 3];
  compose(to, at, back, 0, out, outAt);
}

/** Where a point of a part is in the world. The point is already at its agent's scale. */
export function pointOfPart(
  places: Doubles,
  part: number,
  points: Doubles,
  from: number,
  out: Doubles,
  at: number,
): void {
  turned(places, part * PLACE + ROTATION, points, from, out, at);
  for (let axis = 0; axis < 3; axis++) out[at + axis] += places[part * PLACE + axis];
}

/** Below this angle a normalised straight line is within 1e-6 radians of the arc. */
const NEARLY_PARALLEL = 0.9995;

/** Every part, a share of the way between two places. */
export function placesBetween(from: Doubles, to: Doubles, share: number, out: Doubles): void {
  if (share === 0 || share === 1) {
    out.set(share === 0 ? from : to);
    return;
  }
  for (let at = 0; at < to.length; at += PLACE) {
    for (let i = at; i < at + ROTATION; i++) out[i] = from[i] + share * (to[i] - from[i]);
    const cosine = cosineOf(from, to, at + ROTATION);
    // Halfway, the straight line meets the arc.
    const angle = share === 0.5 || Math.abs(cosine) >= NEARLY_PARALLEL ? 0 : Math.acos(Math.abs(cosine));
    const early = angle === 0 ? 1 - share : Math.sin((1 - share) * angle);
    const late = (angle === 0 ? share : Math.sin(share * angle)) * (cosine < 0 ? -1 : 1);
    for (let i = at + ROTATION; i < at + PLACE; i++) out[i] = early * from[i] + late * to[i];
    const scale = 1 / Math.sqrt(cosineOf(out, out, at + ROTATION));
    for (let i = at + ROTATION; i < at + PLACE; i++) out[i] *= scale;
  }
}
