import { Prisma, type Transaction } from "@crowdfarm/database";
import type { Outputs } from "../graph.ts";
import { NEEDS_WHOLE_WORKER } from "../scheduler.ts";
import type { AttemptId } from "./end-attempt.ts";
import { fromNow, onlyFilter, RUN_IS_LIVE } from "./show-lock.ts";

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

export type ClaimRow = Omit<Claim, "params" | "inputs"> & { params: string; inputs: [role: string, outputs: string][] };

/** Of the table `jobs`: its runs' ids, for `= ANY`. */
const RUN_IDS = Prisma.sql`ARRAY(SELECT run_id FROM run_jobs WHERE job_id = jobs.id)`;

/** Of the table `jobs`: the columns of a `ClaimRow`. */
const CLAIM = Prisma.sql`
  show, id AS "jobId", attempt, stage, params, memory_mb AS "memoryMb", memory_cap_mb AS "memoryCapMb",
  timeout_s AS "timeoutSeconds", ${NEEDS_WHOLE_WORKER} AS "runsAlone",
  ARRAY(SELECT id FROM runs WHERE id = ANY(${RUN_IDS}) AND ${onlyFilter(RUN_IS_LIVE)} ORDER BY id) AS "runIds",
  (
    SELECT coalesce(json_agg(
      json_build_array(role, (SELECT outputs FROM jobs WHERE id = edges.input_id)) ORDER BY role COLLATE "C"), '[]')
    FROM edges WHERE edges.job_id = jobs.id
  ) AS inputs`;

/**
 * ready → running, for the job whose id `which` gives. Its row is a `ClaimRow`, and there is none when the job is not
 * ready, or the worker has been drained.
 */
export function claimJob(which: Prisma.Sql, { worker, claimId }: Claimant, leaseMs: number): Prisma.Sql {
  return Prisma.sql`
    WITH claimed AS (
      UPDATE jobs
      SET state = 'running', attempt = attempt + 1, due_at = ${fromNow(leaseMs)}, reserved_by = NULL, updated_at = clock_timestamp()
      WHERE id = (${which}) AND ${onlyFilter(Prisma.sql`state = 'ready' AND priority IS NOT NULL`)}
        -- The lock makes a drain wait for this claim, so that no job starts after a drain has been answered.
        AND (SELECT drained_at FROM workers WHERE name = ${worker} FOR SHARE) IS NULL
      RETURNING *
    ), served AS (
      UPDATE shares SET served_at = clock_timestamp() WHERE show = (SELECT show FROM claimed)
    ), started AS (
      UPDATE runs SET state = 'running', started_at = clock_timestamp(), updated_at = clock_timestamp()
      WHERE id = ANY(ARRAY(SELECT run_id FROM run_jobs WHERE job_id = (SELECT id FROM claimed)))
        AND ${onlyFilter(Prisma.sql`state = 'queued'`)}
    ), begun AS (
      INSERT INTO attempts (job_id, number, claim_id, worker, state, started_at)
      SELECT id, attempt, ${claimId}, ${worker}, 'running', clock_timestamp() FROM claimed
    )
    SELECT ${CLAIM} FROM claimed AS jobs`;
}

/** The claim that was made under this id, if its attempt is still on. */
export async function findClaim(db: Transaction, { worker, claimId }: Claimant): Promise<Claim | undefined> {
  const [row] = await db.$queryRaw<ClaimRow[]>`
    SELECT ${CLAIM} FROM jobs WHERE (id, attempt) IN (
      SELECT job_id, number FROM attempts WHERE worker = ${worker} AND state = 'running' AND claim_id = ${claimId})`;
  return describeClaim(row);
}

export function describeClaim(row: ClaimRow | undefined): Claim | undefined {
  if (!row) return undefined;
  const inputs = Object.fromEntries(row.inputs.map(([role, outputs]) => [role, JSON.parse(outputs) as Outputs]));
  return { ...row, params: JSON.parse(row.params), inputs };
}
