import { quote, suggest } from "@crowdfarm/common";
import type { Prisma } from "@crowdfarm/database";
import { describeRun, type Run } from "@crowdfarm/farm";
import type { Fault } from "@crowdfarm/spec";
import { RESULT_JOB } from "@crowdfarm/stages";
import { type Caller, maySee, visibleShows } from "./caller.ts";
import { ConflictError, NotFoundError } from "./errors.ts";
import { type MetaFilter, whereMeta } from "./meta.ts";
import type { PageRequest } from "./page.ts";
import type { Studio } from "./studio.ts";

/** The columns of a revision that describe its run. */
export const RUN_COLUMNS = {
  number: true,
  sequence: true,
  meta: true,
  warnings: true,
  shot: { select: { name: true, approvedRunId: true } },
  run: true,
} satisfies Prisma.RevisionSelect;

export function describeShotRun(revision: Prisma.RevisionGetPayload<{ select: typeof RUN_COLUMNS }>) {
  const meta: Record<string, unknown> = JSON.parse(revision.meta);
  const warnings: Fault[] = JSON.parse(revision.warnings);
  const { sequence, number, shot, run } = revision;
  const approved = shot.approvedRunId === run.id;
  const unknown = { user: null, collectedAt: null, etaSeconds: null, waitingFor: null };
  return { ...unknown, ...describeRun(run), sequence, shot: shot.name, revision: number, meta, warnings, approved };
}

export async function getRun({ db }: Studio, caller: Caller, id: string) {
  const revision = await db.revision.findUnique({ where: { runId: id }, select: RUN_COLUMNS });
  if (!revision || !maySee(caller, revision.run.show)) throw new NotFoundError(`There is no run ${quote(id)}.`);
  return describeShotRun(revision);
}

interface RunFilter extends PageRequest {
  show?: string;
  sequence?: string;
  shot?: string;
  state?: Run["state"];
  meta: MetaFilter;
}

/** Newest first. */
export async function listRuns({ db, farm }: Studio, caller: Caller, filter: RunFilter) {
  const { show, sequence, shot, state, meta, cursor, limit } = filter;
  const where = {
    show: visibleShows(caller),
    revision: { is: { sequence, shot: { is: { name: shot } }, ...whereMeta(meta) } },
  };
  const page = await farm.listRuns({ show, state, where, after: cursor, limit });
  const revisions = await db.revision.findMany({
    where: { runId: { in: page.items.map((run) => run.id) } },
    select: RUN_COLUMNS,
    orderBy: { run: { serial: "desc" } },
  });
  // A run may have moved on between the two queries: it is shown as it was when the filter matched.
  const matched = new Map(page.items.map((run) => [run.id, run]));
  const items = revisions.map((revision) => ({ ...describeShotRun(revision), ...matched.get(revision.run.id) }));
  return { items, next: page.next };
}

/** The blob of one of a run's files. */
export async function findResult(studio: Studio, caller: Caller, runId: string, path: string) {
  const { state, failure } = await getRun(studio, caller, runId);
  const files = await studio.farm.getOutputs(runId, RESULT_JOB);
  if (!files) {
    const cause = failure ? `its job ${quote(failure.job)} failed: ${failure.error}` : `it is ${state}.`;
    throw new ConflictError(`Run ${runId} has no files, since ${cause}`);
  }
  if (!Object.hasOwn(files, path)) {
    throw new NotFoundError(`Run ${runId} has no file ${quote(path)}. ${suggest(path, Object.keys(files))}`);
  }
  return files[path];
}
