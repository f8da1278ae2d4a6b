import { timeStep } from "@crowdfarm/character";
import { type Agents, type CrowdFrame, mainEntry } from "@crowdfarm/crowd";
import type { CastMember } from "../solver.ts";
import type { OwnClip } from "./performer.ts";

/** What the solver itself has each agent play, and how fast, going by the frame before. */
export class OwnClips {
  readonly #cast: CastMember[];
  readonly #character: Uint16Array;
  readonly #fps: number;
  /** By agent. A clip is -1 where there was none. */
  readonly #clips: Int32Array;
  readonly #times: Float32Array;

  constructor(cast: CastMember[], { character }: Agents, fps: number) {
    this.#cast = cast;
    this.#character = character;
    this.#fps = fps;
    this.#clips = new Int32Array(character.length).fill(-1);
    this.#times = new Float32Array(character.length);
  }

  of(agent: number, state: CrowdFrame): OwnClip | undefined {
    const main = mainEntry(state, agent);
    const clip = this.#cast[this.#character[agent]].clips.find(({ index }) => index === state.clips[main]);
    if (!clip || state.weights[main] <= 0) return undefined;
    const time = state.times[main];
    const goesOn = this.#clips[agent] === clip.index;
    return { clip, time, rate: goesOn ? timeStep(this.#times[agent], time, clip.clip.duration) * this.#fps : 1 };
  }

  /** On every frame, after `of`. */
  remember(agent: number, state: CrowdFrame): void {
    const main = mainEntry(state, agent);
    this.#clips[agent] = state.weights[main] > 0 ? state.clips[main] : -1;
    this.#times[agent] = state.times[main];
  }
}
