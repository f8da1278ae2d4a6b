import type { Database } from "@crowdfarm/database";
import type { Outputs } from "../graph.ts";

const PAGE_SIZE = 2000;

/** The hashes of the outputs of every job but the given ones. */
export async function* blobsOfJobs(db: Database, except: ReadonlySet<string>): AsyncGenerator<string[]> {
  for (let after = ""; ; ) {
    const jobs = await db.$queryRaw<{ id: string; outputs: string }[]>`
      SELECT id, outputs FROM jobs WHERE id > ${after} AND outputs IS NOT NULL ORDER BY id LIMIT ${PAGE_SIZE}`;
    if (jobs.length === 0) return;
    const outputs = jobs.filter(({ id }) => !except.has(id)).map((job): Outputs => JSON.parse(job.outputs));
    yield outputs.flatMap((blobs) => Object.values(blobs).map(({ sha256 }) => sha256));
    after = jobs[jobs.length - 1].id;
  }
}

/** `settled` is the time before which every blob that will ever be committed has been: no running attempt is older. */
export async function readClock(db: Database): Promise<{ now: Date; settled: Date }> {
  const [clock] = await db.$queryRaw<{ now: Date; settled: Date }[]>`
    SELECT now(), least(now(), min(started_at)) AS settled
    FROM jobs JOIN attempts ON job_id = id AND number = attempt WHERE jobs.state = 'running'`;
  return clock;
}
