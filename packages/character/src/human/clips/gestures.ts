import { lerp, smoothstep, type Vec3 } from "@crowdfarm/geometry";
import type { Proportions } from "../proportions.ts";
import { signOf } from "../skeleton.ts";
import { type Arm, angled, reaching } from "./arms.ts";
import { type Posture, wave } from "./posture.ts";

// What the arms and head do, over a posture that stands or sits.

/** From the wrist to the face of the palm, as a part of the hand's length. */
const PALM = 0.13;

/** How far the body stands out in front of the spine, a little below the chest. */
export function frontOf({ torsoDepth, belly, bust }: Proportions): number {
  return torsoDepth * 1.05 + Math.max(belly * 0.7, bust);
}

/** Both hands before the body, palm to palm and `gap` apart. The wrists are `drop` below the shoulders. */
export function handsTogether(body: Proportions, gap: number, drop: number, ahead: number, fingers: Vec3): Arm {
  const wrist: Vec3 = [body.hand * PALM + gap / 2, -drop, ahead];
  return reaching("chest", { wrist, fingers, palm: [-1, 0, 0], elbow: [0.6, -1, -0.2] });
}

const CLAPS = 4;

export function clapping(body: Proportions, base: Posture, phase: number): Posture {
  // The hands meet at speed, and slow down at their widest.
  const open = Math.abs(Math.sin(Math.PI * CLAPS * phase));
  const gap = open * body.forearm * (0.8 + 0.12 * wave(phase, 0.2));
  const drop = body.upperArm * (0.62 + 0.03 * wave(phase)) - body.belly * 0.6;
  const arm = handsTogether(body, gap, drop, frontOf(body) + body.forearm * 0.5, [0.25 * open, 0.7, 1]);
  return {
    ...base,
    chest: [base.chest[0] - open, 2 * wave(phase, 0.3), base.chest[2]],
    head: [open - 3, 0, 0],
    arm: () => arm,
  };
}

export function waving(base: Posture, phase: number): Posture {
  const sweep = wave(phase, 0, 3);
  const arm = angled({
    shrug: 14,
    swing: -18,
    raise: 98 + 7 * wave(phase, -0.03, 3),
    twist: 84,
    elbow: 58 + 26 * sweep,
  });
  const palmForwards: Arm = (setting) => {
    const [collar, upper, lower] = arm(setting);
    return [collar, upper, lower, [0, Math.sin(0.5), 0, Math.cos(0.5)]];
  };
  return {
    ...base,
    chest: [-1, 4, -4 - sweep],
    head: [-3, -4, 4],
    arm: (side) => (side === "Right" ? palmForwards : base.arm(side)),
  };
}

/** Nods, and makes a point with one hand and then with the other. */
export function talking(body: Proportions, base: Posture, phase: number): Posture {
  const beat = wave(phase, 0, 6);
  const turn = wave(phase, 0.25);
  return {
    ...base,
    chest: [base.chest[0] + 0.8 * beat, -4 * turn, base.chest[2]],
    head: [1 + 3.5 * wave(phase, 0.02, 6) * (0.6 + 0.4 * wave(phase, 0.2, 2)), 12 * wave(phase, 0.4), 3 * turn],
    arm: (side) => {
      const stress = smoothstep(-0.6, 0.8, signOf(side) * turn);
      const wrist: Vec3 = [
        Math.max(body.shoulderSpan, body.waistWidth) * lerp(0.75, 1.35, stress),
        body.upperArm * (lerp(-1.05, -0.72, stress) + 0.1 * stress * beat) + body.belly * 0.5,
        frontOf(body) + body.forearm * lerp(0.35, 0.62, stress),
      ];
      const fingers: Vec3 = [lerp(-0.4, 0.45, stress), 0.15 + 0.35 * stress + 0.15 * stress * beat, 1];
      return reaching("chest", { wrist, fingers, palm: [-1, 1.2 * stress, 0], elbow: [0.4, -1, -0.5] });
    },
  };
}
