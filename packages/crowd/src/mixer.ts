import { type Clip, type Model, type Pose, PoseBlend, samplePose } from "@crowdfarm/character";
import type { Modifiers } from "./modifiers.ts";

/** Plays one character's clips into a pose, and blends them as `PoseBlend` does. */
export interface Mixer {
  /** Starts a pose of some clips, whose weights come to `total`. With none, it is the rest pose. */
  start(clips: number, total: number): void;
  play(clip: number, time: number, weight: number): void;
  /** The pose, once its clips have played. It may be changed in place, and is good until the next is started. */
  open(): Pose;
}

export class PlainMixer implements Mixer {
  readonly #clips: Clip[];
  readonly #blend: PoseBlend;
  readonly #pose: Pose;
  #isBlending = false;

  constructor({ skeleton, clips }: Model, space: Modifiers["blend"]) {
    this.#clips = clips;
    this.#blend = new PoseBlend(skeleton, space);
    this.#pose = skeleton.restPose.slice();
  }

  start(clips: number): void {
    this.#isBlending = clips !== 1;
  }

  play(clip: number, time: number, weight: number): void {
    samplePose(this.#clips[clip], time, this.#pose);
    if (this.#isBlending) this.#blend.add(this.#pose, weight);
  }

  open(): Pose {
    if (this.#isBlending) this.#blend.finish(this.#pose);
    this.#isBlending = false;
    return this.#pose;
  }
}
