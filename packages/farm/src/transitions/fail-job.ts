import { Prisma, type Transaction } from "@crowdfarm/database";
import { storable } from "../text.ts";
import { cancelUnwantedJobs } from "./cancel-unwanted-jobs.ts";
import { type AttemptId, endAttempt, type Usage } from "./end-attempt.ts";
import { fromNow, RUN_IS_LIVE } from "./show-lock.ts";

const MOST_FAULTS = 3;

export interface Failure {
  /** A fault of the input is final. The others are tried again. */
  fault: "input" | "machine" | "lost";
  error: string;
  usage?: Usage;
}

/** running → ready, after a pause that doubles with each fault; or running → failed, with every run that wants it. */
export async function failJob(tx: Transaction, id: AttemptId, failure: Failure, retryMs: number): Promise<boolean> {
  const { jobId } = id;
  const error = storable(failure.error);
  const ending = { state: failure.fault === "lost" ? "lost" : "failed", error, usage: failure.usage } as const;
  const job = await endAttempt(tx, id, ending, Prisma.sql`faults = faults + 1, error = ${error}`);
  if (!job) return false;

  if (failure.fault !== "input" && job.faults < MOST_FAULTS) {
    // A lost job has waited out a whole lease already.
    const pauseMs = failure.fault === "lost" ? 0 : retryMs * 2 ** (job.faults - 1);
    await tx.$executeRaw`UPDATE jobs SET state = 'ready', due_at = ${fromNow(pauseMs)} WHERE id = ${jobId}`;
    return true;
  }

  const runs = await tx.$queryRaw<{ id: string }[]>`
    WITH job AS (UPDATE jobs SET state = 'failed', due_at = NULL WHERE id = ${jobId})
    UPDATE runs
    SET state = 'failed', failed_job = link.name, error = ${error},
      finished_at = clock_timestamp(), updated_at = clock_timestamp()
    FROM (SELECT DISTINCT ON (run_id) run_id, name FROM run_jobs WHERE job_id = ${jobId} ORDER BY run_id, position) AS link
    WHERE runs.id = link.run_id AND ${RUN_IS_LIVE}
    RETURNING runs.id`;
  await cancelUnwantedJobs(
    tx,
    runs.map((run) => run.id),
  );
  return true;
}
