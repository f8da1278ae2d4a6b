import type { Clip, Model } from "@crowdfarm/character";
import { quat } from "gl-matrix";
import { newVec3 } from "../maths.ts";
import { capsulesOf } from "../rig/capsules.ts";
import { type Rig, rigOf } from "../rig/rig.ts";
import { STANDARD_LEG } from "../source/footing.ts";
import { type Performance, type Stance, turnAlong } from "../source/performance.ts";
import { Arms } from "./arms.ts";
import { Figure } from "./figure.ts";
import { Legs } from "./legs.ts";
import { Torso } from "./torso.ts";

export interface RetargetOptions {
  /** Whether to keep the arms out of the torso. */
  clearArms?: boolean;
}

/** Room for clothes, and for the corners of a body that capsules round off. A part of the arm's length. */
const MARGIN = 0.03;

/** Puts performances on one character. All that depends on the character alone is worked out once, here. */
export class Retargeter {
  readonly #rig: Rig;
  readonly #figure: Figure;
  readonly #legs: Legs;
  readonly #arms: Arms;
  readonly #shift = newVec3();

  constructor(model: Model, { clearArms = true }: RetargetOptions = {}) {
    const rig = rigOf(model);
    this.#rig = rig;
    this.#figure = new Figure(rig);
    this.#legs = new Legs(rig, this.#figure);
    this.#arms = new Arms(
      rig,
      this.#figure,
      clearArms ? new Torso(rig, capsulesOf(model, rig.humanoid), MARGIN) : undefined,
    );
  }

  retarget(performance: Performance): Clip {
    const { name, times, stances, gait } = performance;
    const figure = this.#figure;
    const size = this.#rig.skeleton.restPose.length;
    const poses = new Float32Array(times.length * size);
    for (let key = 0; key < stances.length; key++) {
      const stance = stances[key];
      this.#turnTrunk(stance);
      figure.place();
      this.#legs.pose(performance, stance, this.#shift);
      // Again, since the arms must clear the thighs.
      figure.place();
      this.#arms.pose(stance, stance.trunk[stance.trunk.length - 1]);
      figure.write(this.#shift, poses, key * size);
    }
    const scaled = gait && { gait: { ...gait, speed: (gait.speed * this.#rig.leg) / STANDARD_LEG } };
    return { name, duration: times[times.length - 1], times, poses, ...scaled };
  }

  #turnTrunk(stance: Stance): void {
    const { humanoid, sides } = this.#rig;
    const { hips, spine, neck, head } = humanoid;
    const { turns } = this.#figure;
    quat.copy(turns[hips], stance.trunk[0]);
    for (let i = 0; i < spine.length; i++) turnAlong(stance.trunk, (i + 1) / spine.length, turns[spine[i]]);
    if (neck !== undefined) quat.copy(turns[neck], stance.neck);
    quat.copy(turns[head], stance.head);
    for (let i = 0; i < 2; i++) {
      const { shoulder } = sides[i].joints;
      if (shoulder !== undefined) quat.copy(turns[shoulder], stance.sides[i].shoulder);
    }
  }
}
