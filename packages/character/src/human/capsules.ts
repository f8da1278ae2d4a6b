import { lerp, type Vec3 } from "@crowdfarm/geometry";
import type { Capsule } from "../model.ts";
import type { Proportions } from "./proportions.ts";
import { type JointName, SIDES, signOf } from "./skeleton.ts";

/** The body's volume, without its clothes and hair. Those of the torso lie across it, since it is wider than deep. */
export function capsulesOf(body: Proportions, joints: string[]): Capsule[] {
  const { ankle, knee, hip, waist, chest, shoulder, chin, crown, torsoDepth: depth, armRadius, thighRadius } = body;
  const capsule = (joint: JointName, from: Vec3, to: Vec3, radius: number): Capsule => {
    return { joint: joints.indexOf(joint), from, to, radius };
  };
  const across = (joint: JointName, y: number, width: number, front: number, back: number) => {
    const radius = Math.min(width, (front + back) / 2);
    const z = (front - back) / 2;
    return capsule(joint, [radius - width, y, z], [width - radius, y, z], radius);
  };
  const head = body.headWidth * 1.1;
  const elbow = shoulder - body.upperArm;
  const wrist = elbow - body.forearm;

  const limbs = SIDES.flatMap((side) => {
    const arm = (y: number): Vec3 => [signOf(side) * body.shoulderSpan, y, 0];
    const leg = (y: number, z = 0): Vec3 => [signOf(side) * body.hipSpan, y, z];
    const foot = body.footWidth * 0.85;
    return [
      capsule(`${side}UpperArm`, arm(shoulder), arm(elbow), armRadius),
      capsule(`${side}LowerArm`, arm(elbow), arm(wrist), armRadius * 0.75),
      capsule(`${side}Hand`, arm(wrist - body.hand * 0.2), arm(wrist - body.hand * 0.75), body.hand * 0.16),
      capsule(`${side}UpperLeg`, leg(lerp(hip, knee, 0.15)), leg(lerp(hip, knee, 0.9)), thighRadius * 0.9),
      capsule(`${side}LowerLeg`, leg(knee), leg(ankle * 1.5), thighRadius * 0.62),
      capsule(`${side}Foot`, leg(foot, body.heel + foot), leg(foot, body.toe - foot), foot),
    ];
  });
  return [
    across("Hips", lerp(hip, waist, 0.15), body.hipWidth, depth * 0.95 + body.belly * 0.5, depth + body.seat),
    across("Spine", lerp(waist, chest, 0.1), body.waistWidth, depth * 0.97 + body.belly, depth * 0.85),
    across("Chest", chest, body.chestWidth, depth * 1.08 + body.bust, depth + body.hump),
    capsule("Head", [0, chin + head, head * 0.15], [0, crown - head * 1.1, 0], head),
    capsule("Neck", [0, shoulder + body.neckRadius, 0], [0, chin, 0], body.neckRadius * 1.1),
    ...limbs,
  ];
}
