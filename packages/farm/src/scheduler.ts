// Which job a worker gets next: the highest priority, then a fair share between shows, then the oldest run.
// It is decided when a slot is free, from the database. A place in a queue, given at submission, would be out of date
// as soon as another show came or a priority changed.

import { Prisma, type Transaction } from "@crowdfarm/database";
import { fromNow } from "./transitions/show-lock.ts";
import { isTakingJobs } from "./workers/heartbeat.ts";

/** What a worker process has free. */
export interface Room {
  processId: string;
  freeMemoryMb: number;
  isIdle: boolean;
}

export interface Choice {
  jobId: string;
  show: string;
  /** If not, the worker should take nothing else, or small jobs would starve this one. */
  fitsNow: boolean;
}

/** Of the table `jobs`. One that may be killing its workers runs by itself, so that it takes no other job down with it. */
export const NEEDS_WHOLE_WORKER = Prisma.sql`jobs.losses >= 2`;

/**
 * Otherwise a retry waits for a worker that has not let it down. After one fault it waits only a minute, since the others
 * may be busy for hours; a last attempt is worth the wait.
 */
const MAY_GO_ANYWHERE = Prisma.sql`
  jobs.faults + jobs.losses = 0
  OR jobs.faults + jobs.losses = 1 AND jobs.updated_at < statement_timestamp() - interval '1 minute'`;

const ME = Prisma.raw("me");
const OTHER = Prisma.raw("other");

/** The version is checked here, so that a rolling upgrade cannot put old bytes under a new key. */
function canRun(process: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`(
    jobs.stage || '@' || jobs.version = ANY(${process}.versions)
    AND (jobs.tags = '{}' OR jobs.tags && ${process}.tags)
    AND (${process}.takes_any_size OR jobs.memory_mb <= ${process}.memory_mb))`;
}

/** Its worker has failed the job, or lost it twice. */
function hasLetDown(process: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`(
    SELECT count(*) FILTER (WHERE state = 'failed') > 0 OR count(*) FILTER (WHERE state = 'lost') > 1
    FROM attempts WHERE job_id = jobs.id AND worker = ${process}.name)`;
}

/** The best job that the process can run, of one show or of all. Its row is a `Choice`. */
export function chooseJob(room: Room, show?: string): Prisma.Sql {
  const fitsNow = Prisma.sql`(${room.isIdle}::boolean OR jobs.memory_mb <= ${room.freeMemoryMb} AND NOT ${NEEDS_WHOLE_WORKER})`;
  return Prisma.sql`
    SELECT best.id AS "jobId", shares.show, best.fits AS "fitsNow"
    FROM worker_processes AS me, shares, LATERAL (
      SELECT id, priority, run_serial, ${fitsNow} AS fits FROM jobs
      WHERE state = 'ready' AND show = shares.show AND priority IS NOT NULL
        AND (due_at IS NULL OR due_at <= statement_timestamp())
        AND ${canRun(ME)}
        AND (${fitsNow} OR reserved_by IS NULL OR reserved_by = me.id OR reserved_until < statement_timestamp())
        AND CASE WHEN ${MAY_GO_ANYWHERE} THEN true ELSE NOT ${hasLetDown(ME)} OR NOT EXISTS (
          SELECT FROM worker_processes AS other
          WHERE ${isTakingJobs(OTHER)} AND ${canRun(OTHER)} AND NOT ${hasLetDown(OTHER)}) END
      ORDER BY priority DESC, run_serial, position LIMIT 1
    ) AS best
    WHERE me.id = ${room.processId} AND (SELECT drained_at IS NULL FROM workers WHERE name = me.name)
      ${show === undefined ? Prisma.empty : Prisma.sql`AND shares.show = ${show}`}
    WINDOW by_priority AS (ORDER BY best.priority DESC)
    ORDER BY best.priority DESC,
      -- Counting takes as long as the show has jobs running, so it is done only to break a tie for first place.
      CASE WHEN rank() OVER by_priority = 1 AND count(*) OVER by_priority > 1
        THEN (SELECT count(*) FROM jobs WHERE state = 'running' AND show = shares.show) END,
      shares.served_at NULLS FIRST, best.run_serial
    LIMIT 1`;
}

/** The id of the chosen job, if it can start now under the lock of the given show. */
export function startable(choice: Prisma.Sql, show: string): Prisma.Sql {
  return Prisma.sql`SELECT "jobId" FROM (${choice}) AS choice WHERE "fitsNow" AND show = ${show}`;
}

/** One worker waits until it has room for the job, and the others go on with what fits. */
export async function reserveJob(db: Transaction, jobId: string, { processId }: Room, forMs: number): Promise<void> {
  await db.$executeRaw`UPDATE jobs SET reserved_by = ${processId}, reserved_until = ${fromNow(forMs)} WHERE id = ${jobId}`;
}
