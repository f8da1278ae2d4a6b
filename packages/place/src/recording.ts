import { type Agents, mainEntry, type OpenCache, stackDepthOf, Tracks } from "@crowdfarm/crowd";
import { emptyBounds } from "@crowdfarm/geometry";

/** What placing needs to know of a simulation before it reads the poses. Frames are the simulation's. */
export class Recording {
  readonly cache: OpenCache;
  readonly agents: Agents;
  readonly tracks: Tracks;
  /** The deepest stack of any frame. */
  readonly stackDepth: number;
  /** By character of its own, the indices of the clips that any agent plays. */
  readonly played: Set<number>[];
  /** By frame, each agent's main clip. */
  readonly #mainClips: Uint16Array[];

  private constructor(
    cache: OpenCache,
    tracks: Tracks,
    stackDepth: number,
    played: Set<number>[],
    main: Uint16Array[],
  ) {
    this.cache = cache;
    this.agents = cache.agents;
    this.tracks = tracks;
    this.stackDepth = stackDepth;
    this.played = played;
    this.#mainClips = main;
  }

  static async read(cache: OpenCache, frames: [first: number, last: number]): Promise<Recording> {
    const { agents } = cache;
    const played = agents.characters.map(() => new Set<number>());
    const mainClips: Uint16Array[] = [];
    let deepest = 1;
    const tracks = await Tracks.read(cache, frames, (_, state) => {
      const depth = stackDepthOf(state);
      deepest = Math.max(deepest, depth);
      for (let at = 0; at < state.weights.length; at++)
        if (state.weights[at] > 0) played[agents.character[Math.floor(at / depth)]].add(state.clips[at]);
      mainClips.push(agents.character.map((_, agent) => state.clips[mainEntry(state, agent)]));
    });
    return new Recording(cache, tracks, deepest, played, mainClips);
  }

  /** Widens `bounds` to hold an agent's path from one frame to another. */
  sweep(agent: number, from: number, to: number, bounds: Float64Array): Float64Array {
    for (let frame = from; frame <= to; frame++) {
      const { positions } = this.tracks.at(frame);
      for (let axis = 0; axis < 3; axis++) {
        const value = positions[3 * agent + axis];
        if (value < bounds[axis]) bounds[axis] = value;
        if (value > bounds[3 + axis]) bounds[3 + axis] = value;
      }
    }
    return bounds;
  }

  /** Of all its agents' paths. */
  bounds(): Float64Array {
    const bounds = emptyBounds();
    for (let agent = 0; agent < this.agents.ids.length; agent++) this.sweep(agent, ...this.tracks.span(agent), bounds);
    return bounds;
  }

  /** The longest run of frames, between two, on which an agent plays any of some clips. */
  longestRun(agent: number, clips: number[], from: number, to: number): [first: number, last: number] | undefined {
    let longest: [number, number] | undefined;
    for (let frame = from, start = from; frame <= to; frame++) {
      if (!clips.includes(this.#mainClips[frame - this.tracks.first][agent])) start = frame + 1;
      else if (!longest || frame - start > longest[1] - longest[0]) longest = [start, frame];
    }
    return longest;
  }
}
