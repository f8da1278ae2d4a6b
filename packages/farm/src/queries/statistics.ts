// The state of the whole farm, in figures.

import type { AttemptState, Database } from "@crowdfarm/database";

export async function countStates(db: Database) {
  const runs = await db.run.groupBy({ by: ["state"], _count: true });
  const jobs = await db.job.groupBy({ by: ["state"], _count: true });
  return { runs, jobs };
}

/** Among the jobs that a worker could start now, so not those that are paused or backing off. 0 with none. */
export async function longestWaitSeconds(db: Database): Promise<number> {
  const [{ seconds }] = await db.$queryRaw<{ seconds: number }[]>`
    SELECT greatest(0, extract(epoch FROM now() - min(greatest(updated_at, due_at))))::float8 AS seconds
    FROM jobs WHERE state = 'ready' AND priority IS NOT NULL`;
  return seconds;
}

export interface AttemptTally {
  stage: string;
  state: AttemptState;
  fault: string | null;
  count: number;
  /** Durations, in seconds. */
  median: number;
  p95: number;
  max: number;
}

export function tallyAttempts(db: Database, lastSeconds: number): Promise<AttemptTally[]> {
  return db.$queryRaw`
    SELECT stage, attempts.state::text, fault::text, count(*)::int, max(seconds),
      percentile_cont(0.5) WITHIN GROUP (ORDER BY seconds) AS median,
      percentile_cont(0.95) WITHIN GROUP (ORDER BY seconds) AS p95
    FROM attempts JOIN jobs ON id = job_id, LATERAL (SELECT extract(epoch FROM finished_at - started_at)::float8 AS seconds) AS took
    WHERE finished_at > now() - ${lastSeconds}::float8 * interval '1 second'
    GROUP BY stage, attempts.state, fault`;
}
