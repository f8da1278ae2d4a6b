import type { Clip, Model } from "@crowdfarm/character";
import { addScaled, multiplyQuats, rotated, subtract, type Vec3 } from "@crowdfarm/geometry";
import { evenTimes, FORWARD, inverse, newVec3 } from "./maths.ts";
import { Limb } from "./retarget/limb.ts";
import { Torso } from "./retarget/torso.ts";
import { capsulesOf } from "./rig/capsules.ts";
import { type Rig, rigOf } from "./rig/rig.ts";
import { worldPoseAt } from "./rig/world-pose.ts";

/** The worst in a clip, in metres. */
export interface Faults {
  /** How far a heel or the ball of a foot moves while it is on the ground, with the body going at the clip's gait. */
  footSlide: number;
  /** How deep an arm is in the capsules of the trunk and thighs. */
  armDepth: number;
}

/** A point of a sole lower than this part of the leg's length is on the ground. */
const TOUCH = 0.005;
const RATE = 30;

/** Measures clips of one humanoid character. */
export class FaultMeter {
  readonly #rig: Rig;
  readonly #torso: Torso;

  constructor(model: Model) {
    this.#rig = rigOf(model);
    this.#torso = new Torso(this.#rig, capsulesOf(model, this.#rig.humanoid));
  }

  measure(clip: Clip): Faults {
    const { skeleton, sides, neutral, floor, leg } = this.#rig;
    const faults = { footSlide: 0, armDepth: 0 };
    const landings = new Map<Vec3, Vec3>();
    const [point, way] = [newVec3(), newVec3()];
    for (const time of evenTimes(clip.duration, RATE)) {
      const pose = worldPoseAt(skeleton, clip, time);
      const { places, rotations } = pose;
      this.#torso.follow(pose);
      const turnOf = (joint: number) => multiplyQuats(rotations[joint], inverse(neutral[joint]));
      for (const { joints, sole, arm: bones } of sides) {
        const arm = new Limb(bones);
        arm.hang(places[joints.upperArm], [joints.upperArm, joints.lowerArm, joints.hand].map(turnOf));
        for (const { along, radius } of this.#torso.armPoints) {
          faults.armDepth = Math.max(faults.armDepth, this.#torso.depthOf(arm.pointAt(along, point), radius, way));
        }
        const turn = turnOf(joints.foot);
        const ankle = addScaled(places[joints.foot], FORWARD, (clip.gait?.speed ?? 0) * time);
        for (const pivot of [sole.heel, sole.ball]) {
          const place = addScaled(ankle, rotated(turn, subtract(pivot, sole.ankle)), 1);
          if (place[1] - pivot[1] - floor > TOUCH * leg) landings.delete(pivot);
          else if (!landings.has(pivot)) landings.set(pivot, place);
          const [x, , z] = subtract(place, landings.get(pivot) ?? place);
          faults.footSlide = Math.max(faults.footSlide, Math.hypot(x, z));
        }
      }
    }
    return faults;
  }
}
