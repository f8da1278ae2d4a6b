/** A worker's slots and memory. Jobs are let in in the order they came, so small ones cannot starve a large one. */
export class Capacity {
  readonly #slots: number;
  readonly #memoryMb: number;
  readonly #waiting: { memoryMb: number; admit(): void }[] = [];
  #usedSlots = 0;
  #usedMb = 0;

  constructor(slots: number, memoryMb: number) {
    this.#slots = slots;
    this.#memoryMb = memoryMb;
  }

  /** Does the work once there is room. `memoryMb` must not be more than the whole. */
  async use(memoryMb: number, work: () => Promise<void>): Promise<void> {
    await new Promise<void>((admit) => {
      this.#waiting.push({ memoryMb, admit });
      this.#admit();
    });
    try {
      await work();
    } finally {
      this.#usedSlots--;
      this.#usedMb -= memoryMb;
      this.#admit();
    }
  }

  #admit(): void {
    while (this.#waiting.length > 0 && this.#usedSlots < this.#slots) {
      const [next] = this.#waiting;
      if (this.#usedMb + next.memoryMb > this.#memoryMb) return;
      this.#waiting.shift();
      this.#usedSlots++;
      this.#usedMb += next.memoryMb;
      next.admit();
    }
  }
}
