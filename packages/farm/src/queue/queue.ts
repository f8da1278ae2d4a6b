/**
 * Says that a job has become ready, and so wakes a worker. It can be lost, late or repeated: which job the worker then
 * gets is decided in the database.
 */
export interface Ticket {
  jobId: string;
  tag: string | null;
}

/**
 * Of each tag. Tickets wait only while no worker is listening, and a worker that has been woken takes jobs until there are
 * none left for it. So more would only have it look in vain later.
 */
export const MOST_WAITING = 64;

export interface Consumer {
  /** Takes no more tickets, and does not wait for those in hand. */
  stop(): Promise<void>;
}

export interface Queue {
  /** Leaves out a ticket that is already waiting or in hand, and those beyond `MOST_WAITING`. Rejects, and soon, in an outage. */
  add(tickets: readonly Ticket[]): Promise<void>;
  /** Takes the tickets with no tag and those with these, one of each kind at a time: until `handle` settles. */
  consume(tags: readonly string[], handle: (ticket: Ticket) => Promise<void>): Consumer;
  /** Rejects in an outage. */
  ping(): Promise<void>;
  close(): Promise<void>;
}
