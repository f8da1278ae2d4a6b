/** Keeps the values that were asked for last, up to a total size. */
export class Recent<Value> {
  readonly #room: number;
  /** Oldest first. */
  readonly #kept = new Map<string, { value: Value; size: number }>();
  #size = 0;

  constructor(room: number) {
    this.#room = room;
  }

  /** `key` must hold all that `make` depends on. A failure is not kept. */
  async get(key: string, size: number, make: () => Promise<Value>): Promise<Value> {
    const entry = this.#kept.get(key) ?? { value: await make(), size };
    if (size > this.#room) return entry.value;
    if (!this.#kept.delete(key)) this.#size += size;
    this.#kept.set(key, entry);
    for (const [oldest, old] of this.#kept) {
      if (this.#size <= this.#room) break;
      this.#kept.delete(oldest);
      this.#size -= old.size;
    }
    return entry.value;
  }
}
