// Runs that have ended give up their jobs. A job exists only while some run links to it.

import { Prisma, type Transaction } from "@crowdfarm/database";

/** The jobs that these runs link to, and no other run does. */
export async function jobsOnlyOf(db: Transaction, runIds: readonly string[]): Promise<string[]> {
  const rows = await db.$queryRaw<{ id: string }[]>`
    SELECT job_id AS id FROM run_jobs
    WHERE job_id IN (SELECT job_id FROM run_jobs WHERE run_id = ANY(${runIds}::text[]))
    GROUP BY job_id HAVING bool_and(run_id = ANY(${runIds}::text[]))`;
  return rows.map(({ id }) => id);
}

/** Of the table `runs`. */
export function endedBefore(time: Date): Prisma.Sql {
  return Prisma.sql`runs.finished_at <= ${time} AND runs.collected_at IS NULL`;
}

/** Call it under the show's lock, with runs that were found to have ended under it. Returns how many jobs went. */
export async function collectRuns(tx: Transaction, runIds: readonly string[]): Promise<number> {
  const jobIds = await jobsOnlyOf(tx, runIds);
  await tx.$executeRaw`
    UPDATE runs SET collected_at = clock_timestamp(), updated_at = clock_timestamp() WHERE id = ANY(${runIds}::text[])`;
  await tx.$executeRaw`DELETE FROM run_jobs WHERE run_id = ANY(${runIds}::text[])`;
  // A run links to all the inputs of its jobs, so no job that stays has an edge to one that goes.
  await tx.$executeRaw`DELETE FROM edges WHERE job_id = ANY(${jobIds}::text[])`;
  return tx.$executeRaw`DELETE FROM jobs WHERE id = ANY(${jobIds}::text[])`;
}
