import type { Transaction } from "@crowdfarm/database";
import type { Outputs } from "../graph.ts";
import type { AttemptId } from "./end-attempt.ts";
import { fromNow, RUN_IS_LIVE } from "./show-lock.ts";

export interface Claimant {
  worker: string;
  /** Unique to this claim. Repeating a claim with the same id gives the same answer, so a lost answer costs nothing. */
  claimId: string;
}

export interface Claim {
  /** The live runs that want the job, for logs. */
  runIds: string[];
  /** Each input's outputs, by role. */
  inputs: Record<string, Outputs>;
}

/** ready → running. Undefined when another has the job, or nobody wants it any more. */
export async function claimJob(
  tx: Transaction,
  { jobId, attempt }: AttemptId,
  { worker, claimId }: Claimant,
  leaseMs: number,
): Promise<Claim | undefined> {
  const [claim] = await tx.$queryRaw<{ runIds: string[]; inputs: [string, string][] }[]>`
    WITH claimed AS (
      UPDATE jobs SET state = 'running', attempt = ${attempt}, waiting_for = NULL, due_at = ${fromNow(leaseMs)}
      WHERE id = ${jobId} AND (
        state = 'ready' AND attempt + 1 = ${attempt}
        OR state = 'running' AND attempt = ${attempt}
          AND EXISTS (SELECT FROM attempts WHERE job_id = ${jobId} AND number = ${attempt} AND claim_id = ${claimId}))
      RETURNING id
    ), begun AS (
      INSERT INTO attempts (job_id, number, claim_id, worker, state, started_at)
      SELECT id, ${attempt}, ${claimId}, ${worker}, 'running', clock_timestamp() FROM claimed
      ON CONFLICT DO NOTHING
    ), started AS (
      UPDATE runs SET state = 'running', started_at = clock_timestamp(), updated_at = clock_timestamp()
      WHERE state = 'queued' AND id IN (SELECT run_id FROM run_jobs JOIN claimed ON claimed.id = run_jobs.job_id)
    )
    SELECT
      ARRAY(
        SELECT DISTINCT runs.id FROM run_jobs JOIN runs ON runs.id = run_jobs.run_id
        WHERE run_jobs.job_id = claimed.id AND ${RUN_IS_LIVE}
      ) AS "runIds",
      (
        SELECT coalesce(json_agg(json_build_array(role, outputs) ORDER BY role COLLATE "C"), '[]')
        FROM edges JOIN jobs ON jobs.id = edges.input_id WHERE edges.job_id = claimed.id
      ) AS inputs
    FROM claimed`;
  if (!claim) return undefined;
  const inputs = Object.fromEntries(claim.inputs.map(([role, outputs]) => [role, JSON.parse(outputs) as Outputs]));
  return { runIds: claim.runIds, inputs };
}
