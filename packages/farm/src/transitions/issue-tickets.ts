import { Prisma, type Transaction } from "@crowdfarm/database";
import type { Ticket } from "../queue/queue.ts";
import { rankOf } from "../queue/rank.ts";
import { fromNow } from "./show-lock.ts";

/**
 * Makes tickets for the ready jobs that meet a condition, and has the reconciler repeat them after `requeueMs`.
 * A job takes the highest priority among the runs that want it now.
 */
export async function issueTickets(tx: Transaction, which: Prisma.Sql, requeueMs: number): Promise<Ticket[]> {
  const rows = await tx.$queryRaw<(Omit<Ticket, "rank"> & { priority: number })[]>`
    WITH issued AS (
      UPDATE jobs SET due_at = ${fromNow(requeueMs)}
      WHERE id IN (SELECT id FROM jobs WHERE state = 'ready' AND ${which} FOR NO KEY UPDATE SKIP LOCKED)
      RETURNING id, attempt, tag
    )
    SELECT issued.id AS "jobId", issued.attempt + 1 AS attempt, issued.tag, wanted.priority
    FROM issued, LATERAL (
      SELECT runs.priority, runs.serial, run_jobs.position FROM run_jobs JOIN runs ON runs.id = run_jobs.run_id
      WHERE run_jobs.job_id = issued.id AND runs.state IN ('queued', 'running')
      ORDER BY runs.priority DESC, runs.serial, run_jobs.position LIMIT 1
    ) AS wanted
    ORDER BY wanted.serial, wanted.position`;
  return rows.map(({ priority, ...ticket }) => ({ ...ticket, rank: rankOf(priority) }));
}

export function among(jobIds: readonly string[]): Prisma.Sql {
  return Prisma.sql`id = ANY(${jobIds}::text[])`;
}

export const DUE = Prisma.sql`due_at <= now()`;
