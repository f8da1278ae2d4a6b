import { clamp } from "@crowdfarm/geometry";
import type { Agents, CrowdFrame } from "./cache.ts";

/** A stored cache, of which only a part is held at a time. */
export interface OpenCache {
  agents: Agents;
  /** Some ascending simulated frames. */
  read(frames: number[]): AsyncGenerator<[frame: number, state: CrowdFrame]>;
}

type Places = Pick<CrowdFrame, "positions" | "orientations">;

/** Where a cache's agents are on a run of frames, without their poses. */
export class Tracks {
  readonly agents: Agents;
  readonly first: number;
  readonly last: number;
  readonly #places: Places[] = [];

  private constructor(agents: Agents, first: number, last: number) {
    this.agents = agents;
    this.first = first;
    this.last = last;
  }

  /** `visit` sees each whole frame as it passes. */
  static async read(
    { agents, read }: OpenCache,
    [first, last]: [number, number],
    visit?: (frame: number, state: CrowdFrame) => void,
  ): Promise<Tracks> {
    const tracks = new Tracks(agents, first, last);
    for await (const [frame, state] of read(Array.from({ length: last - first + 1 }, (_, i) => first + i))) {
      // A decoded column is a view that would keep its whole chunk in memory.
      const kept = (name: keyof Places) => {
        const before = tracks.#places.at(-1)?.[name];
        return before?.every((value, i) => value === state[name][i]) ? before : state[name].slice();
      };
      tracks.#places.push({ positions: kept("positions"), orientations: kept("orientations") });
      visit?.(frame, state);
    }
    return tracks;
  }

  /** The nearest frame that it holds. */
  at(frame: number): Places {
    return this.#places[clamp(frame, this.first, this.last) - this.first];
  }

  /** The first and last frame on which it knows where an agent is. */
  span(agent: number): [first: number, last: number] {
    return [Math.max(this.first, this.agents.born[agent] - 1), Math.min(this.last, this.agents.dies[agent] + 1)];
  }
}
