import type { Model } from "@crowdfarm/character";
import type { Agents } from "@crowdfarm/crowd";
import { FreeSlots } from "./free-slots.ts";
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

interface Pair {
  leader: number;
  body: number;
  /** The leader's pair before this one, or -1. */
  earlier: number;
}

/**
 * A leader gives up a slot that has more bodies than this to spare. Each change of slot costs two more samples, but a
 * spare body is a prototype that every render loads.
 */
const MOST_SPARE = 2;

/**
 * Deals the leaders that delivered agents follow into as few slots as any one frame needs. A slot is one animation, with
 * a prototype for each body that ever takes it. So a leader is given a slot that already has its followers' bodies, and
 * keeps it while they fit. Otherwise every slot would come to have every body.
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
  readonly #free = new Map<number, FreeSlots>();
  /** For each slot, its prototypes by body: the character, plus the level of detail times the number of characters. */
  readonly #bodies: Map<number, number>[] = [];
  /** For each agent, while a frame's pairs are found: the last that it leads, or -1. */
  readonly #latestPair: Int32Array;

  constructor(agents: Agents, models: Model[], lods: Uint8Array, delivered: Uint32Array) {
    this.#agents = agents;
    this.#latestPair = new Int32Array(agents.ids.length).fill(-1);
    this.#lods = lods;
    this.#delivered = delivered;
    this.#families = skeletonFamilies(models);
  }

  /** Takes each frame's leaders in turn. */
  assign(leaders: Int32Array): SlotFrame {
    const { pairs, pairOf } = this.#pairsOf(leaders);
    const needs = new Map<number, number[]>();
    for (const { leader, body } of pairs) {
      if (!needs.get(leader)?.push(body)) needs.set(leader, [body]);
    }
    for (const [leader, slot] of this.#slotOfLeader) {
      const [needed, has] = [needs.get(leader), this.#bodies[slot]];
      if (needed?.every((body) => has.has(body)) && has.size - needed.length <= MOST_SPARE) continue;
      this.#slotOfLeader.delete(leader);
      this.#freeSlots(leader).add(slot, [...has.keys()]);
    }
    const waiting = [...needs].filter(([leader]) => !this.#slotOfLeader.has(leader));
    for (const [leader, bodies] of waiting.sort(([, a], [, b]) => b.length - a.length)) this.#seat(leader, bodies);

    const prototypeOf = pairs.map(
      ({ leader, body }) => this.#bodies[this.#slotOfLeader.get(leader) as number].get(body) as number,
    );
    const prototypes = pairOf;
    for (let i = 0; i < pairOf.length; i++) prototypes[i] = pairOf[i] < 0 ? 0 : prototypeOf[pairOf[i]];
    const slotLeaders = new Int32Array(this.characters.length).fill(NO_LEADER);
    for (const [leader, slot] of this.#slotOfLeader) slotLeaders[slot] = leader;
    return { prototypes, leaders: slotLeaders };
  }

  /** Each leader and body that some agent needs, and for each delivered agent which that is, or -1. */
  #pairsOf(leaders: Int32Array): { pairs: Pair[]; pairOf: Int32Array } {
    const [delivered, characters, latest] = [this.#delivered, this.#agents.character, this.#latestPair];
    const pairs: Pair[] = [];
    const pairOf = new Int32Array(delivered.length).fill(-1);
    for (let i = 0; i < delivered.length; i++) {
      const leader = leaders[delivered[i]];
      const body = characters[delivered[i]] + this.#families.length * this.#lods[delivered[i]];
      if (leader === NO_LEADER) continue;
      let pair = latest[leader];
      while (pair >= 0 && pairs[pair].body !== body) pair = pairs[pair].earlier;
      if (pair < 0) {
        pair = pairs.push({ leader, body, earlier: latest[leader] }) - 1;
        latest[leader] = pair;
      }
      pairOf[i] = pair;
    }
    for (const { leader } of pairs) latest[leader] = -1;
    return { pairs, pairOf };
  }

  #freeSlots(leader: number): FreeSlots {
    const group = this.#families[this.#agents.character[leader]] + this.#families.length * this.#lods[leader];
    const free = this.#free.get(group) ?? new FreeSlots();
    this.#free.set(group, free);
    return free;
  }

  #seat(leader: number, bodies: number[]): void {
    const slot = this.#freeSlots(leader).take(bodies) ?? this.characters.push(this.#agents.character[leader]) - 1;
    this.#slotOfLeader.set(leader, slot);
    this.#bodies[slot] ??= new Map();
    for (const body of bodies) {
      if (this.#bodies[slot].has(body)) continue;
      const [character, lod] = [body % this.#families.length, Math.floor(body / this.#families.length)];
      this.#bodies[slot].set(body, this.prototypes.push({ character, lod, slot }) - 1);
    }
  }
}
