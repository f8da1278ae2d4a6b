import { DEGREES, smoothstep } from "@crowdfarm/geometry";
import type { Proportions } from "../proportions.ts";
import type { Side } from "../skeleton.ts";
import { hermite } from "../spline.ts";
import { reaching } from "./arms.ts";
import { frontOf } from "./gestures.ts";
import { type Posture, sizeOf, stanceOf, wave } from "./posture.ts";

/** Metres a second for the average adult, seconds, and the part of a cycle for which a limb bears weight. */
export const CRAWL = { speed: 0.32, period: 1.4, stance: 0.625 };
export const CLIMB = { speed: 0.375, period: 1.6, stance: 0.625 };

/** A limb that holds on and then moves ahead: how far it is from the middle of its hold, and how far off, up to 1. */
function hold(body: Proportions, { speed, period, stance }: typeof CRAWL, side: Side, phase: number) {
  const own = (phase + (side === "Left" ? 0 : 0.5)) % 1;
  const length = speed * period * sizeOf(body);
  const half = (length * stance) / 2;
  if (own <= stance) return { along: half - length * own, off: 0 };
  const swing = (own - stance) / (1 - stance);
  const slope = -length * (1 - stance);
  return { along: hermite(-half, slope, half, slope, swing), off: Math.sin(Math.PI * swing) };
}

/** On hands and knees, with the toes tucked under. Each hand moves with the opposite knee. */
export function crawling(body: Proportions, phase: number): Posture {
  const size = sizeOf(body);
  const back = body.shoulder - body.hip;
  const hipHeight = (body.hip - body.knee) * 0.97 + body.thighRadius * 0.72;
  const wristHeight = body.hand * 0.2;
  const shoulderHeight = (body.upperArm + body.forearm) * 0.86 + wristHeight;
  const pitch = Math.acos((shoulderHeight - hipHeight) / back) / DEGREES;
  const sway = wave(phase, CRAWL.stance / 2);
  return {
    shift: [0.015 * size * sway, hipHeight - body.hip + 0.008 * size * wave(phase, CRAWL.stance / 2, 2), -back / 2],
    hips: [pitch, 0, 0],
    spine: [0, 2 * sway, 3 * wave(phase)],
    chest: [0, -4 * sway, -3 * wave(phase)],
    head: [-55, 2 * sway, 0],
    arm: (side) => {
      const { along, off } = hold(body, CRAWL, side, phase + 0.5);
      return reaching("model", {
        wrist: [
          Math.max(body.shoulderSpan, body.waistWidth) * 1.1,
          wristHeight + 0.06 * size * off,
          back * 0.55 + along,
        ],
        fingers: [0.1, -0.3 * off, 1],
        palm: [0, -1, 0],
        elbow: [0.4, 0, -1],
      });
    },
    foot: (side) => {
      const { along, off } = hold(body, CRAWL, side, phase);
      const forward = along - back / 2 - (body.knee - body.ankle) - body.ball - body.ankle * 0.4;
      return { out: 0.1 * stanceOf(body), forward, lift: 0.04 * size * off, toeOut: 0, pitch: 78, toesFollow: 0 };
    },
  };
}

/** Up a ladder that stands in front, on the spot: the rungs pass downwards. */
export function climbing(body: Proportions, phase: number): Posture {
  const size = sizeOf(body);
  const ladder = frontOf(body) + body.forearm * 0.6;
  const sway = wave(phase, CLIMB.stance / 2);
  return {
    shift: [0.03 * size * sway, -0.05 * size, -0.06 * size],
    hips: [6, 0, 3 * sway],
    spine: [0, 0, -3 * sway],
    chest: [-2, 4 * wave(phase), -3 * wave(phase)],
    head: [-18, 0, 3 * wave(phase)],
    arm: (side) => {
      const { along, off } = hold(body, CLIMB, side, phase + 0.5);
      return reaching("model", {
        wrist: [body.shoulderSpan * 1.15, body.shoulder + 0.08 * size + along, ladder - 0.06 * size * off],
        fingers: [0, 1, 0.7 * (1 - smoothstep(0, 1, off))],
        palm: [0, -0.3, 1],
        elbow: [0.6, -1, -0.3],
      });
    },
    foot: (side) => {
      const { along, off } = hold(body, CLIMB, side, phase);
      const forward = ladder - body.ball - 0.1 * size * off;
      return {
        out: 0.11 * stanceOf(body),
        forward,
        lift: 0.22 * size + along,
        toeOut: 10,
        pitch: 4 + 18 * off,
        toesFollow: off,
      };
    },
  };
}
