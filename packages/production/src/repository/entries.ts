// What rigs and library assets have in common: a name, numbered versions that never change, and a blessing.

import { quote, suggest } from "@crowdfarm/common";
import type { Prisma, Transaction } from "@crowdfarm/database";
import { cutPage } from "@crowdfarm/farm";
import { ownerOf, WHOLE_STUDIO } from "../assets.ts";
import { record } from "../audit.ts";
import { type Caller, checkShow, visibleShows } from "../caller.ts";
import { ConflictError, ForbiddenError, NotFoundError } from "../errors.ts";
import { type PageRequest, pageByName, readCursor } from "../page.ts";
import type { Studio } from "../studio.ts";

export type Kind = "rig" | "asset";
export type EntryRow = Prisma.EntryModel;

export interface EntryName {
  kind: Kind;
  name: string;
  /** Whose own comes before the studio's. */
  show?: string;
}

const NOUNS = { rig: "rig", asset: "library asset" };

export function titleOf({ kind, name }: { kind: string; name: string }): string {
  return `${NOUNS[kind as Kind]} ${quote(name)}`;
}

/** How a shot's `uses` names a rig or a library asset. */
export function useTerm(kind: Kind, name: string): string {
  return `${kind}:${name}`;
}

function usableBy(caller: Caller, show?: string) {
  const shows = visibleShows(caller, show);
  return shows && { in: [WHOLE_STUDIO, ...shows.in] };
}

/** With a show, or for a caller who has only one, what its shots get by that name. Without, the studio's, or else the only one that the caller can see. */
export async function findEntry({ db }: Studio, caller: Caller, asked: EntryName): Promise<EntryRow> {
  const { kind, name, show = caller.shows?.length === 1 ? caller.shows[0] : undefined } = asked;
  const usable = { kind, show: usableBy(caller, show) };
  const rows = await db.entry.findMany({
    where: { ...usable, name },
    orderBy: { show: show === undefined ? "asc" : "desc" },
  });
  if (rows.length === 0) {
    const known = (await db.entry.findMany({ where: usable, distinct: "name", take: 1000 })).map((row) => row.name);
    const scope = show === undefined ? "" : ` that the show ${quote(show)} may use`;
    throw new NotFoundError(`There is no ${titleOf({ kind, name })}${scope}. ${suggest(name, known)}`);
  }
  if (show !== undefined || rows.length === 1 || rows[0].show === WHOLE_STUDIO) return rows[0];
  throw new ConflictError(
    `${rows.map((row) => quote(row.show)).join(" and ")} each have a ${titleOf(rows[0])}. Name the show.`,
  );
}

/** By default the blessed one. */
export async function findVersion({ db }: Studio, entry: EntryRow, version?: number) {
  const number = version ?? entry.blessed;
  if (number === null)
    throw new ConflictError(`No version of the ${titleOf(entry)} is blessed. Bless one, or name a version.`);
  const row = await db.entryVersion.findFirst({ where: { entryId: entry.id, number: Math.min(number, 2 ** 31 - 1) } });
  if (row) return row;
  const { _max } = await db.entryVersion.aggregate({ where: { entryId: entry.id }, _max: { number: true } });
  throw new NotFoundError(`The ${titleOf(entry)} has no version ${number}. Its highest is ${_max.number}.`);
}

export function describeVersion<Content>(entry: EntryRow, row: Prisma.EntryVersionModel) {
  const { number: version, description, user, createdAt } = row;
  const content: Content = JSON.parse(row.content);
  return {
    ...content,
    name: entry.name,
    show: ownerOf(entry),
    version,
    blessed: entry.blessed === version,
    description,
    user,
    createdAt,
  };
}

const WITH_LATEST = {
  versions: { orderBy: { number: "desc" }, take: 1, select: { number: true, description: true } },
} satisfies Prisma.EntryInclude;

function describeEntry({ versions: [latest], ...row }: Prisma.EntryGetPayload<{ include: typeof WITH_LATEST }>) {
  const { name, blessed, updatedAt } = row;
  return { name, show: ownerOf(row), blessed, latest: latest.number, description: latest.description, updatedAt };
}

export async function getEntry(studio: Studio, caller: Caller, name: EntryName) {
  const { id } = await findEntry(studio, caller, name);
  return describeEntry(await studio.db.entry.findUniqueOrThrow({ where: { id }, include: WITH_LATEST }));
}

/** By name. */
export async function listEntries({ db }: Studio, caller: Caller, kind: Kind, query: PageRequest & { show?: string }) {
  const rows = await db.entry.findMany({ where: { kind, show: usableBy(caller, query.show) } });
  const { items, next } = pageByName(rows, query, ({ name, show }) => `${name}\n${show}`);
  const full = await db.entry.findMany({ where: { id: { in: items.map(({ id }) => id) } }, include: WITH_LATEST });
  return { items: items.flatMap(({ id }) => full.filter((row) => row.id === id).map(describeEntry)), next };
}

export async function getVersion<Content>(studio: Studio, caller: Caller, name: EntryName, version: number) {
  const entry = await findEntry(studio, caller, name);
  return describeVersion<Content>(entry, await findVersion(studio, entry, version));
}

/** The highest first. */
export async function listVersions<Content>(
  studio: Studio,
  caller: Caller,
  name: EntryName,
  { cursor, limit }: PageRequest,
) {
  const entry = await findEntry(studio, caller, name);
  const rows = await studio.db.entryVersion.findMany({
    where: { entryId: entry.id, number: { lt: readCursor(cursor) } },
    orderBy: { number: "desc" },
    take: limit + 1,
  });
  return cutPage(
    rows.map((row) => describeVersion<Content>(entry, row)),
    limit,
    ({ version }) => version,
  );
}

/** Ask before anything is looked up for the show. */
export function checkPublisher(caller: Caller, show: string | undefined): void {
  if (show !== undefined) checkShow(caller, show);
  else if (caller.shows !== null) {
    throw new ForbiddenError("A token that is limited to shows cannot change what the whole studio uses. Name a show.");
  }
}

interface Publication<Content> extends EntryName {
  version?: number;
  description?: string;
  content: Content;
  bless?: boolean;
}

export function publish<Content>({ db }: Studio, caller: Caller, publication: Publication<Content>) {
  const { kind, name, show = WHOLE_STUDIO, description, content, bless } = publication;
  return db.$transaction(async (tx) => {
    if (show !== WHOLE_STUDIO) await checkHidesNothingInUse(tx, { kind, name, show });
    // The row stays locked, so two publishers cannot take one number.
    const [{ id }] = await tx.$queryRaw<{ id: number }[]>`
      INSERT INTO entries (kind, name, show) VALUES (${kind}, ${name}, ${show})
      ON CONFLICT (kind, name, show) DO UPDATE SET updated_at = clock_timestamp() RETURNING id`;
    const next =
      ((await tx.entryVersion.aggregate({ where: { entryId: id }, _max: { number: true } }))._max.number ?? 0) + 1;
    const number = publication.version ?? next;
    const taken = await tx.entryVersion.findFirst({ where: { entryId: id, number }, select: { user: true } });
    if (taken) {
      throw new ConflictError(
        `The ${titleOf(publication)} has a version ${number}, by ${taken.user}, and a version never changes. See what that holds, then publish this as ${next}.`,
      );
    }
    const data = { entryId: id, number, description, user: caller.user, content: JSON.stringify(content) };
    const row = await tx.entryVersion.create({ data });
    const entry = await tx.entry.update({ where: { id }, data: { blessed: bless ? number : undefined } });
    const detail = { version: number, blessed: bless === true };
    await record(tx, caller, { action: `publish-${kind}`, show: ownerOf(entry), target: name, detail });
    return describeVersion<Content>(entry, row);
  });
}

/** The shots' pins and the blessing would all come to mean something else, and nothing could undo it. */
async function checkHidesNothingInUse(tx: Transaction, entry: Required<EntryName>): Promise<void> {
  const { kind, name, show } = entry;
  if (await tx.entry.count({ where: entry })) return;
  if (!(await tx.shot.count({ where: { show, uses: { has: useTerm(kind, name) } } }))) return;
  throw new ConflictError(
    `Shots of ${quote(show)} use the studio's ${titleOf(entry)}, which this would hide. Publish it for the whole studio, or under another name.`,
  );
}

/** It runs nothing: the shots that follow get the version when they are next submitted or redistributed. */
export async function bless(studio: Studio, caller: Caller, name: EntryName, version: number) {
  const entry = await findEntry(studio, caller, name);
  if (name.show !== undefined && name.show !== entry.show) {
    throw new NotFoundError(
      `The show ${quote(name.show)} has no ${titleOf(entry)} of its own. To bless the studio's, for every show, name no show.`,
    );
  }
  checkPublisher(caller, ownerOf(entry) ?? undefined);
  await findVersion(studio, entry, version);
  return studio.db.$transaction(async (tx) => {
    const data = { blessed: version, updatedAt: new Date() };
    const row = await tx.entry.update({ where: { id: entry.id }, data, include: WITH_LATEST });
    const detail = { version, was: entry.blessed };
    await record(tx, caller, { action: `bless-${entry.kind}`, show: ownerOf(entry), target: entry.name, detail });
    return describeEntry(row);
  });
}
