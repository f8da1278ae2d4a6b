import { type Clip, type Model, type Pose, PoseBlend, samplePose } from "@crowdfarm/character";
import type { Modifiers } from "./modifiers.ts";

/** Samples one character's clips, by their index, and blends poses as `PoseBlend` does. */
export interface Mixer {
  sample(clip: number, time: number, out: Pose): void;
  add(pose: Pose, weight: number): void;
  finish(out: Pose): void;
}

export class PlainMixer extends PoseBlend implements Mixer {
  readonly #clips: Clip[];

  constructor({ skeleton, clips }: Model, space: Modifiers["blend"]) {
    super(skeleton, space);
    this.#clips = clips;
  }

  sample(clip: number, time: number, out: Pose): void {
    samplePose(this.#clips[clip], time, out);
  }
}
