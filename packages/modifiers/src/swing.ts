import { type Clip, PoseBlend, samplePose } from "@crowdfarm/character";
import { stackDepthOf } from "@crowdfarm/crowd";
import { lerp, ROTATION, slerp, TRANSFORM } from "@crowdfarm/geometry";
import { jointsOf, type Node, type Setting } from "./node.ts";
import type { ModifierOf } from "./plan.ts";

const SAMPLES = 16;

/** Scales how far some joints swing about their mean in the clips that play: arms, or a tail. */
export function swing(modifier: ModifierOf<"swing">, setting: Setting): Node {
  const { skeleton, clips } = setting.model;
  const joints = jointsOf(setting.model, modifier.joints, ({ left, right }) => [left.upperArm, right.upperArm]);
  const amount = setting.input(modifier.amount, "amount");
  const blend = new PoseBlend(skeleton, "local");
  const centre = skeleton.restPose.slice();
  const means = clips.map((clip) => meanPose(clip));

  function meanPose(clip: Clip): Float32Array {
    const mean = skeleton.restPose.slice();
    for (let i = 0; i < SAMPLES; i++) {
      samplePose(clip, (clip.duration * i) / SAMPLES, mean);
      blend.add(mean, 1);
    }
    blend.finish(mean);
    return mean;
  }

  return (moment, weight, pose) => {
    const { state, agent } = moment;
    const depth = stackDepthOf(state);
    for (let at = agent * depth; at < (agent + 1) * depth; at++) {
      if (state.weights[at] > 0) blend.add(means[state.clips[at]], state.weights[at]);
    }
    blend.finish(centre);
    const reach = lerp(1, amount(moment), weight);
    for (const joint of joints) {
      const at = joint * TRANSFORM + ROTATION;
      slerp(centre, at, pose, at, reach, pose, at);
    }
  };
}
