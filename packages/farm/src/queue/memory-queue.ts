import { type ConsumeOptions, type Consumer, type Queue, type Ticket, ticketId } from "./queue.ts";

interface Taker {
  tag: string | null;
  freeSlots: number;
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
      if (this.#ids.has(ticketId(ticket))) continue;
      this.#ids.add(ticketId(ticket));
      this.#waiting.splice(this.#waiting.findLastIndex(({ rank }) => rank <= ticket.rank) + 1, 0, ticket);
    }
    this.#deliver();
  }

  consume({ tags, slots }: ConsumeOptions, handle: Taker["handle"]): Consumer {
    const takers = [null, ...new Set(tags)].map((tag) => ({ tag, freeSlots: slots, handle }));
    for (const taker of takers) this.#takers.add(taker);
    queueMicrotask(() => this.#deliver());
    return {
      stop: async () => {
        for (const taker of takers) this.#takers.delete(taker);
      },
    };
  }

  async close(): Promise<void> {
    this.#takers.clear();
  }

  #deliver(): void {
    // A taker that is served goes to the back, and is met again there. Turns keep one that cannot run a job from
    // being the only one ever asked.
    for (const taker of this.#takers) {
      const index = taker.freeSlots > 0 ? this.#waiting.findIndex(({ tag }) => tag === taker.tag) : -1;
      if (index < 0) continue;
      this.#takers.delete(taker);
      this.#takers.add(taker);
      const [ticket] = this.#waiting.splice(index, 1);
      const spend = () => {
        this.#ids.delete(ticketId(ticket));
        taker.freeSlots++;
        this.#deliver();
      };
      taker.freeSlots--;
      taker.handle(ticket).then(spend, spend);
    }
  }
}
