import type { Model } from "@crowdfarm/character";
import type { Vec3 } from "@crowdfarm/geometry";
import { fleshOf, type RigSide } from "@crowdfarm/motion/legs";

/** A point that a foot rolls over, seen from the side in the rest pose. */
export interface SolePoint {
  y: number;
  z: number;
  isOnToes: boolean;
  /** From the middle of the sole, along its curve: how far ahead it meets the ground as the foot rolls. */
  ahead: number;
}

/** As a part of the foot's length. A corner that stands out by less is left out. */
const DETAIL = 0.002;

/** The lower side of the convex hull of a foot's profile, by Andrew's monotone chain, from the heel to the tip. */
export function soleOf(model: Model, { joints: { foot, toes }, sole }: RigSide, ankle: Vec3): SolePoint[] {
  const flesh = fleshOf(model, toes === undefined ? [foot] : [foot, toes]);
  const ball = { y: ankle[1] - sole.ankle[1], z: ankle[2] - sole.ankle[2], isOnToes: true };
  // Above the ankle is a boot's shaft.
  const points = [...flesh]
    .flatMap(([joint, own]) => own.map(([, y, z]) => ({ y, z, isOnToes: joint === toes })))
    .filter(({ y }) => y <= ankle[1])
    .sort((a, b) => a.z - b.z || a.y - b.y);
  if (points.length === 0) return [{ ...ball, ahead: 0 }];

  const least = DETAIL * (points[points.length - 1].z - points[0].z);
  const hull: typeof points = [];
  for (const c of points) {
    if (c.z === hull.at(-1)?.z) continue;
    while (hull.length > 1) {
      const [a, b] = hull.slice(-2);
      if ((b.z - a.z) * (c.y - a.y) - (b.y - a.y) * (c.z - a.z) > least * Math.hypot(c.z - a.z, c.y - a.y)) break;
      hull.pop();
    }
    hull.push(c);
  }
  // Where the toes bend, a flat sole gains a corner.
  const next = hull.findIndex(({ z }) => z > ball.z);
  if (next > 0) {
    const [a, b] = [hull[next - 1], hull[next]];
    hull.splice(next, 0, { ...ball, y: a.y + ((b.y - a.y) * (ball.z - a.z)) / (b.z - a.z) });
  }

  const along = [0];
  for (const [i, { y, z }] of hull.slice(1).entries()) along.push(along[i] + Math.hypot(y - hull[i].y, z - hull[i].z));
  const lowest = hull.reduce((best, { y }, i) => (y < hull[best].y ? i : best), 0);
  const shift = hull[lowest].z - (hull[0].z + hull[hull.length - 1].z) / 2 - along[lowest];
  return hull.map((point, i) => ({ ...point, ahead: along[i] + shift }));
}
