import { canonicalJson, isRecord, listed, quote } from "@crowdfarm/common";
import type { JobState, Transaction } from "@crowdfarm/database";
import type { KeyedJob } from "../keys.ts";

export interface PreviewedJob {
  id: string;
  name: string;
  stage: string;
  cached: boolean;
  /** Why it would run. */
  why: string | null;
}

export interface Proposal {
  graph: readonly KeyedJob[];
  /** The run to compare with, job by job of the same name. */
  after?: string;
}

interface EarlierJob {
  id: string;
  version: string;
  params: string;
  state: JobState;
}

/** Submitting asks the same question, which is what makes a dry run exact. */
export async function succeededAmong(db: Transaction, graph: readonly KeyedJob[]): Promise<Set<string>> {
  const rows = await db.$queryRaw<{ id: string }[]>`
    SELECT id FROM jobs WHERE id = ANY(${graph.map(({ id }) => id)}::text[]) AND state = 'succeeded'`;
  return new Set(rows.map(({ id }) => id));
}

export async function previewGraphs(db: Transaction, proposals: readonly Proposal[]): Promise<PreviewedJob[][]> {
  const cached = await succeededAmong(
    db,
    proposals.flatMap(({ graph }) => graph),
  );
  const rows = await db.$queryRaw<(EarlierJob & { run: string; name: string })[]>`
    SELECT run_id AS run, name, id, version, params, state::text FROM run_jobs JOIN jobs ON jobs.id = job_id
    WHERE run_id = ANY(${proposals.flatMap(({ after }) => after ?? [])}::text[])`;
  const runs = new Map<string | undefined, Map<string, EarlierJob>>();
  for (const { run, name, ...job } of rows) runs.set(run, (runs.get(run) ?? new Map()).set(name, job));

  return proposals.map(({ graph, after }) =>
    graph.map((job) => {
      const { id, name, stage } = job;
      return { id, name, stage, cached: cached.has(id), why: cached.has(id) ? null : whyItRuns(job, runs.get(after)) };
    }),
  );
}

function whyItRuns(job: KeyedJob, earlier?: Map<string, EarlierJob>): string {
  const before = earlier?.get(job.name);
  if (!earlier) return "no result is stored";
  if (!before) return "it is new";
  if (before.id === job.id) return before.state === "failed" ? "it failed before" : "it has not finished before";
  if (before.version !== job.version) return `its version changed from ${before.version} to ${job.version}`;
  const params = changedFields(JSON.parse(before.params), JSON.parse(canonicalJson(job.params ?? null)));
  if (params.length > 0) return `its parameters changed: ${someOf(params)}`;
  const inputs = Object.entries(job.inputs).flatMap(([role, name]) =>
    earlier.get(name)?.id === job.inputIds[role] ? [] : [name],
  );
  if (inputs.length > 0) return `its inputs changed: ${someOf(inputs.map(quote))}`;
  return job.salt === undefined ? "it has other inputs" : "it is forced";
}

/** The innermost key of each change. Lists count as one value. */
function changedFields(before: unknown, after: unknown, key = "all"): string[] {
  if (!isRecord(before) || !isRecord(after)) return JSON.stringify(before) === JSON.stringify(after) ? [] : [key];
  return Object.keys({ ...before, ...after }).flatMap((inner) => changedFields(before[inner], after[inner], inner));
}

function someOf(names: string[]): string {
  return listed([...new Set(names)], 3);
}
