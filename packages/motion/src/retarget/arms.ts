import type { Quat } from "@crowdfarm/geometry";
import { quat, vec3 } from "gl-matrix";
import { DOWN, FORWARD, newQuat, newVec3 } from "../maths.ts";
import { PALM, type Rig } from "../rig/rig.ts";
import { worldPose } from "../rig/world-pose.ts";
import type { Stance } from "../source/performance.ts";
import { ArmLimits } from "./arm-limits.ts";
import type { Figure } from "./figure.ts";
import { Limb } from "./limb.ts";
import type { Torso } from "./torso.ts";

/** The most rounds of bringing the hands together and pushing the arms out, which pull against each other. */
const ROUNDS = 8;
/** Pushes that come to less than this part of the arm's length end them. */
const SETTLED = 1e-3;
const LEAST_LEVERAGE = 0.3;

const point = newVec3();
const way = newVec3();
const miss = newVec3();
const bone = newVec3();
const behind = newVec3();
const handTurn = newQuat();

/** Arms keep the performer's angles, except to stay out of the torso and to let hands that touch go on touching. */
export class Arms {
  readonly #rig: Rig;
  readonly #figure: Figure;
  readonly #torso: Torso | undefined;
  readonly #limbs: Limb[];
  readonly #limits: ArmLimits[];
  /** From the right wrist to the left. */
  readonly #wantedGap = newVec3();

  /** Without a torso, arms pass through the body. */
  constructor(rig: Rig, figure: Figure, torso: Torso | undefined) {
    const { places } = worldPose(rig.skeleton);
    this.#rig = rig;
    this.#figure = figure;
    this.#torso = torso;
    this.#limbs = rig.sides.map(({ arm }) => new Limb(arm));
    this.#limits = torso ? rig.sides.map((side) => new ArmLimits(side, places[side.joints.upperArm], torso)) : [];
  }

  /** For a figure whose trunk and legs have been placed. Sets the turns of arms and hands. */
  pose(stance: Stance, chest: Quat): void {
    const { sides } = this.#rig;
    const { places, turns } = this.#figure;
    const limbs = this.#limbs;
    this.#torso?.follow(this.#figure);
    for (let i = 0; i < 2; i++) {
      limbs[i].hang(places[sides[i].joints.upperArm], stance.sides[i].arm);
      this.#limits[i]?.apply(limbs[i], chest);
    }
    if (stance.handContact > 0) this.#findWantedGap(stance);
    for (let round = 0; round < ROUNDS; round++) {
      const pushed = this.#pushOut(limbs[0]) + this.#pushOut(limbs[1]);
      if (stance.handContact > 0) this.#joinHands(stance);
      if ((round > 0 || stance.handContact === 0) && pushed < SETTLED * this.#rig.arm) break;
    }
    for (let i = 0; i < 2; i++) {
      const { upperArm, lowerArm, hand } = sides[i].joints;
      const { arm } = stance.sides[i];
      limbs[i].turnsFrom(arm, turns[upperArm], turns[lowerArm]);
      // A free hand goes with its forearm. One that touches the other keeps facing it.
      quat.multiply(handTurn, quat.multiply(handTurn, turns[lowerArm], quat.conjugate(handTurn, arm[1])), arm[2]);
      quat.slerp(turns[hand], handTurn, arm[2], stance.handContact);
    }
  }

  #findWantedGap({ sides, handGap, handContact }: Stance): void {
    const gap = this.#wantedGap;
    vec3.scaleAndAdd(gap, handGap, vec3.transformQuat(way, DOWN, sides[0].arm[2]), -PALM);
    vec3.scaleAndAdd(gap, gap, vec3.transformQuat(way, DOWN, sides[1].arm[2]), PALM);
    vec3.scale(gap, gap, this.#rig.arm);
    vec3.lerp(gap, vec3.subtract(way, this.#limbs[0].end, this.#limbs[1].end), gap, handContact);
  }

  #joinHands({ sides, handContact }: Stance): void {
    const limbs = this.#limbs;
    vec3.subtract(miss, this.#wantedGap, vec3.subtract(miss, limbs[0].end, limbs[1].end));
    for (let i = 0; i < 2; i++) {
      const limb = limbs[i];
      // The square root fades this in with the contact, yet lets the rounds close nearly all of a gap.
      vec3.scaleAndAdd(point, limb.end, miss, (Math.sqrt(handContact) * this.#rig.sides[i].sign) / 2);
      // The elbow stays on the side where it is. That of a straight arm goes backwards.
      vec3.subtract(way, limb.middle, vec3.lerp(way, limb.top, limb.end, 0.5));
      vec3.scaleAndAdd(way, way, vec3.transformQuat(behind, FORWARD, sides[i].arm[0]), -0.02 * limb.upper);
      limb.reach(point, way);
    }
  }

  /** The limits hold for a straight trunk and an untwisted arm. This takes out the rest, and says how much that was. */
  #pushOut(limb: Limb): number {
    const torso = this.#torso;
    if (!torso) return 0;
    const { top, middle, end } = limb;
    let total = 0;
    for (const { along, radius } of torso.armPoints) {
      const depth = torso.depthOf(limb.pointAt(along, point), radius, way);
      if (depth === 0) continue;
      // A bone cannot give way along its length, so it must go further across it.
      vec3.normalize(bone, along <= 1 ? vec3.subtract(bone, middle, top) : vec3.subtract(bone, end, middle));
      vec3.scaleAndAdd(way, way, bone, -vec3.dot(way, bone));
      vec3.scale(way, way, 1 / Math.max(vec3.dot(way, way), LEAST_LEVERAGE));
      // Near the elbow the whole forearm moves. Near the hand it turns about the elbow.
      vec3.scaleAndAdd(middle, middle, way, depth * Math.min(1, Math.max(0.3, 2 - along)));
      vec3.scaleAndAdd(end, end, way, depth / Math.max(1, along - 1.2));
      limb.restoreLengths();
      total += depth;
    }
    return total;
  }
}
