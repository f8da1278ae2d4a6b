import type { Sight } from "@crowdfarm/optimize";
import type { Spawn } from "./blueprint.ts";
import type { Instance } from "./population.ts";

export type Closeness = ReturnType<Sight["closest"]>;

/** A spawn that may happen. What rides on an agent is as near as that agent. */
interface Candidate {
  spawn: Spawn;
  instance: Instance;
  closeness: Closeness;
  pixels: number;
}

/** So that a small budget does not sort at every offer. */
const SPARE = 1000;

const largestFirst = (a: Candidate, b: Candidate) => b.pixels - a.pixels || a.instance.id - b.instance.id;

/** The agents that spawns may still add, and the spawns that wait for them. */
export class Budget {
  left: number;
  refused = 0;
  #waiting: Candidate[] = [];

  constructor(agents: number) {
    this.left = agents;
  }

  /** Each takes at least one agent, so no more than are left need wait. */
  offer(candidate: Candidate): void {
    if (this.#waiting.push(candidate) > 2 * this.left + SPARE)
      this.refused += this.#waiting.sort(largestFirst).splice(this.left).length;
  }

  /** A generation at a time, the largest on screen first. What is offered meanwhile makes the next. */
  *candidates(): Generator<Candidate> {
    while (this.#waiting.length > 0) {
      const generation = this.#waiting.sort(largestFirst);
      this.#waiting = [];
      yield* generation;
    }
  }
}
