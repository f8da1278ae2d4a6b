import type { Database } from "@crowdfarm/database";
import type { AttemptId } from "./end-attempt.ts";
import { failJob } from "./fail-job.ts";
import { withShowLock } from "./show-lock.ts";

const ERROR = "Its worker stopped answering: it was killed, froze, or lost its connection to the database.";

/** Ends the attempts whose lease has run out, and returns them. Each counts as a fault, since a job can kill a worker. */
export async function expireLeases(db: Database): Promise<AttemptId[]> {
  const overdue = await db.$queryRaw<AttemptId[]>`
    SELECT show, id AS "jobId", attempt FROM jobs WHERE state = 'running' AND due_at < now()`;
  const expired: AttemptId[] = [];
  for (const id of overdue) {
    const wasLost = await withShowLock(db, id.show, async (tx) => {
      // A renewal takes no show lock, and may have come since.
      const stillOverdue = await tx.$executeRaw`
        SELECT FROM jobs WHERE id = ${id.jobId} AND due_at < now() FOR NO KEY UPDATE`;
      return stillOverdue > 0 && failJob(tx, id, { fault: "lost", error: ERROR }, 0);
    });
    if (wasLost) expired.push(id);
  }
  return expired;
}
