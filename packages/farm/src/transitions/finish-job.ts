import { canonicalJson } from "@crowdfarm/common";
import { Prisma } from "@crowdfarm/database";
import type { Outputs } from "../graph.ts";
import { type AttemptId, endingAttempt, type Usage } from "./end-attempt.ts";
import { MOVED, type Moved } from "./release.ts";
import { onlyFilter, RUN_IS_LIVE } from "./show-lock.ts";

export interface Result {
  outputs: Outputs;
  usage?: Usage;
}

/** There is no such row when the attempt was over already. */
export interface Finished {
  released: Moved[];
}

/** running → succeeded, and waiting → ready for the dependants that needed nothing else. Its row is a `Finished`. */
export function finishJob(id: AttemptId, { outputs, usage }: Result): Prisma.Sql {
  const changes = Prisma.sql`state = 'succeeded', outputs = ${canonicalJson(outputs)}, error = NULL, due_at = NULL`;
  return Prisma.sql`
    WITH ${endingAttempt(id, { state: "succeeded", usage }, changes)}, linked AS (
      SELECT run_id FROM run_jobs WHERE job_id = (SELECT id FROM job)
    ), advanced AS (
      UPDATE runs
      SET (done, state, finished_at, updated_at) = (
        SELECT done + count(*), CASE WHEN done + count(*) = total THEN 'succeeded' ELSE state END,
          CASE WHEN done + count(*) = total THEN clock_timestamp() END, clock_timestamp()
        FROM linked WHERE run_id = runs.id)
      WHERE id = ANY(ARRAY(SELECT run_id FROM linked)) AND ${onlyFilter(RUN_IS_LIVE)}
    ), fed AS (
      UPDATE edges SET ready = true WHERE input_id = (SELECT id FROM job) RETURNING job_id
    ), released AS (
      UPDATE jobs SET state = 'ready', updated_at = clock_timestamp()
      WHERE id = ANY(ARRAY(SELECT job_id FROM fed)) AND ${onlyFilter(Prisma.sql`state = 'waiting'`)}
        -- This statement does not see its own change to the edges.
        AND (SELECT true FROM edges WHERE job_id = jobs.id AND NOT ready AND input_id <> ${id.jobId} LIMIT 1) IS NULL
      RETURNING ${MOVED}
    )
    SELECT (SELECT coalesce(json_agg(released), '[]') FROM released) AS released FROM job`;
}
