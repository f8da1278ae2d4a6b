import { addScaled, lerp, smoothstep } from "@crowdfarm/geometry";
import type { Proportions } from "../proportions.ts";
import { signOf } from "../skeleton.ts";
import { spline } from "../spline.ts";
import { angled } from "./arms.ts";
import { type FootPosture, type Posture, sizeOf, stanceOf, wave } from "./posture.ts";

function standing(body: Proportions, out: number, forward: number, pitch: number): FootPosture {
  return { out: out * stanceOf(body), forward: forward * sizeOf(body), lift: 0, toeOut: 10, pitch, toesFollow: 0 };
}

/** Shifts the weight from leg to leg, breathes and looks about. */
export function idling(body: Proportions, phase: number): Posture {
  const load = Math.tanh(2 * wave(phase, 0.2));
  const breath = wave(phase, 0.1, 2);
  const look = spline([0, 0.1, 0.22, 0.42, 0.55, 0.66, 0.82, 0.94, 1], [0, 0, 24, 24, -4, -18, -18, 0, 0], phase);
  return {
    shift: addScaled([0, 0, 0], [0.032 * load, 0, 0.006 * wave(phase, 0.3, 2)], sizeOf(body)),
    hips: [0, 3 * load, 3.2 * load],
    spine: [0.5 * breath, -1.5 * load, -2.8 * load],
    chest: [1 - 1.2 * breath, look * 0.15, -1.8 * load],
    head: [1 + 2 * wave(phase, 0.5, 2), look, 1.5 * load],
    arm: (side) =>
      angled({
        shrug: 0.8 * breath - 1,
        swing: -2 + 2 * signOf(side) * wave(phase, 0.35),
        raise: 8.5 + 2.5 * signOf(side) * load,
        twist: -8,
        elbow: 15 + 3 * wave(phase, side === "Left" ? 0.2 : 0.35, 2),
      }),
    foot: (side) => standing(body, 0.11, 0.02 * signOf(side) - 0.02, 0),
  };
}

/** Bounces on the balls of the feet, four times in a loop, and punches the air. */
export function cheering(body: Proportions, phase: number): Posture {
  const bounce = wave(phase, 0, 4);
  const rock = wave(phase, 0.1);
  return {
    shift: addScaled([0, 0, 0], [0.025 * rock, -0.015 + 0.04 * bounce, 0.012 * bounce], sizeOf(body)),
    hips: [2 - 3 * bounce, 5 * wave(phase, 0.3), 2 * rock],
    spine: [-3, 3 * wave(phase, 0.35), -3 * rock],
    chest: [-3 - 2 * wave(phase, 0.02, 4), 3 * wave(phase, 0.4), -3 * rock],
    head: [-7 - 4 * wave(phase, 0.04, 4), 10 * wave(phase, 0.45), 3 * rock],
    arm: (side) => {
      // Each arm takes its turn to punch higher.
      const punch = 0.5 + 0.35 * wave(phase, 0.02, 4) + 0.15 * signOf(side) * wave(phase, 0, 2);
      return angled({
        shrug: lerp(10, 24, punch),
        swing: -22,
        raise: lerp(88, 136, punch),
        twist: 82,
        elbow: lerp(85, 10, punch),
      });
    },
    foot: (side) => standing(body, 0.13, 0.015 * signOf(side) - 0.04, 24 * smoothstep(-0.2, 1.1, bounce)),
  };
}
