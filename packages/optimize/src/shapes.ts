import type { Crowd } from "@crowdfarm/crowd";
import type { OptimiserKernel } from "./kernel/optimiser-kernel.ts";

/** A layer's living agents on one frame, by shape: one character at one level of detail in one leader's pose. */
export class Shapes {
  count = 0;
  /** Each agent's, or -1. It is in the kernel. */
  readonly of: Int32Array;
  // By shape.
  readonly leaders: Int32Array;
  readonly firsts: Int32Array;
  readonly isShared: Uint8Array;
  readonly #crowd: Crowd;
  /** Each leader's shapes are a list: its latest, and from each shape the one before. */
  readonly #latest: Int32Array;
  readonly #before: Int32Array;

  constructor(kernel: OptimiserKernel, crowd: Crowd) {
    this.#crowd = crowd;
    this.of = kernel.make(Int32Array, crowd.count);
    [this.leaders, this.firsts, this.#latest, this.#before] = [0, 1, 2, 3].map(() => new Int32Array(crowd.count));
    this.isShared = new Uint8Array(crowd.count);
  }

  sort(frame: number, leaders: Int32Array, lods: Uint8Array): void {
    const crowd = this.#crowd;
    const { character } = crowd.agents;
    const latest = this.#latest.fill(-1);
    this.count = 0;
    for (let agent = 0; agent < crowd.count; agent++) {
      if (!crowd.isAlive(agent, frame)) {
        this.of[agent] = -1;
        continue;
      }
      const leader = leaders[agent];
      let shape = latest[leader];
      for (; shape >= 0; shape = this.#before[shape]) {
        const first = this.firsts[shape];
        if (character[first] === character[agent] && lods[first] === lods[agent]) break;
      }
      if (shape >= 0) {
        this.isShared[shape] = 1;
      } else {
        shape = this.count++;
        this.leaders[shape] = leader;
        this.firsts[shape] = agent;
        this.isShared[shape] = 0;
        this.#before[shape] = latest[leader];
        latest[leader] = shape;
      }
      this.of[agent] = shape;
    }
  }
}
