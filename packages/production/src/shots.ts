import { quote } from "@crowdfarm/common";
import { Prisma } from "@crowdfarm/database";
import type { Run } from "@crowdfarm/farm";
import { badCursor, cutPage } from "@crowdfarm/farm";
import type { Sources } from "@crowdfarm/spec/api";
import { type Caller, maySee, visibleShows } from "./caller.ts";
import { NotFoundError } from "./errors.ts";
import { type MetaFilter, whereMeta } from "./meta.ts";
import { type PageRequest, readCursor } from "./page.ts";
import { describeRuns } from "./runs.ts";
import type { Studio } from "./studio.ts";

type ShotRow = Omit<Prisma.ShotModel, "metaTerms" | "uses">;

export interface ShotName {
  show: string;
  shot: string;
}

export async function findShot({ db }: Studio, caller: Caller, { show, shot }: ShotName): Promise<ShotRow> {
  const [[row]] = await db.$prepared<[ShotRow]>(Prisma.sql`
    SELECT id, show, name, revision, sequence, created_at AS "createdAt", approved_run_id AS "approvedRunId"
    FROM shots WHERE show = ${show} AND name = ${shot}`);
  if (!row || !maySee(caller, show)) throw new NotFoundError(`The show ${quote(show)} has no shot ${quote(shot)}.`);
  return row;
}

/** Of one show. */
async function describeShots(studio: Studio, shots: ShotRow[]) {
  const { db } = studio;
  const [found] = await db.$prepared<[{ id: number; latest: string; succeeded: string | null }]>(Prisma.sql`
    SELECT shots.id, latest.run_id AS latest, (
      SELECT run_id FROM revisions
      WHERE shot_id = shots.id AND wedge IS NULL AND (SELECT state = 'succeeded' OR succeeded_before FROM runs WHERE id = run_id)
      ORDER BY number DESC LIMIT 1
    ) AS succeeded
    FROM unnest(${shots.map(({ id }) => id)}::int[], ${shots.map(({ revision }) => revision)}::int[]) AS shots (id, revision),
    LATERAL (
      SELECT run_id FROM revisions WHERE shot_id = shots.id ORDER BY number = revision DESC, number DESC LIMIT 1
    ) AS latest`);
  const wanted = new Set([
    ...found.flatMap(({ latest, succeeded }) => [latest, succeeded ?? latest]),
    ...shots.flatMap((shot) => shot.approvedRunId ?? []),
  ]);
  const runs = await describeRuns(studio, [...wanted]);
  const runOf = (id?: string | null) => runs.get(id ?? "") ?? null;
  const byShot = new Map(found.map((row) => [row.id, row]));
  return shots.flatMap(({ id, show, name, sequence, revision, approvedRunId, createdAt }) => {
    const latestRun = runOf(byShot.get(id)?.latest);
    if (!latestRun) return [];
    const latestSucceededRun = runOf(byShot.get(id)?.succeeded);
    const approvedRun = runOf(approvedRunId);
    const { meta } = latestRun;
    return { show, sequence, shot: name, revision, meta, latestRun, latestSucceededRun, approvedRun, createdAt };
  });
}

export async function getShot(studio: Studio, caller: Caller, name: ShotName) {
  const [shot] = await describeShots(studio, [await findShot(studio, caller, name)]);
  return shot;
}

interface ShotFilter extends PageRequest {
  show: string;
  sequence?: string;
  /** This and the user are of the shot's latest run. */
  state?: Run["state"];
  user?: string;
  meta: MetaFilter;
}

/** In order of name. */
export async function listShots(studio: Studio, caller: Caller, filter: ShotFilter) {
  const { show, sequence, meta, cursor, limit } = filter;
  const after = cursor === undefined ? undefined : await shotAt(studio, caller, show, cursor);
  const id = await byLatestRun(studio, filter);
  const rows = await studio.db.shot.findMany({
    where: { id, show: visibleShows(caller, show), sequence, name: { gt: after?.name }, ...whereMeta(meta) },
    orderBy: { name: "asc" },
    take: limit + 1,
  });
  const { items, next } = cutPage(rows, limit, (shot) => shot.id);
  return { items: await describeShots(studio, items), next };
}

async function byLatestRun({ db }: Studio, { show, state, user }: ShotFilter) {
  if (state === undefined && user === undefined) return undefined;
  const rows = await db.$queryRaw<{ id: number }[]>`
    SELECT shots.id FROM shots JOIN revisions ON shot_id = shots.id AND number = revision JOIN runs ON runs.id = run_id
    WHERE shots.show = ${show} AND (${state === undefined} OR runs.state::text = ${state ?? ""})
      AND (${user === undefined} OR runs."user" = ${user ?? ""})`;
  return { in: rows.map(({ id }) => id) };
}

async function shotAt({ db }: Studio, caller: Caller, show: string, cursor: string): Promise<ShotRow> {
  const shot = await db.shot.findUnique({ where: { id: readCursor(cursor), show } });
  if (!shot || !maySee(caller, show)) throw badCursor(cursor);
  return shot;
}

const REVISION_COLUMNS = {
  number: true,
  runId: true,
  spec: true,
  resolved: true,
  sources: true,
  forced: true,
  createdAt: true,
} satisfies Prisma.RevisionSelect;

async function describeRevisions(
  studio: Studio,
  rows: Prisma.RevisionGetPayload<{ select: typeof REVISION_COLUMNS }>[],
) {
  const runs = await describeRuns(
    studio,
    rows.map(({ runId }) => runId),
  );
  return rows.flatMap((row) => {
    const { number, runId, forced, createdAt } = row;
    const run = runs.get(runId);
    if (!run) return [];
    const spec: Record<string, unknown> = JSON.parse(row.spec);
    const resolved: typeof spec = JSON.parse(row.resolved ?? row.spec);
    const sources: Sources = JSON.parse(row.sources);
    return { show: run.show, shot: run.shot, revision: number, spec, resolved, ...sources, forced, run, createdAt };
  });
}

export async function getRevision(studio: Studio, caller: Caller, name: ShotName, number: number) {
  const shot = await findShot(studio, caller, name);
  const where = { shotId: shot.id, number: Math.min(number, 2 ** 31 - 1) };
  const row = await studio.db.revision.findFirst({ where, select: REVISION_COLUMNS });
  if (!row)
    throw new NotFoundError(`The shot ${quote(shot.name)} has no revision ${number}. Its latest is ${shot.revision}.`);
  const [revision] = await describeRevisions(studio, [row]);
  return revision;
}

/** Newest first. */
export async function listRevisions(studio: Studio, caller: Caller, name: ShotName, { cursor, limit }: PageRequest) {
  const shot = await findShot(studio, caller, name);
  const rows = await studio.db.revision.findMany({
    where: { shotId: shot.id, number: { lt: readCursor(cursor) } },
    select: REVISION_COLUMNS,
    orderBy: { number: "desc" },
    take: limit + 1,
  });
  return cutPage(await describeRevisions(studio, rows), limit, (item) => item.revision);
}

/** Of the shots that meet a condition, by show and name. The caller must be allowed them. */
export async function latestSpecs({ db }: Studio, where: Prisma.ShotWhereInput) {
  const ids = (await db.shot.findMany({ where, select: { id: true } })).map(({ id }) => id);
  const rows = await db.$queryRaw<(ShotName & { revision: number; spec: string; sources: string })[]>`
    SELECT shots.show, name AS shot, revision, spec, sources
    FROM shots JOIN revisions ON shot_id = shots.id AND number = revision
    WHERE shots.id = ANY(${ids}::int[]) ORDER BY shots.show, name`;
  return rows.map((row) => ({
    ...row,
    spec: JSON.parse(row.spec) as Record<string, unknown>,
    sources: JSON.parse(row.sources) as Sources,
  }));
}
