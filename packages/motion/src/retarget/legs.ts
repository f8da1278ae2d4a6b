import { clamp, DEGREES, smoothstep, type Vec3 } from "@crowdfarm/geometry";
import { quat, vec3 } from "gl-matrix";
import { newVec3, softPositive } from "../maths.ts";
import type { Rig } from "../rig/rig.ts";
import { rollFoot } from "../rig/sole.ts";
import { STANDARD_LEG } from "../source/footing.ts";
import type { Performance, Stance } from "../source/performance.ts";
import { CLEARANCE } from "../source/plants.ts";
import type { Figure } from "./figure.ts";
import { Limb } from "./limb.ts";

/** Parts of the leg's length. Knees never lock, since near full stretch they would snap straight. */
const MOST_STRETCH = 0.997;
const EASE = 0.006;
const MOST_SINK = 0.25;
/** A foot this high no longer pulls the hips down. */
const AIRBORNE = 0.2;
const MOST_TOE_BEND = 95 * DEGREES;

/** Puts the feet where the performer's were, scaled by the legs, and the hips where the legs can reach them from. */
export class Legs {
  readonly #rig: Rig;
  readonly #figure: Figure;
  readonly #limbs: Limb[];
  readonly #ankles = [newVec3(), newVec3()];
  readonly #span = newVec3();

  constructor(rig: Rig, figure: Figure) {
    this.#rig = rig;
    this.#figure = figure;
    this.#limbs = rig.sides.map(({ leg }) => new Limb(leg));
  }

  /** For a figure that has been placed. Sets the turns of legs and feet, and how far the hips must `shift`. */
  pose(performance: Performance, stance: Stance, shift: Vec3): void {
    const { sides, leg, floor } = this.#rig;
    const { places, turns } = this.#figure;
    const scale = leg / STANDARD_LEG;
    vec3.lerp(shift, places[sides[0].joints.upperLeg], places[sides[1].joints.upperLeg], 0.5);
    vec3.scaleAndAdd(shift, vec3.negate(shift, shift), stance.pelvis, scale);
    shift[1] += floor + sides[0].sole.ankle[1] - performance.ankle[1] * scale;

    for (let i = 0; i < 2; i++) {
      this.#placeFoot(performance, stance, i);
      const span = vec3.subtract(this.#span, this.#ankles[i], places[sides[i].joints.upperLeg]);
      vec3.subtract(span, span, shift);
      const reach = (sides[i].leg[0] + sides[i].leg[1]) * MOST_STRETCH;
      const tooHigh = -span[1] - Math.sqrt(Math.max(0, reach ** 2 - span[0] ** 2 - span[2] ** 2));
      const grounded = 1 - smoothstep(0, AIRBORNE * STANDARD_LEG, stance.sides[i].step.place[1]);
      shift[1] -= grounded * Math.min(softPositive(tooHigh, EASE * leg), MOST_SINK * leg);
    }
    for (let i = 0; i < 2; i++) {
      const { upperLeg, lowerLeg } = sides[i].joints;
      const limb = this.#limbs[i];
      vec3.add(limb.top, places[upperLeg], shift);
      limb.reach(this.#ankles[i], stance.sides[i].knee);
      limb.turnsFrom(stance.sides[i].leg, turns[upperLeg], turns[lowerLeg]);
    }
  }

  #placeFoot(performance: Performance, stance: Stance, side: number): void {
    const { leg, hipSpan, floor, sides } = this.#rig;
    const { sign, sole, joints } = sides[side];
    const { turns } = this.#figure;
    const { step } = stance.sides[side];
    const scale = leg / STANDARD_LEG;
    const ankle = this.#ankles[side];
    rollFoot(sole, step, turns[joints.foot], ankle);
    vec3.scaleAndAdd(ankle, ankle, step.place, scale);

    // Short legs clear the ground by as much as long ones, since their feet may be as big.
    const lift = Math.max(step.place[1] * scale, Math.min(step.place[1], CLEARANCE));

    // Wider hips stand wider, and a longer foot reaches further ahead, so that the ankles stay under the body.
    const out = sign * (hipSpan - performance.hipSpan * scale) - sole.ankle[0];
    const ahead = performance.ankle[2] * scale - sole.ankle[2];
    const sine = Math.sin(step.yaw);
    const cosine = Math.cos(step.yaw);
    ankle[0] += out * cosine + ahead * sine;
    ankle[1] += floor + lift - step.place[1] * scale + sole.halfWidth * Math.abs(Math.sin(step.roll));
    ankle[2] += ahead * cosine - out * sine;

    if (joints.toes === undefined) return;
    // Toes lie flat while the heel rises, and straighten as the foot lifts, slowly enough that their tips lift too.
    const room = Math.asin(Math.min(1, (0.4 * lift) / (sole.toes + 1e-6)));
    const onInstep = smoothstep(115 * DEGREES, 160 * DEGREES, step.pitch);
    const bend = clamp(step.pitch - room, 0, MOST_TOE_BEND) * (1 - onInstep);
    quat.rotateX(turns[joints.toes], turns[joints.foot], -bend);
    // Toes that can bend no further lift the foot.
    ankle[1] += Math.max(0, sole.toes * Math.sin(Math.max(0, step.pitch - bend)) - lift);
  }
}
