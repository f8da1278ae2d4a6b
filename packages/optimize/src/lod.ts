import type { Model } from "@crowdfarm/character";
import type { Agents, Crowd } from "@crowdfarm/crowd";
import { type Camera, pictureRect, shutterOffsets, viewAt } from "@crowdfarm/geometry";
import { BOUNDS, OptimiserKernel } from "./kernel/optimiser-kernel.ts";
import { Placings } from "./kernel/placings.ts";
import { Poser } from "./kernel/poser.ts";

/** For each agent of a layer, over some frames. */
export interface Sizes {
  /** Pixels; 0 for an agent that never comes near the picture. */
  largest: Float32Array;
  /** Its greatest height within the picture. */
  tallest: Float32Array;
  /** 1 if it lives on some frame. */
  lives: Uint8Array;
  /** On how many frames it is in the picture, hidden or not. */
  inCamera: Uint32Array;
}

/** Finds each agent's largest size on screen, from its joint boxes and before any skinning. */
export class ScreenSizes {
  readonly #kernel = new OptimiserKernel();
  readonly #sizes: Sizes;
  readonly #camera: Camera;
  readonly #poser: Poser;
  readonly #placings: Placings;
  readonly #pictureAt: number;
  readonly #surroundingsAt: number;
  /** The agents by character, which keeps each one's clips in the processor's cache. */
  readonly #order: Uint32Array;
  // Of the frame in hand. Each agent's row of the bounds is -1 when it is dead.
  readonly #rows: Int32Array;
  readonly #boundsAt: number;
  readonly #isInPicture: Uint8Array;

  /** An agent within `margin` of the picture may show in overscan or in a shadow, so it is sized as if it were inside. */
  constructor(agents: Agents, models: Model[], camera: Camera, margin: number) {
    const kernel = this.#kernel;
    const count = agents.ids.length;
    this.#sizes = {
      largest: kernel.make(Float32Array, count),
      tallest: kernel.make(Float32Array, count),
      lives: new Uint8Array(count),
      inCamera: new Uint32Array(count),
    };
    this.#camera = camera;
    this.#poser = new Poser(kernel, { agents, models });
    this.#placings = new Placings(kernel, agents);
    this.#pictureAt = kernel.rect(pictureRect(camera));
    this.#surroundingsAt = kernel.rect(pictureRect(camera, margin));
    this.#order = Uint32Array.from(agents.character.keys()).sort(
      (a, b) => agents.character[a] - agents.character[b] || a - b,
    );
    this.#rows = kernel.make(Int32Array, count);
    this.#boundsAt = kernel.reserve(BOUNDS * count);
    this.#isInPicture = kernel.make(Uint8Array, count);
  }

  get sizes(): Sizes {
    const { largest, tallest } = this.#sizes;
    return { ...this.#sizes, largest: largest.slice(), tallest: tallest.slice() };
  }

  measure(crowd: Crowd, frame: number): void {
    const { largest, tallest, inCamera } = this.#sizes;
    const isInPicture = this.#isInPicture;
    this.#bound(crowd, frame);
    for (const offset of shutterOffsets(this.#camera.shutter)) {
      this.#kernel.run.measureSizes(
        this.#placings.aim(0, crowd, frame, offset, viewAt(this.#camera, frame + offset)),
        crowd.count,
        this.#rows.byteOffset,
        this.#boundsAt,
        this.#surroundingsAt,
        this.#pictureAt,
        largest.byteOffset,
        tallest.byteOffset,
        isInPicture.byteOffset,
      );
    }
    for (let agent = 0; agent < crowd.count; agent++) inCamera[agent] += isInPicture[agent];
    isInPicture.fill(0);
  }

  #bound(crowd: Crowd, frame: number): void {
    const rows = this.#rows;
    const { first } = crowd.twins(frame);
    for (let i = 0, row = 0; i < crowd.count; i++) {
      const agent = this.#order[i];
      if (!crowd.isAlive(agent, frame)) {
        rows[agent] = -1;
        continue;
      }
      this.#sizes.lives[agent] = 1;
      rows[agent] = first[agent] === agent ? row++ : rows[first[agent]];
      if (first[agent] !== agent) continue;
      this.#poser.bound(crowd, agent, this.#poser.onFrame(crowd, agent, frame), this.#boundsAt + BOUNDS * rows[agent]);
    }
  }
}

/** Adds the sizes over further frames to `total`. */
export function addSizes(total: Sizes, { largest, tallest, lives, inCamera }: Sizes): void {
  for (let agent = 0; agent < largest.length; agent++) {
    total.largest[agent] = Math.max(total.largest[agent], largest[agent]);
    total.tallest[agent] = Math.max(total.tallest[agent], tallest[agent]);
    total.lives[agent] |= lives[agent];
    total.inCamera[agent] += inCamera[agent];
  }
}

/** For each agent, how many of the `pixels` it stays below. None, if it is promoted. */
export function stepsBelow({ largest }: Sizes, { promoted }: Agents, pixels: number[]): Uint8Array {
  const steps = new Uint8Array(largest.length);
  for (const threshold of pixels) {
    for (let agent = 0; agent < steps.length; agent++)
      if (largest[agent] < threshold && !promoted?.[agent]) steps[agent]++;
  }
  return steps;
}
