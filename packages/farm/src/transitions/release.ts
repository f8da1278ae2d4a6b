import { Prisma } from "@crowdfarm/database";
import type { Ticket } from "../queue/queue.ts";
import type { Change } from "./show-lock.ts";

/** Of the table `jobs`: the state of one that is wanted and is not running. */
export const WAITING_OR_READY = Prisma.sql`
  CASE WHEN (SELECT true FROM edges WHERE edges.job_id = jobs.id AND NOT edges.ready LIMIT 1)
    THEN 'waiting'::job_state ELSE 'ready'::job_state END`;

/** Of the table `jobs`: the columns of a `Moved`. */
export const MOVED = Prisma.sql`
  jobs.id, jobs.tags, jobs.state = 'ready' AND jobs.priority IS NOT NULL AND jobs.due_at IS NULL AS "canStart"`;

export interface Moved {
  id: string;
  tags: string[];
  canStart: boolean;
}

/** For those of the jobs that can start now. */
export function ticketsFor(jobs: readonly Moved[]): Ticket[] {
  return jobs.flatMap(({ id, tags, canStart }) => (canStart ? { jobId: id, tag: tags[0] ?? null } : []));
}

/** Wakes workers for them, once the change has committed. */
export function release({ tickets }: Change, jobs: readonly Moved[]): void {
  for (const ticket of ticketsFor(jobs)) tickets.push(ticket);
}
