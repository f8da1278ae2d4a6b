import { quote } from "@crowdfarm/common";
import type { Prisma } from "@crowdfarm/database";
import { describeRun, type Run, watermark, whyRunsWait } from "@crowdfarm/farm";
import type { Fault } from "@crowdfarm/spec";
import { type Caller, maySee, visibleShows } from "./caller.ts";
import { NotFoundError } from "./errors.ts";
import { type MetaFilter, whereMeta } from "./meta.ts";
import type { PageRequest } from "./page.ts";
import type { Studio } from "./studio.ts";

/** The columns of a revision that describe its run. */
export const RUN_COLUMNS = {
  number: true,
  sequence: true,
  meta: true,
  warnings: true,
  rig: true,
  rigVersion: true,
  batchId: true,
  wedge: true,
  shot: { select: { name: true, approvedRunId: true } },
  run: true,
} satisfies Prisma.RevisionSelect;

type RunRow = Prisma.RevisionGetPayload<{ select: typeof RUN_COLUMNS }>;

function describeShotRun(revision: RunRow) {
  const meta: Record<string, unknown> = JSON.parse(revision.meta);
  const warnings: Fault[] = JSON.parse(revision.warnings);
  const { sequence, number, shot, run } = revision;
  const approved = shot.approvedRunId === run.id;
  const rig = revision.rig === null ? null : { name: revision.rig, version: revision.rigVersion as number };
  const wedge: Record<string, unknown> | null = JSON.parse(revision.wedge ?? "null");
  const origin = { sequence, shot: shot.name, revision: number, meta, rig, batch: revision.batchId, wedge };
  return { ...describeRun(run), ...origin, warnings, approved };
}

/** Adds what lies ahead of each, in a number of queries that does not grow with theirs. */
async function withOutlook<Described extends Run>({ db, farm }: Studio, runs: Described[]) {
  const live = runs.filter(({ state }) => state === "queued" || state === "running").map(({ id }) => id);
  const [seconds, reasons] = await Promise.all([farm.secondsLeft(live), whyRunsWait(db, live)]);
  return runs.map((run) => ({
    ...run,
    etaSeconds: seconds.get(run.id) ?? null,
    waitingFor: reasons.get(run.id) ?? null,
  }));
}

export function describeShotRuns(studio: Studio, revisions: RunRow[]) {
  return withOutlook(studio, revisions.map(describeShotRun));
}

/** Whatever is asked of a run, its jobs, logs or files, begins here. */
export async function findRun({ db }: Studio, caller: Caller, id: string) {
  const revision = await db.revision.findUnique({ where: { runId: id }, select: RUN_COLUMNS });
  if (!revision || !maySee(caller, revision.run.show)) throw new NotFoundError(`There is no run ${quote(id)}.`);
  return describeShotRun(revision);
}

export async function getRun(studio: Studio, caller: Caller, id: string) {
  const [run] = await withOutlook(studio, [await findRun(studio, caller, id)]);
  return run;
}

interface RunFilter extends PageRequest {
  id?: string[];
  show?: string;
  sequence?: string;
  shot?: string;
  state?: Run["state"];
  user?: string;
  batch?: string;
  changedSince?: Date;
  meta?: MetaFilter;
}

/** Newest first. */
export async function pageOfRuns(studio: Studio, caller: Caller, filter: RunFilter) {
  const { id, show, sequence, shot, state, user, batch, changedSince, meta = {}, cursor, limit } = filter;
  const revision = { is: { sequence, batchId: batch, shot: { is: { name: shot } }, ...whereMeta(meta) } };
  const where = {
    id: id && { in: id },
    show: visibleShows(caller, show),
    user,
    updatedAt: { gte: changedSince },
    revision,
  };
  const page = await studio.farm.listRuns({ state, where, after: cursor, limit });
  if (page.items.length === 0) return { items: [], next: null };
  const revisions = await studio.db.revision.findMany({
    where: { runId: { in: page.items.map((run) => run.id) } },
    select: RUN_COLUMNS,
    orderBy: { run: { serial: "desc" } },
  });
  // A run may have moved on between the two queries: it is shown as it was when the filter matched.
  const matched = new Map(page.items.map((run) => [run.id, run]));
  const runs = revisions.map((row) => ({ ...describeShotRun(row), ...matched.get(row.run.id) }));
  return { items: await withOutlook(studio, runs), next: page.next };
}

export async function listRuns(studio: Studio, caller: Caller, filter: RunFilter) {
  const asOf = await watermark(studio.db);
  return { ...(await pageOfRuns(studio, caller, filter)), asOf };
}
