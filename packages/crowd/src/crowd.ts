import { type Clip, loopTime, type Model, type Pose } from "@crowdfarm/character";
import { affineFromTransform, type Floats, mixTransforms, ROTATION, SCALE, TRANSFORM } from "@crowdfarm/geometry";
import type { Agents, CrowdFrame } from "./cache.ts";
import { type Mixer, PlainMixer } from "./mixer.ts";
import type { Modifiers, Moment } from "./modifiers.ts";
import { applyOffsets, hasOffsets } from "./offsets.ts";
import { mainEntry, stackDepthOf } from "./stack.ts";
import { findTwins, type Twins } from "./twins.ts";

/**
 * One layer on some of a shot's frames: where each agent is and how it is posed. Every stage asks here, so they all
 * agree. Frames are the shot's. A moment is a frame and an offset from it of less than one frame, and an agent moves
 * from frame to frame as USD would move it, so that what the optimiser measures is what a renderer draws.
 */
export class Crowd {
  readonly agents: Agents;
  readonly count: number;
  /** In the order of `agents.characters`. */
  readonly models: Model[];
  readonly #frames: ReadonlyMap<number, CrowdFrame>;
  readonly #timeOffset: number;
  readonly #mixers: Mixer[];
  readonly #modifiers: Modifiers[] | undefined;
  readonly #moment = {} as Moment;
  readonly #transform = new Float64Array(TRANSFORM);
  readonly #neighbour = new Float64Array(TRANSFORM);

  /** `frames` holds each frame that will be asked about and its two neighbours. Simulated frame = frame + `timeOffset`. */
  constructor(
    agents: Agents,
    models: Model[],
    frames: ReadonlyMap<number, CrowdFrame>,
    timeOffset: number,
    modifiers?: Modifiers[],
  ) {
    this.#modifiers = modifiers;
    this.agents = agents;
    this.count = agents.ids.length;
    this.models = models;
    this.#frames = frames;
    this.#timeOffset = timeOffset;
    this.#mixers = models.map((model, character) => new PlainMixer(model, this.blendSpace(character)));
  }

  frame(frame: number): CrowdFrame {
    const state = this.#frames.get(frame);
    if (!state) throw new Error(`frame ${frame} of the crowd is not loaded`);
    return state;
  }

  modelOf(agent: number): Model {
    return this.models[this.agents.character[agent]];
  }

  blendSpace(character: number): Modifiers["blend"] {
    return this.#modifiers?.[character].blend ?? "local";
  }

  isAlive(agent: number, frame: number): boolean {
    const simulated = frame + this.#timeOffset;
    return this.agents.born[agent] <= simulated && simulated <= this.agents.dies[agent];
  }

  pose(agent: number, frame: number, offset: number, out: Pose): void {
    const mixer = this.#mixers[this.agents.character[agent]];
    this.play(agent, frame, mixer);
    out.set(mixer.open());
    if (offset === 0) return;
    this.play(agent, frame + Math.sign(offset), mixer);
    mixTransforms(out, 0, mixer.open(), 0, Math.abs(offset), out);
  }

  /** Of the living, through a frame's exposure or on other `frames`. Modifiers may pose each agent in its own way. */
  twins(frame: number, frames = [frame - 1, frame, frame + 1]): Twins {
    const states = this.#modifiers ? [] : frames.map((near) => this.frame(near));
    return findTwins(this.agents.character, states, (agent) => !this.#modifiers && this.isAlive(agent, frame));
  }

  /** Undefined for an agent in its rest pose. */
  mainClip(agent: number, frame: number): Clip | undefined {
    const { clips, weights } = this.frame(frame);
    const main = mainEntry(this.frame(frame), agent);
    return weights[main] > 0 ? this.modelOf(agent).clips[clips[main]] : undefined;
  }

  /** The clip that weighs most in an agent's pose, plus the share of it that has played: 2.5 is halfway through clip 2. */
  mainClipPhase(agent: number, frame: number): number {
    const { clips, times } = this.frame(frame);
    const main = mainEntry(this.frame(frame), agent);
    const clip = this.modelOf(agent).clips.at(clips[main]);
    return clips[main] + (clip?.duration ? loopTime(clip, times[main]) / clip.duration : 0);
  }

  /** From the agent's model to the world. The result is good until the next call. */
  transform(agent: number, frame: number, offset: number): Float64Array {
    const out = this.#transform;
    this.#readTransform(agent, frame, out);
    if (offset === 0) return out;
    this.#readTransform(agent, frame + Math.sign(offset), this.#neighbour);
    mixTransforms(out, 0, this.#neighbour, 0, Math.abs(offset), out);
    return out;
  }

  matrix(agent: number, frame: number, offset: number, out: Floats, at: number): void {
    affineFromTransform(this.transform(agent, frame, offset), 0, out, at);
  }

  #readTransform(agent: number, frame: number, out: Float64Array): void {
    const { positions, orientations } = this.frame(frame);
    for (let i = 0; i < 3; i++) out[i] = positions[3 * agent + i];
    for (let i = 0; i < 4; i++) out[ROTATION + i] = orientations[4 * agent + i];
    for (let i = 0; i < 3; i++) out[SCALE + i] = this.agents.scale[agent];
  }

  /** Leaves an agent's pose on a whole frame in a mixer of its character's clips. */
  play(agent: number, frame: number, mixer: Mixer): void {
    const state = this.frame(frame);
    const { clips, times, weights } = state;
    const character = this.agents.character[agent];
    const modifiers = this.#modifiers?.[character];
    const moment = this.#moment;
    if (modifiers) {
      moment.agent = agent;
      moment.scale = this.agents.scale[agent];
      moment.frame = frame + this.#timeOffset;
      moment.state = state;
    }

    const depth = stackDepthOf(state);
    let playing = 0;
    let total = 0;
    for (let at = agent * depth; at < (agent + 1) * depth; at++) {
      if (weights[at] <= 0) continue;
      playing++;
      total += weights[at];
    }
    mixer.start(playing, total);
    for (let at = agent * depth; at < (agent + 1) * depth; at++) {
      if (weights[at] <= 0) continue;
      const time = times[at] + (modifiers?.timeShift(moment, clips[at]) ?? 0);
      mixer.play(clips[at], loopTime(this.models[character].clips[clips[at]], time), weights[at]);
    }
    const offsets = state.offsets && hasOffsets(state.offsets, agent) ? state.offsets : undefined;
    if (offsets) applyOffsets(offsets, agent, mixer.open());
    modifiers?.apply(moment, mixer.open());
    if (offsets) applyOffsets(offsets, agent, mixer.open(), true);
  }
}
