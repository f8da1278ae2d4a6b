import { loopTime, samplePose } from "@crowdfarm/character";
import { multiplyQuatsAt, ROTATION, slerp, TRANSFORM } from "@crowdfarm/geometry";
import { jointsOf, type Node, type Setting } from "./node.ts";
import type { ModifierOf } from "./plan.ts";

const NO_TURN = [0, 0, 0, 1];

/** Adds how a clip differs from a reference pose, blend shapes included. */
export function additive(modifier: ModifierOf<"additive">, setting: Setting): Node | undefined {
  const { model, fps } = setting;
  const { restPose, parents } = model.skeleton;
  const clip = model.clips[setting.clip(modifier.clip) ?? -1];
  if (!clip) return undefined;
  const isFromRest = (modifier.reference ?? (clip.duration > 0 ? "first" : "rest")) === "rest";
  const reference = isFromRest ? restPose : clip.poses.subarray(0, restPose.length);
  const moved = new Set(
    modifier.joints ? jointsOf(model, modifier.joints, () => []) : Array(restPose.length / TRANSFORM).keys(),
  );
  for (const [joint, parent] of parents.entries()) if (moved.has(parent)) moved.add(joint);
  const [speed, phase] = [setting.input(modifier.speed, "speed"), setting.input([0, 1], "phase")];
  const sampled = restPose.slice();
  const turn = new Float64Array(4);

  return (moment, weight, pose) => {
    samplePose(clip, loopTime(clip, phase(moment) * clip.duration + (speed(moment) * moment.frame) / fps), sampled);
    for (const joint of moved) {
      const at = joint * TRANSFORM;
      for (let i = at; i < at + 3; i++) pose[i] += weight * (sampled[i] - reference[i]);
      multiplyQuatsAt(reference, at + ROTATION, sampled, at + ROTATION, turn, 0, -1);
      slerp(NO_TURN, 0, turn, 0, weight, turn, 0);
      multiplyQuatsAt(pose, at + ROTATION, turn, 0, pose, at + ROTATION);
    }
  };
}
