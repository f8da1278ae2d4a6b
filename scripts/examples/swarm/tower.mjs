// The tower's guide: a horn that flares on the street, and whose tip goes with the creature's left forearm.
import { QuadraticBezierCurve3, Vector3 } from "three";
import { joints } from "./anatomy.mjs";
import { riggedGlb } from "./rig.mjs";

const [RINGS, SIDES] = [24, 16];
const SPINE = new QuadraticBezierCurve3(new Vector3(12, 0, 22), new Vector3(12, 13, 21), new Vector3(12.8, 21.5, 9.5));
const FOREARM = joints.findIndex(({ name }) => name === "leftForearm");

export function towerGlb() {
  const [points, indices, influences] = [[], [], []];
  for (let ring = 0; ring <= RINGS; ring++) {
    const t = (ring / RINGS) ** 1.5;
    const radius = 0.5 + 1.7 * (1 - t) + 5.5 * Math.exp(-9 * t);
    const forward = new Vector3(1, 0, 0)
      .cross(new Vector3(0, 1, 0).lerp(SPINE.getTangent(t), Math.sqrt(t)))
      .normalize();
    for (let side = 0; side < SIDES; side++) {
      const angle = (2 * Math.PI * side) / SIDES;
      const outwards = new Vector3(Math.sin(angle), 0, 0).addScaledVector(forward, Math.cos(angle));
      points.push(SPINE.getPoint(t).addScaledVector(outwards, radius));
      influences.push(...[1 - t * t, t * t, 0, 0].map((weight, i) => ({ joint: i === 1 ? FOREARM : 0, weight })));
      const [a, b] = [side, (side + 1) % SIDES].map((corner) => SIDES * ring + corner);
      if (ring < RINGS) indices.push(a, b, b + SIDES, a, b + SIDES, a + SIDES);
    }
  }
  return riggedGlb("tower", points, indices, influences);
}
