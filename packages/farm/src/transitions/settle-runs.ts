import { Prisma } from "@crowdfarm/database";
import { MOVED, type Moved, release, WAITING_OR_READY } from "./release.ts";
import { type Change, liveLinksOf, RUN_IS_LIVE } from "./show-lock.ts";

/** A paused run keeps its jobs, but has no say in how they run. */
const UNPAUSED = Prisma.sql`FILTER (WHERE runs.state <> 'paused')`;

/** Of a limit, for which null means none. */
function loosest(name: "memory_cap_mb" | "timeout_s"): Prisma.Sql {
  const column = Prisma.raw(name);
  return Prisma.sql`CASE WHEN bool_and(link.${column} IS NOT NULL) ${UNPAUSED} THEN max(link.${column}) ${UNPAUSED} END AS ${column}`;
}

/** Restores the invariants after runs have begun, ended or changed what they ask for, or their jobs were reopened. */
export async function settleRuns(change: Change, runIds: readonly string[]): Promise<void> {
  await settleJobs(change, runIds);
  await recount(change, runIds);
}

/**
 * Gives each unfinished job what its live runs ask between them, and the state that follows:
 *
 * - With no live run, waiting, ready or running → cancelled.
 * - With one, failed or cancelled → waiting or ready, with a clean record.
 * - With only paused ones, running → waiting or ready.
 *
 * A worker hears that its attempt is over when it next renews its lease.
 */
async function settleJobs(change: Change, runIds: readonly string[]): Promise<void> {
  const moved = await change.tx.$queryRaw<Moved[]>`
    WITH target AS (
      SELECT jobs.id, jobs.state AS was, jobs.priority AS had_priority, asked.*,
        asked.links > 0 AND jobs.state IN ('failed', 'cancelled') AS reopens,
        CASE
          WHEN asked.links = 0 THEN CASE WHEN jobs.state = 'failed' THEN jobs.state ELSE 'cancelled' END
          WHEN jobs.state = 'running' AND asked.priority IS NOT NULL THEN jobs.state
          ELSE ${WAITING_OR_READY}
        END AS becomes
      FROM jobs, LATERAL (
        SELECT count(*) AS links, max(runs.priority) ${UNPAUSED} AS priority,
          min(ARRAY[-runs.priority, runs.serial, link.position]) ${UNPAUSED} AS place,
          CASE WHEN bool_and(link.tag IS NOT NULL) ${UNPAUSED} THEN array_agg(DISTINCT link.tag) ${UNPAUSED} ELSE '{}' END AS tags,
          max(link.memory_mb) ${UNPAUSED} AS memory_mb, ${loosest("memory_cap_mb")}, ${loosest("timeout_s")}
        FROM ${liveLinksOf(Prisma.sql`jobs.id`)}
      ) AS asked
      WHERE jobs.id IN (SELECT job_id FROM run_jobs WHERE run_id = ANY(${runIds}::text[])) AND jobs.state <> 'succeeded'
    ), stopped AS (
      UPDATE attempts
      SET state = CASE WHEN becomes = 'cancelled' THEN 'cancelled'::attempt_state ELSE 'returned' END,
        error = CASE WHEN becomes <> 'cancelled' THEN 'Its run was paused.' END, finished_at = clock_timestamp()
      FROM target WHERE was = 'running' AND becomes <> was AND job_id = target.id AND attempts.state = 'running'
    ), changed AS (
      UPDATE jobs
      SET state = becomes, priority = target.priority, run_serial = coalesce(place[2], 0), position = coalesce(place[3], 0),
        tags = target.tags, memory_mb = coalesce(target.memory_mb, 0), memory_cap_mb = target.memory_cap_mb,
        timeout_s = target.timeout_s,
        faults = CASE WHEN reopens THEN 0 ELSE faults END, losses = CASE WHEN reopens THEN 0 ELSE losses END,
        error = CASE WHEN NOT reopens THEN error END, due_at = CASE WHEN becomes = was THEN due_at END,
        updated_at = CASE WHEN becomes = was THEN updated_at ELSE clock_timestamp() END
      FROM target WHERE jobs.id = target.id
      RETURNING ${MOVED}, becomes <> was OR had_priority IS NULL AS is_news
    )
    SELECT id, tags, "canStart" FROM changed WHERE is_news AND "canStart"`;
  release(change, moved);
}

/** Counts live runs' progress afresh. queued → running if they have started, and → succeeded if nothing is left. */
async function recount({ tx }: Change, runIds: readonly string[]): Promise<void> {
  await tx.$executeRaw`
    UPDATE runs
    SET done = counted.done, updated_at = clock_timestamp(),
      state = CASE
        WHEN counted.done = total THEN 'succeeded'
        WHEN state = 'queued' AND (started_at IS NOT NULL OR counted.running > 0) THEN 'running'
        ELSE state END,
      started_at = coalesce(started_at, CASE WHEN counted.done = total OR counted.running > 0 THEN clock_timestamp() END),
      finished_at = CASE WHEN counted.done = total THEN clock_timestamp() END
    FROM unnest(${runIds}::text[]) AS listed (id), LATERAL (
      SELECT count(*) FILTER (WHERE job.state = 'succeeded') AS done, count(*) FILTER (WHERE job.state = 'running') AS running
      FROM run_jobs, LATERAL (SELECT state FROM jobs WHERE id = job_id OFFSET 0) AS job WHERE run_id = listed.id
    ) AS counted
    WHERE runs.id = listed.id AND ${RUN_IS_LIVE}`;
}
