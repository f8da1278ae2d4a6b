import { randomUUID } from "node:crypto";
import { canonicalJson, InputError } from "@crowdfarm/common";
import type { Transaction } from "@crowdfarm/database";
import type { KeyedJob } from "../keys.ts";
import { succeededAmong } from "../queries/preview.ts";
import { describeRun, type Run } from "../queries/runs.ts";
import { PRIORITY } from "../queue/rank.ts";

export interface SubmitOptions {
  /** A whole number from 0 to 100; the higher goes first. */
  priority?: number;
}

/** Makes a run, and opens those of its jobs that are new, failed or cancelled. Returns the ready ones too. */
export async function submitRun(
  tx: Transaction,
  show: string,
  graph: readonly KeyedJob[],
  { priority = PRIORITY.normal }: SubmitOptions,
): Promise<{ run: Run; ready: string[] }> {
  if (!Number.isInteger(priority) || priority < PRIORITY.lowest || priority > PRIORITY.highest) {
    throw new InputError(`Priority must be a whole number from ${PRIORITY.lowest} to ${PRIORITY.highest}.`);
  }
  const cached = await succeededAmong(tx, graph);
  const toRun = [...new Map(graph.filter(({ id }) => !cached.has(id)).map((job) => [job.id, job])).values()];
  const { ready, isUnderWay } =
    toRun.length > 0 ? await openJobs(tx, show, toRun, cached) : { ready: [], isUnderWay: false };

  const id = randomUUID();
  const state = toRun.length === 0 ? "succeeded" : isUnderWay ? "running" : "queued";
  const done = graph.filter((job) => cached.has(job.id)).length;
  const links = graph.map((job, position) => ({ position, name: job.name, id: job.id, cached: cached.has(job.id) }));
  await tx.$executeRaw`
    WITH run AS (
      INSERT INTO runs (id, show, state, priority, done, total, created_at, updated_at, started_at, finished_at)
      SELECT ${id}, ${show}, ${state}::run_state, ${priority}, ${done}, ${graph.length}, time, time,
        CASE WHEN ${state !== "queued"} THEN time END, CASE WHEN ${state === "succeeded"} THEN time END
      FROM clock_timestamp() AS time
    )
    INSERT INTO run_jobs (run_id, position, name, job_id, cached)
    SELECT ${id}, position, name, id, cached
    FROM json_to_recordset(${JSON.stringify(links)}::json) AS link (position int, name text, id text, cached boolean)`;
  return { run: describeRun(await tx.run.findUniqueOrThrow({ where: { id } })), ready };
}

async function openJobs(tx: Transaction, show: string, jobs: readonly KeyedJob[], cached: ReadonlySet<string>) {
  const rows = jobs.map(({ id, stage, version, params, tag, memoryMb }) => {
    return { id, stage, version, tag, params: canonicalJson(params ?? null), memory_mb: Math.ceil(memoryMb) };
  });
  const edges = jobs.flatMap(({ id, inputIds }) =>
    Object.entries(inputIds).map(([role, input]) => ({ id, role, input, ready: cached.has(input) })),
  );
  await tx.$executeRaw`
    WITH opened AS (
      INSERT INTO jobs (id, show, stage, version, params, tag, memory_mb, state)
      SELECT id, ${show}, stage, version, params, tag, memory_mb, 'waiting'
      FROM json_to_recordset(${JSON.stringify(rows)}::json)
        AS job (id text, stage text, version text, params text, tag text, memory_mb int)
      ON CONFLICT (id) DO UPDATE
      SET state = 'waiting', faults = 0, error = NULL, tag = excluded.tag, memory_mb = excluded.memory_mb
      WHERE jobs.state IN ('failed', 'cancelled')
    )
    INSERT INTO edges (job_id, role, input_id, ready)
    SELECT id, role, input, ready
    FROM json_to_recordset(${JSON.stringify(edges)}::json) AS edge (id text, role text, input text, ready boolean)
    ON CONFLICT DO NOTHING`;

  const ids = jobs.map(({ id }) => id);
  const open = await tx.$queryRaw<{ id: string; running: boolean }[]>`
    WITH released AS (
      UPDATE jobs SET state = 'ready', due_at = now()
      WHERE id = ANY(${ids}::text[]) AND state = 'waiting'
        AND NOT EXISTS (SELECT FROM edges WHERE job_id = jobs.id AND NOT ready)
      RETURNING id
    )
    SELECT id, false AS running FROM released
    UNION ALL SELECT id, state = 'running' FROM jobs WHERE id = ANY(${ids}::text[]) AND state IN ('ready', 'running')`;
  return { ready: open.filter((job) => !job.running).map(({ id }) => id), isUnderWay: open.some((job) => job.running) };
}
