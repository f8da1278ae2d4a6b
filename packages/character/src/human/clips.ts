import { ROTATION, TRANSFORM } from "@crowdfarm/geometry";
import type { Clip, Skeleton } from "../model.ts";
import { CLIMB, CRAWL, climbing, crawling } from "./clips/all-fours.ts";
import { clapping, talking, waving } from "./clips/gestures.ts";
import { type Posture, setPose, sizeOf } from "./clips/posture.ts";
import { cheeringSeated, FIDGET_KEYS, FIDGET_SECONDS, fidgeting, rising, sitting } from "./clips/seated.ts";
import { cheering, idling } from "./clips/standing.ts";
import { RUN, striding, WALK } from "./clips/striding.ts";
import type { Proportions } from "./proportions.ts";

const RISE_SECONDS = 1.2;

/**
 * The same names, durations and key times on every body. Each clip has the fewest keys that keep its planted feet
 * still and its beats sharp: feet land and lift, and hands meet, on keys.
 */
export function humanClips(body: Proportions, skeleton: Skeleton): Clip[] {
  type PostureAt = (phase: number) => Posture;
  const rotationsAt = new Map(skeleton.joints.map((name, joint) => [name, joint * TRANSFORM + ROTATION]));
  const evenly = (steps: number) => Array.from({ length: steps + 1 }, (_, key) => key / steps);
  const clip = (name: string, seconds: number, phases: number[], postureAt: PostureAt): Clip => {
    const size = skeleton.restPose.length;
    const poses = new Float32Array(phases.length * size);
    for (const [key, phase] of phases.entries()) {
      poses.set(skeleton.restPose, key * size);
      setPose(body, postureAt(phase), rotationsAt, poses.subarray(key * size));
    }
    const times = Float32Array.from(phases, (phase) => phase * seconds);
    return { name, duration: Math.fround(seconds), times, poses };
  };
  const loop = (name: string, seconds: number, steps: number, postureAt: PostureAt) =>
    clip(name, seconds, evenly(steps), (phase) => postureAt(phase % 1));
  const going = (name: string, { speed, period, stance }: typeof CRAWL, steps: number, postureAt: PostureAt): Clip => {
    const made = loop(name, period, steps, postureAt);
    return {
      ...made,
      gait: { speed: speed * sizeOf(body), period: made.duration, plant: (made.duration * stance) / 2 },
    };
  };
  const stand = idling(body, 0);
  const fidgetPhases = FIDGET_KEYS.map((time) => time / FIDGET_SECONDS);

  return [
    loop("idle", 6, 24, (phase) => idling(body, phase)),
    going("walk", WALK, 60, (phase) => striding(body, WALK, phase)),
    going("run", RUN, 100, (phase) => striding(body, RUN, phase)),
    loop("cheer", 2.4, 48, (phase) => cheering(body, phase)),
    loop("sit", 4, 8, (phase) => sitting(body, phase)),
    clip("stand_up", RISE_SECONDS, evenly(28), (phase) => rising(body, phase)),
    clip("sit_down", RISE_SECONDS, evenly(28), (phase) => rising(body, 1 - phase)),
    loop("clap", 1.6, 24, (phase) => clapping(body, stand, phase)),
    loop("wave", 1.8, 18, (phase) => waving(stand, phase)),
    loop("talk", 4.8, 24, (phase) => talking(body, stand, phase)),
    going("crawl", CRAWL, 32, (phase) => crawling(body, phase)),
    loop("climb", CLIMB.period, 24, (phase) => climbing(body, phase)),
    loop("sit_clap", 1.6, 24, (phase) => clapping(body, sitting(body, phase), phase)),
    loop("sit_talk", 4.8, 24, (phase) => talking(body, sitting(body, phase), phase)),
    loop("sit_cheer", 2.4, 24, (phase) => cheeringSeated(body, phase)),
    clip("sit_fidget", FIDGET_SECONDS, fidgetPhases, (phase) => fidgeting(body, phase % 1)),
  ];
}
