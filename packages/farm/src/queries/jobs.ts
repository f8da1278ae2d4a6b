import { quote } from "@crowdfarm/common";
import { type Database, JobState, Prisma } from "@crowdfarm/database";
import type { Outputs } from "../graph.ts";
import { isStorable } from "../text.ts";
import { PAGE_SIZE, type Page, type PageOptions, readCursor, toPage } from "./page.ts";
import { LINKED_JOBS, NEEDS, type Needs, WITH_LATEST_ATTEMPT, whyReadyJobWaits } from "./waiting.ts";
import { WORKER_KINDS, type WorkerKind } from "./workers.ts";

export const JOB_STATES = Object.values(JobState) as [JobState, ...JobState[]];

/** A job as one run sees it. `name` and `cached` are that run's; the rest is shared with every run that has the job. */
export interface Job {
  id: string;
  name: string;
  stage: string;
  state: JobState;
  cached: boolean;
  attempts: number;
  error: string | null;
  /** Why it is waiting or ready, and not running. */
  waitingFor: string | null;
  /** When its state last changed. */
  updatedAt: Date;
  /** This and the fields below are of the latest attempt. */
  worker: string | null;
  startedAt: Date | null;
  finishedAt: Date | null;
  cpuMs: number | null;
  peakMemoryMb: number | null;
}

export interface JobFilter extends PageOptions {
  state?: JobState;
  changedSince?: Date;
}

export type JobSelector = { id: string } | { name: string };

export async function listJobs(db: Database, runId: string, filter: JobFilter): Promise<Page<Job>> {
  const { state, changedSince, after, limit = PAGE_SIZE } = filter;
  const [position] = after === undefined ? [-1] : readCursor(after, /^(\d{1,9})$/);
  const which = [Prisma.sql`link.position > ${position}`];
  if (state) which.push(Prisma.sql`jobs.state = ${state}::job_state`);
  if (changedSince) which.push(Prisma.sql`jobs.updated_at >= ${changedSince.toISOString()}::timestamptz`);
  const rows = await selectJobs(db, runId, Prisma.join(which, " AND "), limit + 1);
  return toPage(
    rows,
    limit,
    (row) => String(row.position),
    (row) => row.job,
  );
}

export async function getJob(db: Database, runId: string, selector: JobSelector): Promise<Job | undefined> {
  const [column, value] = "id" in selector ? [Prisma.sql`job_id`, selector.id] : [Prisma.sql`name`, selector.name];
  const [row] = isStorable(value) ? await selectJobs(db, runId, Prisma.sql`link.${column} = ${value}`, 1) : [];
  return row?.job;
}

export async function getOutputs(db: Database, runId: string, name: string): Promise<Outputs | undefined> {
  if (!isStorable(runId) || !isStorable(name)) return undefined;
  const [[job]] = await db.$prepared<[{ outputs: string }]>(Prisma.sql`
    SELECT outputs FROM ${LINKED_JOBS} WHERE run_id = ${runId} AND name = ${name} AND outputs IS NOT NULL`);
  return job && JSON.parse(job.outputs);
}

type Row = Omit<Job, "waitingFor"> & Needs & { position: number; unfinished: number; firstUnfinished: string | null };

async function selectJobs(db: Database, runId: string, which: Prisma.Sql, limit: number) {
  if (!isStorable(runId)) return [];
  const select = Prisma.sql`
    SELECT link.position, jobs.id, link.name, jobs.state::text, link.cached, jobs.attempt AS attempts, jobs.error,
      jobs.updated_at AS "updatedAt", latest.worker, latest.started_at AS "startedAt", latest.finished_at AS "finishedAt",
      latest.cpu_ms AS "cpuMs", latest.peak_memory_mb AS "peakMemoryMb", ${NEEDS}, inputs.unfinished,
      -- Read once, by the run: a job that every shot needs has thousands of links.
      CASE WHEN inputs.first IS NOT NULL THEN (
        SELECT jsonb_object_agg(job_id, name ORDER BY name DESC) FROM run_jobs WHERE run_id = ${runId}
      ) ->> inputs.first END AS "firstUnfinished"
    FROM ${LINKED_JOBS} ${WITH_LATEST_ATTEMPT},
    LATERAL (
      SELECT count(DISTINCT input_id)::int AS unfinished, (array_agg(input_id ORDER BY role))[1] AS first
      FROM edges WHERE jobs.state = 'waiting' AND edges.job_id = jobs.id AND NOT edges.ready
    ) AS inputs
    WHERE link.run_id = ${runId} AND ${which}
    ORDER BY link.position LIMIT ${limit}`;
  const [kinds, rows] = await db.$prepared<[WorkerKind, Row]>(WORKER_KINDS, select);
  return rows.map((row) => {
    const {
      position,
      version,
      tags,
      memoryMb,
      ownMemoryMb,
      isPaused,
      lastError,
      hasFailed,
      unfinished,
      firstUnfinished,
      ...job
    } = row;
    return { position, job: { ...job, waitingFor: whyJobWaits(row, kinds) } };
  });
}

function whyJobWaits(row: Row, kinds: readonly WorkerKind[]): string | null {
  if (row.state === "ready") return whyReadyJobWaits(row, kinds);
  if (row.firstUnfinished === null) return null;
  return `it needs ${quote(row.firstUnfinished)}${row.unfinished > 1 ? ` and ${row.unfinished - 1} more` : ""}`;
}
