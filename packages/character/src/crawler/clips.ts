import type { Clip } from "../model.ts";
import { clinging, cutting, linking, POSES, stitching } from "./actions.ts";
import { idling, RUN, STRIDE_STEPS, type Stride, striding, TURN_LEFT, TURN_RIGHT, WALK } from "./locomotion.ts";
import { type Posture, poseOf } from "./posture.ts";

/** A key weighs 24 kB, so each clip has the fewest that keep its planted tips still. */
export function crawlerClips(): Clip[] {
  return [
    loop("idle", 4 * WALK.period, 12, idling),
    going("walk", WALK),
    going("run", RUN),
    going("turnLeft", TURN_LEFT),
    going("turnRight", TURN_RIGHT),
    loop("cut", WALK.period, 12, cutting),
    loop("stitch", 2 * WALK.period, 12, stitching),
    loop("cling", 4 * WALK.period, 8, clinging),
    loop("link", 2 * WALK.period, 8, linking),
    ...Object.entries(POSES).map(([name, posture]) => loop(name, 0, 0, () => posture)),
  ];
}

function going(name: string, stride: Stride): Clip {
  const clip = loop(name, stride.period, STRIDE_STEPS, (phase) => striding(stride, phase));
  return { ...clip, gait: { speed: stride.speed, period: clip.duration, plant: 0 } };
}

function loop(name: string, seconds: number, steps: number, postureAt: (phase: number) => Posture): Clip {
  const phases = Array.from({ length: steps + 1 }, (_, key) => key / Math.max(steps, 1));
  const keys = phases.map((phase) => poseOf(postureAt(phase % 1)));
  const poses = new Float32Array(keys.length * keys[0].length);
  for (const [key, pose] of keys.entries()) poses.set(pose, key * pose.length);
  return { name, duration: Math.fround(seconds), times: Float32Array.from(phases, (phase) => phase * seconds), poses };
}
