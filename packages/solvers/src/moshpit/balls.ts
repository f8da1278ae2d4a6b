import { type Model, restSize, samplePose, skinningMatrices } from "@crowdfarm/character";
import { remembering } from "@crowdfarm/common";
import { type Agents, type CrowdFrame, mainEntry, stackDepthOf } from "@crowdfarm/crowd";
import { anyCapsules, posedCapsules } from "@crowdfarm/motion";
import { turned } from "../doubles.ts";
import { ballAround } from "./ragdoll.ts";

const POSES_A_CLIP = 16;
/** The share of its longest side by which blends, modifiers and collisions may take a body beyond its clip. */
export const SLACK = 0.3;

/** A ball around wherever each agent's ragdoll can be on a frame, found without posing it. */
export class Balls {
  readonly centres: Float64Array;
  /** 0 for an agent that takes no part on the frame. */
  readonly radii: Float64Array;
  readonly #agents: Agents;
  /** By character, and then by clip counted from the rest pose: a middle and a radius. */
  readonly #known: (Float64Array | undefined)[][];
  readonly #models: Model[];
  readonly #capsulesOf = remembering(anyCapsules);

  constructor(agents: Agents, models: Model[]) {
    this.#agents = agents;
    this.centres = new Float64Array(3 * agents.ids.length);
    this.radii = new Float64Array(agents.ids.length);
    this.#models = models;
    this.#known = models.map(({ clips }) => Array.from({ length: clips.length + 1 }));
  }

  /** `frame` is a simulated one. */
  moveTo(frame: number, state: CrowdFrame): void {
    const { character, scale, carriers } = this.#agents;
    const { centres, radii } = this;
    const { positions, orientations, clips, weights } = state;
    const isStacked = stackDepthOf(state) > 1;
    const turn = new Float64Array(4);
    for (let agent = 0; agent < radii.length; agent++) {
      const main = isStacked ? mainEntry(state, agent) : agent;
      const clip = weights[main] > 0 ? clips[main] : -1;
      const ball = this.#known[character[agent]][clip + 1] ?? this.#measure(character[agent], clip);
      const rides = carriers !== undefined && carriers[agent] >= 0;
      radii[agent] = hasState(this.#agents, agent, frame) && !rides ? ball[3] * scale[agent] : 0;
      for (let i = 0; i < 4; i++) turn[i] = orientations[4 * agent + i];
      turned(turn, 0, ball, 0, turn, 0);
      for (let axis = 0; axis < 3; axis++)
        centres[3 * agent + axis] = positions[3 * agent + axis] + scale[agent] * turn[axis];
    }
  }

  #measure(character: number, clip: number): Float64Array {
    const model = this.#models[character];
    const { skeleton, clips } = model;
    const pose = skeleton.restPose.slice();
    const poses = Array.from({ length: POSES_A_CLIP }, (_, i) => {
      if (clip >= 0) samplePose(clips[clip], (clips[clip].duration * i) / POSES_A_CLIP, pose);
      return posedCapsules(this.#capsulesOf(model), skinningMatrices(skeleton, pose));
    });
    const { middle, radius } = ballAround(poses.flat());
    const ball = Float64Array.of(...middle, radius + SLACK * Math.max(...restSize(model)));
    this.#known[character][clip + 1] = ball;
    return ball;
  }
}

/** From the frame before its birth to the one after its death. */
export function hasState({ born, dies }: Agents, agent: number, frame: number): boolean {
  return born[agent] - 1 <= frame && frame <= dies[agent] + 1;
}

export function ballsMeet(centres: Float64Array, radii: Float64Array, a: number, b: number): boolean {
  const x = centres[3 * a] - centres[3 * b];
  const y = centres[3 * a + 1] - centres[3 * b + 1];
  const z = centres[3 * a + 2] - centres[3 * b + 2];
  return x * x + y * y + z * z < (radii[a] + radii[b]) ** 2;
}
