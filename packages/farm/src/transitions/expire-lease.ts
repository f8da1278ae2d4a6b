import type { Database } from "@crowdfarm/database";
import type { AttemptId } from "./end-attempt.ts";
import { loseJob } from "./fail-job.ts";
import type { Change } from "./show-lock.ts";

export function findOverdue(db: Database): Promise<AttemptId[]> {
  return db.$queryRaw`SELECT show, id AS "jobId", attempt FROM jobs WHERE state = 'running' AND due_at < now()`;
}

/** running → ready, if the lease is still out: a renewal takes no show lock, and may have come since. */
export async function expireLease(change: Change, id: AttemptId): Promise<boolean> {
  const stillOverdue = await change.tx.$executeRaw`
    SELECT FROM jobs WHERE id = ${id.jobId} AND due_at < now() FOR NO KEY UPDATE`;
  return stillOverdue > 0 && loseJob(change, id);
}
