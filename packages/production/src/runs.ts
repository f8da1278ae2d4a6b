import { quote } from "@crowdfarm/common";
import { Prisma } from "@crowdfarm/database";
import { describeRun, RUN_COLUMNS, type Run, type RunRow, watermark } from "@crowdfarm/farm";
import type { Fault } from "@crowdfarm/spec";
import { type Caller, maySee, visibleShows } from "./caller.ts";
import { ConflictError, NotFoundError } from "./errors.ts";
import { type MetaFilter, whereMeta } from "./meta.ts";
import type { PageRequest } from "./page.ts";
import type { Studio } from "./studio.ts";

type RunKind = "shot" | "catalog";

type Origin = Pick<Prisma.RevisionModel, "sequence" | "meta" | "warnings" | "rig" | "rigVersion" | "wedge"> & {
  kind: RunKind;
  shot: string;
  revision: number;
  batch: string | null;
  approved: boolean;
};

function describeWithOrigin(row: RunRow & Origin) {
  const { kind, sequence, shot, revision, batch, approved } = row;
  const meta: Record<string, unknown> = JSON.parse(row.meta);
  const warnings: Fault[] = JSON.parse(row.warnings);
  const rig = row.rig === null ? null : { name: row.rig, version: row.rigVersion as number };
  const wedge: Record<string, unknown> | null = JSON.parse(row.wedge ?? "null");
  return { ...describeRun(row), kind, sequence, shot, revision, meta, rig, batch, wedge, warnings, approved };
}

/** Of shots and of catalogs, by id. */
async function readRuns({ db }: Studio, ids: string[]) {
  const [rows] = await db.$prepared<[RunRow & Origin]>(Prisma.sql`
    SELECT ${RUN_COLUMNS}, origin.* FROM runs, LATERAL (
      SELECT 'shot' AS kind, shot.name AS shot, number AS revision, warnings, sequence, meta, rig, rig_version AS "rigVersion",
        batch_id AS batch, wedge, approved_run_id IS NOT DISTINCT FROM runs.id AS approved
      FROM revisions, LATERAL (SELECT name, approved_run_id FROM shots WHERE id = shot_id OFFSET 0) AS shot
      WHERE run_id = runs.id
      UNION ALL
      SELECT 'catalog', name, number, warnings, NULL, '{}', NULL, NULL, NULL, NULL, false
      FROM catalog_revisions WHERE run_id = runs.id
    ) AS origin
    WHERE runs.id = ANY(${ids}::text[])`);
  return new Map(rows.map((row) => [row.id, describeWithOrigin(row)]));
}

export function notAShot(id: string): ConflictError {
  return new ConflictError(`Run ${id} builds a catalog, and this is only for the run of a shot.`);
}

/** Adds what lies ahead of each, in a number of queries that does not grow with theirs. */
async function withOutlook<Described extends Run>({ farm }: Studio, runs: Described[]) {
  const live = runs.filter(({ state }) => state === "queued" || state === "running").map(({ id }) => id);
  const { secondsLeft, waitingFor } = await farm.outlook(live);
  return runs.map((run) => ({
    ...run,
    etaSeconds: secondsLeft.get(run.id) ?? null,
    waitingFor: waitingFor.get(run.id) ?? null,
  }));
}

/** By id. */
export async function describeRuns(studio: Studio, ids: string[]) {
  const runs = await withOutlook(studio, [...(await readRuns(studio, ids)).values()]);
  return new Map(runs.map((run) => [run.id, run]));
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

/**
 * What a poll usually asks, and gets: the few runs that have changed. Undefined for any other filter, or when they are
 * more than a page.
 */
async function fewChangedRuns(studio: Studio, caller: Caller, { changedSince, show, limit, ...others }: RunFilter) {
  const { meta = {}, ...plain } = others;
  const isNarrower = Object.keys(meta).length > 0 || Object.values(plain).some((value) => value !== undefined);
  if (changedSince === undefined || isNarrower) return undefined;
  const shows = visibleShows(caller, show)?.in ?? null;
  const [changed] = await studio.db.$prepared<[{ id: string }]>(Prisma.sql`
    SELECT id FROM (
      SELECT id, serial FROM runs WHERE updated_at >= ${changedSince} AND coalesce(show = ANY(${shows}::text[]), true)
      LIMIT ${limit + 1}
    ) AS changed ORDER BY serial DESC`);
  if (changed.length > limit) return undefined;
  const ids = changed.map(({ id }) => id);
  const runs = ids.length > 0 ? await describeRuns(studio, ids) : undefined;
  return { items: ids.flatMap((id) => runs?.get(id) ?? []), next: null };
}

export async function listRuns(studio: Studio, caller: Caller, filter: RunFilter) {
  const asOf = await watermark(studio.db);
  const page = (await fewChangedRuns(studio, caller, filter)) ?? (await pageOfRuns(studio, caller, filter));
  return { ...page, asOf };
}
