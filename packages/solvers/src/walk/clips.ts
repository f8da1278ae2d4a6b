import type { Agents, CrowdFrame } from "@crowdfarm/crowd";
import { clamp, smoothstep } from "@crowdfarm/geometry";
import { LOCOMOTION_STACK_DEPTH, type Locomotion } from "../locomotion.ts";
import { locomotionsOf, warnOfSliding } from "../locomotions.ts";
import { drawWeighted } from "../random.ts";
import type { CastClip, SolverInput } from "../solver.ts";

export const WALK_STACK_DEPTH = LOCOMOTION_STACK_DEPTH + 1;

/** Seconds over which talk fades in or out. */
const TALK_FADE = 0.6;

/** Fills agents' stacks: standing and the gaits by speed, and talk over them. */
export class Clips {
  readonly #locomotions: Locomotion[];
  readonly #talks: (CastClip | undefined)[];
  readonly #talkTimes: Float64Array;
  /** From 0 to 1. */
  readonly #talking: Float64Array;
  readonly #scale: Float32Array;

  constructor(input: SolverInput<unknown>, agents: Agents) {
    const { cast, random, warn } = input;
    const { ids, character, scale } = agents;
    const talks = cast.map(({ clips }) => clips.filter(isTalk));
    const others = cast.map((member) => {
      // With nothing else to stand in, a character idles in its talk.
      const hasIdle = member.clips.some((clip) => !clip.gait && !isTalk(clip));
      return hasIdle ? { ...member, clips: member.clips.filter((clip) => !isTalk(clip)) } : member;
    });
    warnOfSliding(cast, warn);
    const [clipOf, phaseOf] = ["talkClip", "talkPhase"].map(random);
    this.#locomotions = locomotionsOf({ ...input, cast: others }, agents);
    this.#talks = Array.from(ids, (id, agent) =>
      talks[character[agent]].at(drawWeighted(talks[character[agent]], clipOf(id))),
    );
    this.#talkTimes = ids.map((id, agent) => phaseOf(id) * (this.#talks[agent]?.clip.duration ?? 0));
    this.#talking = new Float64Array(ids.length).fill(Number.NaN);
    this.#scale = scale;
  }

  step(seconds: number, speed: number, isTalking: boolean, frame: CrowdFrame, agent: number): void {
    const ownSpeed = speed / this.#scale[agent];
    this.#locomotions[agent].step(seconds, ownSpeed * seconds, ownSpeed, frame, agent);
    const talk = this.#talks[agent];
    if (!talk) return;
    const before = Number.isNaN(this.#talking[agent]) ? Number(isTalking) : this.#talking[agent];
    this.#talking[agent] = clamp(before + (isTalking ? seconds : -seconds) / TALK_FADE, 0, 1);
    const weight = smoothstep(0, 1, this.#talking[agent]);
    const at = WALK_STACK_DEPTH * agent + LOCOMOTION_STACK_DEPTH;
    if (weight > 0) this.#talkTimes[agent] += seconds;
    for (let own = at - LOCOMOTION_STACK_DEPTH; own < at; own++) frame.weights[own] *= 1 - weight;
    frame.clips[at] = talk.index;
    frame.times[at] = this.#talkTimes[agent];
    frame.weights[at] = weight;
  }
}

function isTalk({ clip, alias, gait }: CastClip): boolean {
  return !gait && /talk/i.test(alias ?? clip.name);
}
