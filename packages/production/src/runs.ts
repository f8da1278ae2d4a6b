import { quote } from "@crowdfarm/common";
import type { Prisma } from "@crowdfarm/database";
import { describeRun, type Run, watermark, whyRunsWait } from "@crowdfarm/farm";
import type { Fault } from "@crowdfarm/spec";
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
  rig: true,
  rigVersion: true,
  batchId: true,
  wedge: true,
  shot: { select: { name: true, approvedRunId: true } },
  run: true,
} satisfies Prisma.RevisionSelect;

type RunKind = "shot" | "catalog";
type RunRow = Prisma.RevisionGetPayload<{ select: typeof RUN_COLUMNS }>;

function describeShotRun(revision: RunRow) {
  const meta: Record<string, unknown> = JSON.parse(revision.meta);
  const warnings: Fault[] = JSON.parse(revision.warnings);
  const { sequence, number, shot, run } = revision;
  const approved = shot.approvedRunId === run.id;
  const rig = revision.rig === null ? null : { name: revision.rig, version: revision.rigVersion as number };
  const wedge: Record<string, unknown> | null = JSON.parse(revision.wedge ?? "null");
  const origin = { sequence, shot: shot.name, revision: number, meta, rig, batch: revision.batchId, wedge };
  return { ...describeRun(run), kind: "shot" as RunKind, ...origin, warnings, approved };
}

/** Of shots and of catalogs, by id. */
async function readRuns({ db }: Studio, ids: string[]) {
  const where = { runId: { in: ids } };
  const shots = await db.revision.findMany({ where, select: RUN_COLUMNS });
  const select = { name: true, number: true, warnings: true, run: true };
  const catalogs = shots.length < ids.length ? await db.catalogRevision.findMany({ where, select }) : [];
  const unused = { sequence: null, meta: "{}", rig: null, rigVersion: null, batchId: null, wedge: null };
  const described = [
    ...shots.map(describeShotRun),
    ...catalogs.map(({ name, ...row }) => ({
      ...describeShotRun({ ...row, ...unused, shot: { name, approvedRunId: null } }),
      kind: "catalog" as RunKind,
    })),
  ];
  return new Map(described.map((run) => [run.id, run]));
}

export function notAShot(id: string): ConflictError {
  return new ConflictError(`Run ${id} builds a catalog, and this is only for the run of a shot.`);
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
export async function findRun(studio: Studio, caller: Caller, id: string) {
  const run = (await readRuns(studio, [id])).get(id);
  if (!run || !maySee(caller, run.show)) throw new NotFoundError(`There is no run ${quote(id)}.`);
  return run;
}

export async function getRun(studio: Studio, caller: Caller, id: string) {
  const [run] = await withOutlook(studio, [await findRun(studio, caller, id)]);
  return run;
}

interface RunFilter extends PageRequest {
  id?: string[];
  kind?: RunKind;
  show?: string;
  sequence?: string;
  shot?: string;
  catalog?: string;
  state?: Run["state"];
  user?: string;
  batch?: string;
  changedSince?: Date;
  meta?: MetaFilter;
}

/** One condition for each kind of run that can match. */
function whereOrigin({ kind, sequence, shot, catalog, batch, meta = {} }: RunFilter): Prisma.RunWhereInput[] {
  const isOfShots = kind === "shot" || (sequence ?? shot ?? batch ?? Object.keys(meta)[0]) !== undefined;
  const isOfCatalogs = kind === "catalog" || catalog !== undefined;
  const revision = { is: { sequence, batchId: batch, shot: { is: { name: shot } }, ...whereMeta(meta) } };
  const built = catalog === undefined ? { isNot: null } : { is: { name: catalog } };
  return [...(isOfCatalogs ? [] : [{ revision }]), ...(isOfShots ? [] : [{ catalog: built }])];
}

/** Newest first. */
export async function pageOfRuns(studio: Studio, caller: Caller, filter: RunFilter) {
  const { id, show, state, user, changedSince, cursor, limit } = filter;
  const origins = whereOrigin(filter);
  if (origins.length === 0) return { items: [], next: null };
  const where = {
    id: id && { in: id },
    show: visibleShows(caller, show),
    user,
    updatedAt: { gte: changedSince },
    OR: origins,
  };
  const page = await studio.farm.listRuns({ state, where, after: cursor, limit });
  if (page.items.length === 0) return { items: [], next: null };
  const described = await readRuns(
    studio,
    page.items.map((run) => run.id),
  );
  // A run may have moved on between the two queries: it is shown as it was when the filter matched.
  const runs = page.items.flatMap((matched) => {
    const run = described.get(matched.id);
    return run ? { ...run, ...matched } : [];
  });
  return { items: await withOutlook(studio, runs), next: page.next };
}

export async function listRuns(studio: Studio, caller: Caller, filter: RunFilter) {
  const asOf = await watermark(studio.db);
  return { ...(await pageOfRuns(studio, caller, filter)), asOf };
}
