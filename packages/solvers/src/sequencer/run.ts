import { timeStep } from "@crowdfarm/character";
import { type CrowdFrame, deepened, mainEntry, stackDepthOf } from "@crowdfarm/crowd";
import { vec3At } from "@crowdfarm/geometry";
import type { CastMember, Simulation, SolverInput } from "../solver.ts";
import { triggerOf } from "./cues.ts";
import { type OwnClip, Performer } from "./performer.ts";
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
  const owns: (OwnClip | undefined)[] = [];
  let slots = 1;

  return {
    agents,
    frameAt(frame) {
      const state = frameAt(frame);
      const living = [...performers.keys()].filter(
        (agent) => frame >= agents.born[agent] - 1 && frame <= agents.dies[agent] + 1,
      );
      for (const agent of living) {
        const performer = performers[agent];
        const position = vec3At(state.positions, 3 * agent);
        triggers.forEach((trigger, index) => {
          const at = trigger(agent, frame, position);
          if (at !== undefined) performer.cue(Math.max(start, at / fps), motion.cues[index].to);
        });
        owns[agent] = ownClipOf(cast[agents.character[agent]], state, agent, owns[agent], fps);
        performer.advance(frame / fps, owns[agent]);
        for (const { slot } of performer.stack.entries) slots = Math.max(slots, slot + 1);
      }
      const ownDepth = stackDepthOf(state);
      const stacked = deepened(state, ownDepth + slots);
      for (const agent of living) write(performers[agent], stacked, agent * (ownDepth + slots), ownDepth);
      return stacked;
    },
  };
}

function ownClipOf({ clips }: CastMember, state: CrowdFrame, agent: number, before: OwnClip | undefined, fps: number) {
  const main = mainEntry(state, agent);
  const clip = state.weights[main] > 0 ? clips.find(({ index }) => index === state.clips[main]) : undefined;
  const time = state.times[main];
  const rate = before && before.clip === clip ? timeStep(before.time, time, clip.clip.duration) * fps : 1;
  return clip && { clip, time, rate };
}

function write({ stack }: Performer, { clips, times, weights }: CrowdFrame, first: number, ownDepth: number): void {
  let own = 0;
  for (const entry of stack.entries) {
    if (!entry.clip) {
      own += entry.weight;
      continue;
    }
    const at = first + ownDepth + entry.slot;
    clips[at] = entry.clip.index;
    times[at] = timeOf(entry);
    weights[at] = entry.weight;
  }
  for (let at = first; at < first + ownDepth; at++) {
    weights[at] *= own;
    // What does not change from frame to frame is stored once.
    if (weights[at] === 0) times[at] = 0;
  }
}
