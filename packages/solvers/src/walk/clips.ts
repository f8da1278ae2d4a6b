import { quote } from "@crowdfarm/common";
import type { Agents, CrowdFrame } from "@crowdfarm/crowd";
import { clamp, smoothstep } from "@crowdfarm/geometry";
import { gaitsOf, LOCOMOTION_STACK_DEPTH, Locomotion } from "../locomotion.ts";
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

  constructor({ cast, random, warn }: SolverInput<unknown>, { ids, character, scale }: Agents) {
    const [clipOf, phaseOf] = ["clip", "phase"].map(random);
    const repertoires = cast.map(({ name, clips }) => {
      const gaits = gaitsOf(clips);
      if (clips.length > 0 && gaits.length === 0) {
        warn(`none of the clips of ${quote(name)} travels, so it slides. Add a walk, or state a clip's speed`);
      }
      const still = clips.filter(({ gait }) => !gait);
      const talks = still.filter(({ clip }) => /talk/i.test(clip.name));
      const idles = still.filter((clip) => !talks.includes(clip));
      return { gaits, talks, idles: idles.length > 0 ? idles : talks };
    });
    const drawn = (clips: CastClip[], unit: number) => clips.at(drawWeighted(clips, unit));
    this.#locomotions = Array.from(ids, (id, agent) => {
      const { idles, gaits } = repertoires[character[agent]];
      return new Locomotion(drawn(idles, clipOf(id)), gaits, phaseOf(id));
    });
    this.#talks = Array.from(ids, (id, agent) => drawn(repertoires[character[agent]].talks, clipOf(id, 1)));
    this.#talkTimes = ids.map((id, agent) => phaseOf(id, 1) * (this.#talks[agent]?.clip.duration ?? 0));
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
