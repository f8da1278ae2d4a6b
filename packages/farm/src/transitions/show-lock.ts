// The state machine is this folder. Its invariants:
//
// - A job belongs to one show, and so do its inputs and its runs. Every change of state is made under that show's lock,
//   so it sees all earlier changes whole. That is why a run cannot attach to a job as it finishes, why the last two jobs
//   of a run cannot each miss the other, and why submissions cannot deadlock.
// - Only leases and reservations are written outside the lock, by statements that never wait while they hold a row.
// - A job is waiting, ready or running only while a live run links to it, and running only while one is not paused.
// - Each job of a live run is in one of those states, or has succeeded.
// - A job is ready only if each of its edges is, and an edge while its input has succeeded. No count is kept, so none can go wrong.
// - A worker's word counts only while its attempt is the job's latest and the job is running.

import { type Database, Prisma, type RowsOf, type Transaction } from "@crowdfarm/database";
import type { Ticket } from "../queue/queue.ts";
import { inLine } from "./in-line.ts";

/** The first half of the lock's key, which keeps it apart from other users of advisory locks. */
const SHOW_LOCKS = 0x63726f77;

/** A transaction that holds a show's lock. */
export interface Change {
  tx: Transaction;
  show: string;
  /** Of the jobs that have become ready. They go to the queue once it has committed. */
  tickets: Ticket[];
}

/** Of the table `runs`: the run has not ended. */
export const RUN_IS_LIVE = Prisma.sql`runs.state IN ('queued', 'running', 'paused')`;

/**
 * For a FROM clause: a job's links to live runs, as `link` and `runs`. The OFFSET keeps the planner from starting with the
 * runs, as it would whenever its statistics date from an idle hour, and then visiting every live run for every job.
 */
export function liveLinksOf(jobId: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`
    run_jobs AS link JOIN LATERAL (SELECT * FROM runs WHERE id = link.run_id AND ${RUN_IS_LIVE} OFFSET 0) AS runs
    ON link.job_id = ${jobId}`;
}

/** Keeps the planner from reading by a condition's index, as it would while the statistics say that few rows meet it. */
export function onlyFilter(condition: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`(${condition}) IS TRUE`;
}

/** By the database's clock, which is the only one that all processes share. */
export function fromNow(milliseconds: number): Prisma.Sql {
  return Prisma.sql`clock_timestamp() + ${milliseconds}::float8 * interval '1 millisecond'`;
}

/** A whole transaction in one round trip, so that the lock is never held while the database waits for this process. */
export async function underShowLock<Rows extends unknown[]>(
  db: Database,
  show: string,
  statements: readonly Prisma.Sql[],
): Promise<RowsOf<Rows>> {
  const lock = Prisma.sql`SELECT pg_advisory_xact_lock(${SHOW_LOCKS}::int, hashtext(${show}))`;
  const [, ...rows] = await inLine(db, show, () => db.$prepared<[unknown, ...Rows]>(lock, ...statements));
  return rows as RowsOf<Rows>;
}

/** They are taken in one order, so that two transactions cannot each hold what the other waits for. */
export function withShowLocks<T>(
  db: Database,
  shows: readonly string[],
  work: (tx: Transaction) => Promise<T>,
): Promise<T> {
  return inLine(db, shows.join("\0"), () =>
    db.$transaction(async (tx) => {
      // A statement of its own: the next one needs a snapshot taken after the locks were granted.
      // A batch can multiply a table's size at a stroke, and a plan that was kept from before would scan it for each row.
      await tx.$executeRaw`
      SELECT pg_advisory_xact_lock(${SHOW_LOCKS}::int, key), set_config('enable_seqscan', 'off', true)
      FROM (SELECT hashtext(show) AS key FROM unnest(${shows}::text[]) AS show ORDER BY key) AS keys`;
      return work(tx);
    }),
  );
}
