import type { Crowd } from "@crowdfarm/crowd";
import { type OptimiserKernel, Scratch } from "./optimiser-kernel.ts";
import { PosedBoxes } from "./posed-boxes.ts";
import { Rig } from "./rig.ts";

/** Past this, further agents are posed afresh each time. */
const MOST_KEPT_BYTES = 192 * 2 ** 20;
const KEPT_FRAMES = 3;

/**
 * A layer's poses, in the kernel. They are those of `Crowd.pose`, to rounding. Each result is good until the next call.
 * Any `Crowd` of the layer may be asked about, whichever frames it holds.
 */
export class Poser {
  readonly #kernel: OptimiserKernel;
  readonly #characters: Uint16Array;
  readonly #rigs: (Rig | undefined)[];
  readonly #boxes: (PosedBoxes | undefined)[];
  /** A frame's pose serves three exposures, so an agent has a ring of three: where it is, and each one's frame. */
  readonly #ringsAt: Uint32Array;
  readonly #frames: Float64Array;
  /** What is left for further rings. */
  #roomBytes: number;
  readonly #spare: Scratch;

  /** It keeps a `share` of the usual bytes. */
  constructor(kernel: OptimiserKernel, { agents, models }: Pick<Crowd, "agents" | "models">, share = 1) {
    this.#kernel = kernel;
    this.#roomBytes = share * MOST_KEPT_BYTES;
    this.#characters = agents.character;
    this.#rigs = models.map(() => undefined);
    this.#boxes = models.map(() => undefined);
    this.#ringsAt = new Uint32Array(agents.ids.length);
    this.#frames = new Float64Array(KEPT_FRAMES * agents.ids.length);
    this.#spare = new Scratch(kernel);
  }

  /** A large cast is mostly drawn as far bodies, so a rig is made only when it is needed. */
  rigOf(crowd: Crowd, agent: number): Rig {
    const character = this.#characters[agent];
    this.#rigs[character] ??= new Rig(this.#kernel, crowd.models[character], crowd.blendSpace(character));
    return this.#rigs[character];
  }

  /** Writes the bounds of an agent's own body in a pose. */
  bound(crowd: Crowd, agent: number, poseAt: number, boundsAt: number): void {
    const character = this.#characters[agent];
    this.#boxes[character] ??= new PosedBoxes(this.#kernel, [crowd.models[character]]);
    const boxes = this.#boxes[character];
    boxes.pose(this.rigOf(crowd, agent), poseAt, boxes.spareAt, boundsAt);
  }

  /** For a pose that is needed only once. */
  onFrame(crowd: Crowd, agent: number, frame: number): number {
    const rig = this.rigOf(crowd, agent);
    crowd.play(agent, frame, rig);
    return rig.close();
  }

  at(crowd: Crowd, agent: number, frame: number, offset: number): number {
    let nowAt = this.#kept(crowd, agent, frame);
    if (offset === 0) return nowAt;
    const { run } = this.#kernel;
    const { poseBytes, fours } = this.rigOf(crowd, agent);
    const outAt = this.#spare.holding(poseBytes).byteOffset;
    if (this.#ringsAt[agent] === 0) {
      run.copyPose(nowAt, fours, outAt);
      nowAt = outAt;
    }
    run.mixPoses(nowAt, this.#kept(crowd, agent, frame + Math.sign(offset)), Math.abs(offset), fours, outAt);
    return outAt;
  }

  #kept(crowd: Crowd, agent: number, frame: number): number {
    const { poseBytes, fours } = this.rigOf(crowd, agent);
    if (this.#ringsAt[agent] === 0) {
      if (this.#roomBytes < 0) return this.onFrame(crowd, agent, frame);
      this.#ringsAt[agent] = this.#kernel.reserve(KEPT_FRAMES * poseBytes);
      this.#roomBytes -= KEPT_FRAMES * poseBytes;
      this.#frames.fill(Number.NaN, KEPT_FRAMES * agent, KEPT_FRAMES * (agent + 1));
    }
    const turn = frame - KEPT_FRAMES * Math.floor(frame / KEPT_FRAMES);
    const at = this.#ringsAt[agent] + turn * poseBytes;
    if (this.#frames[KEPT_FRAMES * agent + turn] !== frame) {
      this.#kernel.run.copyPose(this.onFrame(crowd, agent, frame), fours, at);
      this.#frames[KEPT_FRAMES * agent + turn] = frame;
    }
    return at;
  }
}
