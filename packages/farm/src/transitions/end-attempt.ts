import type { AttemptState, Fault, Prisma } from "@crowdfarm/database";
import { MOVED, type Moved, release } from "./release.ts";
import type { Change } from "./show-lock.ts";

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
  fault?: Fault;
  error?: string;
  usage?: Usage;
}

/** The fence. Ends an attempt and applies `changes` to its job, unless it is over already: then it returns false. */
export async function endAttempt(
  change: Change,
  { jobId, attempt }: AttemptId,
  { state, fault, error, usage }: Ending,
  changes: Prisma.Sql,
): Promise<boolean> {
  const moved = await change.tx.$queryRaw<Moved[]>`
    WITH job AS (
      UPDATE jobs SET ${changes}, updated_at = clock_timestamp()
      WHERE id = ${jobId} AND attempt = ${attempt} AND state = 'running'
      RETURNING ${MOVED}
    )
    UPDATE attempts
    SET state = ${state}::attempt_state, fault = ${fault ?? null}::fault, error = ${error ?? null},
      finished_at = clock_timestamp(), cpu_ms = ${usage?.cpuMs ?? null}, peak_memory_mb = ${usage?.peakMemoryMb ?? null}
    FROM job WHERE job_id = ${jobId} AND number = ${attempt}
    RETURNING job.*`;
  release(change, moved);
  return moved.length > 0;
}

/** Undefined when the attempt is over. */
export async function recordOf({ tx }: Change, { jobId, attempt }: AttemptId) {
  const [job] = await tx.$queryRaw<
    { faults: number; losses: number; memoryCapMb: number | null; timeoutSeconds: number | null }[]
  >`
    SELECT faults, losses, memory_cap_mb AS "memoryCapMb", timeout_s AS "timeoutSeconds"
    FROM jobs WHERE id = ${jobId} AND attempt = ${attempt} AND state = 'running'`;
  return job as typeof job | undefined;
}
