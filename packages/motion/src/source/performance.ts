import { type Clip, type Gait, type Model, whichLoop } from "@crowdfarm/character";
import {
  addScaled,
  multiplyQuats,
  type Quat,
  rotated,
  slerp,
  smoothstep,
  subtract,
  type Vec3,
} from "@crowdfarm/geometry";
import { vec3 } from "gl-matrix";
import type { JointMap } from "../humanoid/humanoid.ts";
import { DOWN, evenTimes, FORWARD, inverse, midpoint, newQuat, newVec3 } from "../maths.ts";
import { PALM, pelvisOf, type Rig, type RigSide, rigOf } from "../rig/rig.ts";
import type { Footing } from "../rig/sole.ts";
import { type WorldPose, worldPoseAt } from "../rig/world-pose.ts";
import { footingOf, STANDARD_LEG } from "./footing.ts";
import { type Plant, plantFoot } from "./plants.ts";

/**
 * A clip apart from any skeleton, ready to be put on many. Rotations are turns (see `Rig`), and lengths are scaled to a
 * leg of `STANDARD_LEG`. Plain data, so it can be stored.
 */
export interface Performance {
  name: string;
  times: Float32Array;
  stances: Stance[];
  gait?: Gait;
  /** When each foot stands on the ground, left then right. */
  plants: Plant[][];
  /** The performer's own: from the middle to a hip, and from the ball of the foot to the ankle. */
  hipSpan: number;
  ankle: Vec3;
}

export interface Stance {
  pelvis: Vec3;
  /** Evenly spaced from the hips to the chest. */
  trunk: Quat[];
  neck: Quat;
  head: Quat;
  sides: StanceSide[];
  /** From the right palm to the left, in arm lengths, and how much of that to keep, from 0 to 1. */
  handGap: Vec3;
  handContact: number;
}

interface StanceSide {
  shoulder: Quat;
  /** Upper bone, lower bone and hand. */
  arm: Quat[];
  leg: Quat[];
  /** The way that the knee points. */
  knee: Vec3;
  step: Footing;
}

export interface PerformanceOptions {
  map?: JointMap;
  /** Keys a second. With fewer than the default, quick steps slide between keys. */
  rate?: number;
}

const TRUNK_TURNS = 5;
/** Palms closer than the first touch, and those further than the second have nothing to do with each other. In arms. */
const CONTACT = [0.25, 0.6];

export function performanceOf(model: Model, clip: Clip, { map, rate = 60 }: PerformanceOptions = {}): Performance {
  const rig = rigOf(model, map);
  const scale = STANDARD_LEG / rig.leg;
  const standard = ([x, y, z]: Vec3): Vec3 => [x * scale, (y - rig.floor) * scale, z * scale];
  const times = evenTimes(clip.duration, rate);
  const poses = Array.from(times, (time) => worldPoseAt(rig.skeleton, clip, time));
  const gait = clip.gait && { ...clip.gait, speed: clip.gait.speed * scale };
  const [loops] = whichLoop(model, [clip]);
  const feet = rig.sides.map(({ joints: { foot }, sole }) => {
    const footings = poses.map((pose) => footingOf(sole, pose.places[foot], turnOf(rig, pose, foot)));
    const scaled = footings.map((footing) => ({ ...footing, place: standard(footing.place) }));
    return plantFoot(scaled, { duration: clip.duration, speed: gait?.speed ?? 0, loops });
  });

  const stances = poses.map((pose, key): Stance => {
    const { hips, spine, neck, head } = rig.humanoid;
    const back = [hips, ...spine].map((joint) => turnOf(rig, pose, joint));
    const trunk = Array.from({ length: TRUNK_TURNS }, (_, i) => turnAlong(back, i / (TRUNK_TURNS - 1), newQuat()));
    const [chest, face] = [back[back.length - 1], turnOf(rig, pose, head)];
    const [left, right] = rig.sides.map(({ joints: { hand } }) =>
      addScaled(pose.places[hand], rotated(turnOf(rig, pose, hand), DOWN), PALM * rig.arm),
    );
    const handGap = addScaled(newVec3(), subtract(left, right), 1 / rig.arm);
    return {
      pelvis: standard(pelvisOf(rig.humanoid, pose)),
      trunk,
      neck: neck === undefined ? turnAlong([chest, face], 0.5, newQuat()) : turnOf(rig, pose, neck),
      head: face,
      sides: rig.sides.map((side, i) => ({ ...limbsOf(rig, side, pose, chest), step: feet[i].steps[key] })),
      handGap,
      handContact: 1 - smoothstep(CONTACT[0], CONTACT[1], vec3.length(handGap)),
    };
  });
  return {
    name: clip.name,
    times,
    stances,
    ...(gait && { gait }),
    plants: feet.map(({ plants }) => plants),
    hipSpan: rig.hipSpan * scale,
    ankle: addScaled(newVec3(), midpoint(rig.sides[0].sole.ankle, rig.sides[1].sole.ankle), scale),
  };
}

/** The turn at a part of the way along a chain. */
export function turnAlong(turns: Quat[], part: number, out: Quat): Quat {
  const along = part * (turns.length - 1);
  const index = Math.floor(along);
  slerp(turns[index], 0, turns[Math.min(index + 1, turns.length - 1)], 0, along - index, out, 0);
  return out;
}

function turnOf({ neutral }: Rig, { rotations }: WorldPose, joint: number): Quat {
  return multiplyQuats(rotations[joint], inverse(neutral[joint]));
}

function limbsOf(rig: Rig, { joints }: RigSide, pose: WorldPose, chest: Quat): Omit<StanceSide, "step"> {
  const turn = (joint: number) => turnOf(rig, pose, joint);
  const leg = [joints.upperLeg, joints.lowerLeg].map(turn);
  // A bent knee points between its two bones. A straight one does not tell, and goes by the front of the thigh.
  const bend = subtract(rotated(leg[0], DOWN), rotated(leg[1], DOWN));
  return {
    shoulder: joints.shoulder === undefined ? chest : turn(joints.shoulder),
    arm: [joints.upperArm, joints.lowerArm, joints.hand].map(turn),
    leg,
    knee: addScaled(bend, rotated(leg[0], FORWARD), 0.5),
  };
}
