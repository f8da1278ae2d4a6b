import { Prisma } from "@crowdfarm/database";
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

/** Wakes workers for those of the jobs that can start now. */
export function release({ tickets }: Change, jobs: readonly Moved[]): void {
  for (const { id, tags, canStart } of jobs) {
    if (canStart) tickets.push({ jobId: id, tag: tags[0] ?? null });
  }
}
