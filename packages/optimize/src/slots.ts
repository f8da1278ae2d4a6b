import type { Model } from "@crowdfarm/character";
import type { Agents } from "@crowdfarm/crowd";
import { skeletonFamilies } from "./joint-boxes.ts";
import { NO_LEADER } from "./leader-pool.ts";

/** A body in the pose of a slot. */
export interface Prototype {
  character: number;
  lod: number;
  slot: number;
}

export interface SlotFrame {
  /** For each delivered agent, its prototype. The dead have prototype 0. */
  prototypes: Int32Array;
  /** For each slot, the agent whose pose it holds, or `NO_LEADER`. Slots made later are missing from the end. */
  leaders: Int32Array;
}

/**
 * Deals the leaders that delivered agents follow into as few slots as any one frame needs. A slot is one animation: it
 * keeps its leader while anyone follows that leader, and is then free for another.
 */
export class Slots {
  readonly prototypes: Prototype[] = [];
  /** For each slot, a character with its skeleton. */
  readonly characters: number[] = [];
  readonly #agents: Agents;
  readonly #lods: Uint8Array;
  readonly #delivered: Uint32Array;
  readonly #families: number[];
  readonly #slotOfLeader = new Map<number, number>();
  /** By family and level of detail. */
  readonly #free = new Map<number, number[]>();
  readonly #prototypeOf = new Map<number, number>();

  constructor(agents: Agents, models: Model[], lods: Uint8Array, delivered: Uint32Array) {
    this.#agents = agents;
    this.#lods = lods;
    this.#delivered = delivered;
    this.#families = skeletonFamilies(models);
  }

  /** Takes each frame's leaders in turn. */
  assign(leaders: Int32Array): SlotFrame {
    const followed = new Set(Array.from(this.#delivered, (agent) => leaders[agent]));
    for (const [leader, slot] of this.#slotOfLeader) {
      if (followed.has(leader)) continue;
      this.#slotOfLeader.delete(leader);
      this.#freeSlots(leader).push(slot);
    }
    const prototypes = Int32Array.from(this.#delivered, (agent) =>
      leaders[agent] === NO_LEADER ? 0 : this.#prototype(agent, this.#slot(leaders[agent])),
    );
    const slotLeaders = new Int32Array(this.characters.length).fill(NO_LEADER);
    for (const [leader, slot] of this.#slotOfLeader) slotLeaders[slot] = leader;
    return { prototypes, leaders: slotLeaders };
  }

  #freeSlots(leader: number): number[] {
    const group = this.#families[this.#agents.character[leader]] + this.#families.length * this.#lods[leader];
    const free = this.#free.get(group) ?? [];
    this.#free.set(group, free);
    return free;
  }

  #slot(leader: number): number {
    const slot =
      this.#slotOfLeader.get(leader) ??
      this.#freeSlots(leader).pop() ??
      this.characters.push(this.#agents.character[leader]) - 1;
    this.#slotOfLeader.set(leader, slot);
    return slot;
  }

  #prototype(agent: number, slot: number): number {
    const character = this.#agents.character[agent];
    const key = character + this.#families.length * slot;
    const index = this.#prototypeOf.get(key) ?? this.prototypes.push({ character, lod: this.#lods[agent], slot }) - 1;
    this.#prototypeOf.set(key, index);
    return index;
  }
}
