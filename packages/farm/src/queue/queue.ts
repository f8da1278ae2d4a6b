/**
 * Says that a job has become ready, and so wakes a worker. It can be lost, late or repeated: which job the worker then
 * gets is decided in the database.
 */
export interface Ticket {
  jobId: string;
  tag: string | null;
}

export interface Consumer {
  /** Takes no more tickets, and does not wait for those in hand. */
  stop(): Promise<void>;
}

export interface Queue {
  /** A ticket that is already waiting or in hand is not added again. Rejects, and soon, in an outage. */
  add(tickets: readonly Ticket[]): Promise<void>;
  /** Takes the tickets with no tag and those with these, one of each kind at a time: until `handle` settles. */
  consume(tags: readonly string[], handle: (ticket: Ticket) => Promise<void>): Consumer;
  /** Rejects in an outage. */
  ping(): Promise<void>;
  close(): Promise<void>;
}
