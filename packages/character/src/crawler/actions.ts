import { addScaled, type Vec3 } from "@crowdfarm/geometry";
import { wave } from "./locomotion.ts";
import type { Posture, Reach } from "./posture.ts";
import type { Limb } from "./skeleton.ts";

const planted = ({ home }: Limb): Reach => ({ tip: home });

/** Head down, the front pair slash across the ground in turn. */
export function cutting(phase: number): Posture {
  return {
    shift: [0, -0.04, 0.04 + 0.02 * wave(2 * phase)],
    body: [13, 5 * wave(phase), 0],
    head: [18, -6 * wave(phase), 0],
    gape: 16 + 16 * wave(2 * phase),
    tail: (joint) => [4, 3 * wave(phase - joint / 10), 0],
    reach: (limb) => {
      if (limb.row > 0) return planted(limb);
      const own = phase + (limb.side > 0 ? 0 : 0.5);
      const height = 0.4 * Math.max(0, wave(own + 0.25)) ** 2;
      return { tip: [limb.side * (0.2 + 0.14 * wave(own - 0.1)), height, 0.76 + 0.14 * wave(own)], arch: 0.3 };
    },
  };
}

/** The two front pairs stab down beside a seam, and draw the thread up and out. */
export function stitching(phase: number): Posture {
  return {
    shift: [0.02 * wave(phase), 0.02, 0],
    body: [6, 0, -4 * wave(phase)],
    head: [24, 12 * wave(phase), 0],
    gape: 10 + 6 * wave(2 * phase),
    tail: (joint) => [3 + 2 * wave(phase - joint / 10), 0, 0],
    reach: (limb) => {
      const { side, row } = limb;
      if (row > 1) return planted(limb);
      const drawn = (1 + wave(phase + (side > 0 ? 0 : 0.5) + row / 4)) / 2;
      const tip: Vec3 = [side * (0.08 + 0.2 * row + 0.3 * drawn), 0.5 * drawn ** 2, 0.78 - 0.2 * row];
      return { tip, wrist: [0, 1, -0.15 - drawn], arch: 0.3 };
    },
  };
}

/** Flat to the surface, with every tip spread wide and hooked in. */
export function clinging(phase: number): Posture {
  return {
    shift: [0.015 * wave(phase), -0.17 + 0.01 * wave(2 * phase), 0.015 * wave(phase + 0.25)],
    body: [0, 3 * wave(phase), 0],
    head: [-6, 14 * wave(phase + 0.4), 0],
    tail: (joint) => [-8, 4 * wave(phase - joint / 10), 0],
    reach: ({ home, outward }) => ({
      tip: addScaled(home, outward, 0.16),
      wrist: addScaled([0, 1, 0], outward, 0.1),
      arch: 0.14,
    }),
  };
}

/** Two pairs reach ahead and two behind, and hook inwards round the next in a strand. The middle pair hugs the strand. */
export function linking(phase: number): Posture {
  return {
    shift: [0, -0.12, 0.025 * wave(phase)],
    body: [0, 0, 5 * wave(phase + 0.25)],
    head: [-5, 8 * wave(phase), 0],
    gape: 20,
    tail: (joint) => [-8, 2 * wave(phase - joint / 10), 0],
    reach: ({ side, row }) => {
      if (row === 2) return { tip: [side * 0.42, -0.16, 0], wrist: [side, 0.8, 0], arch: 0.3 };
      const ahead = row < 2 ? 1 : -1;
      const isOuter = row % 2 === 1;
      const flex = 0.03 * wave(phase + row / 5 + side / 4);
      const tip: Vec3 = isOuter ? [side * 0.2, 0.06, ahead * 0.9] : [side * 0.07, 0.26, ahead * 1.12];
      return { tip, wrist: [side, 0.3, -0.7 * ahead], arch: 0.08 + 2 * flex };
    },
  };
}

/** To be added to a clip. */
export const POSES: Record<string, Posture> = {
  rear: {
    shift: [0, 0.14, -0.06],
    body: [-32, 0, 0],
    head: [16, 0, 0],
    gape: 30,
    tail: () => [5, 0, 0],
    reach: (limb) => {
      const { side, row } = limb;
      if (row > 1) return planted(limb);
      return { tip: [side * (0.3 + 0.32 * row), 0.85 - 0.3 * row, 0.66 - 0.2 * row], wrist: [0, 0.6, -1], arch: 0.25 };
    },
  },
  crouch: { shift: [0, -0.16, 0], head: [-8, 0, 0], tail: () => [-6, 0, 0] },
  sting: { body: [10, 0, 0], head: [-10, 0, 0], gape: 30, tail: () => [12, 0, 0] },
};
