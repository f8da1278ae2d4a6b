import { type Database, JobState, Prisma } from "@crowdfarm/database";
import type { Outputs } from "../graph.ts";
import { isStorable } from "../text.ts";
import { PAGE_SIZE, type Page, type PageOptions, readCursor, toPage } from "./page.ts";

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
  /** Why a ready job was last handed back. */
  waitingFor: string | null;
  /** This and the fields below are of the latest attempt. */
  worker: string | null;
  startedAt: Date | null;
  finishedAt: Date | null;
  cpuMs: number | null;
  peakMemoryMb: number | null;
}

export interface JobFilter extends PageOptions {
  state?: JobState;
}

export type JobSelector = { id: string } | { name: string };

export async function listJobs(db: Database, runId: string, filter: JobFilter): Promise<Page<Job>> {
  const { state, after, limit = PAGE_SIZE } = filter;
  const [position] = after === undefined ? [-1] : readCursor(after, /^(\d{1,9})$/);
  const inState = state ? Prisma.sql`AND jobs.state = ${state}::job_state` : Prisma.empty;
  const rows = await selectJobs(db, runId, Prisma.sql`link.position > ${position} ${inState}`, limit + 1);
  return toPage(rows, limit, (row) => String(row.position), withoutPosition);
}

export async function getJob(db: Database, runId: string, selector: JobSelector): Promise<Job | undefined> {
  const [column, value] = "id" in selector ? [Prisma.sql`job_id`, selector.id] : [Prisma.sql`name`, selector.name];
  const [row] = isStorable(value) ? await selectJobs(db, runId, Prisma.sql`link.${column} = ${value}`, 1) : [];
  return row && withoutPosition(row);
}

export async function getOutputs(db: Database, runId: string, name: string): Promise<Outputs | undefined> {
  if (!isStorable(runId) || !isStorable(name)) return undefined;
  const [job] = await db.$queryRaw<{ outputs: string }[]>`
    SELECT outputs FROM run_jobs JOIN jobs ON jobs.id = job_id
    WHERE run_id = ${runId} AND name = ${name} AND state = 'succeeded'`;
  return job && JSON.parse(job.outputs);
}

type Row = Job & { position: number };

async function selectJobs(db: Database, runId: string, which: Prisma.Sql, limit: number): Promise<Row[]> {
  if (!isStorable(runId)) return [];
  return db.$queryRaw<Row[]>`
    SELECT link.position, jobs.id, link.name, jobs.stage, jobs.state::text, link.cached, jobs.attempt AS attempts,
      jobs.error, jobs.waiting_for AS "waitingFor", latest.worker, latest.started_at AS "startedAt",
      latest.finished_at AS "finishedAt", latest.cpu_ms AS "cpuMs", latest.peak_memory_mb AS "peakMemoryMb"
    FROM run_jobs AS link
    JOIN jobs ON jobs.id = link.job_id
    LEFT JOIN attempts AS latest ON latest.job_id = jobs.id AND latest.number = jobs.attempt
    WHERE link.run_id = ${runId} AND ${which}
    ORDER BY link.position LIMIT ${limit}`;
}

function withoutPosition({ position: _, ...job }: Row): Job {
  return job;
}
