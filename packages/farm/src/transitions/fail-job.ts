import { type Fault, Prisma } from "@crowdfarm/database";
import { storable } from "../text.ts";
import type { Claim } from "./claim-job.ts";
import { type AttemptId, endAttempt, recordOf, type Usage } from "./end-attempt.ts";
import { handBackJob } from "./hand-back-job.ts";
import { WAITING_OR_READY } from "./release.ts";
import { settleRuns } from "./settle-runs.ts";
import { type Change, fromNow, RUN_IS_LIVE } from "./show-lock.ts";

const MOST_FAULTS = 3;

/** More than faults, since a worker that is lost is seldom the job's doing. */
const MOST_LOSSES = 5;

/** Each pause is this many times the one before. */
const BACK_OFF = 4;

export interface Failure {
  /** A fault of the input or of memory would only happen again, so it is final. */
  fault: Fault;
  error: string;
  usage?: Usage;
  /** What the attempt ran under. */
  limits?: Pick<Claim, "memoryCapMb" | "timeoutSeconds">;
}

/** running → ready, after a pause that grows with each fault; or running → failed, with every run that wants it. */
export async function failJob(change: Change, id: AttemptId, failure: Failure, backOffMs: number): Promise<boolean> {
  const record = await recordOf(change, id);
  if (!record) return false;
  const { fault, usage, limits } = failure;
  const limit = fault === "memory" ? "memoryCapMb" : fault === "timeout" ? "timeoutSeconds" : undefined;
  if (limit && (record[limit] ?? Number.POSITIVE_INFINITY) > (limits?.[limit] ?? Number.POSITIVE_INFINITY)) {
    return handBackJob(change, id, "It passed a limit that a later run has raised.");
  }
  const error = storable(failure.error);
  const next = Prisma.sql`state = ${WAITING_OR_READY}, due_at = ${fromNow(backOffMs * BACK_OFF ** record.faults)}`;
  await endAttempt(
    change,
    id,
    { state: "failed", fault, error, usage },
    Prisma.sql`${next}, faults = faults + 1, error = ${error}`,
  );
  if (fault === "input" || fault === "memory" || record.faults + 1 >= MOST_FAULTS) await giveUp(change, id, error);
  return true;
}

/** The same for an attempt whose lease has run out. It has waited long enough already. */
export async function loseJob(change: Change, id: AttemptId): Promise<boolean> {
  const record = await recordOf(change, id);
  if (!record) return false;
  const error = "Its worker stopped answering: it was killed, froze, or lost its connection to the database.";
  const changes = Prisma.sql`state = ${WAITING_OR_READY}, due_at = NULL, losses = losses + 1, error = ${error}`;
  await endAttempt(change, id, { state: "lost", error }, changes);
  if (record.losses + 1 >= MOST_LOSSES) {
    await giveUp(change, id, `Its worker stopped answering ${MOST_LOSSES} times, so it may be what kills them.`);
  }
  return true;
}

async function giveUp(change: Change, { jobId }: AttemptId, error: string): Promise<void> {
  const runs = await change.tx.$queryRaw<{ id: string }[]>`
    WITH job AS (UPDATE jobs SET state = 'failed', due_at = NULL, error = ${error} WHERE id = ${jobId})
    UPDATE runs
    SET state = 'failed', failed_job = link.name, error = ${error},
      finished_at = clock_timestamp(), updated_at = clock_timestamp()
    FROM (SELECT DISTINCT ON (run_id) run_id, name FROM run_jobs WHERE job_id = ${jobId} ORDER BY run_id, position) AS link
    WHERE runs.id = link.run_id AND ${RUN_IS_LIVE}
    RETURNING runs.id`;
  await settleRuns(
    change,
    runs.map((run) => run.id),
  );
}
