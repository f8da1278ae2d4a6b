import { Prisma, type Transaction } from "@crowdfarm/database";
import { isStorable, storable } from "../text.ts";
import { isTakingJobs } from "./heartbeat.ts";

/** Its running jobs go on, and it takes no more. False for a name that no worker has had. */
export async function drainWorker(db: Transaction, name: string, reason?: string): Promise<boolean> {
  if (!isStorable(name)) return false;
  const drained = await db.$executeRaw`
    UPDATE workers
    SET drained_at = coalesce(drained_at, clock_timestamp()), set_aside = false,
      reason = coalesce(${reason === undefined ? null : storable(reason)}, reason)
    WHERE name = ${name}`;
  return drained > 0;
}

/** Also takes back a worker that was set aside, with a clean record. */
export async function undrainWorker(db: Transaction, name: string): Promise<boolean> {
  if (!isStorable(name)) return false;
  const undrained = await db.$executeRaw`
    UPDATE workers SET drained_at = NULL, set_aside = false, reason = NULL, cleared_at = clock_timestamp() WHERE name = ${name}`;
  return undrained > 0;
}

const STRIKES = 3;

/** How many of a worker's latest failures are looked at. */
const LOOK_BACK = 30;

/**
 * Drains a worker that has failed three jobs which others then finished, and has finished fewer than three itself since
 * the first of them. The last worker that takes jobs is never set aside.
 */
export function setAsideIfFailing(name: string): Prisma.Sql {
  const other = Prisma.raw("other");
  // Read by the worker. By the index on time alone, every attempt of the farm would be.
  const endedAt = Prisma.sql`finished_at + interval '0'`;
  return Prisma.sql`
    WITH failures AS (
      SELECT job_id, number, error, finished_at FROM attempts
      WHERE worker = ${name} AND state = 'failed' AND fault IN ('machine', 'timeout')
        AND ${endedAt} > (SELECT cleared_at FROM workers WHERE name = ${name})
      ORDER BY ${endedAt} DESC LIMIT ${LOOK_BACK}
    ), strikes AS (
      SELECT max(finished_at) AS time, max(error) AS error FROM failures
      WHERE (
        SELECT worker FROM attempts WHERE job_id = failures.job_id AND number > failures.number AND state = 'succeeded'
        ORDER BY number LIMIT 1) <> ${name}
      GROUP BY job_id ORDER BY time DESC LIMIT ${STRIKES}
    )
    UPDATE workers
    SET drained_at = clock_timestamp(), set_aside = true,
      reason = ${`It failed ${STRIKES} jobs that other workers finished. The last error: `}::text
        || (SELECT error FROM strikes ORDER BY time DESC LIMIT 1)
    WHERE name = ${name} AND drained_at IS NULL AND (SELECT count(*) FROM strikes) = ${STRIKES}
      AND NOT EXISTS (
        SELECT FROM attempts WHERE worker = ${name} AND state = 'succeeded' AND finished_at > (SELECT min(time) FROM strikes)
        OFFSET ${STRIKES - 1})
      AND EXISTS (SELECT FROM worker_processes AS other WHERE other.name <> ${name} AND ${isTakingJobs(other)})`;
}
