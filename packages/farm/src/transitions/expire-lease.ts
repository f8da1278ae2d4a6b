import { type Database, Prisma } from "@crowdfarm/database";
import type { AttemptId } from "./end-attempt.ts";
import { loseJob } from "./fail-job.ts";
import type { Change } from "./show-lock.ts";

/** Each reads every running job, so if all of them did, the load would grow with the square of the farm. */
const WORKERS_ON_WATCH = 3;

/** For a worker process it finds none, unless that is among the few on watch. */
export async function findOverdue(db: Database, processId?: string): Promise<AttemptId[]> {
  const isOnWatch = Prisma.sql`${processId} = ANY(ARRAY(
    SELECT id FROM worker_processes WHERE alive_until > now() ORDER BY id LIMIT ${WORKERS_ON_WATCH}))`;
  const [overdue] = await db.$prepared<[AttemptId]>(Prisma.sql`
    SELECT show, id AS "jobId", attempt FROM jobs
    WHERE state = 'running' AND due_at < now() AND ${processId === undefined ? Prisma.sql`true` : isOnWatch}`);
  return overdue;
}

/** running → ready, if the lease is still out: a renewal takes no show lock, and may have come since. */
export async function expireLease(change: Change, id: AttemptId): Promise<boolean> {
  const stillOverdue = await change.tx.$executeRaw`
    SELECT FROM jobs WHERE id = ${id.jobId} AND due_at < now() FOR NO KEY UPDATE`;
  return stillOverdue > 0 && loseJob(change, id);
}
