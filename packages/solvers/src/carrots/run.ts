import { rotateVector } from "@crowdfarm/geometry";
import { sideOfTurn } from "../locomotion.ts";
import type { CastMember, Simulation, SolverInput } from "../solver.ts";
import { Follower } from "./follower.ts";
import type { Carrots } from "./plan.ts";
import { withStrides } from "./strides.ts";

const UP = [0, 1, 0];
const FORWARD = [0, 0, 1];

/** The cast for a solver whose agents are only carrots. It would take turn clips for gaits. */
export function withoutTurns(cast: CastMember[]): CastMember[] {
  return cast.map((member) => ({ ...member, clips: member.clips.filter((clip) => sideOfTurn(clip) < 0) }));
}

/** Makes a solver's agents the carrots of agents who follow them. Each keeps its carrot's up, and its height over the ground. */
export function withCarrots(solved: Simulation, carrots: Carrots, input: SolverInput<unknown>): Simulation {
  const { agents, groundAt } = solved;
  const { fps } = input;
  const count = agents.ids.length;
  const follower = new Follower(count, carrots, fps);
  const tilt = (carrots.tilt ?? !groundAt) ? 1 : 0;
  const [before, velocities, ups, forwards] = Array.from({ length: 4 }, () => new Float64Array(3 * count));
  const positions = new Float32Array(3 * count);
  const orientations = new Float32Array(4 * count).map((_, i) => (i % 4 === 3 ? 1 : 0));

  function keepToGround(targets: Float32Array, at: number): void {
    const own = follower.positions;
    if (!groundAt) return;
    const rise =
      groundAt(own[at], targets[at + 1], own[at + 2]) - groundAt(targets[at], targets[at + 1], targets[at + 2]);
    own[at + 1] = targets[at + 1] + (Number.isFinite(rise) ? rise : 0);
    follower.velocities[at + 1] = 0;
  }

  function frameAt(frame: number) {
    const state = solved.frameAt(frame);
    const targets = state.positions;
    for (let agent = 0, at = 0; agent < count; agent++, at += 3) {
      const age = frame - agents.born[agent];
      if (age < -1 || frame > agents.dies[agent] + 1) continue;
      rotateVector(state.orientations, 4 * agent, UP, 0, ups, at);
      if (age === -1) {
        rotateVector(state.orientations, 4 * agent, FORWARD, 0, forwards, at);
        follower.start(agent, targets, velocities, ups, forwards);
      } else {
        // It is born at its carrot's speed.
        for (let i = at; age === 0 && i < at + 3; i++) velocities[i] = (targets[i] - before[i]) * fps;
        if (age === 0) follower.start(agent, before, velocities, ups, forwards);
        // On the ground, only the level part of the way is the controller's.
        if (groundAt) follower.positions[at + 1] = before[at + 1] = targets[at + 1];
        follower.step(agent, before, targets, ups, tilt);
        keepToGround(targets, at);
      }
      for (let i = at; i < at + 3; i++) positions[i] = follower.positions[i];
      follower.orient(agent, orientations);
    }
    before.set(targets);
    return { ...state, positions, orientations };
  }
  return { ...withStrides({ agents, frameAt }, input, true), groundAt };
}
