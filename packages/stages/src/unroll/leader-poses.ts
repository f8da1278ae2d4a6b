import type { Pose } from "@crowdfarm/character";
import type { Crowd } from "@crowdfarm/crowd";
import { mixTransforms } from "@crowdfarm/geometry";

/** Poses leaders of one skeleton through their exposures. A frame and its neighbours take turns in three poses. */
export class LeaderPoses {
  readonly #crowd: Crowd;
  readonly #held: { leader: number; frame: number; pose: Pose }[];

  constructor(crowd: Crowd, restPose: Pose) {
    this.#crowd = crowd;
    this.#held = [0, 1, 2].map(() => ({ leader: -1, frame: 0, pose: restPose.slice() }));
  }

  /** As `Crowd.pose`. Asked in order of time, it works out each frame of a leader once. */
  pose(leader: number, frame: number, offset: number, out: Pose): void {
    const pose = this.#on(leader, frame);
    if (offset === 0) out.set(pose);
    else mixTransforms(pose, 0, this.#on(leader, frame + Math.sign(offset)), 0, Math.abs(offset), out);
  }

  #on(leader: number, frame: number): Pose {
    const held = this.#held[((frame % 3) + 3) % 3];
    if (held.leader !== leader || held.frame !== frame) this.#crowd.pose(leader, frame, 0, held.pose);
    held.leader = leader;
    held.frame = frame;
    return held.pose;
  }
}
