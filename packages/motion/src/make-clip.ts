import { type Clip, type Model, whichLoop, withGaits } from "@crowdfarm/character";
import { LIMITS } from "@crowdfarm/common";
import { closeLoop, cutAtSeam } from "./edit/loop.ts";
import { extractRootMotion, restoreRootMotion, startAtOrigin } from "./edit/root-motion.ts";
import { trimClip } from "./edit/trim.ts";
import { humanoidOf } from "./humanoid/humanoid.ts";
import { standsFacingForwards } from "./rig/rig.ts";
import { worldPose } from "./rig/world-pose.ts";
import { actorOf } from "./source/actor.ts";
import { type Performance, type PerformanceOptions, performanceOf } from "./source/performance.ts";

/** Which part of a take makes a clip. */
export interface Cut {
  /** Seconds. */
  trim?: [from: number, to: number];
  loop?: boolean;
  /** By default it is extracted from a loop, and kept in any other clip. */
  rootMotion?: "extract" | "keep";
}

/** One clip of a file, on the file's own skeleton. */
export interface Take {
  /** It may have no meshes. */
  model: Model;
  clip: Clip;
  /** Whether it was captured on a stage, so that where it starts and which way it faces mean nothing. */
  captured: boolean;
}

/** Trims a clip, loops it and extracts its root motion, in that order. */
export function cutClip(model: Model, whole: Clip, { trim, loop, rootMotion }: Cut): Clip {
  const trimmed = trim ? trimClip(whole, ...trim) : whole;
  const clip = loop ? cutAtSeam(model, trimmed) : trimmed;
  // A seam is closed in place, even where the travel is then put back.
  const extracts = loop || (rootMotion ? rootMotion === "extract" : whichLoop(model, [clip])[0]);
  const placed = extracts ? extractRootMotion(model, clip) : clip;
  const closed = loop ? closeLoop(placed) : placed;
  if (rootMotion === "keep") return restoreRootMotion(model, closed);
  // A loop that walks on the spot shows its speed only in its feet.
  return closed.gait || !extracts ? closed : withGaits({ ...model, clips: [closed] }).clips[0];
}

/** All the work on a humanoid take that does not depend on who will play it. */
export function perform(take: Take, options: Cut & PerformanceOptions = {}): Performance {
  // The whole take tells best where its floor is, unless it is too long to go through.
  if (options.trim && take.clip.duration > LIMITS.clipSeconds) {
    return perform({ ...take, clip: trimClip(take.clip, ...options.trim) }, { ...options, trim: undefined });
  }
  const humanoid = humanoidOf(take.model.skeleton, options.map);
  const { skeleton, lods } = take.model;
  const isCharacter = lods[0].length > 0 && standsFacingForwards(humanoid, worldPose(skeleton));
  const model = isCharacter ? { ...take.model, clips: [take.clip] } : actorOf(skeleton, humanoid, take.clip);
  const { trim = [0, Infinity], ...others } = options;
  const trimmed = trimClip(model.clips[0], ...trim);
  const clip = take.captured ? startAtOrigin(model, humanoid, trimmed) : trimmed;
  return performanceOf(model, cutClip(model, clip, others), options);
}
