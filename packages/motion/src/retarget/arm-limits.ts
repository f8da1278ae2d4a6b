import { clamp, DEGREES, lerp, type Quat, type Vec3 } from "@crowdfarm/geometry";
import { quat, vec3 } from "gl-matrix";
import { newQuat, newVec3, softPositive } from "../maths.ts";
import type { RigSide } from "../rig/rig.ts";
import { Limb } from "./limb.ts";
import type { Torso } from "./torso.ts";

// Pose-space correction, after Hamed et al., "Crowd Character Complexity on Big Hero 6". An arm's pose, seen from the
// chest, is its swing (forwards from hanging, all the way round), its spread (out to the side) and its elbow's bend.

const SWINGS = 24;
const BENDS = 6;
const BEND_STEP = 30 * DEGREES;
const SPREAD_STEP = 2 * DEGREES;
const MOST_SPREAD = 60 * DEGREES;
/** The correction sets in this far before the arm would touch. */
const APPROACH = 5 * DEGREES;

const direction = newVec3();
const hinge = newVec3();
const turn = newQuat();

/** The least spread that keeps one arm out of one body, for each swing and bend. */
export class ArmLimits {
  readonly #sign: number;
  readonly #table = new Float64Array(SWINGS * BENDS);

  /** For a torso in its rest pose. */
  constructor({ sign, arm }: RigSide, shoulder: Vec3, torso: Torso) {
    this.#sign = sign;
    const limb = new Limb(arm);
    const [point, way] = [newVec3(), newVec3()];
    const collides = (swing: number, bend: number, spread: number) => {
      const [upper, lower] = [newQuat(), newQuat()];
      quat.rotateZ(upper, quat.rotateX(upper, upper, -swing), sign * spread);
      quat.rotateX(lower, upper, -bend);
      limb.hang(shoulder, [upper, lower]);
      return torso.armPoints.some(({ along, radius }) => torso.depthOf(limb.pointAt(along, point), radius, way) > 0);
    };
    for (let cell = 0; cell < this.#table.length; cell++) {
      const swing = (2 * Math.PI * Math.floor(cell / BENDS)) / SWINGS;
      // From outside in, so that the limit is where the arm first meets the body.
      let spread = MOST_SPREAD;
      while (spread > -MOST_SPREAD && !collides(swing, (cell % BENDS) * BEND_STEP, spread - SPREAD_STEP))
        spread -= SPREAD_STEP;
      this.#table[cell] = spread;
    }
  }

  /** Spreads an arm that nears its limit, about the shoulder. `chest` is the chest's turn. */
  apply(arm: Limb, chest: Quat): void {
    const { top, middle, end } = arm;
    vec3.subtract(direction, middle, top);
    const straightness = vec3.dot(direction, vec3.subtract(hinge, end, middle)) / (arm.upper * arm.lower);
    vec3.transformQuat(direction, direction, quat.conjugate(turn, chest));
    const spread = Math.asin(clamp((this.#sign * direction[0]) / arm.upper, -1, 1));
    const swing = Math.atan2(direction[2], -direction[1]);
    const more = softPositive(this.#leastSpread(swing, Math.acos(clamp(straightness, -1, 1))) - spread, APPROACH);
    if (more === 0) return;
    vec3.transformQuat(hinge, vec3.set(hinge, 0, Math.sin(swing), Math.cos(swing)), chest);
    quat.setAxisAngle(turn, hinge, this.#sign * more);
    vec3.add(middle, top, vec3.transformQuat(middle, vec3.subtract(middle, middle, top), turn));
    vec3.add(end, top, vec3.transformQuat(end, vec3.subtract(end, end, top), turn));
  }

  #leastSpread(swing: number, bend: number): number {
    const row = (swing / (2 * Math.PI) + 1) * SWINGS;
    const column = Math.min(bend / BEND_STEP, BENDS - 1.000001);
    const before = (Math.floor(row) % SWINGS) * BENDS + Math.floor(column);
    const after = (before + BENDS) % this.#table.length;
    const table = this.#table;
    return lerp(
      lerp(table[before], table[before + 1], column % 1),
      lerp(table[after], table[after + 1], column % 1),
      row % 1,
    );
  }
}
