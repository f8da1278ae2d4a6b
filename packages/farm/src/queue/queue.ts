/** Says that a job may be ready. It can be lost, late or repeated: the claim in the database has the last word. */
export interface Ticket {
  jobId: string;
  /** The number of the attempt that it would start. */
  attempt: number;
  tag: string | null;
  /** From `rankOf`: the lowest goes first, and equals go in order of arrival. */
  rank: number;
}

export interface ConsumeOptions {
  /** Tickets with no tag go to every consumer. */
  tags: readonly string[];
  /** How many tickets of one tag may be in hand at once. */
  slots: number;
}

export interface Consumer {
  /** Takes no more tickets, and does not wait for those in hand. */
  stop(): Promise<void>;
}

export interface Queue {
  /** A ticket that is already waiting or in hand is not added again. Rejects, and soon, in an outage. */
  add(tickets: readonly Ticket[]): Promise<void>;
  /** A ticket is spent once `handle` settles, either way. */
  consume(options: ConsumeOptions, handle: (ticket: Ticket) => Promise<void>): Consumer;
  close(): Promise<void>;
}

/** The rank is part of it, so that a job whose priority has risen gets a second, earlier place. */
export function ticketId({ jobId, attempt, rank }: Ticket): string {
  return `${jobId}-${attempt}-${rank}`;
}
