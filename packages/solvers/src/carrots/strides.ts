import { type CrowdFrame, mainEntry, makeFrame, stackDepthOf } from "@crowdfarm/crowd";
import { multiplyQuatsAt, rotateVector, shortestTurn } from "@crowdfarm/geometry";
import { gaitsOf, LOCOMOTION_STACK_DEPTH, TURNING_STACK_DEPTH } from "../locomotion.ts";
import { locomotionsOf } from "../locomotions.ts";
import type { Simulation, SolverInput } from "../solver.ts";

/** Seconds over which speed and turn are steadied before they choose clips. */
const STEADYING = 0.12;
const FLYING_CLIP = /fly|flap/i;

/**
 * Gives agents the clips for how they move: by their speed and their turn, about their own up. With `hasClips`, those
 * who fly or have no gait keep what the solver has them play, and all keep what it plays over their gaits.
 */
export function withStrides({ agents: given, frameAt }: Simulation, input: SolverInput<unknown>, hasClips: boolean) {
  const { cast, fps, last } = input;
  const count = given.ids.length;
  const extra = Math.max(0, given.stackDepth - LOCOMOTION_STACK_DEPTH);
  const agents = { ...given, stackDepth: TURNING_STACK_DEPTH + extra };
  const locomotions = locomotionsOf(input, agents, true);
  const walks = cast.map(({ clips }) => gaitsOf(clips).length > 0);
  const { clips, times, weights } = makeFrame(agents);
  const [speeds, turns] = [new Float64Array(count), new Float64Array(count)];
  const easing = 1 - Math.exp(-1 / (STEADYING * fps));
  const [move, turn] = [new Float64Array(3), new Float64Array(4)];
  let before: CrowdFrame | undefined;
  let next: CrowdFrame | undefined;

  function stride(agent: number, from: CrowdFrame, to: CrowdFrame, share: number, out: CrowdFrame): void {
    for (let axis = 0; axis < 3; axis++) move[axis] = to.positions[3 * agent + axis] - from.positions[3 * agent + axis];
    rotateVector(to.orientations, 4 * agent, move, 0, move, 0, -1);
    multiplyQuatsAt(from.orientations, 4 * agent, to.orientations, 4 * agent, turn, 0, -1);
    const distance = Math.sqrt(move[0] * move[0] + move[2] * move[2]) / agents.scale[agent];
    speeds[agent] += share * (distance * fps - speeds[agent]);
    turns[agent] += share * (shortestTurn(2 * Math.atan2(turn[1], turn[3])) * fps - turns[agent]);
    locomotions[agent].step(1 / fps, distance, speeds[agent], out, agent, turns[agent]);
  }

  function keepsOwn(state: CrowdFrame, agent: number): boolean {
    const character = agents.character[agent];
    const main = cast[character].model.clips.at(state.clips[mainEntry(state, agent)]);
    return hasClips && (!walks[character] || FLYING_CLIP.test(main?.name ?? ""));
  }

  /** The solver's entries from number `from` on. Returns their weight. */
  function copyOwn(state: CrowdFrame, agent: number, from: number): number {
    const depth = stackDepthOf(state);
    let total = 0;
    for (let i = from; i < Math.min(depth, given.stackDepth); i++) {
      const at = agent * agents.stackDepth + (i < LOCOMOTION_STACK_DEPTH ? i : i + 1);
      clips[at] = state.clips[agent * depth + i];
      times[at] = state.times[agent * depth + i];
      weights[at] = state.weights[agent * depth + i];
      total += weights[at];
    }
    return total;
  }

  return {
    agents,
    frameAt(frame: number): CrowdFrame {
      // One frame ahead, so that an agent is in its stride from the first.
      const state = next ?? structuredClone(frameAt(frame));
      next = frame <= last ? structuredClone(frameAt(frame + 1)) : state;
      const out = { ...state, clips, times, weights };
      for (let agent = 0; agent < count; agent++) {
        if (frame < agents.born[agent] - 1 || frame > agents.dies[agent] + 1) continue;
        const first = agent * agents.stackDepth;
        weights.fill(0, first, first + agents.stackDepth);
        if (keepsOwn(state, agent)) {
          copyOwn(state, agent, 0);
          continue;
        }
        if (before && frame >= agents.born[agent]) stride(agent, before, state, easing, out);
        else stride(agent, state, next, 1, out);
        const left = Math.max(0, 1 - copyOwn(state, agent, LOCOMOTION_STACK_DEPTH));
        for (let at = first; at < first + TURNING_STACK_DEPTH; at++) weights[at] *= left;
      }
      before = state;
      return out;
    },
  };
}
