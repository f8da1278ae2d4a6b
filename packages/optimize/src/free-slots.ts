/** Slots that hold no leader, by the bodies that they have prototypes for. */
export class FreeSlots {
  readonly #kinds = new Map<string, { bodies: Set<number>; slots: number[] }>();

  add(slot: number, bodies: number[]): void {
    const key = keyOf(bodies);
    const kind = this.#kinds.get(key) ?? { bodies: new Set(bodies), slots: [] };
    kind.slots.push(slot);
    this.#kinds.set(key, kind);
  }

  /** Of those that lack fewest of some bodies, one that has fewest others, and has been free longest. */
  take(needed: number[]): number | undefined {
    const key = this.#kinds.has(keyOf(needed)) ? keyOf(needed) : this.#nearest(needed);
    const slots = this.#kinds.get(key)?.slots ?? [];
    const slot = slots.shift();
    if (slots.length === 0) this.#kinds.delete(key);
    return slot;
  }

  #nearest(needed: number[]): string {
    let best = { key: "", lacking: Number.POSITIVE_INFINITY, size: 0 };
    for (const [key, { bodies }] of this.#kinds) {
      let lacking = 0;
      for (const body of needed) if (!bodies.has(body)) lacking++;
      if (lacking < best.lacking || (lacking === best.lacking && bodies.size < best.size))
        best = { key, lacking, size: bodies.size };
    }
    return best.key;
  }
}

function keyOf(bodies: number[]): string {
  return bodies.toSorted((a, b) => a - b).join();
}
