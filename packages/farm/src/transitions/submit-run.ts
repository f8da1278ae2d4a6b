import { randomUUID } from "node:crypto";
import { canonicalJson } from "@crowdfarm/common";
import type { KeyedJob } from "../keys.ts";
import { checkPriority, PRIORITY } from "../priority.ts";
import { succeededAmong } from "../queries/preview.ts";
import { describeRun, type Run } from "../queries/runs.ts";
import { settleRuns } from "./settle-runs.ts";
import type { Change } from "./show-lock.ts";

export interface SubmitOptions {
  /** A whole number from 0 to 100; the higher goes first. */
  priority?: number;
  user?: string;
}

export interface NewRun extends SubmitOptions {
  graph: readonly KeyedJob[];
}

/** Makes runs, the first the oldest, and opens those of their jobs that are new, failed or cancelled. */
export async function submitRuns(change: Change, given: readonly NewRun[]): Promise<Run[]> {
  const { tx, show } = change;
  const runs = given.map(({ graph, priority = PRIORITY.normal, user }) => ({
    id: randomUUID(),
    priority,
    user,
    total: graph.length,
  }));
  for (const { priority } of runs) checkPriority(priority);
  const jobs = [...new Map(given.flatMap(({ graph }) => graph.map((job) => [job.id, job]))).values()];
  const cached = await succeededAmong(tx, jobs);
  const toRun = jobs.filter(({ id }) => !cached.has(id));
  if (toRun.length > 0) await addJobs(change, toRun, cached);

  const links = given.flatMap(({ graph }, run) =>
    graph.map((job, position) => ({
      run: runs[run].id,
      position,
      name: job.name,
      id: job.id,
      cached: cached.has(job.id),
      tag: job.tag,
      memory_mb: toColumn(job.memoryMb),
      memory_cap_mb: toColumn(job.memoryCapMb),
      timeout_s: toColumn(job.timeoutSeconds),
    })),
  );
  await tx.$executeRaw`
    WITH share AS (
      INSERT INTO shares (show) VALUES (${show}) ON CONFLICT DO NOTHING
    ), made AS (
      INSERT INTO runs (id, show, "user", state, priority, done, total, created_at)
      SELECT id, ${show}, run."user", 'queued', priority, 0, total, clock_timestamp()
      FROM json_to_recordset(${JSON.stringify(runs)}::json) AS run (id text, priority int, "user" text, total int)
    )
    INSERT INTO run_jobs (run_id, position, name, job_id, cached, tag, memory_mb, memory_cap_mb, timeout_s)
    SELECT run, position, name, id, cached, tag, memory_mb, memory_cap_mb, timeout_s
    FROM json_to_recordset(${JSON.stringify(links)}::json) AS link
      (run text, position int, name text, id text, cached boolean, tag text, memory_mb int, memory_cap_mb int, timeout_s int)`;
  const ids = runs.map(({ id }) => id);
  await settleRuns(change, ids);
  return (await tx.run.findMany({ where: { id: { in: ids } }, orderBy: { serial: "asc" } })).map(describeRun);
}

function toColumn(amount: number | undefined): number | undefined {
  return amount === undefined ? undefined : Math.min(Math.ceil(amount), 2 ** 31 - 1);
}

/** A job that exists has its edges already. */
async function addJobs({ tx, show }: Change, jobs: readonly KeyedJob[], cached: ReadonlySet<string>): Promise<void> {
  const rows = jobs.map(({ id, stage, version, params, inputIds }) => ({
    id,
    stage,
    version,
    params: canonicalJson(params ?? null),
    inputs: inputIds,
  }));
  // IS TRUE keeps the look-up a hashed one. As a join it may be a nested loop, since the planner cannot count these rows.
  await tx.$executeRaw`
    WITH given AS (
      SELECT * FROM json_to_recordset(${JSON.stringify(rows)}::json)
        AS job (id text, stage text, version text, params text, inputs json)
    ), added AS (
      INSERT INTO jobs (id, show, stage, version, params, state, updated_at)
      SELECT id, ${show}, stage, version, params, 'waiting', clock_timestamp() FROM given
      ON CONFLICT DO NOTHING RETURNING id
    )
    INSERT INTO edges (job_id, role, input_id, ready)
    SELECT id, input.key, input.value, input.value IN (SELECT unnest(${[...cached]}::text[]))
    FROM given, json_each_text(inputs) AS input
    WHERE (id IN (SELECT id FROM added)) IS TRUE`;
}
