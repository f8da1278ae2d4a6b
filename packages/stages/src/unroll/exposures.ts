import { Skinner } from "@crowdfarm/character";
import type { Crowd } from "@crowdfarm/crowd";
import type { Camera } from "@crowdfarm/geometry";
import type { Prototype } from "@crowdfarm/optimize";
import type { ChunkSlots } from "./layout.ts";
import { LeaderPoses } from "./leader-poses.ts";

/** A prototype at one of the moments of an exposure. */
export interface Exposed {
  frame: number;
  offset: number;
  leader: number;
  /** The living agents that are drawn as it. */
  followers: number[];
  /** Good until the next prototype is asked for. */
  skinning: Float64Array;
}

/** Poses a chunk's prototypes on the frames that show them, at the frame and at both ends of the shutter. */
export class Exposures {
  readonly #crowd: Crowd;
  readonly #assigned: ChunkSlots;
  readonly #offsets: number[];
  /** For each frame, by prototype. */
  readonly #followers: number[][][];
  #body?: { character: number; lod: number; skinner: Skinner; skinnings: Float64Array[]; poser: LeaderPoses };

  constructor(crowd: Crowd, delivered: Uint32Array, assigned: ChunkSlots, [open, close]: Camera["shutter"]) {
    this.#crowd = crowd;
    this.#assigned = assigned;
    this.#offsets = [...new Set([open, 0, close])];
    this.#followers = assigned.map(({ frame, prototypes }) => {
      const followers: number[][] = [];
      delivered.forEach((agent, i) => {
        if (!crowd.isAlive(agent, frame)) return;
        followers[prototypes[i]] ??= [];
        followers[prototypes[i]].push(agent);
      });
      return followers;
    });
  }

  /** In order of time. Where no frame shows it, its rest pose, since a value clip must have a sample. */
  of(index: number, { character, lod, slot }: Prototype): Exposed[] {
    const { skeleton, lods } = this.#crowd.models[character];
    if (this.#body?.character !== character || this.#body.lod !== lod) {
      const poser = new LeaderPoses(this.#crowd, skeleton.restPose);
      this.#body = { character, lod, skinner: new Skinner(skeleton, lods[lod]), skinnings: [], poser };
    }
    const { skinner, skinnings, poser } = this.#body;
    const pose = skeleton.restPose.slice();
    const exposed: Exposed[] = [];
    for (const [i, { frame, leaders }] of this.#assigned.entries()) {
      const [followers, leader] = [this.#followers[i][index], leaders[slot]];
      for (const offset of followers ? this.#offsets : []) {
        poser.pose(leader, frame, offset, pose);
        const skinning = skinner.matrices(pose, skinnings[exposed.length]);
        skinnings[exposed.length] = skinning;
        exposed.push({ frame, offset, leader, followers, skinning });
      }
    }
    if (exposed.length > 0) return exposed;
    const { frame } = this.#assigned[0];
    return [{ frame, offset: 0, leader: -1, followers: [], skinning: skinner.matrices(skeleton.restPose) }];
  }
}
