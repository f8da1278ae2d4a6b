import { Prisma, type Transaction } from "@crowdfarm/database";
import type { Outputs } from "../graph.ts";
import { NEEDS_WHOLE_WORKER } from "../scheduler.ts";
import type { AttemptId } from "./end-attempt.ts";
import { type Change, fromNow, liveLinksOf } from "./show-lock.ts";

export interface Claimant {
  worker: string;
  /** Unique to this claim, so that one whose answer was lost can be found again. */
  claimId: string;
}

/** An attempt that has begun, with all that its worker needs to run it. */
export interface Claim extends AttemptId {
  stage: string;
  params: unknown;
  /** Each input's outputs, by role. */
  inputs: Record<string, Outputs>;
  memoryMb: number;
  memoryCapMb: number | null;
  timeoutSeconds: number | null;
  /** The worker must take no other job beside it. */
  runsAlone: boolean;
  /** The live runs that want the job, for logs. */
  runIds: string[];
}

/** ready → running. Undefined when the job is not ready, or the worker has been drained. */
export async function claimJob(
  { tx, show }: Change,
  jobId: string,
  claimant: Claimant,
  leaseMs: number,
): Promise<Claim | undefined> {
  const { worker, claimId } = claimant;
  const begun = await tx.$executeRaw`
    WITH claimed AS (
      UPDATE jobs
      SET state = 'running', attempt = attempt + 1, due_at = ${fromNow(leaseMs)}, reserved_by = NULL, updated_at = clock_timestamp()
      WHERE id = ${jobId} AND state = 'ready' AND priority IS NOT NULL
        -- The lock makes a drain wait for this claim, so that no job starts after a drain has been answered.
        AND (SELECT drained_at FROM workers WHERE name = ${worker} FOR SHARE) IS NULL
      RETURNING id, attempt
    ), served AS (
      UPDATE shares SET served_at = clock_timestamp() FROM claimed WHERE show = ${show}
    ), started AS (
      UPDATE runs SET state = 'running', started_at = clock_timestamp(), updated_at = clock_timestamp()
      WHERE state = 'queued' AND id IN (SELECT run_id FROM run_jobs JOIN claimed ON claimed.id = run_jobs.job_id)
    )
    INSERT INTO attempts (job_id, number, claim_id, worker, state, started_at)
    SELECT id, attempt, ${claimId}, ${worker}, 'running', clock_timestamp() FROM claimed`;
  return begun > 0 ? readClaim(tx, Prisma.sql`jobs.id = ${jobId}`) : undefined;
}

/** The claim that was made under this id, if its attempt is still on. */
export function findClaim(db: Transaction, { worker, claimId }: Claimant): Promise<Claim | undefined> {
  return readClaim(
    db,
    Prisma.sql`(jobs.id, jobs.attempt) IN (
      SELECT job_id, number FROM attempts WHERE worker = ${worker} AND state = 'running' AND claim_id = ${claimId})`,
  );
}

type Row = Omit<Claim, "params" | "inputs"> & { params: string; inputs: [role: string, outputs: string][] };

async function readClaim(db: Transaction, which: Prisma.Sql): Promise<Claim | undefined> {
  const [row] = await db.$queryRaw<Row[]>`
    SELECT show, id AS "jobId", attempt, stage, params, memory_mb AS "memoryMb", memory_cap_mb AS "memoryCapMb",
      timeout_s AS "timeoutSeconds", ${NEEDS_WHOLE_WORKER} AS "runsAlone",
      ARRAY(SELECT DISTINCT runs.id FROM ${liveLinksOf(Prisma.sql`jobs.id`)}) AS "runIds",
      (
        SELECT coalesce(json_agg(json_build_array(role, input.outputs) ORDER BY role COLLATE "C"), '[]')
        FROM edges JOIN jobs AS input ON input.id = edges.input_id WHERE edges.job_id = jobs.id
      ) AS inputs
    FROM jobs WHERE ${which}`;
  if (!row) return undefined;
  const inputs = Object.fromEntries(row.inputs.map(([role, outputs]) => [role, JSON.parse(outputs) as Outputs]));
  return { ...row, params: JSON.parse(row.params), inputs };
}
