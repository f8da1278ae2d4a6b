import { type Model, restSize, samplePose, skinningMatrices } from "@crowdfarm/character";
import { remembering } from "@crowdfarm/common";
import { type Agents, type CrowdFrame, mainEntry } from "@crowdfarm/crowd";
import { rotateVector } from "@crowdfarm/geometry";
import { anyCapsules, posedCapsules } from "@crowdfarm/motion";
import { ballAround } from "./ragdoll.ts";

const POSES_A_CLIP = 16;
/** The share of its longest side by which blends, modifiers and collisions may take a body beyond its clip. */
export const SLACK = 0.3;

/** A ball around wherever each agent's ragdoll can be on a frame, found without posing it. */
export class Balls {
  readonly centres: Float64Array;
  /** 0 for an agent that takes no part on the frame. */
  readonly radii: Float32Array;
  readonly #agents: Agents;
  readonly #ballOf: ((clip: number) => ReturnType<typeof ballAround>)[];

  constructor(agents: Agents, models: Model[]) {
    this.#agents = agents;
    this.centres = new Float64Array(3 * agents.ids.length);
    this.radii = new Float32Array(agents.ids.length);
    const capsulesOf = remembering(anyCapsules);
    this.#ballOf = models.map((model) =>
      remembering((index: number) => {
        const { skeleton, clips } = model;
        const pose = skeleton.restPose.slice();
        const poses = Array.from({ length: POSES_A_CLIP }, (_, i) => {
          if (index >= 0) samplePose(clips[index], (clips[index].duration * i) / POSES_A_CLIP, pose);
          return posedCapsules(capsulesOf(model), skinningMatrices(skeleton, pose));
        });
        const { middle, radius } = ballAround(poses.flat());
        return { middle, radius: radius + SLACK * Math.max(...restSize(model)) };
      }),
    );
  }

  /** `frame` is a simulated one. */
  moveTo(frame: number, state: CrowdFrame): void {
    const { character, scale, carriers } = this.#agents;
    const { centres, radii } = this;
    for (let agent = 0; agent < radii.length; agent++) {
      const main = mainEntry(state, agent);
      const { middle, radius } = this.#ballOf[character[agent]](state.weights[main] > 0 ? state.clips[main] : -1);
      const rides = carriers !== undefined && carriers[agent] >= 0;
      radii[agent] = hasState(this.#agents, agent, frame) && !rides ? radius * scale[agent] : 0;
      rotateVector(state.orientations, 4 * agent, middle, 0, centres, 3 * agent);
      for (let at = 3 * agent; at < 3 * agent + 3; at++) centres[at] = state.positions[at] + scale[agent] * centres[at];
    }
  }
}

/** From the frame before its birth to the one after its death. */
export function hasState({ born, dies }: Agents, agent: number, frame: number): boolean {
  return born[agent] - 1 <= frame && frame <= dies[agent] + 1;
}

export function ballsMeet(centres: Float64Array, radii: ArrayLike<number>, a: number, b: number): boolean {
  let squared = 0;
  for (let axis = 0; axis < 3; axis++) squared += (centres[3 * a + axis] - centres[3 * b + axis]) ** 2;
  return squared < (radii[a] + radii[b]) ** 2;
}
