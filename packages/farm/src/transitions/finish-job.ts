import { canonicalJson } from "@crowdfarm/common";
import { Prisma, type Transaction } from "@crowdfarm/database";
import type { Outputs } from "../graph.ts";
import { type AttemptId, endAttempt, type Usage } from "./end-attempt.ts";
import { INPUTS_HAVE_SUCCEEDED, RUN_IS_LIVE } from "./show-lock.ts";

/** running → succeeded. Returns the dependants that this makes ready, or undefined when the attempt was over. */
export async function finishJob(
  tx: Transaction,
  id: AttemptId,
  outputs: Outputs,
  usage?: Usage,
): Promise<string[] | undefined> {
  const changes = Prisma.sql`state = 'succeeded', outputs = ${canonicalJson(outputs)}, error = NULL, due_at = NULL`;
  if (!(await endAttempt(tx, id, { state: "succeeded", usage }, changes))) return undefined;
  const released = await tx.$queryRaw<{ id: string }[]>`
    WITH advanced AS (
      UPDATE runs
      SET done = done + links, updated_at = clock_timestamp(),
        state = CASE WHEN done + links = total THEN 'succeeded' ELSE state END,
        finished_at = CASE WHEN done + links = total THEN clock_timestamp() END
      FROM (SELECT run_id, count(*) AS links FROM run_jobs WHERE job_id = ${id.jobId} GROUP BY run_id) AS linked
      WHERE runs.id = linked.run_id AND ${RUN_IS_LIVE}
    )
    UPDATE jobs SET state = 'ready', due_at = now()
    WHERE id IN (SELECT job_id FROM edges WHERE input_id = ${id.jobId}) AND state = 'waiting' AND ${INPUTS_HAVE_SUCCEEDED}
    RETURNING id`;
  return released.map((job) => job.id);
}
