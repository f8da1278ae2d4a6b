import { quote } from "@crowdfarm/common";
import type { Prisma } from "@crowdfarm/database";
import { type Caller, maySee, visibleShows } from "./caller.ts";
import { NotFoundError } from "./errors.ts";
import { type MetaFilter, whereMeta } from "./meta.ts";
import { badCursor, cutPage, type PageRequest, readCursor } from "./page.ts";
import { describeShotRun, RUN_COLUMNS } from "./runs.ts";
import type { Studio } from "./studio.ts";

type ShotRow = Prisma.ShotGetPayload<object>;

export interface ShotName {
  show: string;
  shot: string;
}

async function findShot({ db }: Studio, caller: Caller, { show, shot }: ShotName): Promise<ShotRow> {
  const row = await db.shot.findUnique({ where: { show_name: { show, name: shot } } });
  if (!row || !maySee(caller, show)) throw new NotFoundError(`The show ${quote(show)} has no shot ${quote(shot)}.`);
  return row;
}

async function describeShots({ db }: Studio, shots: ShotRow[]) {
  const succeeded = await db.revision.groupBy({
    by: ["shotId"],
    where: { shotId: { in: shots.map((shot) => shot.id) }, run: { state: "succeeded" } },
    _max: { number: true },
  });
  const wanted = [
    ...shots.map((shot) => ({ shotId: shot.id, number: shot.revision })),
    ...succeeded.map(({ shotId, _max }) => ({ shotId, number: _max.number ?? 0 })),
  ];
  const revisions = await db.revision.findMany({
    where: { OR: wanted },
    select: { ...RUN_COLUMNS, shotId: true },
    orderBy: { number: "desc" },
  });
  return shots.map(({ id, show, name, sequence, revision, createdAt }) => {
    const runs = revisions.filter((row) => row.shotId === id).map(describeShotRun);
    const latestRun = runs.find((run) => run.revision === revision) ?? runs[0];
    const latestSucceededRun = runs.find((run) => run.state === "succeeded") ?? null;
    const { meta } = latestRun;
    return { show, sequence, shot: name, revision, meta, latestRun, latestSucceededRun, approvedRun: null, createdAt };
  });
}

export async function getShot(studio: Studio, caller: Caller, name: ShotName) {
  const [shot] = await describeShots(studio, [await findShot(studio, caller, name)]);
  return shot;
}

/** In order of name. */
export async function listShots(
  studio: Studio,
  caller: Caller,
  { show, sequence, meta, cursor, limit }: PageRequest & { show: string; sequence?: string; meta: MetaFilter },
) {
  const after = cursor === undefined ? undefined : await shotAt(studio, caller, show, cursor);
  const rows = await studio.db.shot.findMany({
    where: { show: visibleShows(caller, show), sequence, name: { gt: after?.name }, ...whereMeta(meta) },
    orderBy: { name: "asc" },
    take: limit + 1,
  });
  const { items, next } = cutPage(rows, limit, (shot) => shot.id);
  return { items: await describeShots(studio, items), next };
}

async function shotAt({ db }: Studio, caller: Caller, show: string, cursor: string): Promise<ShotRow> {
  const shot = await db.shot.findUnique({ where: { id: readCursor(cursor), show } });
  if (!shot || !maySee(caller, show)) throw badCursor(cursor);
  return shot;
}

const REVISION_COLUMNS = { ...RUN_COLUMNS, spec: true, forced: true, createdAt: true } satisfies Prisma.RevisionSelect;

function describeRevision(row: Prisma.RevisionGetPayload<{ select: typeof REVISION_COLUMNS }>) {
  const run = describeShotRun(row);
  const spec: Record<string, unknown> = JSON.parse(row.spec);
  return {
    show: run.show,
    shot: run.shot,
    revision: row.number,
    spec,
    forced: row.forced,
    run,
    createdAt: row.createdAt,
  };
}

export async function getRevision(studio: Studio, caller: Caller, name: ShotName, number: number) {
  const shot = await findShot(studio, caller, name);
  if (number > shot.revision) {
    throw new NotFoundError(`The shot ${quote(shot.name)} has no revision ${number}. Its latest is ${shot.revision}.`);
  }
  const where = { shotId_number: { shotId: shot.id, number } };
  return describeRevision(await studio.db.revision.findUniqueOrThrow({ where, select: REVISION_COLUMNS }));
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
  return cutPage(rows.map(describeRevision), limit, (item) => item.revision);
}
