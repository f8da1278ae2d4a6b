import { InputError, quote } from "@crowdfarm/common";
import type { Prisma } from "@crowdfarm/database";
import type { Page } from "@crowdfarm/farm";
import { NotFoundError } from "./errors.ts";
import { type MetaFilter, whereMeta } from "./meta.ts";
import { describeShotRun, RUN_COLUMNS } from "./runs.ts";
import type { PageRequest, Studio } from "./studio.ts";

type ShotRow = Prisma.ShotGetPayload<object>;

export interface ShotName {
  show: string;
  shot: string;
}

async function findShot({ db }: Studio, { show, shot }: ShotName): Promise<ShotRow> {
  const row = await db.shot.findUnique({ where: { show_name: { show, name: shot } } });
  if (!row) throw new NotFoundError(`The show ${quote(show)} has no shot ${quote(shot)}.`);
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

export async function getShot(studio: Studio, name: ShotName) {
  const [shot] = await describeShots(studio, [await findShot(studio, name)]);
  return shot;
}

/** In order of name. */
export async function listShots(
  studio: Studio,
  { show, sequence, meta, cursor, limit }: PageRequest & { show: string; sequence?: string; meta: MetaFilter },
) {
  const after = cursor === undefined ? undefined : await shotAt(studio, show, cursor);
  const rows = await studio.db.shot.findMany({
    where: { show, sequence, name: { gt: after?.name }, ...whereMeta(meta) },
    orderBy: { name: "asc" },
    take: limit + 1,
  });
  const { items, next } = cutPage(rows, limit, (shot) => shot.id);
  return { items: await describeShots(studio, items), next };
}

async function shotAt({ db }: Studio, show: string, cursor: string): Promise<ShotRow> {
  const shot = await db.shot.findUnique({ where: { id: readCursor(cursor), show } });
  if (!shot) throw badCursor(cursor);
  return shot;
}

const REVISION_COLUMNS = { ...RUN_COLUMNS, spec: true, createdAt: true } satisfies Prisma.RevisionSelect;

function describeRevision(row: Prisma.RevisionGetPayload<{ select: typeof REVISION_COLUMNS }>) {
  const run = describeShotRun(row);
  const spec: Record<string, unknown> = JSON.parse(row.spec);
  return { show: run.show, shot: run.shot, revision: row.number, spec, run, createdAt: row.createdAt };
}

export async function getRevision(studio: Studio, name: ShotName, number: number) {
  const shot = await findShot(studio, name);
  if (number > shot.revision) {
    throw new NotFoundError(`The shot ${quote(shot.name)} has no revision ${number}. Its latest is ${shot.revision}.`);
  }
  const where = { shotId_number: { shotId: shot.id, number } };
  return describeRevision(await studio.db.revision.findUniqueOrThrow({ where, select: REVISION_COLUMNS }));
}

/** Newest first. */
export async function listRevisions(studio: Studio, name: ShotName, { cursor, limit }: PageRequest) {
  const shot = await findShot(studio, name);
  const rows = await studio.db.revision.findMany({
    where: { shotId: shot.id, number: { lt: cursor === undefined ? undefined : readCursor(cursor) } },
    select: REVISION_COLUMNS,
    orderBy: { number: "desc" },
    take: limit + 1,
  });
  return cutPage(rows.map(describeRevision), limit, (item) => item.revision);
}

/** Takes one row more than a page holds, which tells whether another page follows. */
function cutPage<Item>(rows: Item[], limit: number, cursorOf: (item: Item) => number): Page<Item> {
  return { items: rows.slice(0, limit), next: rows.length > limit ? String(cursorOf(rows[limit - 1])) : null };
}

function readCursor(cursor: string): number {
  if (!/^\d{1,9}$/.test(cursor)) throw badCursor(cursor);
  return Number(cursor);
}

function badCursor(cursor: string): InputError {
  return new InputError(`${quote(cursor)} is not a cursor of this list. Pass the "next" of the page before.`);
}
