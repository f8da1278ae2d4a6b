import { type Consumer, MOST_WAITING, type Queue, type Ticket } from "./queue.ts";

interface Taker {
  tag: string | null;
  isFree: boolean;
  handle(ticket: Ticket): Promise<void>;
}

export class MemoryQueue implements Queue {
  /** In the order of delivery. */
  readonly #waiting: Ticket[] = [];
  /** Of the tickets that are waiting or in hand. */
  readonly #ids = new Set<string>();
  readonly #takers = new Set<Taker>();

  async add(tickets: readonly Ticket[]): Promise<void> {
    for (const ticket of tickets) {
      if (this.#ids.has(ticket.jobId)) continue;
      if (this.#waiting.filter(({ tag }) => tag === ticket.tag).length >= MOST_WAITING) continue;
      this.#ids.add(ticket.jobId);
      this.#waiting.push(ticket);
    }
    this.#deliver();
  }

  consume(tags: readonly string[], handle: Taker["handle"]): Consumer {
    const takers = [null, ...new Set(tags)].map((tag) => ({ tag, isFree: true, handle }));
    for (const taker of takers) this.#takers.add(taker);
    queueMicrotask(() => this.#deliver());
    return {
      stop: async () => {
        for (const taker of takers) this.#takers.delete(taker);
      },
    };
  }

  async ping(): Promise<void> {}

  async close(): Promise<void> {
    this.#takers.clear();
  }

  #deliver(): void {
    // A taker that is served goes to the back, and is met again there. Turns keep one that cannot run a job from
    // being the only one ever asked.
    for (const taker of this.#takers) {
      const index = taker.isFree ? this.#waiting.findIndex(({ tag }) => tag === taker.tag) : -1;
      if (index < 0) continue;
      this.#takers.delete(taker);
      this.#takers.add(taker);
      const [ticket] = this.#waiting.splice(index, 1);
      const spend = () => {
        this.#ids.delete(ticket.jobId);
        taker.isFree = true;
        this.#deliver();
      };
      taker.isFree = false;
      taker.handle(ticket).then(spend, spend);
    }
  }
}
