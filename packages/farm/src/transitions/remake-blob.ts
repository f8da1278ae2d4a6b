// What happens when a blob turns out to be missing or corrupt: the jobs that made it run again.

import { Prisma } from "@crowdfarm/database";
import { REVIVE } from "./control-run.ts";
import { type AttemptId, recordOf } from "./end-attempt.ts";
import { failJob } from "./fail-job.ts";
import { handBackJob } from "./hand-back-job.ts";
import { settleRuns } from "./settle-runs.ts";
import { type Change, liveLinksOf } from "./show-lock.ts";

export interface LostBlob {
  sha256: string;
  error: string;
}

/** running → waiting, for a job that could not read one of its inputs. */
export async function reportLostBlob(
  change: Change,
  id: AttemptId,
  lost: LostBlob,
  backOffMs: number,
): Promise<boolean> {
  const { tx } = change;
  if (!(await recordOf(change, id))) return false;
  // A later job that passes an upload on names it too, but could never run before this one.
  const ancestors = Prisma.sql`
    WITH RECURSIVE upstream (id) AS (
      SELECT input_id FROM edges WHERE job_id = ${id.jobId} UNION SELECT input_id FROM edges JOIN upstream ON job_id = upstream.id)
    SELECT id FROM upstream`;
  const makers = await findMakers(change, ancestors, lost.sha256);
  if (makers.length === 0) {
    const error = `${lost.error} It is part of an upload: send the shot's files again with "crowdfarm upload SPEC", then retry the run.`;
    return failJob(change, id, { fault: "input", error }, backOffMs);
  }

  const reason = `${lost.error} The job that made it runs again.`;
  const wasRemadeBefore = (await tx.attempt.count({ where: { jobId: id.jobId, error: reason } })) > 0;
  const reopened = await reopen(change, makers);
  // Storage that keeps losing a blob would otherwise go round for ever.
  if (reopened && wasRemadeBefore) return failJob(change, id, { fault: "machine", error: lost.error }, backOffMs);
  // With nothing to reopen, another job has reported it already, and the maker may be no direct input to wait on.
  return reopened
    ? handBackJob(change, id, reason)
    : handBackJob(change, id, `${lost.error} It is being made again.`, backOffMs);
}

/** succeeded → running, for a run that has lost one of its results. False when none of its jobs made that blob. */
export async function repairRun(change: Change, runId: string, sha256: string): Promise<boolean> {
  const { tx, show } = change;
  const makers = await findMakers(change, Prisma.sql`SELECT job_id FROM run_jobs WHERE run_id = ${runId}`, sha256);
  if (makers.length === 0) return false;
  await tx.$executeRaw`UPDATE runs SET ${REVIVE}, succeeded_before = true WHERE id = ${runId} AND show = ${show} AND state = 'succeeded'`;
  if (!(await reopen(change, makers))) await settleRuns(change, [runId]);
  return true;
}

/** More than one where a job passes an input on as its own output. */
async function findMakers({ tx }: Change, among: Prisma.Sql, sha256: string): Promise<string[]> {
  const rows = await tx.$queryRaw<{ id: string }[]>`
    SELECT id FROM jobs
    WHERE id IN (${among}) AND strpos(outputs, ${`"sha256":"${sha256}"`}) > 0`;
  return rows.map(({ id }) => id);
}

/** succeeded → waiting or ready. They keep their outputs, so the other runs that they served keep their files. */
async function reopen(change: Change, jobIds: readonly string[]): Promise<boolean> {
  const [{ count, runIds }] = await change.tx.$queryRaw<{ count: number; runIds: string[] }[]>`
    WITH reopened AS (
      UPDATE jobs SET state = 'cancelled', updated_at = clock_timestamp()
      WHERE id = ANY(${jobIds}::text[]) AND state = 'succeeded' RETURNING id
    ), starved AS (
      UPDATE edges SET ready = false WHERE input_id IN (SELECT id FROM reopened)
    )
    SELECT (SELECT count(*)::int FROM reopened) AS count, ARRAY(
      SELECT DISTINCT runs.id FROM reopened, LATERAL (SELECT runs.id FROM ${liveLinksOf(Prisma.sql`reopened.id`)}) AS runs
    ) AS "runIds"`;
  // Settling opens every cancelled job that a live run wants.
  await settleRuns(change, runIds);
  return count > 0;
}
