import { addScaled, lerp, smoothstep, type Vec3 } from "@crowdfarm/geometry";
import type { Proportions } from "../proportions.ts";
import { spline } from "../spline.ts";
import { mixArms, reaching, spreadOf } from "./arms.ts";
import { frontOf, handsTogether } from "./gestures.ts";
import { mixPostures, type Posture, wave } from "./posture.ts";
import { cheering, idling } from "./standing.ts";

/** Metres, for every body: a stadium's seats are all alike. The feet stay where they stand. */
const SEAT_HEIGHT = 0.45;
const SEAT_BACK = 0.35;

/** Short legs perch nearer the front of the seat. Those that cannot reach the ground from it sit lower. */
function seatShift(body: Proportions): Vec3 {
  const leg = body.hip - body.ankle;
  const drop = Math.min(SEAT_HEIGHT + body.thighRadius * 0.9 - body.ankle, leg * 0.82);
  return [0, body.ankle + drop - body.hip, -Math.min(SEAT_BACK, Math.sqrt((leg * 0.93) ** 2 - drop ** 2))];
}

/** Upright and breathing, with the hands on the thighs. */
export function sitting(body: Proportions, phase: number): Posture {
  const breath = wave(phase, 0.1);
  const along = Math.max((body.hip - body.knee) * 0.42, body.torsoDepth + body.belly * 0.8);
  const spread = spreadOf(body);
  const arm = reaching("thigh", {
    wrist: [body.thighRadius * (0.4 + spread * 0.05), -along, body.thighRadius + body.hand * 0.16],
    fingers: [-0.25, -1, -0.12],
    palm: [-0.2, 0, -1],
    elbow: [0.6, 1, 0],
  });
  return {
    shift: seatShift(body),
    hips: [-6, 0, 0],
    spine: [9 + 0.5 * breath, 0, 0],
    chest: [5 - 1.2 * breath, 0, 0],
    head: [-6 + wave(phase, 0.3), 3 * wave(phase, 0.25), 0],
    arm: () => arm,
    foot: idling(body, 0).foot,
  };
}

/** From the first pose of `sitting` to the first of `idling`: the weight comes over the feet, and then goes up. */
export function rising(body: Proportions, progress: number): Posture {
  const [from, to] = [sitting(body, 0), idling(body, 0)];
  const up = smoothstep(0.27, 0.95, progress);
  const posture = mixPostures(from, to, up);
  const bow = spline([-1, 0, 0.4, 0.92, 1], [0, 0, 1, 0, 0], progress) * (1 - 0.015 * spreadOf(body));
  return {
    ...posture,
    shift: [posture.shift[0], posture.shift[1], lerp(from.shift[2], to.shift[2], smoothstep(0.2, 0.85, progress))],
    hips: addScaled(posture.hips, [30, 0, 0], bow),
    spine: addScaled(posture.spine, [7, 0, 0], bow),
    head: addScaled(posture.head, [-24, 0, 0], bow),
    arm: (side) => mixArms(from.arm(side), to.arm(side), smoothstep(0.45, 0.95, progress)),
  };
}

export function cheeringSeated(body: Proportions, phase: number): Posture {
  const { chest, head, arm } = cheering(body, phase);
  return { ...sitting(body, phase), spine: [5 - 2 * wave(phase, 0, 4), 0, -3 * wave(phase, 0.1)], chest, head, arm };
}

/** The left arm lies over the right. */
function armsFolded(body: Proportions, base: Posture): Posture {
  return {
    ...base,
    spine: addScaled(base.spine, [-7, 0, 0], 1),
    head: addScaled(base.head, [7, 0, 0], 1),
    arm: (side) => {
      const over = side === "Left" ? 1 : 0;
      const wrist: Vec3 = [
        body.forearm * (0.022 * spreadOf(body) - 0.2),
        body.upperArm * lerp(-0.78, -0.6, over) + body.belly * 0.7,
        frontOf(body) + body.armRadius * lerp(0.9, 1.7, over),
      ];
      return reaching("chest", { wrist, fingers: [-1, 0.1, -0.3], palm: [0, -0.2, -1], elbow: [1, -0.8, 0.2] });
    },
  };
}

/** With the hands clasped over the knees. */
function leaningForwards(body: Proportions, base: Posture): Posture {
  const room = Math.max(0.35, 1 - 0.03 * spreadOf(body));
  const arm = handsTogether(body, 0, body.upperArm * 0.45 * room, frontOf(body) + body.forearm * room, [0, 0.5, 1]);
  return {
    ...base,
    hips: addScaled(base.hips, [20, 0, 0], room),
    spine: addScaled(base.spine, [11, 0, 0], room),
    head: addScaled(base.head, [-28, 0, 0], room),
    arm: () => arm,
  };
}

export const FIDGET_SECONDS = 32;
/** When each change of pose begins, and how long it takes. */
const CHANGES = [11.4, 19.4, 30.8];
const CHANGE_SECONDS = 1.2;

/** Seconds. Keys are close only while the pose changes. */
export const FIDGET_KEYS = [
  ...new Set([
    ...Array.from({ length: FIDGET_SECONDS + 1 }, (_, second) => second),
    ...CHANGES.flatMap((start) => Array.from({ length: 7 }, (_, i) => Math.round(start * 5 + i) / 5)),
  ]),
].sort((a, b) => a - b);

/** Dwells with the hands on the thighs, then with the arms folded, then leaning forwards, and looks about. */
export function fidgeting(body: Proportions, phase: number): Posture {
  const upright = sitting(body, phase * 8);
  const look = 9 * wave(phase, 0.05, 5) + 6 * wave(phase, 1 / 12, 3);
  const base: Posture = {
    ...upright,
    chest: addScaled(upright.chest, [0, look * 0.2, 2 * wave(phase, 1 / 28, 7)], 1),
    head: addScaled(upright.head, [0, look, 0], 1),
  };
  return [armsFolded(body, base), leaningForwards(body, base), base].reduce(
    (from, to, i) => mixPostures(from, to, smoothstep(0, CHANGE_SECONDS, phase * FIDGET_SECONDS - CHANGES[i])),
    base,
  );
}
