import type { AttemptState, Prisma, Transaction } from "@crowdfarm/database";

export interface AttemptId {
  show: string;
  jobId: string;
  attempt: number;
}

export interface Usage {
  cpuMs: number;
  /** Resident, of the whole stage process. */
  peakMemoryMb: number;
}

interface Ending {
  state: Exclude<AttemptState, "running">;
  error?: string;
  usage?: Usage;
}

/** The fence. Ends an attempt and applies `changes` to its job, unless it is over already: then it returns undefined. */
export async function endAttempt(
  tx: Transaction,
  { jobId, attempt }: AttemptId,
  { state, error, usage }: Ending,
  changes: Prisma.Sql,
): Promise<{ faults: number } | undefined> {
  const [job] = await tx.$queryRaw<{ faults: number }[]>`
    WITH job AS (
      UPDATE jobs SET ${changes} WHERE id = ${jobId} AND attempt = ${attempt} AND state = 'running' RETURNING faults
    )
    UPDATE attempts
    SET state = ${state}::attempt_state, error = ${error ?? null}, finished_at = clock_timestamp(),
      cpu_ms = ${usage?.cpuMs ?? null}, peak_memory_mb = ${usage?.peakMemoryMb ?? null}
    FROM job WHERE job_id = ${jobId} AND number = ${attempt}
    RETURNING job.faults`;
  return job;
}
