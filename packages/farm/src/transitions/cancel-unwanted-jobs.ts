import type { Transaction } from "@crowdfarm/database";
import { RUN_IS_LIVE } from "./show-lock.ts";

/**
 * waiting, ready or running → cancelled, for the jobs of runs that have just ended, unless a live run wants them too.
 * A worker hears of it when it next renews its lease.
 */
export async function cancelUnwantedJobs(tx: Transaction, endedRunIds: readonly string[]): Promise<void> {
  await tx.$executeRaw`
    WITH unwanted AS (
      UPDATE jobs SET state = 'cancelled', due_at = NULL, waiting_for = NULL
      WHERE id IN (SELECT job_id FROM run_jobs WHERE run_id = ANY(${endedRunIds}::text[]))
        AND state IN ('waiting', 'ready', 'running')
        AND NOT EXISTS (
          SELECT FROM run_jobs JOIN runs ON runs.id = run_jobs.run_id WHERE run_jobs.job_id = jobs.id AND ${RUN_IS_LIVE})
      RETURNING id
    )
    UPDATE attempts SET state = 'cancelled', finished_at = clock_timestamp()
    FROM unwanted WHERE attempts.job_id = unwanted.id AND attempts.state = 'running'`;
}
