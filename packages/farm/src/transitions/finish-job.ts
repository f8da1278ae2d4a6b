import { canonicalJson } from "@crowdfarm/common";
import { Prisma } from "@crowdfarm/database";
import type { Outputs } from "../graph.ts";
import { type AttemptId, endAttempt, type Usage } from "./end-attempt.ts";
import { MOVED, type Moved, release } from "./release.ts";
import { type Change, RUN_IS_LIVE } from "./show-lock.ts";

/** running → succeeded, and waiting → ready for the dependants that needed nothing else. */
export async function finishJob(change: Change, id: AttemptId, outputs: Outputs, usage?: Usage): Promise<boolean> {
  const changes = Prisma.sql`state = 'succeeded', outputs = ${canonicalJson(outputs)}, error = NULL, due_at = NULL`;
  if (!(await endAttempt(change, id, { state: "succeeded", usage }, changes))) return false;
  const released = await change.tx.$queryRaw<Moved[]>`
    WITH advanced AS (
      UPDATE runs
      SET done = done + links, updated_at = clock_timestamp(),
        state = CASE WHEN done + links = total THEN 'succeeded' ELSE state END,
        finished_at = CASE WHEN done + links = total THEN clock_timestamp() END
      FROM (SELECT run_id, count(*) AS links FROM run_jobs WHERE job_id = ${id.jobId} GROUP BY run_id) AS linked
      WHERE runs.id = linked.run_id AND ${RUN_IS_LIVE}
    ), fed AS (
      UPDATE edges SET ready = true WHERE input_id = ${id.jobId} RETURNING job_id
    )
    UPDATE jobs SET state = 'ready', updated_at = clock_timestamp()
    WHERE id = ANY(ARRAY(SELECT job_id FROM fed)) AND state = 'waiting'
      -- This statement does not see its own change to the edges.
      AND (SELECT true FROM edges WHERE job_id = jobs.id AND NOT ready AND input_id <> ${id.jobId} LIMIT 1) IS NULL
    RETURNING ${MOVED}`;
  release(change, released);
  return true;
}
