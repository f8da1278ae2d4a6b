import { type CrowdFrame, stackDepthOf } from "@crowdfarm/crowd";
import type { Vec3 } from "@crowdfarm/geometry";
import type { Simulation, SolverInput } from "../solver.ts";
import { Coasting } from "./coasting.ts";
import { triggerOf } from "./cues.ts";
import { OwnClips } from "./own-clips.ts";
import { Performer } from "./performer.ts";
import type { Motion } from "./plan.ts";
import { Repertoire } from "./repertoire.ts";
import { timeOf } from "./stack.ts";

/** Seconds before the first frame for which cues still count. Those before that only set the state. */
const LONGEST_RUN_UP = 600;

/** Plays a motion tree over any solver's agents. The solver's own clips keep the first places of each stack. */
export function withMotion(
  { agents, frameAt }: Simulation,
  motion: Motion,
  input: Omit<SolverInput<unknown>, "params">,
): Simulation {
  const { cast, random, fps, first } = input;
  const repertoires = new Map<number, Repertoire>();
  const earliest = Math.min(first - 1, ...motion.cues.flatMap(({ frame }) => frame ?? [])) / fps;
  const start = Math.max(earliest, (first - 1) / fps - LONGEST_RUN_UP);
  const drawOf = random("sequence");
  const performers = Array.from(agents.ids, (id, agent) => {
    const character = agents.character[agent];
    const repertoire = repertoires.get(character) ?? new Repertoire(cast[character], motion);
    repertoires.set(character, repertoire);
    let draws = 0;
    return new Performer(motion, repertoire, () => drawOf(id, draws++), start);
  });
  const triggers = motion.cues.map((cue, index) => triggerOf(cue, index, agents, input));
  const { born, dies, character } = agents;
  const hasState = (agent: number, frame: number) => frame >= born[agent] - 1 && frame <= dies[agent] + 1;
  const ownClips = new OwnClips(cast, agents, fps);
  const coasting = new Coasting(performers.length);
  const hasGaits = cast.map(({ clips }) => clips.some(({ gait }) => gait));
  const position: Vec3 = [0, 0, 0];
  let slots = 1;
  let stacks: Stacks = { clips: new Uint16Array(0), times: new Float32Array(0), weights: new Float32Array(0) };

  function advance(agent: number, frame: number, state: CrowdFrame): void {
    const now = frame / fps;
    for (let axis = 0; axis < 3; axis++) position[axis] = state.positions[3 * agent + axis];
    for (let index = 0; index < triggers.length; index++) {
      const at = triggers[index](agent, frame, position);
      if (at === undefined) continue;
      performers[agent].cue(Math.max(start, at / fps), motion.cues[index].to);
      coasting.stop(agent);
    }
    if (!coasting.isCoasting(agent, now)) {
      const performer = performers[agent];
      performer.advance(now, ownClips.of(agent, state));
      for (const { slot } of performer.stack.entries) slots = Math.max(slots, slot + 1);
      if (!hasGaits[character[agent]]) coasting.offer(agent, performer, now);
    }
    ownClips.remember(agent, state);
  }

  return {
    agents,
    frameAt(frame) {
      const state = frameAt(frame);
      const now = frame / fps;
      for (let agent = 0; agent < performers.length; agent++) if (hasState(agent, frame)) advance(agent, frame, state);
      const ownDepth = stackDepthOf(state);
      const depth = ownDepth + slots;
      stacks = emptied(stacks, depth * performers.length);
      const stacked = { ...state, ...stacks };
      const { clips, times, weights } = stacks;
      for (let agent = 0; agent < performers.length; agent++) {
        const first = agent * depth;
        let own = 1;
        if (hasState(agent, frame)) {
          own = coasting.isCoasting(agent, now)
            ? coasting.write(agent, now, stacked, first + ownDepth)
            : write(performers[agent], stacks, first + ownDepth);
        }
        for (let from = agent * ownDepth, to = first; to < first + ownDepth; from++, to++) {
          clips[to] = state.clips[from];
          weights[to] = own * state.weights[from];
          // What does not change from frame to frame is stored once.
          times[to] = weights[to] === 0 ? 0 : state.times[from];
        }
      }
      return stacked;
    },
  };
}

type Stacks = Pick<CrowdFrame, "clips" | "times" | "weights">;

function emptied({ clips, times, weights }: Stacks, length: number): Stacks {
  if (clips.length === length) return { clips: clips.fill(0), times: times.fill(0), weights: weights.fill(0) };
  return { clips: new Uint16Array(length), times: new Float32Array(length), weights: new Float32Array(length) };
}

/** Into a stack whose slots begin at `first`. Returns the weight that is left to the solver's own clips. */
function write({ stack }: Performer, { clips, times, weights }: Stacks, first: number): number {
  let own = 0;
  for (const entry of stack.entries) {
    if (!entry.clip) {
      own += entry.weight;
      continue;
    }
    clips[first + entry.slot] = entry.clip.index;
    times[first + entry.slot] = timeOf(entry);
    weights[first + entry.slot] = entry.weight;
  }
  return own;
}
