import { type AttemptState, type Fault, Prisma } from "@crowdfarm/database";
import { MOVED, type Moved, release } from "./release.ts";
import { type Change, onlyFilter } from "./show-lock.ts";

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

/**
 * The fence, for a WITH clause. Ends an attempt and applies `changes` to its job, unless it is over already: then `job`
 * has no row.
 */
export function endingAttempt(id: AttemptId, { state, fault, error, usage }: Ending, changes: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`
    job AS (
      UPDATE jobs SET ${changes}, updated_at = clock_timestamp() WHERE ${isOn(id)} RETURNING ${MOVED}
    ), ended AS (
      UPDATE attempts
      SET state = ${state}::attempt_state, fault = ${fault ?? null}::fault, error = ${error ?? null},
        finished_at = clock_timestamp(), cpu_ms = ${usage?.cpuMs ?? null}, peak_memory_mb = ${usage?.peakMemoryMb ?? null}
      WHERE job_id = (SELECT id FROM job) AND number = ${id.attempt}
    )`;
}

/** Of the table `jobs`: this is the job, and the attempt is not over. */
export function isOn({ jobId, attempt }: AttemptId): Prisma.Sql {
  return Prisma.sql`id = ${jobId} AND attempt = ${attempt} AND ${onlyFilter(Prisma.sql`state = 'running'`)}`;
}

/** False when it was over already. */
export async function endAttempt(change: Change, id: AttemptId, ending: Ending, changes: Prisma.Sql): Promise<boolean> {
  const moved = await change.tx.$queryRaw<Moved[]>`WITH ${endingAttempt(id, ending, changes)} SELECT * FROM job`;
  release(change, moved);
  return moved.length > 0;
}

/** Undefined when the attempt is over. */
export async function recordOf({ tx }: Change, id: AttemptId) {
  const [job] = await tx.$queryRaw<
    { faults: number; losses: number; memoryCapMb: number | null; timeoutSeconds: number | null }[]
  >`
    SELECT faults, losses, memory_cap_mb AS "memoryCapMb", timeout_s AS "timeoutSeconds"
    FROM jobs WHERE ${isOn(id)}`;
  return job as typeof job | undefined;
}
